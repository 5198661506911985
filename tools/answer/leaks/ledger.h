/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs the pointers that calls return with the calls that release them. */
#ifndef KRETSTACK_ANSWER_LEAKS_LEDGER_H
#define KRETSTACK_ANSWER_LEAKS_LEDGER_H

#include "lib/map.h"
#include "stream/model.h"

#define SIZE_UNKNOWN	UINT64_MAX
#define LEAK_SAMPLES	8

enum owner {
	OWNER_CALLER,		/* the module, or the caller of ALLOC: it is a leak if it stays */
	OWNER_KERNEL,
	OWNER_UNKNOWN,
};

/* One allocating stack. The totals are those of the last ledger_leaks(). */
struct leak {
	struct call *call;	/* the first allocation that it made */
	const struct probe *probe;	/* the call's, or that of the helper that made the call */
	enum owner owner;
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
	uint64_t first_ns;	/* when the first allocation was returned */
	struct map accounts;	/* by address */
	struct map leaks;	/* by stack */
};

/* Calls must come in the order of their return. Returns false for what is no address. */
bool ledger_allocate(struct ledger *ledger, const struct call *call, uint64_t size, enum owner owner);
void ledger_release(struct ledger *ledger, const struct call *call, uint64_t address);

/* For an exclusive ledger, a release that comes in the order of its entry. */
void ledger_forget(struct ledger *ledger, uint64_t address);

/* For an exclusive ledger, moves an allocation to @owner, and under @helper unless that is NULL. */
void ledger_assign(struct ledger *ledger, uint64_t address, enum owner owner,
		   const struct probe *helper);

/* The stacks with something outstanding, largest first: an array to free() that ends with NULL. */
struct leak **ledger_leaks(struct ledger *ledger, uint64_t returned_by_ns);

/* All that were made, released or not: the caller's, or everyone's. */
uint64_t ledger_allocations(const struct ledger *ledger, bool everyones);

/* Outstanding allocations whose address has been returned again since. */
uint64_t ledger_repeats(const struct ledger *ledger);

void ledger_free(struct ledger *ledger);

#endif
