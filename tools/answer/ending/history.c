// SPDX-License-Identifier: GPL-2.0
#include <linux/prctl.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>

#include "history.h"
#include "live/session.h"
#include "stream/identity.h"
#include "transcript.h"

#define MAX_ENDED_CHILDREN	16
#define MAX_WAITS		64
#define MAX_INSTALLERS		8
/* A damaged recording can make a process its own ancestor. */
#define MAX_GENERATIONS		256
#define STDERR_DESCRIPTOR	2

struct process *history_find(const struct history *history, uint32_t pid)
{
	return map_get(&history->processes, history->is_one_process ? history->top : pid);
}

struct process *history_process(struct history *history, const struct task *task)
{
	struct process *process = history_find(history, task->pid);

	if (!process) {
		process = xcalloc(1, sizeof(*process));
		process->task = *task;
		map_put(&history->processes, history->is_one_process ? history->top : task->pid, process);
	}
	return process;
}

bool history_descends(const struct history *history, const struct process *process,
		      const struct process *ancestor)
{
	for (int i = 0; process && process != ancestor && i < MAX_GENERATIONS; i++)
		process = process->parent ? history_find(history, process->parent) : NULL;
	return process == ancestor;
}

struct failure *attempt_failure(const struct history *history, const struct attempt *attempt)
{
	return attempt->time_ns ? map_get(&history->failures->by_key, attempt->key) : NULL;
}

static void process_free(void *value)
{
	struct process *process = value;

	for (size_t i = 0; i < process->nr_waits; i++)
		call_free(process->waits[i]);
	free(process->waits);
	map_free(&process->succeeded, NULL);
	map_free(&process->failed, NULL);
	free(process->line);
	free(process->signals);
	strings_free(&process->installers);
	free(process->killed_call);
	free(process);
}

static struct process *oldest_ended_child(const struct history *history, const struct process *parent)
{
	struct process *oldest = NULL;

	for_each_process(child, history)
		if (child->ended_ns && child->parent == parent->task.pid && child != parent &&
		    child->task.pid != history->top && (!oldest || child->ended_ns < oldest->ended_ns))
			oldest = child;
	return oldest;
}

/* Its children's statuses went no further than it. */
static void forget(struct history *history, struct process *process)
{
	struct process *child, *parent = history_find(history, process->parent);

	map_remove(&history->processes, process->task.pid);
	if (parent && process->ended_ns && parent->nr_ended_children)
		parent->nr_ended_children--;
	while (process->nr_ended_children && (child = oldest_ended_child(history, process)))
		forget(history, child);
	process_free(process);
}

static void add_fork(struct history *history, struct process *parent, const struct ks_rec_process *head)
{
	struct process *child = history_find(history, head->other);
	struct task task = parent->task;

	if (!head->other || child == parent || (child && !child->ended_ns && head->other == history->top))
		return;
	if (child && history_descends(history, parent, child))
		parent->parent = 0;
	if (child)
		forget(history, child);
	task.pid = task.tid = head->other;
	child = history_process(history, &task);
	child->parent = parent->task.pid;
	child->born_ns = parent->forked_ns = head->time_ns;
	for (size_t i = 0; i < parent->installers.count; i++)
		strings_add(&child->installers, parent->installers.items[i]);
}

/* What the program before it failed at, as in a search of the PATH, it has recovered from. */
static void add_exec(struct history *history, struct process *process, const struct ks_rec_process *head)
{
	struct process *parent = history_find(history, process->parent);

	if (parent && strcmp(parent->last_run.comm, process->task.comm) != 0)
		parent->same_runs_ns = head->time_ns;
	if (parent)
		parent->last_run = process->task;
	process->program_ns = head->time_ns;
	process->last = process->last_refusal = process->last_fatal = (struct attempt){};
	process->complaint = (struct complaint){};
	map_free(&process->failed, NULL);
	if (process->task.pid == history->top && !history->error_file)
		history->error_file = head->value;
}

static void add_exit(struct history *history, struct process *process, const struct ks_rec_process *head)
{
	struct process *told = history_find(history, head->other), *parent;

	if (process->ended_ns)
		return;
	transcript_flush(history, process, head->time_ns);
	process->status = (int)head->value;
	process->blocked = head->detail;
	process->orphan = !told;
	if (told)
		process->parent = head->other;
	parent = history_find(history, process->parent);
	if (process->task.pid != history->top &&
	    (!parent || parent == process || (!process->nr_signals && (!process->status || !told)))) {
		forget(history, process);
		return;
	}
	process->ended_ns = head->time_ns;
	if (parent && process->task.pid != history->top && ++parent->nr_ended_children > MAX_ENDED_CHILDREN)
		forget(history, oldest_ended_child(history, parent));
}

static void add_signal(struct history *history, const struct process_event *event)
{
	struct process *process = history_find(history, event->head->other) ?:
				  history_process(history, &(struct task){ .pid = event->head->other });

	if (process->ended_ns)
		return;
	if (process->nr_signals == MAX_SIGNALS)
		memmove(process->signals, process->signals + 1,
			--process->nr_signals * sizeof(*process->signals));
	else
		process->signals = xreallocarray(process->signals, process->nr_signals + 1,
						 sizeof(*process->signals));
	process->signals[process->nr_signals++] = (struct signal_sent){
		*event->signal, event->task, event->stack, event->head->time_ns,
	};
}

