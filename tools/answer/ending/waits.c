// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/node.h"
#include "waits.h"

/* Of several, the first of these is what the command is stuck in. */
enum wait_kind {
	WAIT_FOR_OUTSIDE,		/* for data, a lock, a device or a server */
	WAIT_IN_LEAF,			/* for a time or an event, in a process that has no children */
	WAIT_NONE_IN_LEAF,		/* such a process is running */
	WAIT_IN_PARENT,
	WAIT_ON_PIPE,
	WAIT_FOR_PEER,			/* for another thread or process, which may be one of the above */
	WAIT_NONE_IN_PARENT,
};

/* The scheduler's own functions say nothing of what a task waits for. */
static const struct node *sleeper_at(const struct tree *tree, uint64_t time_ns)
{
	const struct node *node = tree_root(tree), *child = node_first_child(node);

	while (child) {
		if (!node_is_callee(child) || child->entry_ns > time_ns || child->return_ns < time_ns) {
			child = node_next_sibling(child);
			continue;
		}
		if (strstr(child->probe->function, "schedule"))
			break;
		node = child;
		child = node_first_child(node);
	}
	return node;
}

struct stack *wait_stack(const struct wait *wait)
{
	if (wait->node)
		return node_logical_stack(wait->node);
	return wait->stack ? stack_copy(wait->stack) : NULL;
}

static bool is_on_pipe(const struct wait *wait)
{
	struct stack *stack = wait_stack(wait);
	bool found = false;

	for (size_t i = 0; stack && i < stack->nr_frames; i++) {
		const char *function = stack->frames[i].function ?: "";

		found |= strstr(function, "pipe_read") || strstr(function, "pipe_write");
	}
	stack_free(stack);
	return found;
}

static bool lives_at(const struct process *process, uint64_t time_ns)
{
	return process->born_ns <= time_ns && (!process->ended_ns || process->ended_ns > time_ns);
}

static bool is_leaf(const struct history *history, const struct process *process, uint64_t time_ns)
{
	for_each_process(child, history)
		if (child->parent == process->task.pid && lives_at(child, time_ns))
			return false;
	return true;
}

static enum wait_kind kind_of(const struct wait *wait, bool leaf)
{
	const char *call = wait->call ? wrapped_syscall(wait->call->probe->function) : NULL;
	enum purpose purpose = syscall_purpose(call);

	if (!wait->call)
		return leaf ? WAIT_NONE_IN_LEAF : WAIT_NONE_IN_PARENT;
	if (is_on_pipe(wait))
		return WAIT_ON_PIPE;
	/* vfork(2) returns once the child has its program. */
	if (purpose == PURPOSE_JOIN ||
	    (call && (!strcmp(call, "vfork") || !strncmp(call, "clone", strlen("clone")))))
		return WAIT_FOR_PEER;
	if (purpose == PURPOSE_SLEEP)
		return leaf ? WAIT_IN_LEAF : WAIT_IN_PARENT;
	return WAIT_FOR_OUTSIDE;
}

/* @call is NULL for a process that was in none. */
static struct wait wait_in(const struct history *history, const struct process *process,
			   const struct call *call, uint64_t time_ns)
{
	struct wait wait = { .process = process, .call = call };
	const struct stack *now = call ? map_get(&history->asleep, call->task.tid) : NULL;

	if (!call)
		return wait;
	wait.duration_ns = time_ns - call->entry_ns;
	if (call->tree)
		wait.node = sleeper_at(call->tree, time_ns);
	/* It may have woken before its stack was read. */
	else if (now && !strcmp(stack_syscall(now) ?: "", wrapped_syscall(call->probe->function) ?: ""))
		wait.stack = now;
	return wait;
}

struct choice {
	struct wait wait;
	enum wait_kind kind;
};

static void consider(struct choice *best, struct wait wait, bool leaf)
{
	const struct wait *old = &best->wait;
	enum wait_kind kind = kind_of(&wait, leaf);

	/* A call can be known twice: as open at the end, and by its return just afterwards. */
	bool is_again = old->call && wait.call && old->call->id == wait.call->id;

	if (is_again ? !old->stack && wait.node :
		       !old->process || kind < best->kind ||
		       (kind == best->kind && (wait.duration_ns > old->duration_ns ||
					       (wait.duration_ns == old->duration_ns &&
						wait.process->born_ns > old->process->born_ns))))
		*best = (struct choice){ wait, kind };
}

static void consider_process(struct choice *best, const struct history *history,
			     const struct process *process, uint64_t time_ns)
{
	bool leaf = is_leaf(history, process, time_ns), has_call = false;

	for (size_t i = 0; i < process->nr_waits; i++) {
		const struct call *call = process->waits[i];

		if (call->entry_ns > time_ns || (call->returned && call->return_ns < time_ns))
			continue;
		consider(best, wait_in(history, process, call, time_ns), leaf);
		has_call = true;
	}
	if (!has_call)
		consider(best, wait_in(history, process, NULL, time_ns), leaf);
}

struct wait wait_find(const struct history *history, const struct process *top, uint64_t time_ns,
		      bool with_descendants)
{
	struct choice best = {};

	consider_process(&best, history, top, time_ns);
	for_each_process(process, history)
		if (with_descendants && process != top && lives_at(process, time_ns) &&
		    history_descends(history, process, top))
			consider_process(&best, history, process, time_ns);
	return best.wait;
}
