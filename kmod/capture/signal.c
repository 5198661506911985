// SPDX-License-Identifier: GPL-2.0

#include <linux/mm_types.h>
#include <linux/sched/signal.h>
#include <trace/events/signal.h>

#include "caller.h"
#include "process.h"
#include "signal.h"
#include "stack.h"
#include "tree.h"

static bool is_fault(int number, int code)
{
	return code > SI_USER && code < SI_KERNEL &&
	       (number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE);
}

static void describe(struct ks_rec_signal *signal, int number, const struct kernel_siginfo *info,
		     struct task_struct *task)
{
	signal->number = number;
	signal->host_pid = task->tgid;
	signal->host_tid = task->pid;
	ks_caller_save_limits(signal->limits, task);

	if (info == SEND_SIG_NOINFO)
		signal->code = SI_USER;
	else if (info == SEND_SIG_PRIV)
		signal->code = SI_KERNEL;
	else
		signal->code = info->si_code;
	if (!is_fault(number, signal->code))
		return;
	signal->address = (unsigned long)info->si_addr;
	if (task == current && task->mm)
		signal->stack_top = task->mm->start_stack;
}

static void report(const struct ks_policy *policy, int number, const struct kernel_siginfo *info,
		   struct task_struct *task, u32 stack)
{
	struct ks_sink *sink = policy->sink;
	struct ks_process_record record;

	if (!ks_process_begin(&record, sink, KS_PROCESS_SIGNAL, sizeof(struct ks_rec_signal)))
		return;
	record.head->other = ks_process_id(sink, task);
	record.head->stack = stack;
	describe((struct ks_rec_signal *)(record.head + 1), number, info, task);
	ks_process_commit(&record, sink);
}

/**
 * ks_signal_on_generate() - the probe of the tracepoint signal_generate
 * @data: a struct ks_policy
 * @number: the signal's
 * @info: about it, or SEND_SIG_NOINFO or SEND_SIG_PRIV
 * @task: the receiver
 * @group: unused
 * @result: TRACE_SIGNAL_*
 *
 * Context: the sender's, which can be an interrupt. @task's siglock is held, so it stays.
 */
void ks_signal_on_generate(void *data, int number, struct kernel_siginfo *info,
			   struct task_struct *task, int group, int result)
{
	const struct ks_policy *policy = data;
	struct ks_stash *call;
	unsigned long flags;

	/* Fails to compile if the tracepoint's arguments change. */
	check_trace_callback_type_signal_generate(ks_signal_on_generate);

	if (result == TRACE_SIGNAL_IGNORED || result == TRACE_SIGNAL_OVERFLOW_FAIL ||
	    sig_kernel_ignore(number) || !ks_process_enter(policy, task, &flags))
		return;

	report(policy, number, info, task, ks_stack_save_here(policy->sink, _RET_IP_));
	if (number == SIGSYS && task == current && in_task() && ks_caller_is_killed_by_seccomp())
		ks_process_report_seccomp(policy->sink);
	ks_seen_forget(policy->seen, task->tgid);
	/* A call in which the kernel signals the caller has failed, whatever it returns. */
	call = task == current && in_task() ? ks_tree_innermost(policy->sink, KS_CONTEXT_TASK) : NULL;
	if (call)
		ks_tree_note_failure(call, number);
	ks_process_exit(flags);
}
