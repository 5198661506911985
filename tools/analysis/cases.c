// SPDX-License-Identifier: GPL-2.0
#include <endian.h>

#include "cases.h"
#include "execute.h"
#include "lib/util.h"

#define MAX_CASES	1024
/* So many are tried in turn. More are halved first, as each test that is passed leaves a fact. */
#define IN_TURN		3

struct table {
	struct code *code;
	const struct instruction *dispatch;
	uint64_t targets[MAX_CASES];
	uint64_t commonest;		/* as a rule the switch's default */
	uint16_t others[MAX_CASES];	/* the indices that lead elsewhere */
};

/* What the last test of the index has let through. */
static size_t count_cases(const struct state *state, const struct term *index)
{
	if (index->kind == TERM_CONSTANT)
		return index->bits + 1;
	for (size_t i = state->nr_facts; i--;) {
		const struct term *fact = state->facts[i];

		if (fact->left == index && fact->right->kind == TERM_CONSTANT &&
		    (fact->relation == REL_BELOW || fact->relation == REL_BELOW_OR_EQUAL))
			return fact->right->bits + (fact->relation == REL_BELOW_OR_EQUAL);
	}
	return 0;
}

static struct operand index_of(const struct instruction *dispatch)
{
	return register_operand(dispatch->left.index, dispatch->left.width);
}

static struct instruction *add_jump(const struct table *table, uint64_t target)
{
	return code_invent(table->code, &(struct instruction){
		.operation = OP_JUMP, .stands_for = table->dispatch->address,
		.to = NO_OPERAND, .left = number_operand((int64_t)target, WORD), .right = NO_OPERAND,
	});
}

static struct instruction *add_test(const struct table *table, enum relation relation, uint16_t index, uint64_t target)
{
	struct instruction *test = add_jump(table, target);

	test->operation = OP_JUMP_IF;
	test->condition = relation;
	test->tested = index_of(table->dispatch);
	test->against = index;
	return test;
}

/* Returns the address of the first instruction. */
static uint64_t add_search(const struct table *table, const uint16_t *indices, size_t count)
{
	uint64_t first = code_next_invented(table->code);

	if (count > IN_TURN) {
		struct instruction *half = add_test(table, REL_ABOVE, indices[count / 2 - 1], 0);

		add_search(table, indices, count / 2);
		half->left.number = (int64_t)add_search(table, indices + count / 2, count - count / 2);
		return first;
	}
	for (size_t i = 0; i < count; i++)
		add_test(table, REL_EQUAL, indices[i], table->targets[indices[i]]);
	add_jump(table, table->commonest);
	return first;
}

/* Returns false if it is all zeroes, as the data of a module that has gone is. */
static bool read_table(struct table *table, uint64_t address, size_t count)
{
	const struct instruction *dispatch = table->dispatch;
	size_t most = 0;
	bool any = false;

	for (size_t i = 0; i < count; i++) {
		uint64_t entry = 0;
		size_t alike = 0;

		code_read(table->code, address + i * dispatch->left.size, (uint8_t *)&entry, dispatch->left.size);
		any |= !!entry;
		table->targets[i] = dispatch->right.number +
				    extend_sign(le64toh(entry), dispatch->left.size) * dispatch->step;
		for (size_t earlier = 0; earlier <= i; earlier++)
			alike += table->targets[earlier] == table->targets[i];
		if (alike > most) {
			most = alike;
			table->commonest = table->targets[i];
		}
	}
	return any;
}

uint64_t cases_of(struct code *code, const struct state *state, const struct instruction *dispatch)
{
	const struct term *address = state->regs[dispatch->left.reg].term;
	struct operand index = index_of(dispatch);
	size_t count = count_cases(state, operand_value(state, dispatch, &index).term), others = 0;
	uint64_t key = map_mix(map_mix(map_mix(0, dispatch->address), address->bits), count), first;
	struct table table = { .code = code, .dispatch = dispatch };

	if (address->kind != TERM_CONSTANT || !count || count > MAX_CASES)
		return 0;
	first = (uintptr_t)map_get(&code->switches, key);
	if (first || !read_table(&table, address->bits, count))
		return first;

	for (size_t i = 0; i < count; i++)
		if (table.targets[i] != table.commonest)
			table.others[others++] = i;
	first = add_search(&table, table.others, others);
	map_put(&code->switches, key, (void *)(uintptr_t)first);
	return first;
}
