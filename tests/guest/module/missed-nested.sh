# SPDX-License-Identifier: GPL-2.0
# description: a call from an interrupt that lands in a handler is counted

has_nested() {
	fix depth frames=100 count=200
	(($(stat_of ksfix_tick missed_nested) + $(stat_of ksfix_tick recorded) >= 50))
}

start probes=ksfix_recurse,ksfix_tick mode=count unwinder=kernel
echo 'p:witness ksfix_tick' >"$TRACEFS/kprobe_events"
echo 1 >"$TRACEFS/events/kprobes/witness/enable"
fix tick us=1000
wait_until has_nested
fix tick us=0

# The kernel counts the other probe's hits and misses by itself.
read -r _ hits misses <"$TRACEFS/kprobe_profile"
assert_stats ksfix_tick "calls=$((hits + misses))" "missed_nested=$misses" unreturned=0
assert_adds_up
