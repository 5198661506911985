/* SPDX-License-Identifier: GPL-2.0 */
/* The default sizes of buffers, pools and tables, for the memory that there is. */
#ifndef KRETSTACK_LIVE_BUDGET_H
#define KRETSTACK_LIVE_BUDGET_H

#include "lib/util.h"

#define DEFAULT_STACKS 16384
/* So many functions are a good part of all that the kernel does. */
#define WIDE_FUNCTIONS 2000
#define DEFAULT_USER_KB 64
/* A shared pool has maxactive calls for each of its functions, up to this many. */
#define SHARES_MOST 4

struct demand {
	uint64_t available_kb;		/* MemAvailable */
	uint64_t cap_left_kb;		/* what the module's cap has left */
	unsigned int cpus;
	size_t functions;
	size_t shares;			/* how many times the pools hold maxactive calls */
	size_t strings;			/* the most string arguments that a function has */
	bool counting;
	bool trees;
	bool user_stacks;
};

struct budget {
	uint32_t buffer_kb;
	uint32_t maxactive;
	uint32_t stacks;
	uint32_t tree_kb;
	uint32_t tree_max_kb;
	uint32_t user_buffer_kb;
	uint64_t least_kb;		/* what the smallest sizes would take */
};

struct budget budget_for(const struct demand *demand);

/* UINT64_MAX if /proc/meminfo does not say. */
uint64_t available_memory_kb(void);

#endif
