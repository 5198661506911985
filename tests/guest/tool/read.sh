# SPDX-License-Identifier: GPL-2.0
# description: read shows the default channel as its trace file does, and applies BTF's types

load_fixture ksfix
load probes=ksfix_leaf
scenario chain value=-2 count=2
cat "$KS/trace" >expected
start read
assert_status 1 kretstack read 2>second
assert_grep 'has a reader already' second
stop
assert_eq "$(<out)" "$(<expected)"
said '2 calls: 2 recorded'

control 'add ksfix_s32'
start read --errors
scenario types value=0xdeadbeeffffffff5
scenario leaf value=7
stop
assert_calls 'ksfix_s32 = -11 EAGAIN'
said "1 recorded call did not pass"

control 'del ksfix_s32' 'del ksfix_leaf'
tool 0 read -d 1ms
said 'has no probes'
control 'set mode=count'
tool 1 read
said "$KS/counts"
