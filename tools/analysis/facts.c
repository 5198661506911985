// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "facts.h"
#include "lib/util.h"

const struct term *condition_of(const struct state *state, const struct flags *flags, enum relation relation)
{
	const struct term *left = flags->left.term, *right = flags->right, *zero, *positive;
	enum relation even = relation & ~1;

	if (flags->kind == FLAGS_FIXED)
		return right->kind == TERM_CONSTANT ?
		       term_constant(state->terms, state->arch->holds(relation, right->bits)) : NULL;
	if (flags->kind == FLAGS_SUM && even == REL_BELOW && state->arch->carry_is_no_borrow)
		relation = negation(relation);
	if (flags->kind == FLAGS_UNKNOWN || even == REL_OVERFLOW || even == REL_PARITY)
		return NULL;
	zero = term_constant(state->terms, 0);
	if (flags->kind == FLAGS_CARRY) {
		if (even != REL_BELOW)
			return NULL;
		even = REL_NOT_EQUAL;
	} else if (even == REL_NEGATIVE) {
		if (flags->kind == FLAGS_DIFFERENCE)
			left = term_binary(state->terms, TERM_SUBTRACT, left, right, flags->size);
		right = zero;
		even = REL_LESS;
	} else if (flags->kind != FLAGS_DIFFERENCE && even == REL_EQUAL) {
		right = zero;
	} else if (flags->kind == FLAGS_RESULT || (flags->kind == FLAGS_SUM && even != REL_BELOW)) {
		/* A sum that carries is below its first operand. */
		return NULL;
	}
	positive = term_compare(state->terms, even, left, right, flags->size, flags->address);
	return relation & 1 ? term_negate(state->terms, positive) : positive;
}

static bool is_about(const struct term *fact, const struct term *term)
{
	return fact->left == term && fact->right->kind == TERM_CONSTANT;
}

static bool facts_allow_bits(const struct state *state, const struct term *term, uint64_t bits)
{
	for (size_t i = 0; i < state->nr_facts; i++) {
		const struct term *fact = state->facts[i];

		if (is_about(fact, term) && !term_calculate(fact, bits, fact->right->bits))
			return false;
	}
	return true;
}

static bool has_witness_near(const struct state *state, const struct term *condition, uint64_t bits)
{
	for (uint64_t tried = bits - 1; tried != bits + 2; tried++)
		if (term_calculate(condition, tried, condition->right->bits) &&
		    facts_allow_bits(state, condition->left, tried))
			return true;
	return false;
}

/* If any number passes a set of comparisons with constants, one at the edge of a range does. */
static bool has_witness(const struct state *state, const struct term *condition)
{
	if (has_witness_near(state, condition, condition->right->bits) ||
	    has_witness_near(state, condition, 0) ||
	    has_witness_near(state, condition, 1ULL << (8 * condition->number - 1)))
		return true;
	for (size_t i = 0; i < state->nr_facts; i++)
		if (is_about(state->facts[i], condition->left) &&
		    has_witness_near(state, condition, state->facts[i]->right->bits))
			return true;
	return false;
}

/* Two unknowns can lie in five orders, with and without their signs. */
static bool has_order(const struct state *state, const struct term *condition)
{
	static const int64_t pairs[][2] = { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 0, -1 }, { -1, 0 } };

	for (size_t order = 0; order < ARRAY_SIZE(pairs); order++) {
		bool allowed = term_calculate(condition, pairs[order][0], pairs[order][1]);

		for (size_t i = 0; allowed && i < state->nr_facts; i++) {
			const struct term *fact = state->facts[i];

			if (fact->left == condition->left && fact->right == condition->right)
				allowed = term_calculate(fact, pairs[order][0], pairs[order][1]);
		}
		if (allowed)
			return true;
	}
	return false;
}

bool facts_allow(const struct state *state, const struct term *condition)
{
	if (condition->kind != TERM_COMPARE)
		return condition->bits;
	if (condition->right->kind == TERM_CONSTANT)
		return has_witness(state, condition);
	return has_order(state, condition);
}

bool facts_allow_value(const struct state *state, const struct term *term, uint64_t bits,
		       unsigned int size)
{
	term = term_low(state->terms, term, size);
	if (term->kind == TERM_CONSTANT)
		return term->bits == low_bytes(bits, size);
	return facts_allow_bits(state, term, bits);
}

/* Whether the low @size bytes of @term are @low. It makes no term, as this is asked often. */
static bool has_low_part(const struct term *term, const struct term *low, unsigned int size)
{
	if (term == low || (low->kind == TERM_LOW && low->left == term && low->size == size))
		return true;
	return term->kind == TERM_SIGN_EXTEND && term->number == size && term->left == low;
}

/* For a value that was compared with a constant. */
static void refine(struct state *state, struct value *value, const struct term *condition)
{
	unsigned int size = condition->number;
	uint64_t bits = condition->right->bits;

	if (!has_low_part(value->term, condition->left, size) || size < state->goal_size)
		return;
	if (!term_calculate(condition, extend_sign(state->goal, sizeof(state->goal)), bits))
		value->sources = 0;
	/* After "if (err) goto out;" the compiler takes err for a 0. */
	if (condition->relation != REL_EQUAL || (bits && value->sources == 0))
		return;
	if (value->term->kind == TERM_SIGN_EXTEND)
		value->term = term_constant(state->terms, term_calculate(value->term, bits, 0));
	else
		value->term = term_insert(state->terms, value->term, condition->right, size);
}

static bool same_fact(const struct term *a, const struct term *b)
{
	return a->left == b->left && a->right == b->right && a->relation == b->relation &&
	       a->number == b->number;
}

bool facts_have(const struct state *state, const struct term *condition)
{
	for (size_t i = 0; i < state->nr_facts; i++)
		if (same_fact(state->facts[i], condition))
			return true;
	return false;
}

static void remove_fact(struct state *state, size_t index)
{
	memmove(&state->facts[index], &state->facts[index + 1],
		(--state->nr_facts - index) * sizeof(const struct term *));
}

void facts_assume(struct state *state, const struct flags *flags, const struct term *condition)
{
	struct value right = { .term = flags->right };

	/* After "if (err == -EIO)" the compiler may write -EIO for err. */
	if (state->goal && flags->kind == FLAGS_DIFFERENCE && flags->left.sources & FROM_CALLEES &&
	    state_has_goal(state, right) && (condition->kind != TERM_COMPARE || condition->relation == REL_EQUAL))
		state->matched = flags->left.sources & FROM_CALLEES;
	if (condition->kind != TERM_COMPARE || facts_have(state, condition))
		return;
	if (state->nr_facts == MAX_FACTS)
		remove_fact(state, 0);
	state->facts[state->nr_facts++] = condition;

	if (condition->right->kind != TERM_CONSTANT)
		return;
	for (unsigned int reg = 0; reg < state->arch->nr_regs; reg++)
		refine(state, &state->regs[reg], condition);
	for (size_t i = 0; i < state->nr_slots; i++)
		refine(state, &state->slots[i].value, condition);
}

bool facts_join(struct state *state, const struct state *other)
{
	size_t before = state->nr_facts;

	for (size_t i = before; i--;)
		if (!facts_have(other, state->facts[i]))
			remove_fact(state, i);
	return state->nr_facts != before;
}
