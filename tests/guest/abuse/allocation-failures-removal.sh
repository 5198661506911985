# SPDX-License-Identifier: GPL-2.0
# description: probes that cannot be disarmed for lack of memory go, and other tracers keep working
# needs: slow own-boot CONFIG_FAULT_INJECTION_STACKTRACE_FILTER

# shellcheck source=tests/guest/abuse/lib-fail.sh
. "$ROOT/tests/guest/abuse/lib-fail.sh"

FAIL=/sys/kernel/debug/failslab

# fail_below FUNCTION: every allocation fails that it is on the stack of.
fail_below() {
	local start end

	read -r start end < <(awk -v name="$1" 'found { print found, $1; exit }
		$3 == name { found = $1 }' /proc/kallsyms)
	echo "0x$start" >"$FAIL/require-start"
	echo "0x$end" >"$FAIL/require-end"
	echo 32 >"$FAIL/stacktrace-depth"
	echo -1 >"$FAIL/times"
	echo 100 >"$FAIL/probability"
}

other_tracer_works() {
	echo 'p:other ksfix_outer' >"$TRACEFS/kprobe_events"
	echo 1 >"$TRACEFS/events/kprobes/enable"
	fix chain count=3
	assert_grep '^ *other +3 +0$' "$TRACEFS/kprobe_profile"
	echo 0 >"$TRACEFS/events/kprobes/enable"
	: >"$TRACEFS/kprobe_events"
}

start probes=ksfix_leaf,ksfix_inner,vfs_read
fail_below disable_kprobe

# kprobes itself warns of a failed disarm, once. That is the one warning that may be in the log.
echo 0 >/proc/sys/kernel/panic_on_warn
dmesg -n 1
control 'del *'
echo 0 >"$FAIL/probability"
dmesg -c >log
dmesg -n 5
echo 1 >/proc/sys/kernel/panic_on_warn
assert_lines 1 'Failed to disarm kprobe-ftrace' log
assert_lines 1 'WARNING:|BUG:' log

assert_kprobes 0
other_tracer_works
control 'add ksfix_leaf' 'add ksfix_inner' 'add vfs_read'
fix chain
assert_stats ksfix_leaf recorded=1
unload
other_tracer_works
assert_le "$(wc -l <"$TRACEFS/enabled_functions")" 8 "the number of functions that are still hooked"
