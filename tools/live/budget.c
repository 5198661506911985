// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "budget.h"

/* 200,000 calls take 17 MB. With many CPUs, the reader's backlog makes up the difference. */
#define BUFFER_KB_MOST		(20ULL * 1024)
#define BUFFER_KB_LEAST		64
#define ALL_BUFFERS_KB		(128ULL * 1024)

#define ALL_SLOTS_KB		(256ULL * 1024)
#define SLOT_BYTES		2048
/* More than a string takes, as it may double the slab object. */
#define SLOT_STRING_BYTES	1024
#define MAXACTIVE_MOST		4096
#define MAXACTIVE_LEAST		8

/* What the module keeps for each function, besides its counters for each CPU. */
#define FUNCTION_BYTES		512
#define COUNTER_BYTES		40

#define TREES_KB_MOST		(64ULL * 1024)
#define TREES_KB_LEAST		256
/* Each call site in a tree is a stack, though a short one. */
#define TREE_STACKS		65536

/* With every function probed, starting one process makes about 20,000. */
#define WIDE_STACKS		32768

#define USER_KB_MOST		(64ULL * 1024)
#define USER_KB_LEAST		512

#define STACK_BYTES		384
/* When counting, a stack also has a row of totals for each of up to 8 CPUs. */
#define TOTALS_ROW_BYTES	280
#define STACKS_LEAST		256

/*
 * The three parts take a tenth of the available memory at most. A run with one
 * function also takes only an eighth of what the cap has left, so that dozens fit.
 */
struct budget budget_for(const struct demand *demand)
{
	uint64_t tenth_kb = demand->available_kb / 10, left_kb = demand->cap_left_kb;
	uint64_t buffers_kb = min_u64(min_u64(tenth_kb / 3, left_kb / 11), ALL_BUFFERS_KB);
	uint64_t stacks_kb = min_u64(tenth_kb / 15, left_kb / 55);
	uint64_t slots_kb = min_u64(min_u64(tenth_kb / 5 * 3, left_kb / 3), ALL_SLOTS_KB);
	uint64_t stack_bytes = STACK_BYTES;
	/* One slot of each share. A pool keeps a pointer to each slot for each CPU. */
	uint64_t row_bytes = demand->shares * (SLOT_BYTES + demand->strings * SLOT_STRING_BYTES +
					       2 * sizeof(void *) * demand->cpus);
	uint64_t fixed_bytes = demand->functions * (FUNCTION_BYTES + COUNTER_BYTES * demand->cpus);
	uint64_t trees_kb = 0, user_kb = 0, stacks_most = DEFAULT_STACKS;

	slots_kb = min_u64(slots_kb, left_kb / 55 * demand->shares);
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
		stacks_kb += buffers_kb / 2;
		buffers_kb /= 4;
		stacks_most = TREE_STACKS;
	}
	if (demand->counting) {
		stacks_kb += buffers_kb;
		buffers_kb = 0;
		stack_bytes += TOTALS_ROW_BYTES * clamp_u64(demand->cpus, 2, 8);
	}
	return (struct budget){
		.buffer_kb = clamp_u64(buffers_kb / demand->cpus, BUFFER_KB_LEAST, BUFFER_KB_MOST),
		.maxactive = clamp_u64(slots_kb * 1024 / (row_bytes ?: 1), MAXACTIVE_LEAST,
				       MAXACTIVE_MOST),
		.stacks = clamp_u64(stacks_kb * 1024 / stack_bytes, STACKS_LEAST, stacks_most),
		.tree_kb = trees_kb,
		.user_buffer_kb = user_kb,
		.tree_max_kb = trees_kb / 4,
		.least_kb = (uint64_t)BUFFER_KB_LEAST * demand->cpus + fixed_bytes / 1024 +
			    (row_bytes * MAXACTIVE_LEAST + stack_bytes * STACKS_LEAST) / 1024,
	};
}

uint64_t available_memory_kb(void)
{
	static const char key[] = "MemAvailable:";
	FILE *file = fopen("/proc/meminfo", "re");
	uint64_t kb = UINT64_MAX;
	char line[128];

	if (!file)
		return kb;
	while (fgets(line, sizeof(line), file))
		if (!strncmp(line, key, strlen(key)))
			kb = strtoull(line + strlen(key), NULL, 10);
	fclose(file);
	return kb;
}
