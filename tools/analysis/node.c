// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "node.h"

bool node_runs_in_task(const struct node *node)
{
	for (; node->parent && !node->joined; node = node->parent)
		if (node->interrupt)
			return false;
	return true;
}

/* A task can be preempted anywhere, even in the trampoline through which a callee returns. */
static bool is_preemption(const struct frame *frame)
{
	static const char prefix[] = "preempt_schedule";

	return frame->function && !strncmp(frame->function, prefix, strlen(prefix));
}

bool node_is_callee(const struct node *node)
{
	if (!node_is_call(node) || node->interrupt || node->joined)
		return false;
	for (size_t i = 1; i < node->stack->nr_frames; i++)
		if (node->stack->frames[i].exact ||
		    (i + 1 < node->stack->nr_frames && is_preemption(&node->stack->frames[i])))
			return false;
	return true;
}

bool node_returns_as(const struct node *node, const struct node *other)
{
	struct ks_value value = node_value(node), wanted = node_value(other);

	if (value.outcome != KS_OUTCOME_OK && wanted.outcome != KS_OUTCOME_OK)
		return value.outcome == wanted.outcome;
	/* Some functions carry an errno in an unsigned int. */
	return (value.form == KS_FORM_UNSIGNED || value.outcome != KS_OUTCOME_OK) &&
	       ks_is_errno((int32_t)value.bits) && (uint32_t)value.bits == (uint32_t)wanted.bits;
}

int node_handed(const struct arch *arch, const struct node *node, const struct node *failed)
{
	const uint64_t *args = node->bytes;
	int32_t error = (int32_t)failed->raw;

	for (unsigned int i = 0; error && i < node->probe->nr_args && i < arch->nr_arguments; i++)
		if (!node->probe->syscall &&
		    ks_value_of_argument(node->probe->args[i], args[i]).outcome == -error)
			return (int)i;
	return NO_ARGUMENT;
}

uint64_t node_address(const struct node *node)
{
	const struct frame *entry = node->stack->frames;

	return node->stack->nr_frames ? entry->address - entry->offset : 0;
}

unsigned int node_result_size(const struct node *node)
{
	enum ks_type type = node->probe->ret;

	if (node_value(node).form == KS_FORM_NONE || type == KS_TYPE_AUTO)
		return 0;
	if (ks_type_is_status(type))
		return type == KS_TYPE_BLK_STATUS ? 1 : 4;
	if (type < KS_TYPE_S16)
		return 1;
	if (type < KS_TYPE_S32)
		return 2;
	return type < KS_TYPE_S64 ? 4 : WORD;
}

static bool frame_is_in(const struct frame *frame, const struct node *call)
{
	/* Of several names for one address, the stack has the one that its frames use. */
	const char *name = call->stack->nr_frames ? call->stack->frames[0].function : NULL;
	size_t length = name ? strlen(name) : 0;

	return name && frame->function && !strncmp(frame->function, name, length) &&
	       (!frame->function[length] || !strncmp(frame->function + length, ".cold", 5));
}

struct link link_of(const struct node *node)
{
	const struct stack *stack = node->stack;
	size_t end = stack->nr_frames;
	struct link link = { .unprobed = stack->frames + !!end,
			     .broken = !end || stack->truncated || stack->incomplete };

	if (!link.broken && end > 1 && frame_is_in(&stack->frames[end - 1], node->parent))
		link.site = &stack->frames[--end];
	link.nr_unprobed = end ? end - 1 : 0;
	return link;
}
