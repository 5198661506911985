# SPDX-License-Identifier: GPL-2.0
# description: errors= holds back the return event, and a task filter both events

start probes=ksfix_leaf errors=all comm=chosen
echo 1 >"$TRACEFS/events/kretstack/enable"
fix leaf value=-2
named chosen fix series value=-1 count=2
assert_lines 2 kretstack_entry "$TRACEFS/trace"
assert_lines 1 kretstack_return "$TRACEFS/trace"
assert_grep ' retval=-1 ' "$TRACEFS/trace"
