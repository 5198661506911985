// SPDX-License-Identifier: GPL-2.0
#include "budget.h"

/* 200,000 calls take 17 MB. With many CPUs, the reader's backlog makes up the difference. */
#define BUFFER_KB_MOST		(20ULL * 1024)
#define BUFFER_KB_LEAST		64
#define ALL_BUFFERS_KB		(128ULL * 1024)

#define ALL_SLOTS_KB		(256ULL * 1024)
#define SLOT_BYTES		2048
/* More than a string takes, as it may double the slab object. */
#define SLOT_STRING_BYTES	1024
#define SLOT_BYTES_MOST		4096
/* A callee keeps only a few frames, and its arguments are in its tree. */
#define CALLEE_SLOT_BYTES	512
#define MAXACTIVE_USUAL		4096
#define MAXACTIVE_MOST		16384
#define MAXACTIVE_LEAST		8

/* Its member, site and counters, its place in the hook, and the record that tells of it. */
#define FUNCTION_BYTES		832
/* So many functions get counters for each CPU at once. The others can do without. */
#define FIRST_FUNCTIONS		128
#define COUNTER_BYTES		88

#define TREES_KB_MOST		(64ULL * 1024)
#define TREES_KB_LEAST		256
/* Each call site in a tree is a stack, though a short one. */
#define TREE_STACKS		65536

/* With every function probed, starting one process makes about 20,000. */
#define WIDE_STACKS		32768
/* Each interrupt adds some, and a call whose stack has no room cannot be counted. */
#define WIDE_COUNTED_STACKS	262144
/* The memory for more than so many is taken only when they come. */
#define FIRST_STACKS		32768
#define STACK_INDEX_BYTES	32

#define USER_KB_MOST		(64ULL * 1024)
#define USER_KB_LEAST		512

#define STACK_BYTES		384
#define TREE_STACK_BYTES	192
/* When counting, a stack also has rows of totals. */
#define TOTALS_BYTES		512
#define STACKS_LEAST		256

enum { BUFFERS, SLOTS, STACKS, TREES, USER_STACKS, FUNCTIONS, NR_EXPENSES };

/* One slot of each share. A pool keeps a pointer to each slot for each CPU. */
static uint64_t row_bytes(const struct demand *demand)
{
	uint64_t slot = min_u64(SLOT_BYTES + demand->strings * SLOT_STRING_BYTES, SLOT_BYTES_MOST);
	uint64_t callee_slot = demand->rounds_slots ? 2 * CALLEE_SLOT_BYTES : CALLEE_SLOT_BYTES;
	uint64_t pointers = 2 * sizeof(void *) * demand->cpus;

	return demand->shares * (slot + pointers) +
	       demand->callee_shares * (callee_slot + pointers);
}

static uint64_t stack_bytes(const struct demand *demand)
{
	if (demand->trees)
		return TREE_STACK_BYTES;
	return STACK_BYTES + (demand->counting ? TOTALS_BYTES : 0);
}

static uint64_t first_stacks_kb(const struct demand *demand, uint64_t stacks)
{
	uint64_t first = demand->trees ? stacks : min_u64(stacks, FIRST_STACKS);

	return (first * stack_bytes(demand) + (stacks - first) * STACK_INDEX_BYTES) / 1024;
}

/* Fills in @expenses, and returns their sum. */
static uint64_t add_up(const struct demand *demand, const struct budget *budget,
		       struct expense expenses[NR_EXPENSES])
{
	uint64_t counters_bytes = min_u64(demand->functions, FIRST_FUNCTIONS) * COUNTER_BYTES * demand->cpus;
	uint64_t sum_kb = 0;

	expenses[BUFFERS] = (struct expense){
		"the buffers of the CPUs", "lower --buffer",
		demand->counting ? 0 : (uint64_t)budget->buffer_kb * demand->cpus,
	};
	expenses[SLOTS] = (struct expense){
		"the slots for open calls", "lower --maxactive",
		budget->maxactive * row_bytes(demand) / 1024,
	};
	expenses[STACKS] = (struct expense){
		"the stacks", "lower --stacks", first_stacks_kb(demand, budget->stacks),
	};
	expenses[TREES] = (struct expense){ "the trees", "lower --tree-size", budget->tree_kb };
	expenses[USER_STACKS] = (struct expense){
		"the copies of user stacks", "lower --user-buffer", budget->user_buffer_kb,
	};
	expenses[FUNCTIONS] = (struct expense){
		"the probed functions", "probe fewer", (demand->functions * FUNCTION_BYTES + counters_bytes) / 1024,
	};
	for (size_t i = 0; i < NR_EXPENSES; i++)
		sum_kb += expenses[i].kb;
	return sum_kb;
}

static uint64_t total_kb(const struct demand *demand, const struct budget *budget)
{
	struct expense expenses[NR_EXPENSES];

	return add_up(demand, budget, expenses);
}

/*
 * The three parts take a tenth of the available memory at most. A run with one
 * function also takes only an eighth of @left_kb, so that dozens fit under the cap.
 */
