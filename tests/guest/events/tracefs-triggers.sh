# SPDX-License-Identifier: GPL-2.0
# description: an error can take a snapshot of ftrace's buffer, or stop it
# needs: CONFIG_TRACER_SNAPSHOT

event=$TRACEFS/events/kretstack/kretstack_return
start probes=ksfix_leaf
echo 1 >"$event/enable"
echo 'snapshot:1 if retval == -5' >"$event/trigger"
fix series value=-7 count=4
assert_grep 'retval=-6 ' "$TRACEFS/snapshot"
assert_no_grep 'retval=-4 ' "$TRACEFS/snapshot"
echo '!snapshot' >>"$event/trigger"
echo 0 >"$TRACEFS/snapshot"

echo 'traceoff if retval == -12' >>"$event/trigger"
fix series value=-13 count=3
assert_eq "$(<"$TRACEFS/tracing_on")" 0
assert_grep 'retval=-12 ' "$TRACEFS/trace"
assert_no_grep 'retval=-11 ' "$TRACEFS/trace"
echo '!traceoff' >>"$event/trigger"
