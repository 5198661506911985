// SPDX-License-Identifier: GPL-2.0

#include <linux/fdtable.h>
#include <linux/sched/signal.h>
#include <trace/events/sched.h>

#include "caller.h"
#include "clock.h"
#include "counters.h"
#include "filter.h"
#include "guard.h"
#include "process.h"
#include "wake.h"

static_assert(offsetof(struct ks_rec_process, time_ns) == offsetof(struct ks_rec_call, return_ns));

/* The id of @task's process, as the reader knows it. */
u32 ks_process_id(const struct ks_sink *sink, struct task_struct *task)
{
	return sink->pid_ns ? pid_nr_ns(task_tgid(task), sink->pid_ns) : task->tgid;
}

/* The current task, as the reader knows it. */
void ks_process_describe(struct ks_rec_task *task, const struct ks_sink *sink, enum ks_context context)
{
	task->pid = ks_process_id(sink, current);
	task->tid = sink->pid_ns ? pid_nr_ns(task_pid(current), sink->pid_ns) : current->pid;
	task->host_tid = current->pid;
	task->cpu = smp_processor_id();
	task->context = context;
	memcpy(task->comm, current->comm, KS_COMM_LEN);
}

/* The struct file of one of the current task's descriptors, or 0. Another thread may free it. */
unsigned long ks_process_file(unsigned int fd)
{
	return current->files ? (unsigned long)files_lookup_fd_raw(current->files, fd) : 0;
}

/**
 * ks_process_begin() - make room for a record about the current task
 * @record: the result, for ks_process_commit()
 * @sink: where it goes
 * @kind: of the record
 * @extra: how many bytes follow its head
 *
 * The head gets the kind, the time and the task. The rest is zeroes.
 *
 * Context: inside the guard.
 * Return: false if the ring is full, and then the channel has counted a dropped record.
 */
bool ks_process_begin(struct ks_process_record *record, struct ks_sink *sink,
		      enum ks_process_kind kind, size_t extra)
{
	size_t size = sizeof(*record->head) + ALIGN(extra, KS_RECORD_ALIGN);
	struct ks_rec_process *head;

	record->event = ring_buffer_lock_reserve(sink->store->ring.buffer, size);
	if (!record->event) {
		ks_count_lost_record(sink);
		return false;
	}

	head = memset(ring_buffer_event_data(record->event), 0, size);
	head->rec = (struct ks_rec){ KS_REC_PROCESS, 0, size };
	head->kind = kind;
	head->time_ns = ks_clock_ns();
	ks_process_describe(&head->task, sink, ks_current_context());
	record->head = head;
	return true;
}

void ks_process_commit(struct ks_process_record *record, struct ks_sink *sink)
{
	ks_compat_ring_commit(sink->store->ring.buffer, record->event);
	ks_wake_reader(sink);
}

static bool is_watched(const struct ks_policy *policy, struct task_struct *task)
{
	/* Pairs with ks_channel_run(). */
	if (!smp_load_acquire(&policy->sink->running) || task->flags & PF_KTHREAD)
		return false;
	if (task_tgid(task) == READ_ONCE(policy->sink->reader) && !policy->settings.self)
		return false;
	return !policy->filter || ks_filter_keeps(policy->filter, task);
}

/**
 * ks_process_enter() - enter the guard, if a task is one of a spec's
 * @policy: the spec's
 * @task: the current one, or one that cannot be released meanwhile
 * @flags: for ks_process_exit()
 *
 * Context: a tracepoint's probe, which in newer kernels can be preempted.
 * Return: true if it has entered.
 */
bool ks_process_enter(const struct ks_policy *policy, struct task_struct *task, unsigned long *flags)
{
	preempt_disable_notrace();
	if (ks_guard_enter(flags)) {
		if (is_watched(policy, task))
			return true;
		ks_guard_exit(*flags);
	}
	preempt_enable_notrace();
	return false;
}

void ks_process_exit(unsigned long flags)
{
	ks_guard_exit(flags);
	preempt_enable_notrace();
}

