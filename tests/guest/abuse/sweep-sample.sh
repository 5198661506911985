# SPDX-License-Identifier: GPL-2.0
# description: functions that run under the scheduler's and the timers' locks can be probed

# shellcheck source=tests/guest/abuse/lib-sweep.sh
. "$ROOT/tests/guest/abuse/lib-sweep.sh"

load_fixture ksfix
printf '%s\n' schedule try_to_wake_up update_curr update_rq_clock irq_enter_rcu irq_exit_rcu \
	hrtimer_interrupt ktime_get irq_work_run do_exit do_task_dead kfree handle_mm_fault \
	copy_from_kernel_nofault ring_buffer_lock_reserve nmi_handle __wake_up >names
traceable . | grep -xFf names >present
sweep_batch present
assert_ge "$(wc -l <witnesses)" 9

# The witnesses notice a function for which a tenth of the calls is dropped or doubled.
for factor in 0.9 1.1; do
	awk -v factor="$factor" '$1 == "handle_mm_fault" { $4 = "calls=" int(substr($4, 7) * factor) }
		{ print }' stats >wrong
	assert_contains "$(disputed wrong)" handle_mm_fault
done
assert_ge "$(grep -c ' recorded=[1-9]' stats)" 9
report_sweep "$(wc -l <present)" stats
