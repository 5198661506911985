// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "place.h"

static const struct frame *frame_around(const struct stack *stack, uint64_t address)
{
	for (size_t i = 0; stack && i < stack->nr_frames; i++) {
		const struct frame *frame = &stack->frames[i];

		if (frame->function && !frame->user && address - (frame->address - frame->offset) < frame->size)
			return frame;
	}
	return NULL;
}

struct frame frame_at(struct scope *scope, uint64_t address)
{
	const struct node *call = scope->decision->call;
	const struct frame *known = frame_around(call->stack, address);
	struct frame frame = { .address = address, .exact = true };
	struct located function;

	/* A callee's stack has the cold part or the untraced function from which it was called. */
	for_each_child(child, call)
		known = known ?: frame_around(child->stack, address);
	if (known) {
		frame.function = known->function;
		frame.module = known->module;
		frame.offset = address - (known->address - known->offset);
		frame.size = known->size;
	} else if (dictionary_locate(scope->dictionary, call->probe, address, &function) &&
		   function.class == SYMBOL_CODE) {
		frame.function = function.name;
		frame.module = function.module;
		frame.offset = function.offset;
		frame.size = function.room;
	}
	return frame;
}

struct stack *place_at(struct scope *scope, uint64_t address)
{
	struct stack *borrowed = xcalloc(1, sizeof(*borrowed) + sizeof(struct frame)), *place;

	borrowed->frames[borrowed->nr_frames++] = frame_at(scope, address);
	place = stack_copy(borrowed);
	free(borrowed);
	return place;
}
