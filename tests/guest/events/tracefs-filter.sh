# SPDX-License-Identifier: GPL-2.0
# description: a tracefs filter on retval and func picks calls

event=$TRACEFS/events/kretstack/kretstack_return
start probes=ksfix_leaf,ksfix_inner
echo 'retval < 0 && retval >= -4095 && func == "ksfix_leaf"' >"$event/filter"
echo 1 >"$event/enable"
for value in 0 0xffffffea 5 0xffff888000000000 -2; do
	fix chain "value=$value"
done
assert_eq "$(grep -o 'retval=[^ ]*' "$TRACEFS/trace" | xargs)" 'retval=-22 retval=-2'
