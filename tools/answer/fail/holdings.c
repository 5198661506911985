// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "fallible.h"
#include "holdings.h"
#include "stream/identity.h"

struct block_state {
	uint64_t freed_in;		/* the id of the module's outermost call, or 0 */
};

/* Whether a registration was given the pointer, or has returned it. */
static bool has_pointer(const struct call *call, uint64_t pointer)
{
	if ((int64_t)pointer >= 0)
		return false;
	for (unsigned int i = 0; i < call->probe->nr_args; i++)
		if (call->probe->args[i] == KS_TYPE_PTR && call->args[i].raw == pointer)
			return true;
	return call->probe->ret == KS_TYPE_PTR && call->raw == pointer;
}

static void drop(struct holdings *holdings, size_t index)
{
	call_free(holdings->registrations[index]);
	holdings->registrations[index] = holdings->registrations[--holdings->nr_registrations];
}

void holdings_register(struct holdings *holdings, const struct call *call)
{
	if (site_index(holdings->subject, call->stack) != 1 ||
	    (call->value.outcome != KS_OUTCOME_OK && !(fallible_named(call->probe->function)->flags & IS_KOBJECT)))
		return;
	/* A timer is armed again and again. */
	for (size_t i = holdings->nr_registrations; i--;)
		if (holdings->registrations[i]->probe == call->probe && call->probe->args[0] == KS_TYPE_PTR &&
		    holdings->registrations[i]->args[0].raw == call->args[0].raw &&
		    holdings->registrations[i]->stack == call->stack)
			drop(holdings, i);
	holdings->registrations = xreallocarray(holdings->registrations, holdings->nr_registrations + 1,
						sizeof(struct call *));
	holdings->registrations[holdings->nr_registrations++] = call_copy(call);
}

void holdings_undo(struct holdings *holdings, const struct call *call)
{
	for (size_t i = holdings->nr_registrations; i--;) {
		const struct call *old = holdings->registrations[i];

		/* A timer's function, which may arm it again, returns before the call that has run it. */
		if (old->entry_ns > call->entry_ns ||
		    (!has_pointer(old, call->args[0].raw) && !has_pointer(old, call->args[1].raw)) ||
		    !fallible_is_undone_by(fallible_named(old->probe->function), call->probe->function))
			continue;
		map_put(&holdings->undone_sites, site_identity(holdings->subject, old->stack), holdings);
		drop(holdings, i);
	}
}

void holdings_allocate(struct holdings *holdings, uint64_t address)
{
	struct block_state *block = map_get(&holdings->blocks, address);

	if (block)
		block->freed_in = 0;
	else
		map_put(&holdings->blocks, address, xcalloc(1, sizeof(*block)));
}

/* Between two calls of the module, anybody may get the address and hand it to the module to free. */
void holdings_take_free(struct holdings *holdings, const struct call *call, struct findings *findings)
{
	uint64_t address = call->args[!!(fallible_named(call->probe->function)->flags & FREES_SECOND)].raw;
	struct block_state *block = (int64_t)address < 0 ? map_get(&holdings->blocks, address) : NULL;
	struct stack *stack;
	char *site;

	if (!block)
		return;
	if (!block->freed_in) {
		block->freed_in = call->nesting.outer_id;
		return;
	}
	if (block->freed_in != call->nesting.outer_id || !(call->flags & KS_CALL_DIRECT))
		return;
	stack = stack_copy(call->stack);
	site_add_lines(holdings->subject, stack);
	site = site_words(holdings->subject, stack);
	findings_add(findings, (struct finding){
		/* A function that frees an object again does so with each of its parts. */
		.identity = identity_of_name(0, stack->nr_frames > 1 ? stack->frames[1].function : NULL),
		.kind = FINDING_WARNING, .stack = stack,
		.text = xasprintf("a double free, by %s in %s", call->probe->function, site),
		/* vfree() notices, and does nothing. */
		.damages = strcmp(call->probe->function, "vfree") != 0,
	});
	free(site);
}

struct finding finding_of_left(struct subject *subject, const char *function, const struct stack *stack)
{
	struct finding finding = {
		.kind = FINDING_LEFT, .identity = site_identity(subject, stack), .stack = stack_copy(stack),
	};
	char *site;

	site_add_lines(subject, finding.stack);
	site = site_words(subject, finding.stack);
	finding.text = xasprintf("what %s set up in %s outlives the module", function, site);
	free(site);
	return finding;
}

void holdings_list_left(struct holdings *holdings, struct findings *findings)
{
	for (size_t i = 0; i < holdings->nr_registrations; i++) {
		const struct call *call = holdings->registrations[i];

		if (map_get(&holdings->undone_sites, site_identity(holdings->subject, call->stack)))
			findings_add(findings, finding_of_left(holdings->subject, call->probe->function, call->stack));
	}
}

void holdings_reset(struct holdings *holdings)
{
	while (holdings->nr_registrations)
		drop(holdings, 0);
	map_free(&holdings->blocks, free);
}

void holdings_free(struct holdings *holdings)
{
	holdings_reset(holdings);
	free(holdings->registrations);
	map_free(&holdings->undone_sites, NULL);
}
