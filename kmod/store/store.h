/* SPDX-License-Identifier: GPL-2.0 */
/* Where a channel keeps its calls: what the channel-wide settings size. */
#ifndef _KS_STORE_H
#define _KS_STORE_H

#include "addresses.h"
#include "chunks.h"
#include "counts.h"
#include "links.h"
#include "parse/settings.h"
#include "ring.h"
#include "stack_table.h"
#include "totals.h"
#include "unwind/paths.h"

struct ks_store {
	bool counting;
	struct ks_ring ring;		/* unless counting */
	struct ks_stack_table stacks;
	struct ks_paths paths;
	struct ks_counts counts;	/* if counting */
	struct ks_chunks chunks;	/* none unless tree_kb is set */
	struct ks_links *links;		/* likewise */
	struct ks_chunks user_chunks;	/* likewise, for user_buffer_kb */
	struct ks_addresses *watched;	/* NULL until a spec allocates or releases */
	u64 bytes;			/* charged for the tables */
};

struct ks_store *ks_store_create(const struct ks_settings *settings, bool overwrite,
				 const struct ks_store *old, struct ks_error *err);
void ks_store_free(struct ks_store *store);
void ks_store_grow(struct ks_store *store);
void ks_store_clear(struct ks_store *store);

/**
 * ks_store_has_ring() - tell whether a store keeps single calls
 * @store: the store, or NULL for a channel that has never had a spec
 *
 * Context: Any.
 * Return: true if it does.
 */
static inline bool ks_store_has_ring(const struct ks_store *store)
{
	return store && !store->counting;
}

/**
 * ks_store_stack() - find the stack of a call
 * @store: the store
 * @call: a call from its ring
 *
 * Context: Under the channel's read_lock.
 * Return: the stack, which belongs to the store or to @call.
 */
static inline const struct ks_stack *ks_store_stack(const struct ks_store *store,
						    const struct ks_rec_call *call)
{
	return call->stack ? &ks_stack_table_find(&store->stacks, call->stack)->stack :
			     ks_ring_inline_stack(call);
}

#endif /* _KS_STORE_H */
