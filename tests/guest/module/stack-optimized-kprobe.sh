# SPDX-License-Identifier: GPL-2.0
# description: an interrupt at any instruction of an optimised kprobe has its true stack or an incomplete one
# needs: icount CONFIG_OPTPROBES CONFIG_UNWINDER_FRAME_POINTER

# The kernel's trampolines have no names.
IN_PROBE='(0x[0-9a-f]+|optimized_callback);'

interrupts_callback() {
	fix aligned count=20000
	grep -q ';optimized_callback;' "$KS/counts"
}

start probes=ksfix_tick mode=count stacks=16384 attach=shared
fix tick us=23
places=0
for offset in {5..64}; do
	: >"$TRACEFS/kprobe_events"
	echo "p:inside ksfix:ksfix_aligned+$offset" 2>/dev/null >"$TRACEFS/kprobe_events" || continue
	echo 1 >"$TRACEFS/events/kprobes/inside/enable"
	if grep -q OPTIMIZED /sys/kernel/debug/kprobes/list; then
		places=$((places + 1))
		control clear
		wait_until interrupts_callback
		fix aligned count=50000
		sed 's/ \[ksfix\]//g' "$KS/counts" | grep -E "$IN_PROBE" | grep -vF '[kretstack]' >>stacks
	fi
	echo 0 >"$TRACEFS/events/kprobes/inside/enable"
done
fix tick us=0
assert_ge "$places" 3
assert_eq "$(grep -Ev -m5 "^<incomplete>;$IN_PROBE|;ksfix_(repeat|run_aligned|aligned);$IN_PROBE" stacks)" ''
