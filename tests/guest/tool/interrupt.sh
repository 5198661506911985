# SPDX-License-Identifier: GPL-2.0
# description: Ctrl-C and SIGTERM print what is still in the buffer, and a summary

load
load_fixture ksfix
for signal in INT TERM; do
	start trace ksfix_leaf
	kill -STOP "$reader"
	scenario series count=3000
	kill "-$signal" "$reader"
	kill -CONT "$reader"
	wait "$reader"
	assert_eq "$(calls)" "$(seq -f 'ksfix_leaf = %g' 0 2999)"
	said '3000 calls: 3000 recorded, 0 filtered, 0 unreturned, 0 lost'
done
