// SPDX-License-Identifier: GPL-2.0

#include "capture/process.h"
#include "capture/signal.h"
#include "lib/tracepoint.h"
#include "processes.h"

static const struct ks_tracepoint_probe probes[] = {
	{ "sched_process_fork", ks_process_on_fork },
	{ "sched_process_exec", ks_process_on_exec },
	{ "sched_process_exit", ks_process_on_exit },
	{ "signal_generate", ks_signal_on_generate },
};

/**
 * ks_processes_hook() - begin to record how a spec's processes begin and end
 * @policy: of a spec with processes=1; it must last until ks_processes_unhook()
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_processes_hook(struct ks_policy *policy, struct ks_error *err)
{
	int ret = ks_tracepoints_hook(probes, ARRAY_SIZE(probes), policy, err);

	if (!ret)
		WRITE_ONCE(policy->sink->seen, policy->seen);
	return ret;
}

/**
 * ks_processes_unhook() - undo ks_processes_hook(), and wait for the probes that are running
 * @policy: as it was hooked
 *
 * Context: under ks_config_lock.
 */
void ks_processes_unhook(struct ks_policy *policy)
{
	/* The wait below is for the handlers of links too, as they run with preemption off. */
	if (policy->sink->seen == policy->seen)
		WRITE_ONCE(policy->sink->seen, NULL);
	ks_tracepoints_unhook(probes, ARRAY_SIZE(probes), policy);
}
