# SPDX-License-Identifier: GPL-2.0
# description: with every function probed, walks and remembered paths agree with the kernel's unwinder
# needs: smp slow own-boot icount CONFIG_UNWINDER_ORC
# arch: x86_64
# timeout: 1800

# shellcheck source=tests/guest/shared/lib-everything.sh
. "$ROOT/tests/guest/shared/lib-everything.sh"

# The kernel's walk is slow, so it is kept to tasks that do nothing but the work.
in_kernel() {
	local context

	for context in task softirq hardirq nmi; do
		fix paths frames=4 count=32 "in=$context"
	done
}

arm_everything unwinder=verify 'comm=mixed*'
mixed 2
named mixed-fixture in_kernel
echo 'ksfix_*:mod:ksfix' >"$TRACEFS/set_ftrace_filter"
echo function_graph >"$TRACEFS/current_tracer"
named mixed-graph fix chain count=20
control stop

assert_stats '*:*' unwind_mismatch=0 missed_pool=0
assert_ge "$(stat_of channel paths)" 10000
figure "$(stat_of '*:*' recorded) calls of $(grep -c ' recorded=[1-9]' "$KS/functions") functions," \
	"$(stat_of channel paths) by a remembered path, 0 mismatches"
