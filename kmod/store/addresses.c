// SPDX-License-Identifier: GPL-2.0

#include <linux/hash.h>
#include <linux/vmalloc.h>

#include "addresses.h"
#include "lib/memory.h"

#define BUCKET_BITS	15
#define BUCKET_SLOTS	7

/* One cache line, which is all that the release of another address reads. */
struct bucket {
	unsigned long slots[BUCKET_SLOTS];	/* 0 if it is free */
	unsigned long overflowed;
};

struct ks_addresses {
	struct bucket buckets[1 << BUCKET_BITS];
};

/**
 * ks_addresses_create() - make an empty set, and charge for it
 * @err: why it failed
 *
 * Context: Process context.
 * Return: a set for ks_addresses_free(), or an ERR_PTR().
 */
struct ks_addresses *ks_addresses_create(struct ks_error *err)
{
	struct ks_addresses *set;
	int ret = ks_memory_charge(sizeof(*set), "lower buffer_kb", err);

	if (ret)
		return ERR_PTR(ret);

	set = __vmalloc(sizeof(*set), KS_GFP | __GFP_ZERO);
	if (set)
		return set;

	ks_memory_refund(sizeof(*set));
	return ERR_PTR(ks_fail_nomem(err));
}

/**
 * ks_addresses_free() - free a set, and refund its charge
 * @set: one that no handler is using, or NULL
 *
 * Context: Process context.
 */
void ks_addresses_free(struct ks_addresses *set)
{
	if (!set)
		return;

	vfree(set);
	ks_memory_refund(sizeof(*set));
}

/**
 * ks_addresses_clear() - empty a set
 * @set: one that no handler is using, or NULL
 *
 * Context: Process context.
 */
void ks_addresses_clear(struct ks_addresses *set)
{
	if (set)
		memset(set, 0, sizeof(*set));
}

static struct bucket *bucket_of(struct ks_addresses *set, unsigned long address)
{
	return &set->buckets[hash_long(address, BUCKET_BITS)];
}

static bool replace(struct bucket *bucket, unsigned long old, unsigned long new)
{
	for (int i = 0; i < BUCKET_SLOTS; i++)
		if (READ_ONCE(bucket->slots[i]) == old && cmpxchg(&bucket->slots[i], old, new) == old)
			return true;
	return false;
}

/**
 * ks_addresses_add() - add an address, unless the set has it
 * @set: the set
 * @address: not 0. Its owner is the caller, so nobody else adds or takes it meanwhile.
 *
 * Context: Any.
 */
void ks_addresses_add(struct ks_addresses *set, unsigned long address)
{
	struct bucket *bucket = bucket_of(set, address);

	if (!replace(bucket, address, address) && !replace(bucket, 0, address))
		WRITE_ONCE(bucket->overflowed, true);
}

/**
 * ks_addresses_take() - remove an address
 * @set: the set
 * @address: any value
 *
 * Context: Any.
 * Return: false if the set surely did not have it.
 */
bool ks_addresses_take(struct ks_addresses *set, unsigned long address)
{
	struct bucket *bucket = bucket_of(set, address);

	return address && (replace(bucket, address, 0) || READ_ONCE(bucket->overflowed));
}
