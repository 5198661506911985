// SPDX-License-Identifier: GPL-2.0
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "memory.h"
#include "util.h"

/* Measuring walks malloc's free lists, so it waits until this part of the limit is charged. */
#define MEASURE_PART	64
/* What malloc() adds to a request, at most. */
#define CHUNK_OVERHEAD	32

/* There is one heap, and so one budget. The thread that follows mappings allocates too. */
static struct {
	uint64_t chosen;
	atomic_ullong limit;
	atomic_ullong charged;		/* since the heap was last measured */
	atomic_uint level;		/* enum memory_level */

	pthread_mutex_t lock;		/* guards the rest */
	uint64_t heap;			/* as last measured */
	uint64_t used;
	int (*refuse)(void *owner);
	void *owner;
} budget = { .limit = UINT64_MAX, .lock = PTHREAD_MUTEX_INITIALIZER };

static uint64_t heap_size(void)
{
	struct mallinfo2 info = mallinfo2();

	return info.uordblks + info.hblkhd;
}

static enum memory_level level_of(uint64_t used, uint64_t limit)
{
	if (used >= limit)
		return MEMORY_EXHAUSTED;
	if (used >= limit - limit / 4)
		return MEMORY_SHORT;
	return used >= limit / 2 ? MEMORY_TIGHT : MEMORY_PLENTY;
}

/* Returns true if the process has to end. */
static bool measure(void)
{
	uint64_t heap = heap_size(), charged = atomic_exchange(&budget.charged, 0);

	if (heap > budget.heap)
		budget.used += min_u64(heap - budget.heap, charged);
	else
		budget.used -= min_u64(budget.heap - heap, budget.used);
	budget.heap = heap;
	if (!budget.refuse || budget.level != MEMORY_EXHAUSTED)
		budget.level = level_of(budget.used, budget.limit);
	return budget.refuse && budget.used - budget.used / 5 > budget.limit;
}

void memory_charge(size_t size)
{
	uint64_t limit = budget.limit;
	bool fatal;

	if (limit == UINT64_MAX)
		return;
	budget.charged += size + CHUNK_OVERHEAD;
	if (budget.charged < limit / MEASURE_PART || pthread_mutex_trylock(&budget.lock))
		return;
	fatal = measure();
	/* It keeps the lock, so that the message's own allocations do not come here. */
	if (fatal) {
		budget.refuse(budget.owner);
		exit(EXIT_FAILURE);
	}
	pthread_mutex_unlock(&budget.lock);
}

void memory_begin(uint64_t limit, int (*refuse)(void *owner), void *owner)
{
	pthread_mutex_lock(&budget.lock);
	budget.limit = limit;
	budget.charged = 0;
	budget.level = MEMORY_PLENTY;
	budget.heap = heap_size();
	budget.used = 0;
	budget.refuse = refuse;
	budget.owner = owner;
	pthread_mutex_unlock(&budget.lock);
}

void memory_end(void)
{
	memory_begin(UINT64_MAX, NULL, NULL);
}

void memory_set_limit(uint64_t limit)
{
	budget.limit = limit;
}

uint64_t memory_limit(void)
{
	return budget.limit;
}

enum memory_level memory_level(void)
{
	return budget.level;
}

void memory_choose(uint64_t bytes)
{
	budget.chosen = bytes;
}

uint64_t memory_chosen(void)
{
	return budget.chosen;
}
