// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "fallible.h"
#include "places.h"
#include "stream/identity.h"

#include <uapi/kretstack_fault.h>

/* A module whose functions have all ended in jumps has no frame. So many of the outermost stand for it. */
#define OUTER_FRAMES 4

/* The frames beyond an interrupt or a page fault have no part in the call. */
static size_t count_own_frames(const struct stack *stack)
{
	size_t count = min_u64(stack->nr_frames, 1);

	while (count < stack->nr_frames && !stack->frames[count].exact && stack->frames[count].function)
		count++;
	return count;
}

static size_t count_path_frames(const struct subject *subject, const struct stack *stack)
{
	size_t own = count_own_frames(stack);

	for (size_t i = own; i-- > 1;)
		if (!strcmp(stack->frames[i].module ?: "", subject->module))
			return i + 1;
	return own;
}

/* Not in a page fault, nor for a slab cache whose flags may turn a failure into a panic. */
static bool is_fit_below_helper(const struct stack *stack, size_t site)
{
	if (site ? site >= count_own_frames(stack) : count_own_frames(stack) < stack->nr_frames)
		return false;
	for (size_t i = 1; i < (site ?: stack->nr_frames); i++) {
		const struct fallible *row = fallible_named(stack->frames[i].function);

		if (row && row->flags & MAY_PANIC)
			return false;
	}
	return true;
}

static uint64_t identity_of_frames(const struct stack *stack, size_t first, size_t end)
{
	uint64_t identity = 0;

	for (size_t i = first; i < end; i++)
		identity = identity_of_name(identity_add(identity, stack->frames[i].offset), stack->frames[i].function);
	return identity;
}

static char *step_for(const struct fallible *row, const struct stack *stack, size_t frames)
{
	char *result = fallible_result(row), *step;
	uint32_t path = 0;

	for (size_t i = 0; i < frames; i++)
		path = ks_fault_path_add(path, stack->frames[i].address);
	step = xasprintf("%s:1:%zu:%x", result, frames, path);
	free(result);
	return step;
}

static void place_free(struct fault_place *place)
{
	free(place->step);
	stack_free(place->stack);
}

/* The slot for a new path: the second of its group if there is one, or else a new one. NULL if it is not new. */
static struct fault_place *find_slot(struct places *places, const struct fault_place *new)
{
	struct fault_place *second = NULL;
	size_t in_group = 0;

	for (struct fault_place *old = places->items; old < places->items + places->count; old++) {
		if (old->id == new->id)
			return NULL;
		if (old->group == new->group && ++in_group == 2)
			second = old;
	}
	if (second) {
		place_free(second);
		return second;
	}
	places->items = xgrow(places->items, places->count, sizeof(*places->items));
	return &places->items[places->count++];
}

void places_add(struct places *places, const struct subject *subject, const struct call *call)
{
	struct fault_place place = { .is_direct = call->flags & KS_CALL_DIRECT }, *slot;
	const struct stack *stack = call->stack;
	const struct fallible *row;
	size_t site, frames;

	if (map_put(&places->seen, path_identity(call->probe, call->stack), places))
		return;
	row = fallible_named(call->probe->function);
	site = site_index(subject, stack);
	frames = count_path_frames(subject, stack);
	if (frames < 2 || (!place.is_direct && (!(row->flags & IS_ALLOCATOR) || !is_fit_below_helper(stack, site))))
		return;

	place.id = (uint32_t)map_mix(0, identity_of_frames(stack, 0, frames));
	place.group = place.is_direct ? place.id :
		      identity_of_frames(stack, site ?: frames - min_u64(frames, OUTER_FRAMES), frames);
	slot = find_slot(places, &place);
	if (!slot)
		return;
	place.step = step_for(row, stack, frames);
	place.stack = stack_copy(stack);
	*slot = place;
}

void places_free(struct places *places)
{
	for (size_t i = 0; i < places->count; i++)
		place_free(&places->items[i]);
	free(places->items);
	map_free(&places->seen, NULL);
	*places = (struct places){};
}