static bool is_write(const char *call)
{
	return !strcmp(call, "write") || !strcmp(call, "writev");
}

uint64_t operation_of(const char *call, uint64_t argument)
{
	uint64_t hash = is_write(call) ? (uint32_t)argument : 0;

	while (*call)
		hash = identity_add(hash, *call++);
	return hash;
}

static bool installs_filter(const char *call, uint32_t operation)
{
	if (!strcmp(call, "seccomp"))
		return operation == SECCOMP_SET_MODE_STRICT || operation == SECCOMP_SET_MODE_FILTER;
	return !strcmp(call, "prctl") && operation == PR_SET_SECCOMP;
}

static void add_success(struct process *process, const char *call, uint64_t argument, uint64_t time_ns)
{
	enum purpose purpose = syscall_purpose(call);
	char *installer;

	map_put(&process->succeeded, operation_of(call, argument), (void *)(uintptr_t)time_ns);
	if (is_write(call) && (uint32_t)argument <= STDERR_DESCRIPTOR) {
		process->printed_ns = time_ns;
		return;
	}
	if (syscall_listens(call))
		process->listened_ns = time_ns;
	if (!strncmp(call, "recv", strlen("recv")))
		process->received_ns = time_ns;
	if (purpose == PURPOSE_ACT)
		process->worked_ns = time_ns;
	if (purpose <= PURPOSE_REQUEST)
		process->acted_ns = time_ns;
	if (purpose <= PURPOSE_SLEEP) {
		process->looked_ns = time_ns;
		process->has_just_spoken = false;
	}
	if (!installs_filter(call, argument) || process->installers.count == MAX_INSTALLERS)
		return;
	installer = xasprintf("%s-%u", process->task.comm, process->task.pid);
	strings_add_once(&process->installers, installer);
	free(installer);
}

static void add_event(struct history *history, const struct process_event *event)
{
	const struct ks_rec_process *head = event->head;
	struct process *process;

	if (head->kind == KS_PROCESS_SIGNAL) {
		add_signal(history, event);
		return;
	}
	process = history_process(history, &event->task);
	/* A thread can have a name of its own. */
	if (event->task.tid == event->task.pid || !*process->task.comm)
		process->task = event->task;
	if (head->kind == KS_PROCESS_FORK)
		add_fork(history, process, head);
	else if (head->kind == KS_PROCESS_EXEC)
		add_exec(history, process, head);
	else if (head->kind == KS_PROCESS_EXIT)
		add_exit(history, process, head);
	else if (head->kind == KS_PROCESS_OUTPUT)
		transcript_add(history, process, event);
	else if (head->kind == KS_PROCESS_SUCCESS && wrapped_syscall(event->probe->function))
		add_success(process, wrapped_syscall(event->probe->function), head->detail, head->time_ns);
	else if (head->kind == KS_PROCESS_SECCOMP && !process->killed_call)
		process->killed_call = xmemdup(event->seccomp, sizeof(*event->seccomp));
}

static void add_wait(struct process *process, const struct call *call)
{
	if (process->nr_waits == MAX_WAITS) {
		/* Of very many threads, those that only wait for each other are no loss. */
		if (syscall_purpose(wrapped_syscall(call->probe->function)) == PURPOSE_JOIN)
			return;
		call_free(process->waits[0]);
		memmove(process->waits, process->waits + 1, --process->nr_waits * sizeof(struct call *));
	}
	process->waits = xreallocarray(process->waits, process->nr_waits + 1, sizeof(struct call *));
	process->waits[process->nr_waits++] = call_copy(call);
}

static void add_call(struct history *history, const struct call *call)
{
	const char *name = wrapped_syscall(call->probe->function);
	struct process *process = history_process(history, &call->task);

	if (name && call->value.outcome == KS_OUTCOME_OK)
		add_success(process, name, call->probe->nr_args ? call->args[0].raw : UINT64_MAX,
			    call->return_ns);
	else if (syscall_listens(name))
		process->listened_ns = call->return_ns;
	if (process->nr_signals && last_signal(process)->time_ns > call->entry_ns)
		add_wait(process, call);
}

void history_add(struct history *history, const struct event *event)
{
	if (event->type == EVENT_PROCESS && !history->is_one_process)
		add_event(history, &event->process);
	else if (event->type == EVENT_CALL && event->call.tree && !event->call.tree->linked)
		add_call(history, &event->call);
	else if (event->type == EVENT_INFLIGHT && event->call.probe->tag == TAG_ROOT)
		add_wait(history_process(history, &event->call.task), &event->call);
	else if (event->type == EVENT_END && event->end->dump == KS_DUMP_INFLIGHT)
		history->cut_ns = event->end->time_ns;
}

static void release_stack(void *stack)
{
	stack_free(stack);
}

void history_free(struct history *history)
{
	map_free(&history->processes, process_free);
	map_free(&history->asleep, release_stack);
	blockers_free(&history->blockers);
	errno_texts_free(&history->errno_texts);
	free(history->tail.bytes);
}
