// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "candidates.h"
#include "guards.h"
#include "lib/util.h"
#include "parts.h"
#include "survey.h"

/* How deep terms are looked into, and how many blocks back an instruction is looked for. */
#define MAX_DEPTH	8
#define MAX_BACK	8

/* The registers are of use only where the comparison was made. */
static void add_registers(const struct candidates *candidates, const struct block *block,
			  struct test *test)
{
	uint64_t address = test->condition ? test->condition->address : test->address;
	struct state state;

	for (size_t back = 0; block && back < MAX_BACK; back++, block = block->dominator) {
		if (!block_state_at(&candidates->paths->walk, block, address, &state))
			continue;
		for (unsigned int reg = 0; reg < state.arch->nr_regs; reg++)
			test->registers[reg] = state.regs[reg].term;
		return;
	}
}

/* Goes back for as long as only one path leads to @block. */
static void add_join(const struct candidates *candidates, const struct block *block, struct test *test)
{
	struct code *code = &candidates->paths->walk.analysis->code;

	for (size_t back = 0; block && block->last && !test->joined_at && back < MAX_BACK; back++) {
		const struct block *before = block->dominator;
		uint64_t previous = 0;

		if (before && before->last && (block->only_entry == &before->edges[ARM_FAILS] ||
					       block->only_entry == &before->edges[ARM_HOLDS]))
			previous = before->last->address;
		else
			before = NULL;
		for (uint64_t at = block->address; ; at = next_address(code_at(code, at))) {
			if (previous && map_get(&candidates->survey->joins, at)) {
				test->joined_at = at;
				test->came_from = code_real_address(code, previous);
			}
			previous = at;
			if (at == block->last->address)
				break;
		}
		block = before;
	}
}

static struct test test_in(const struct candidates *candidates, enum test_kind kind,
			   const struct block *block, uint64_t address, const struct term *condition)
{
	struct test test = { .kind = kind, .condition = condition,
			     .address = code_real_address(&candidates->paths->walk.analysis->code, address),
			     .inside = block->state.frames[block->state.depth].call };

	if (candidates->survey) {
		add_registers(candidates, block, &test);
		add_join(candidates, block, &test);
	}
	return test;
}

/* Equal but for the path on which they were made. */
static bool are_alike(const struct term *a, const struct term *b, unsigned int depth)
{
	if (a == b || !a || !b || depth > MAX_DEPTH)
		return a == b;
	if (a->kind != b->kind || a->size != b->size || a->relation != b->relation ||
	    a->known != b->known || a->bits != b->bits)
		return false;
	if (a->kind == TERM_RESULT)
		return a->address == b->address && a->call->node == b->call->node;
	if (a->kind != TERM_UNKNOWN && a->kind != TERM_LOAD && a->number != b->number)
		return false;
	return are_alike(a->left, b->left, depth + 1) && are_alike(a->right, b->right, depth + 1);
}

static const struct term *common_side(struct terms *terms, const struct term *a, const struct term *b)
{
	struct term unknown = { .kind = TERM_UNKNOWN, .size = WORD, .number = ++terms->nr_identities,
				.address = 1 };

	if (are_alike(a, b, 0))
		return a;
	if (a->known == b->known && a->bits == b->bits) {
		unknown.known = a->known;
		unknown.bits = a->bits;
	}
	return term_intern(terms, &unknown);
}

/* One test was reached on two paths. What is said of it has to be true on both. */
static void merge_tests(struct terms *terms, struct test *test, const struct test *other)
{
	const struct term *a = test->condition, *b = other->condition;

	test->ends_switch &= other->ends_switch;
	if (test->came_from != other->came_from || test->joined_at != other->joined_at) {
		test->came_from = 0;
		test->joined_at = 0;
	}
	if (are_alike(a, b, 0))
		return;
	memset(test->registers, 0, sizeof(test->registers));
	test->condition = NULL;
	if (a && b && a->relation == b->relation && a->number == b->number && a->address == b->address)
		test->condition = term_compare(terms, a->relation, common_side(terms, a->left, b->left),
					       common_side(terms, a->right, b->right), a->number,
					       a->address);
}

/* One jump can decide either way: for a NULL, and for an error pointer that it lets through. */
static bool same_test(const struct test *a, const struct test *b)
{
	const struct term *one = a->condition, *other = b->condition;

	if (a->address != b->address || !one || !other)
		return a->address == b->address;
	return one->relation != negation(other->relation) &&
	       (one->relation != REL_EQUAL || one->number == other->number);
}

static struct test *from_end(struct conjunction *conjunction, size_t back)
{
	return &conjunction->tests[conjunction->count - 1 - back];
}

