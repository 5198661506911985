// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "decoder.h"
#include "lib/util.h"
#include "link.h"

const struct node *call_link(const struct node *call, enum ks_link_kind kind)
{
	const struct node *found = NULL;

	for_each_child(child, call)
		if (child->kind == KS_NODE_LINK && node_link(child) && ks_link_kind(node_link(child)) == kind)
			found = child;
	return found;
}

struct task link_task(const struct ks_rec_link *link)
{
	struct task task;

	decode_task(&task, &link->task);
	return task;
}

const char *link_kind_name(enum ks_link_kind kind)
{
	static const char *const names[] = { KS_LINK_NAMES };

	return kind < ARRAY_SIZE(names) ? names[kind] : "unknown";
}

/* A callback such as hrtimer_wakeup() says what the wait was for, and so is not one of these. */
static bool only_wakes(const char *function)
{
	return strstr(function, "sched_waking") || (strstr(function, "wake") && !strstr(function, "wakeup")) ||
	       !strncmp(function, "complete", strlen("complete"));
}

const struct frame *waker_frame(const struct node *node)
{
	const struct stack *stack = node->stack;

	for (size_t i = 0; i < stack->nr_frames; i++)
		if (stack->frames[i].function && !only_wakes(stack->frames[i].function))
			return &stack->frames[i];
	return NULL;
}

char *task_in_words(const struct task *task)
{
	if (task->context != KS_CONTEXT_TASK)
		return xstrdup(task->context == KS_CONTEXT_SOFTIRQ ? "a softirq" : "an interrupt");
	return xasprintf("%s-%u", task->comm, task->tid ?: task->host_tid);
}
