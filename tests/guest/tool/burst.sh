# SPDX-License-Identifier: GPL-2.0
# description: the default buffer keeps a burst of 200,000 calls, even while the reader is held up
# timeout: 300

load
load_fixture ksfix
start trace ksfix_leaf --depth 1
kill -STOP "$reader"
scenario series count=200000
kill -CONT "$reader"
stop
said '200000 calls: 200000 recorded, 0 filtered, 0 unreturned, 0 lost'
assert_eq "$(grep -c '^bash' out)" 200000
assert_contains "$(tail -n 3 out)" 'ksfix_leaf = 199999 '
