/* SPDX-License-Identifier: GPL-2.0 */
/* The sizes of buffers, pools and tables, for the memory that there is. */
#ifndef KRETSTACK_LIVE_BUDGET_H
#define KRETSTACK_LIVE_BUDGET_H

#include "lib/util.h"

#define DEFAULT_STACKS 16384
/* So many functions are a good part of all that the kernel does. */
#define WIDE_FUNCTIONS 2000
#define DEFAULT_USER_KB 64
/* A shared pool has maxactive calls for each of its functions, up to this many. */
#define SHARES_MOST 4
/*
 * The same for the callees of trees. A thread that sleeps in a system call keeps the whole
 * chain down to schedule() open: 5 calls in a futex, and 11 in a read from TCP.
 */
#define CALLEE_SHARES_MOST 16

struct budget {
	uint32_t buffer_kb;
	uint32_t maxactive;
	uint32_t stacks;
	uint32_t tree_kb;
	uint32_t tree_max_kb;
	uint32_t user_buffer_kb;
};

struct demand {
	uint64_t available_kb;		/* MemAvailable */
	uint64_t cap_left_kb;		/* what the module's cap has left */
	unsigned int cpus;
	uint64_t threads;		/* that are traced, or 0 if that is not known */
	size_t functions;
	size_t shares;			/* how many times the pools hold maxactive calls */
	size_t callee_shares;		/* the same for callees, whose slots are smaller */
	size_t strings;			/* the most string arguments that a slot holds */
	bool rounds_slots;		/* the kernel rounds each up to a power of two */
	bool counting;
	bool trees;
	bool user_stacks;
	struct budget given;		/* what the user chose; the rest is 0 */
};

/* What a run spends memory on. */
struct expense {
	const char *what;
	const char *remedy;		/* how to make it smaller, as an imperative */
	uint64_t kb;
};

/* The sizes that were given, and defaults for the rest. */
struct budget budget_for(const struct demand *demand);

/* Whether enough memory is available for the run with the smallest sizes. */
bool budget_is_possible(const struct demand *demand);

struct expense largest_expense(const struct demand *demand, const struct budget *budget);

#endif