/**
 * ks_process_on_fork() - the probe of the tracepoint sched_process_fork
 * @data: a struct ks_policy
 * @parent: the current task
 * @child: a new process or thread, which has not run yet
 *
 * Context: process context.
 */
void ks_process_on_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
	const struct ks_policy *policy = data;
	struct ks_process_record record;
	unsigned long flags;

	/* Fails to compile if the tracepoint's arguments change. */
	check_trace_callback_type_sched_process_fork(ks_process_on_fork);

	if (!thread_group_leader(child) || !ks_process_enter(policy, parent, &flags))
		return;
	/* An earlier process may have had its number. */
	ks_seen_forget(policy->seen, child->tgid);
	if (ks_process_begin(&record, policy->sink, KS_PROCESS_FORK, 0)) {
		record.head->other = ks_process_id(policy->sink, child);
		ks_process_commit(&record, policy->sink);
	}
	ks_process_exit(flags);
}

/**
 * ks_process_on_exec() - the probe of the tracepoint sched_process_exec
 * @data: a struct ks_policy
 * @task: the current one, which has its new program and name
 * @old_pid: unused
 * @bprm: unused
 *
 * Context: process context.
 */
void ks_process_on_exec(void *data, struct task_struct *task, pid_t old_pid,
			struct linux_binprm *bprm)
{
	const struct ks_policy *policy = data;
	struct ks_process_record record;
	unsigned long flags;

	check_trace_callback_type_sched_process_exec(ks_process_on_exec);

	if (!ks_process_enter(policy, task, &flags))
		return;
	if (ks_process_begin(&record, policy->sink, KS_PROCESS_EXEC, 0)) {
		record.head->value = ks_process_file(2);
		ks_process_commit(&record, policy->sink);
	}
	ks_process_exit(flags);
}

/* For a thread that seccomp is killing, while its registers still have the system call. */
void ks_process_report_seccomp(struct ks_sink *sink)
{
	struct ks_process_record record;

	if (!ks_process_begin(&record, sink, KS_PROCESS_SECCOMP, sizeof(struct ks_rec_seccomp)))
		return;
	ks_caller_save_seccomp((struct ks_rec_seccomp *)(record.head + 1));
	ks_process_commit(&record, sink);
}

static void report_exit(const struct ks_policy *policy, struct task_struct *task)
{
	struct task_struct *parent = rcu_dereference_sched(task->real_parent);
	const struct signal_struct *signal = task->signal;
	struct ks_process_record record;

	/* What the parent does next shows whether it goes on in spite of this status. */
	ks_seen_forget(policy->seen, parent->tgid);
	if (!ks_process_begin(&record, policy->sink, KS_PROCESS_EXIT, 0))
		return;
	record.head->other = pid_nr_ns(READ_ONCE(parent->signal->pids[PIDTYPE_TGID]),
				       policy->sink->pid_ns ?: &init_pid_ns);
	record.head->value = signal->flags & SIGNAL_GROUP_EXIT ? signal->group_exit_code :
								 task->exit_code;
	record.head->detail = task->group_leader->blocked.sig[0];
	ks_process_commit(&record, policy->sink);
}

/*
 * The probe of the tracepoint sched_process_exit, in process context. @task is the current thread,
 * which no longer counts among its process's live ones. Two threads that end together can both
 * report the end of their process.
 */
void ks_process_on_exit(KS_EXIT_PARAMETERS(data, task))
{
	const struct ks_policy *policy = data;
	unsigned long flags;

	check_trace_callback_type_sched_process_exit(ks_process_on_exit);

	if (!ks_process_enter(policy, task, &flags))
		return;
	/* Strict mode, and a filter that kills one thread of several, end it with no signal. */
	if (ks_caller_is_killed_by_seccomp() && !(task->flags & PF_SIGNALED))
		ks_process_report_seccomp(policy->sink);
	if (!atomic_read(&task->signal->live))
		report_exit(policy, task);
	ks_process_exit(flags);
}
