# SPDX-License-Identifier: GPL-2.0
# description: each distinct stack is sent once, under an id of its own

start
paths="!echo paths count=2000 >$FIX/run"
ksclient 'add ksfix_leaf' start "$paths" @read "$paths" >out
assert_lines 4000 '^call ' out
assert_lines 2000 '^stack id=[1-9]' out
assert_declared out
assert_eq "$(awk '$1 == "stack" && !seen[$NF]++ { n++ } END { print n }' out)" 2000
assert_eq "$(awk '$1 == "call" { id[n++] = $4 }
	END { for (i = 0; i < 2000; i++) same += id[i] == id[i + 2000]; print same }' out)" 2000
