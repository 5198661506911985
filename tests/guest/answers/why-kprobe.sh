# SPDX-License-Identifier: GPL-2.0
# description: why reads a function through the kprobes of another tracer
# needs: CONFIG_PROC_KCORE CONFIG_KPROBE_EVENTS

. "$ROOT/tests/guest/answers/lib-ksline.sh"
load
load_fixture ksline

ask -f json -- range:1000 range:5
expected=$(tests out)
for offset in $(jq '.check.offset // empty' out); do
	echo "p:inside_$offset ksline:ksline_range+$offset" >>"$TRACEFS/kprobe_events"
done
echo 1 >"$TRACEFS/events/kprobes/enable"

ask -f json -- range:1000 range:5
assert_eq "$(tests out)" "$expected"
assert_contains "$expected" '0 range 1000 > 127'
assert_eq "$(grep -c inside_ "$TRACEFS/trace")" 3 'the hits of the other kprobes'
