// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "facts.h"
#include "lib/util.h"
#include "state.h"

#define UNKNOWN_DEPTH	(INT32_MIN / 2)
/* Where an unknown of state_join() is, if not in a register. */
#define IN_FLAGS	NR_REGS
#define IN_SLOT		0x100000U	/* less the offset */

void state_init(struct state *state, const struct arch *arch, struct terms *terms, uint32_t goal,
		unsigned int goal_size, bool at_entry)
{
	*state = (struct state){ .arch = arch, .terms = terms, .identity = ++terms->nr_identities, .goal = goal,
				 .goal_size = goal_size };
	state->frames[0].shared_from = INT32_MAX;
	for (unsigned int reg = 0; reg < state->arch->nr_regs; reg++)
		state->regs[reg].term = state_unknown(state, 0, reg);
	state->regs[state->arch->stack_pointer].term = term_intern(terms, &(struct term){
		.kind = TERM_STACK, .size = WORD, .number = at_entry ? 0 : (uint64_t)UNKNOWN_DEPTH,
	});
}

const struct term *state_unknown(const struct state *state, uint64_t address, unsigned int which)
{
	return term_intern(state->terms, &(struct term){
		.kind = TERM_UNKNOWN, .size = WORD, .number = state->identity << 32 | which,
		.address = address,
	});
}

struct value state_value(const struct state *state, const struct term *term, uint64_t sources)
{
	struct value value = { .term = term, .sources = sources };

	if (state_knows(state, term, state->goal_size) && !state_has_goal(state, value))
		value.sources = 0;
	/* A byte that is extended with zeroes is no errno. */
	if (low_bytes(state->goal, term->size) != state->goal)
		value.sources = 0;
	return value;
}

bool state_has_frame(const struct state *state)
{
	const struct term *pointer = state->regs[state->arch->stack_pointer].term;

	return pointer->kind != TERM_STACK ||
	       (int32_t)pointer->number != state->frames[state->depth].entry;
}

const struct slot *state_slot(const struct state *state, int32_t offset)
{
	for (const struct slot *slot = state->slots; slot < state->slots + state->nr_slots; slot++)
		if (slot->offset == offset)
			return slot;
	return NULL;
}

static void remove_slot(struct state *state, size_t index)
{
	memmove(&state->slots[index], &state->slots[index + 1],
		(--state->nr_slots - index) * sizeof(struct slot));
}

/* A slot that is forgotten reads as memory. So one that may have the goal goes last. */
static unsigned int worth_of(const struct slot *slot)
{
	if (slot->value.sources & ~FROM_MEMORY)
		return 3;
	if (slot->saved)
		return 2;
	/* Most constants are the zeroes of a buffer. */
	return slot->value.term->kind != TERM_CONSTANT;
}

void state_store(struct state *state, struct slot slot)
{
	size_t cheapest = 0;

	for (size_t i = state->nr_slots; i--;)
		if (state->slots[i].offset < (int64_t)slot.offset + slot.size &&
		    slot.offset < (int64_t)state->slots[i].offset + state->slots[i].size)
			remove_slot(state, i);
	if (state->nr_slots == MAX_SLOTS) {
		for (size_t i = 1; i < MAX_SLOTS; i++)
			if (worth_of(&state->slots[i]) < worth_of(&state->slots[cheapest]))
				cheapest = i;
		if (worth_of(&slot) < worth_of(&state->slots[cheapest]))
			return;
		remove_slot(state, cheapest);
	}
	state->slots[state->nr_slots++] = slot;
}

static struct stack_frame *frame_of(struct state *state, int32_t offset)
{
	unsigned int depth = state->depth;

	while (depth && offset >= state->frames[depth].entry)
		depth--;
	return &state->frames[depth];
}

void state_share(struct state *state, const struct term *term)
{
	struct stack_frame *frame;

	/* &array[i] */
	while (term->kind == TERM_ADD)
		term = term->right->kind == TERM_STACK ? term->right : term->left;
	if (term->kind != TERM_STACK)
		return;
	frame = frame_of(state, (int32_t)term->number);
	if ((int32_t)term->number < frame->shared_from)
		frame->shared_from = (int32_t)term->number;
}

void state_clobber_shared(struct state *state, uint64_t address)
{
	for (size_t i = state->nr_slots; i--;) {
		struct slot *slot = &state->slots[i];

		if (slot->saved || slot->offset < frame_of(state, slot->offset)->shared_from)
			continue;
		state->kept |= slot->value.sources;
		if (!(slot->value.sources & ~FROM_MEMORY)) {
			remove_slot(state, i);
			continue;
		}
		/* "err = -EIO; f(&err);" may well leave it as it was. */
		slot->value.sources |= FROM_MEMORY;
		slot->value.term = term_low(state->terms, state_unknown(state, address, slot->offset),
					    slot->size);
	}
}

static bool are_one_result(const struct term *a, const struct term *b)
{
	return a->kind == TERM_RESULT && b->kind == TERM_RESULT && a->call->node &&
	       a->call->node == b->call->node && a->address == b->address;
}

