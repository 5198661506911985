// SPDX-License-Identifier: GPL-2.0
#include "slice.h"

static bool is_somewhere(struct location location)
{
	return location.reg != NO_REG || location.on_stack;
}

static bool writes(const struct path_step *step, struct location location)
{
	const struct instruction *instruction = step->instruction;

	switch (instruction->operation) {
	case OP_CALL:
		return location.reg == RAX || location.reg == RDX || location.reg == RCX;
	case OP_NOTHING:
	case OP_JUMP:
	case OP_JUMP_IF:
	case OP_PUSH:
	case OP_COMPARE:
	case OP_TEST:
		return false;
	default:
		break;
	}
	if (location.on_stack)
		return step->to.on_stack && step->to.offset == location.offset;
	if (instruction->operation == OP_OTHER)
		return instruction->writes & 1 << location.reg;
	return step->to.reg == location.reg;
}

/* Gives where @step took the value from, or nowhere if it made it. */
static struct location source_of(const struct path_step *step)
{
	const struct instruction *instruction = step->instruction;
	const struct location nowhere = { .reg = NO_REG };

	switch (instruction->operation) {
	case OP_MOVE:
	case OP_MOVE_SIGNED:
		return step->from.shared && !step->gives_errno ? nowhere : step->from;
	case OP_MOVE_IF:
		if (step->arm == ARM_NEW)
			return step->from;
		return step->arm == ARM_OLD ? step->to : nowhere;
	case OP_ADDRESS:
		if (step->from.on_stack || instruction->from.indexed)
			return nowhere;
		return (struct location){ .reg = instruction->from.reg };
	case OP_NEGATE:
	case OP_NOT:
		return step->to;
	case OP_ADD:
	case OP_SUBTRACT:
	case OP_AND ... OP_XOR:
	case OP_SHIFT_LEFT ... OP_SHIFT_SIGNED:
		return instruction->from.kind == OPERAND_NUMBER ? step->to : nowhere;
	default:
		return nowhere;
	}
}

uint32_t slice_back(const struct path *path, struct slice *slice, uint32_t stop)
{
	for (; is_somewhere(slice->location) && slice->step > stop + 1; slice->step--) {
		const struct path_step *step = &path->steps[slice->step - 1];

		if (!writes(step, slice->location))
			continue;
		if (!is_somewhere(source_of(step)))
			return slice->step - 1;
		slice->location = source_of(step);
	}
	return 0;
}

void slice_compared(const struct path *path, uint32_t step, uint32_t stop, uint32_t origins[2])
{
	uint32_t compare = path->steps[step].flags_from;

	origins[0] = slice_back(path, &(struct slice){ path->steps[compare].to, compare }, stop);
	origins[1] = slice_back(path, &(struct slice){ path->steps[compare].from, compare }, stop);
}

/* A callee's stack ends with its return address in the caller, unless it is a tail call. */
static bool was_called_at(const struct node *node, const struct path_step *step)
{
	const struct stack *stack = node->stack;

	if (!node_is_call(node) || node->interrupt || !stack->nr_frames)
		return false;
	if (step->instruction->operation != OP_CALL)
		return stack->nr_frames == 1;
	return stack->frames[stack->nr_frames - 1].address ==
	       step->address + step->instruction->length;
}

const struct node *path_callee(const struct path *path, const struct node *call, uint32_t step)
{
	const struct path_step *at = &path->steps[step];
	bool tail_call = path->tail_call && step == path->nr_steps - 1;
	const struct node *node, *found = NULL;

	if (at->instruction->operation != OP_CALL && !tail_call)
		return NULL;

	node = at->after == call ? node_first_child(call) : node_next_sibling(at->after);
	for (; node && (tail_call || node->kind != KS_NODE_BRANCH); node = node_next_sibling(node))
		if (was_called_at(node, at))
			found = node;
	return found;
}
