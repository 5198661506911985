// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proc.h"
#include "obstacle/mounts.h"
#include "suspect.h"
#include "stream/syscall.h"

/* With KASAN. The usual one is half of that, and what lies beyond it is no entry of this task's. */
#define STACK_MOST	32768
#define STACK_ALIGN	4096
#define WAITERS_MOST	65536

struct suspect suspect_read(struct inquest *inquest, uint32_t pid, uint32_t tid)
{
	struct suspect suspect = { .inquest = inquest, .task = { .pid = pid, .tid = tid }, .fd = -1 };
	char *status = proc_read(&suspect.task, "status"), *comm = proc_read(&suspect.task, "comm");
	char *stack = status ? proc_read_stack(&suspect.task) : NULL;
	char *call = stack ? proc_read_locked(&suspect.task, "syscall") : NULL;

	if (status && comm) {
		suspect.state = *proc_field(status, "State:");
		snprintf(suspect.task.comm, sizeof(suspect.task.comm), "%.*s", (int)strcspn(comm, "\n"), comm);
	}
	suspect.stack = proc_stack(stack ?: "");
	suspect.call = stack_syscall(suspect.stack);
	if (call && strchr(call, ' '))
		suspect.fd = (int)strtoul(strchr(call, ' '), NULL, 16);
	free(call);
	free(stack);
	free(comm);
	free(status);
	return suspect;
}

void suspect_free(struct suspect *suspect)
{
	stack_free(suspect->stack);
}

bool suspect_is_in(const struct suspect *suspect, const char *part_of_name)
{
	for (size_t i = 0; i < suspect->stack->nr_frames; i++)
		if (strstr(suspect->stack->frames[i].function ?: "", part_of_name))
			return true;
	return false;
}

char *suspect_activity(const struct suspect *suspect)
{
	const struct frame *top = suspect->stack->nr_frames ? suspect->stack->frames : NULL;

	if (suspect->state == 'T' || suspect->state == 't')
		return xstrdup(suspect->state == 'T' ? "is stopped by a signal" : "is stopped by a debugger");
	if (suspect->state == 'R' || !top || !top->function)
		return xstrdup(suspect->state == 'R' ? "is running" : "sleeps");
	return xasprintf("sleeps in %s%s%s%s%s%s", suspect->call ?: "", suspect->call ? "(2), in " : "", top->function,
			 top->module ? " [" : "", top->module ?: "", top->module ? "]" : "");
}

/* Gives the stack pointer of a task that sleeps, and its stack in @base; or 0 for what is no task. */
static uint64_t stack_top(struct objects *objects, uint64_t task, uint64_t *base)
{
	uint64_t top = object_number(objects, task, "task_struct.thread.sp") ?:
		       object_number(objects, task, "task_struct.thread.cpu_context.sp");

	*base = object_number(objects, task, "task_struct.stack");
	return *base && !(*base % STACK_ALIGN) && top - *base < STACK_MOST ? top : 0;
}

/* @distance leads from a list's node to the entry's pointer to its task. Beside a head is anything. */
static bool is_on_own_stack(struct objects *objects, uint64_t node, uint64_t distance)
{
	uint64_t base, top = stack_top(objects, object_word(objects, node + distance), &base);

	return top && node >= top && node - base < STACK_MOST;
}

/* The one node of a sound ring that is no waiter's, or 0. */
static uint64_t head_of(struct objects *objects, uint64_t start, uint64_t distance)
{
	uint64_t node = start, head = 0;

	for (size_t i = 0; i < WAITERS_MOST; i++) {
		uint64_t next = object_word(objects, node);

		if (!next || object_word(objects, next + sizeof(next)) != node)
			return 0;
		if (next == start)
			return head;
		node = next;
		if (is_on_own_stack(objects, node, distance))
			continue;
		if (head)
			return 0;
		head = node;
	}
	return 0;
}

bool suspect_visit_queues(const struct suspect *suspect, const char *list, const char *task,
			  bool (*visit)(const struct suspect *suspect, uint64_t head, struct blocker *blocker),
			  struct blocker *blocker)
{
	struct objects *objects = suspect->inquest->objects;
	uint64_t self = object_of_task(objects, suspect->task.pid, suspect->task.tid);
	uint64_t base, top = stack_top(objects, self, &base);
	uint64_t distance = object_offset(objects, task) - object_offset(objects, list), *words;
	bool found = false;
	size_t count;

	if (!top || !object_size(objects, list) || !object_size(objects, task))
		return false;
	words = xcalloc(1, STACK_MOST);
	count = object_copy(objects, top, words, (top - base < STACK_MOST / 2 ? STACK_MOST / 2 : STACK_MOST) -
						  (top - base)) / sizeof(*words);
	for (size_t i = 0; i < count && !found; i++) {
		uint64_t head = words[i] == self ? head_of(objects, top + i * sizeof(*words) - distance, distance) : 0;

		found = head && visit(suspect, head, blocker);
	}
	free(words);
	return found;
}

char *mount_in_words(const struct suspect *suspect, uint64_t super_block)
{
	struct objects *objects = suspect->inquest->objects;
	dev_t device = device_of(object_number(objects, super_block, "super_block.s_dev"));
	char *name = object_chars(objects, super_block, "super_block.s_id"), *words = NULL;
	struct mounts mounts = mounts_read(suspect->task.pid);

	for (size_t i = 0; i < mounts.count && !words; i++)
		if (mounts.items[i].device == device)
			words = xasprintf("\"%s\" (%s)", mounts.items[i].point, name ?: "?");
	mounts_free(&mounts);
	if (!words)
		return name ?: xstrdup("?");
	free(name);
	return words;
}