static void add(struct candidates *candidates, struct conjunction *new)
{
	struct decision *decision = candidates->decision;
	struct conjunction *old = decision->candidates;
	size_t common = 0;

	while (old < decision->candidates + decision->nr_candidates &&
	       !same_test(from_end(old, 0), from_end(new, 0)))
		old++;
	if (old == decision->candidates + MAX_CANDIDATES) {
		candidates->incomplete = true;
		return;
	}
	if (old == decision->candidates + decision->nr_candidates) {
		decision->candidates[decision->nr_candidates++] = *new;
		return;
	}
	for (; common < min_u64(old->count, new->count) &&
	     same_test(from_end(old, common), from_end(new, common)); common++)
		merge_tests(&candidates->paths->terms, from_end(old, common), from_end(new, common));
	memmove(old->tests, from_end(old, common - 1), common * sizeof(struct test));
	old->count = common;
}

void candidates_add_plain(struct candidates *candidates, enum test_kind kind, const struct block *block,
			  uint64_t address, const struct term *condition)
{
	if (condition && condition->kind != TERM_COMPARE)
		condition = NULL;
	add(candidates, &(struct conjunction){
		{ test_in(candidates, kind, block, address, condition) }, 1,
	});
}

/* A term that is made of comparisons, and the value that it had. */
struct split {
	struct parts parts;
	uint64_t bits;
	unsigned int size;
};

/* Whether the @chosen ones of @truths give the term its value, whatever the others are. */
static bool suffice(const struct split *split, unsigned int truths, unsigned int chosen)
{
	for (unsigned int other = 0; other < 1U << split->parts.count; other++)
		if (!((other ^ truths) & chosen) &&
		    low_bytes(parts_value(&split->parts, other) ^ split->bits, split->size))
			return false;
	return true;
}

static void add_truths(struct candidates *candidates, enum test_kind kind, const struct block *block,
		       const struct split *split, unsigned int truths)
{
	const struct parts *parts = &split->parts;
	unsigned int chosen = (1U << parts->count) - 1;
	struct conjunction conjunction = {};

	for (size_t i = 0; i < parts->count; i++)
		if (parts->all[i]->known && parts->all[i]->bits != (truths >> i & 1))
			return;
	if (!suffice(split, truths, chosen))
		return;
	for (size_t i = parts->count; i--;)
		if (suffice(split, truths, chosen & ~(1U << i)))
			chosen &= ~(1U << i);
	for (size_t i = 0; i < parts->count; i++) {
		const struct term *part = parts->all[i];

		if (!(truths >> i & 1))
			part = term_negate(&candidates->paths->terms, part);
		if (chosen & 1U << i)
			conjunction.tests[conjunction.count++] =
				test_in(candidates, kind, block, part->address, part);
	}
	if (conjunction.count && from_end(&conjunction, 0)->address)
		add(candidates, &conjunction);
	else
		candidates->incomplete = true;
}

bool candidates_add_parts(struct candidates *candidates, enum test_kind kind, const struct block *block,
			  const struct term *term, uint64_t bits, unsigned int size)
{
	/* A jump's own condition is no part of itself. */
	struct split split = { parts_of(term, kind == TEST_JUMP), bits, size };

	for (unsigned int truths = 0; split.parts.count && truths < 1U << split.parts.count; truths++)
		add_truths(candidates, kind, block, &split, truths);
	return split.parts.count;
}

static struct test test_of(const struct candidates *candidates, struct branch branch)
{
	const struct term *condition = branch_edge(branch)->condition;
	const struct instruction *last = branch.block->last;

	if (is_conditional_jump(last))
		return test_in(candidates, TEST_JUMP, branch.block, last->address, condition);
	return test_in(candidates, TEST_NO_JUMP, branch.block,
		       condition && condition->address ? condition->address : last->address, condition);
}

void candidates_add_branch(struct candidates *candidates, struct branch branch, const struct map *pinned)
{
	struct conjunction conjunction = {};
	const struct term *condition;
	struct guards guards;

	branch = test_before_complaint(candidates->paths, branch);
	condition = branch_edge(branch)->condition;
	if (condition && candidates_add_parts(candidates, TEST_JUMP, branch.block, condition, true, 1))
		return;
	guards = guards_of(candidates->paths, branch, pinned);
	while (guards.count)
		conjunction.tests[conjunction.count++] = test_of(candidates, guards.all[--guards.count]);
	conjunction.tests[conjunction.count++] = test_of(candidates, branch);
	from_end(&conjunction, 0)->ends_switch = guards.ends_switch;
	add(candidates, &conjunction);
}
