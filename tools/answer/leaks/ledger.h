/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs the pointers that calls return with the calls that release them. */
#ifndef KRETSTACK_ANSWER_LEAKS_LEDGER_H
#define KRETSTACK_ANSWER_LEAKS_LEDGER_H

#include "lib/map.h"
#include "stream/model.h"

#define SIZE_UNKNOWN	UINT64_MAX
#define LEAK_SAMPLES	8

/* One allocating stack. The totals are those of the last ledger_leaks(). */
struct leak {
	struct call *call;	/* the first allocation that it made */
	bool indirect;		/* as its allocations were marked */
	uint64_t allocations;
	uint64_t count;		/* outstanding */
	uint64_t bytes;		/* of those whose size is known */
	uint64_t unsized;
	uint64_t first_ns;	/* when the oldest outstanding one was returned */
	uint64_t last_ns;
	uint64_t samples[LEAK_SAMPLES];	/* the first @count are outstanding addresses */
};

/* All zeroes is an empty one. */
struct ledger {
	/*
	 * Whether an address has one owner at a time, so that handing it out
	 * again proves its release. If not, each return takes a reference.
	 */
	bool exclusive;
	uint64_t releases;	/* all that were seen */
	uint64_t paired;
	struct map accounts;	/* by address */
	struct map leaks;	/* by stack */
};

/* Calls must come in the order of their return. What is no address is ignored. */
void ledger_allocate(struct ledger *ledger, const struct call *call, uint64_t size, bool indirect);
void ledger_release(struct ledger *ledger, const struct call *call, uint64_t address);

/* For an exclusive ledger, a release that comes in the order of its entry. */
void ledger_forget(struct ledger *ledger, uint64_t address);

/* The stacks with something outstanding, largest first: an array to free() that ends with NULL. */
struct leak **ledger_leaks(struct ledger *ledger, uint64_t returned_by_ns);

/* All that were made, released or not. */
uint64_t ledger_allocations(const struct ledger *ledger, bool indirect_too);

/* Outstanding allocations whose address has been returned again since. */
uint64_t ledger_repeats(const struct ledger *ledger);

void ledger_free(struct ledger *ledger);

#endif
