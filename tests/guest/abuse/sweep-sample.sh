# SPDX-License-Identifier: GPL-2.0
# description: functions that run under the scheduler's and the timers' locks can be probed

# shellcheck source=tests/guest/abuse/lib-sweep.sh
. "$ROOT/tests/guest/abuse/lib-sweep.sh"

load_fixture ksfix
printf '%s\n' schedule try_to_wake_up update_curr update_rq_clock irq_enter_rcu irq_exit_rcu \
	hrtimer_interrupt ktime_get irq_work_run do_exit do_task_dead kfree handle_mm_fault \
	copy_from_kernel_nofault ring_buffer_lock_reserve nmi_handle __wake_up >names
sweep_batch names
assert_ge "$(grep -c ' recorded=[1-9]' stats)" 9
report_sweep "$(wc -l <names)" stats