static struct budget defaults_for(const struct demand *demand, uint64_t left_kb)
{
	uint64_t tenth_kb = demand->available_kb / 10;
	uint64_t buffers_kb = min_u64(min_u64(tenth_kb / 3, left_kb / 11), ALL_BUFFERS_KB);
	uint64_t stacks_kb = min_u64(tenth_kb / 15, left_kb / 55);
	uint64_t slots_kb = min_u64(min_u64(tenth_kb / 5 * 3, left_kb / 3), ALL_SLOTS_KB);
	uint64_t trees_kb = 0, user_kb = 0, stacks_least = STACKS_LEAST, stacks_most = DEFAULT_STACKS;
	/* All of a process's threads can be in one call, and it may start more. */
	uint64_t maxactive_most = clamp_u64(2 * demand->threads, MAXACTIVE_USUAL, MAXACTIVE_MOST);

	slots_kb = min_u64(slots_kb, left_kb / 55 * (demand->shares + demand->callee_shares));
	if (demand->functions >= WIDE_FUNCTIONS)
		stacks_most = WIDE_STACKS;
	/* The copy of a stack is far larger than its call. */
	if (demand->user_stacks) {
		user_kb = clamp_u64(buffers_kb - buffers_kb / 4, USER_KB_LEAST, USER_KB_MOST);
		buffers_kb /= demand->trees ? 1 : 4;
	}
	/* The calls of a tree take no room in the buffers. */
	if (demand->trees) {
		trees_kb = clamp_u64(buffers_kb, TREES_KB_LEAST, TREES_KB_MOST);
		stacks_kb += buffers_kb / 4;
		buffers_kb /= 4;
		stacks_most = TREE_STACKS;
	}
	if (demand->counting) {
		stacks_kb += buffers_kb;
		buffers_kb = 0;
		if (demand->functions >= WIDE_FUNCTIONS && first_stacks_kb(demand, WIDE_COUNTED_STACKS) <= stacks_kb) {
			stacks_least = WIDE_COUNTED_STACKS;
			stacks_most = WIDE_COUNTED_STACKS;
		}
	}
	return (struct budget){
		.buffer_kb = clamp_u64(buffers_kb / demand->cpus, BUFFER_KB_LEAST, BUFFER_KB_MOST),
		.maxactive = clamp_u64(slots_kb * 1024 / (row_bytes(demand) ?: 1), MAXACTIVE_LEAST,
				       maxactive_most),
		.stacks = clamp_u64(stacks_kb * 1024 / stack_bytes(demand), stacks_least, stacks_most),
		.tree_kb = trees_kb,
		.tree_max_kb = trees_kb / 4,
		.user_buffer_kb = user_kb,
	};
}

static struct budget with_given(struct budget budget, const struct budget *given)
{
	/* The other trees keep their room, so that a larger tree always means more for all. */
	if (given->tree_max_kb)
		budget.tree_kb += given->tree_max_kb - min_u64(given->tree_max_kb, budget.tree_max_kb);
	return (struct budget){
		.buffer_kb = given->buffer_kb ?: budget.buffer_kb,
		.maxactive = given->maxactive ?: budget.maxactive,
		.stacks = given->stacks ?: budget.stacks,
		.tree_kb = given->tree_kb > budget.tree_kb ? given->tree_kb : budget.tree_kb,
		.tree_max_kb = given->tree_max_kb ?: budget.tree_max_kb,
		.user_buffer_kb = given->user_buffer_kb ?: budget.user_buffer_kb,
	};
}

struct budget budget_for(const struct demand *demand)
{
	uint64_t left_kb = demand->cap_left_kb;
	/* The estimate leaves out small tables, and the answers to commands. */
	uint64_t room_kb = left_kb - left_kb / 10;
	uint64_t spare_kb = left_kb - min_u64(left_kb, total_kb(demand, &demand->given));

	/* The defaults give way to the functions and to the sizes that the user chose, as far as they must. */
	for (; left_kb > spare_kb; left_kb -= left_kb / 16 + 1) {
		struct budget budget = with_given(defaults_for(demand, left_kb), &demand->given);

		if (total_kb(demand, &budget) <= room_kb)
			return budget;
	}
	return with_given(defaults_for(demand, spare_kb), &demand->given);
}

/* The smallest buffers may take a quarter. What the functions take cannot shrink, and may be half. */
bool budget_is_possible(const struct demand *demand)
{
	struct expense expenses[NR_EXPENSES];
	uint64_t least_kb = add_up(demand, &(struct budget){
		.buffer_kb = BUFFER_KB_LEAST, .maxactive = MAXACTIVE_LEAST, .stacks = STACKS_LEAST,
	}, expenses);

	return least_kb - expenses[FUNCTIONS].kb / 2 <= demand->available_kb / 4;
}

struct expense largest_expense(const struct demand *demand, const struct budget *budget)
{
	struct expense expenses[NR_EXPENSES];
	size_t largest = 0;

	add_up(demand, budget, expenses);
	for (size_t i = 1; i < NR_EXPENSES; i++)
		if (expenses[i].kb > expenses[largest].kb)
			largest = i;
	return expenses[largest];
}