/* Two blocks that overlap have both run a traced call. It keeps the arguments on which they agree. */
static const struct term *join_results(const struct state *state, const struct term *a, const struct term *b)
{
	struct invocation call = *a->call;

	for (unsigned int i = 0; i < MAX_ARGUMENT_REGS; i++)
		if (call.arguments[i] != b->call->arguments[i])
			call.arguments[i] = state_unknown(state, a->address, 2 * NR_REGS + i);
	return term_intern(state->terms, &(struct term){ TERM_RESULT, .size = WORD, .number = state->identity,
							 .address = a->address, .call = &call,
							 .bits = a->bits, .known = a->known });
}

/* As a rule an unknown, which has the low bytes on which both agree. */
static const struct term *join_terms(const struct state *state, const struct term *a,
				     const struct term *b, uint64_t number)
{
	struct term joined = { .kind = TERM_UNKNOWN, .size = a->size > b->size ? a->size : b->size,
			       .number = number };

	if (a == b)
		return a;
	if (are_one_result(a, b))
		return join_results(state, a, b);
	joined.known = min_u64(a->known, b->known);
	while (joined.known && low_bytes(a->bits ^ b->bits, joined.known))
		joined.known /= 2;
	joined.bits = low_bytes(a->bits, joined.known);
	joined.fixed = joined.known && a->fixed && b->fixed;
	return term_intern(state->terms, &joined);
}

static bool join_values(struct state *state, struct value *value, struct value other, uint64_t number)
{
	struct value old = *value;

	/* After "p = wanted ? &x : NULL" nothing knows any more that p leads to x. */
	if (old.term != other.term) {
		state_share(state, old.term);
		state_share(state, other.term);
	}
	value->term = join_terms(state, old.term, other.term, number);
	value->sources |= other.sources;
	if (value->loaded_at != other.loaded_at)
		value->loaded_at = 0;
	return memcmp(value, &old, sizeof(old));
}

static bool join_flags(struct state *state, const struct flags *other, uint64_t number)
{
	struct flags *flags = &state->flags;
	const struct term *right = flags->right;

	if (flags->address != other->address || flags->kind != other->kind) {
		bool changed = flags->address || flags->kind;

		*flags = (struct flags){};
		return changed;
	}
	if (flags->kind == FLAGS_UNKNOWN)
		return false;
	flags->right = join_terms(state, right, other->right, number + 1);
	return join_values(state, &flags->left, other->left, number) || flags->right != right;
}

/* What a slot holds that a state does not have. Its address tells it from those of a join. */
static struct value forgotten(const struct state *state)
{
	return (struct value){ .term = state_unknown(state, 1, 0), .sources = FROM_MEMORY };
}

static bool join_slots(struct state *state, const struct state *other, uint64_t base)
{
	bool changed = false;

	for (size_t i = state->nr_slots; i--;) {
		struct slot *slot = &state->slots[i];
		const struct slot *theirs = state_slot(other, slot->offset);
		uint64_t number = base | (uint32_t)(IN_SLOT - slot->offset);

		if (theirs && theirs->size == slot->size) {
			changed |= join_values(state, &slot->value, theirs->value, number);
		} else if (slot->value.sources & ~FROM_MEMORY) {
			changed |= join_values(state, &slot->value, forgotten(state), number);
		} else {
			remove_slot(state, i);
			changed = true;
		}
	}
	/* What may be the goal on only the other path must not be lost either. */
	for (const struct slot *slot = other->slots; slot < other->slots + other->nr_slots; slot++) {
		struct slot copy = *slot;

		if (!(slot->value.sources & ~FROM_MEMORY) || state->nr_slots == MAX_SLOTS ||
		    state_slot(state, slot->offset))
			continue;
		join_values(state, &copy.value, forgotten(state),
			    base | (uint32_t)(IN_SLOT - slot->offset));
		state->slots[state->nr_slots++] = copy;
		changed = true;
	}
	return changed;
}

uint64_t joined_identity(const struct term *term)
{
	return term->kind == TERM_UNKNOWN && !term->address && !term->call ? term->number >> 32 : 0;
}

struct value state_joined_value(const struct state *state, const struct term *term)
{
	uint32_t where = term->number;
	const struct slot *slot;

	if (where < NR_REGS)
		return state->regs[where];
	slot = state_slot(state, (int32_t)(IN_SLOT - where));
	return slot ? slot->value : forgotten(state);
}

bool state_join(struct state *state, const struct state *other, uint64_t identity)
{
	uint64_t base = identity << 32;
	struct stack_frame frames[MAX_FRAMES];
	bool changed;

	memcpy(frames, state->frames, sizeof(frames));
	changed = join_flags(state, &other->flags, base | IN_FLAGS);
	for (unsigned int reg = 0; reg < state->arch->nr_regs; reg++)
		changed |= join_values(state, &state->regs[reg], other->regs[reg], base | reg);
	changed |= join_slots(state, other, base);
	changed |= facts_join(state, other);
	for (unsigned int i = 0; i <= state->depth; i++) {
		if (other->frames[i].shared_from < state->frames[i].shared_from)
			state->frames[i].shared_from = other->frames[i].shared_from;
		changed |= state->frames[i].shared_from != frames[i].shared_from;
	}

	changed |= state->matched & ~other->matched || other->kept & ~state->kept ||
		   other->may_store > state->may_store || other->must_store < state->must_store;
	state->matched &= other->matched;
	state->kept |= other->kept;
	state->may_store |= other->may_store;
	state->must_store &= other->must_store;
	return changed;
}
