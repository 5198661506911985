# SPDX-License-Identifier: GPL-2.0
# description: each loss in the summary names a remedy, and the remedy works

load
load_fixture ksfix
tool 0 trace pipe_read --maxactive 10 -- "$WORKLOADS/sleepers" 300
said '290 missed: more than 10 calls of pipe_read were open at once; raise --maxactive'
tool 0 trace pipe_read -- "$WORKLOADS/sleepers" 300
said '300 recorded, 0 filtered, 0 unreturned, 0 lost'

deep=(sh -c "echo depth frames=128 >$FIX/run")
tool 0 trace ksfix_leaf -- "${deep[@]}"
said '1 missed: stacks of ksfix_leaf had over 127 frames; --depth 127'
tool 0 trace ksfix_leaf --depth 127 -- "${deep[@]}"
assert_eq "$(grep -c '^ => ' out) $(tail -n 1 out)" '128  => <truncated>'

start trace ksfix_leaf --buffer 8K
kill -STOP "$reader"
scenario leaf count=1000
kill -CONT "$reader"
stop
said "$((1000 - $(calls | wc -l))) dropped: the buffer was full; raise --buffer"

control 'set buffer_kb=8' 'add ksfix_leaf'
scenario leaf count=1000
tool 0 read -d 1ms
said "$((1000 - $(calls | wc -l))) overwritten before they were read; raise buffer_kb="
