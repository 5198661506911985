// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's walk costs tens of times as much as the rest of a call, and more when its own
 * functions are probed. With every function probed, one timer interrupt can then last until the
 * next is due, and the task under it stands still. So comparisons get a share of each CPU's time.
 */

#include <linux/minmax.h>
#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/time64.h>

#include "verify.h"

enum account { FOR_TASKS, FOR_INTERRUPTS, NR_ACCOUNTS };

static const struct {
	unsigned int one_in;	/* its share of the time, in the long run */
	u64 credit_ns;		/* what it can spend at once, after a rest */
} shares[NR_ACCOUNTS] = {
	/* A task only slows itself, so a short run is compared in full. */
	[FOR_TASKS] = { 2, NSEC_PER_SEC },
	[FOR_INTERRUPTS] = { 8, 20 * NSEC_PER_MSEC },
};

/* The time at which an account's share will have covered all that it has spent. */
static DEFINE_PER_CPU(u64, covered_ns[NR_ACCOUNTS]);

static enum account current_account(void)
{
	return in_task() ? FOR_TASKS : FOR_INTERRUPTS;
}

/* May the present call be compared? */
bool ks_verify_has_time(u64 now_ns)
{
	enum account account = current_account();

	return __this_cpu_read(covered_ns[account]) <=
	       now_ns + shares[account].credit_ns * shares[account].one_in;
}

/* Notes the time that a comparison has taken. */
void ks_verify_charge(u64 start_ns, u64 end_ns)
{
	enum account account = current_account();
	u64 *covered = this_cpu_ptr(&covered_ns[account]);

	/* The clock can step back a little. */
	if (end_ns > start_ns)
		*covered = max(*covered, start_ns) + (end_ns - start_ns) * shares[account].one_in;
}
