// SPDX-License-Identifier: GPL-2.0
/*
 * A task has no room for a module's data, so this is a cache. An entry is one word, which holds
 * the process, the key, and the process's generation at the time. A new generation makes all of
 * its entries stale at once. Processes can share a generation, and then forget together.
 */

#include <linux/atomic.h>
#include <linux/hash.h>
#include <linux/slab.h>
#include <linux/threads.h>

#include "lib/memory.h"
#include "seen.h"

#define PID_BITS	22
#define NR_GENERATIONS	1024
#define ENTRY_BITS	13

static_assert(PID_MAX_LIMIT <= 1 << PID_BITS);

struct ks_seen {
	atomic_t generations[NR_GENERATIONS];
	u64 entries[1 << ENTRY_BITS];
};

/**
 * ks_seen_create() - make an empty cache, and charge for it
 * @err: why it failed
 *
 * Context: Process context.
 * Return: a cache for ks_seen_free(), or an ERR_PTR().
 */
struct ks_seen *ks_seen_create(struct ks_error *err)
{
	struct ks_seen *seen;
	int ret = ks_memory_charge(sizeof(*seen), "give processes=1 to fewer specs", err);

	if (ret)
		return ERR_PTR(ret);
	seen = kvzalloc(sizeof(*seen), KS_GFP);
	if (seen)
		return seen;
	ks_memory_refund(sizeof(*seen));
	return ERR_PTR(ks_fail_nomem(err));
}

/**
 * ks_seen_free() - free a cache, and refund its charge
 * @seen: one that no handler uses any more, or NULL
 *
 * Context: Process context.
 */
void ks_seen_free(struct ks_seen *seen)
{
	if (!seen)
		return;
	kvfree(seen);
	ks_memory_refund(sizeof(*seen));
}

/**
 * ks_seen_clear() - forget all
 * @seen: a cache that no handler is using, or NULL
 *
 * Context: Any.
 */
void ks_seen_clear(struct ks_seen *seen)
{
	if (seen)
		memset(seen, 0, sizeof(*seen));
}

/**
 * ks_seen_test_and_add() - note that something is reported of a process
 * @seen: the cache
 * @process: its id in the initial namespace
 * @key: what is reported, in KS_SEEN_KEY_BITS
 *
 * Context: Any.
 * Return: true if it was reported before, and since the last ks_seen_forget().
 */
bool ks_seen_test_and_add(struct ks_seen *seen, pid_t process, u32 key)
{
	u64 generation = (u32)atomic_read(&seen->generations[process % NR_GENERATIONS]);
	u64 what = (u64)key << PID_BITS | process;
	u64 entry = generation << (KS_SEEN_KEY_BITS + PID_BITS) | what;
	u64 *slot = &seen->entries[hash_64(what, ENTRY_BITS)];

	if (READ_ONCE(*slot) == entry)
		return true;
	WRITE_ONCE(*slot, entry);
	return false;
}

/**
 * ks_seen_forget() - have all be reported of a process anew
 * @seen: the cache
 * @process: its id in the initial namespace
 *
 * Context: Any.
 */
void ks_seen_forget(struct ks_seen *seen, pid_t process)
{
	atomic_inc(&seen->generations[process % NR_GENERATIONS]);
}
