// SPDX-License-Identifier: GPL-2.0

#include <linux/slab.h>

#include "lib/memory.h"
#include "store.h"

#define AVERAGE_FRAMES		32
/* A callee's stack ends at its parent in the tree, and most have two frames. */
#define AVERAGE_FRAMES_IN_TREES	8

static const char *remedy_for(const struct ks_settings *settings)
{
	if (settings->user_buffer_kb > settings->tree_kb)
		return "lower stacks or user_buffer_kb";
	return settings->tree_kb ? "lower stacks or tree_kb" : "lower stacks";
}

static int store_init(struct ks_store *store, const struct ks_settings *settings, bool overwrite,
		      u32 first_id, struct ks_error *err)
{
	unsigned int frames = settings->tree_kb ? AVERAGE_FRAMES_IN_TREES : AVERAGE_FRAMES;
	u64 bytes = ks_stack_table_bytes(settings->stacks, frames) + ks_paths_bytes(settings->stacks);
	int ret;

	store->counting = settings->mode == KS_MODE_COUNT;
	if (store->counting)
		bytes += ks_counts_bytes(settings->stacks);
	bytes += ks_chunks_bytes(settings->tree_kb) + ks_chunks_bytes(settings->user_buffer_kb);
	if (settings->tree_kb)
		bytes += sizeof(*store->links);
	ret = ks_memory_charge(bytes, remedy_for(settings), err);
	if (ret)
		return ret;
	store->bytes = bytes;

	if (settings->tree_kb)
		store->links = kvzalloc(sizeof(*store->links), KS_GFP);
	if ((settings->tree_kb && !store->links) ||
	    ks_stack_table_init(&store->stacks, settings->stacks, frames, first_id) ||
	    ks_paths_init(&store->paths, settings->stacks) ||
	    ks_chunks_init(&store->chunks, settings->tree_kb) ||
	    ks_chunks_init(&store->user_chunks, settings->user_buffer_kb))
		return ks_memory_failure(bytes, remedy_for(settings), err);
	if (!store->counting)
		return ks_ring_init(&store->ring, settings->buffer_kb, overwrite, err);
	if (ks_counts_init(&store->counts, settings->stacks))
		return ks_memory_failure(bytes, remedy_for(settings), err);
	return 0;
}

/**
 * ks_store_create() - make an empty store, and charge for it
 * @settings: its mode and sizes
 * @overwrite: a full ring loses its oldest calls, and not the new ones
 * @old: the store that it will replace, whose stack ids it does not reuse; or NULL
 * @err: the reason for a failure
 *
 * Context: Process context, under ks_config_lock.
 * Return: the store, which the caller frees with ks_store_free(); or an ERR_PTR().
 */
struct ks_store *ks_store_create(const struct ks_settings *settings, bool overwrite,
				 const struct ks_store *old, struct ks_error *err)
{
	u32 first_id = old ? old->stacks.first_id + ks_stack_table_count(&old->stacks) : 1;
	struct ks_store *store = kzalloc(sizeof(*store), KS_GFP);
	int ret;

	if (!store)
		return ERR_PTR(ks_fail_nomem(err));

	ret = store_init(store, settings, overwrite, first_id, err);
	if (ret) {
		ks_store_free(store);
		return ERR_PTR(ret);
	}
	return store;
}

/**
 * ks_store_free() - free a store, and refund its charge
 * @store: a store that no handler or reader is using, or NULL
 *
 * Context: Process context, under ks_config_lock.
 */
void ks_store_free(struct ks_store *store)
{
	if (!store)
		return;

	ks_ring_destroy(&store->ring);
	ks_paths_destroy(&store->paths);
	ks_chunks_destroy(&store->chunks);
	kvfree(store->links);
	ks_chunks_destroy(&store->user_chunks);
	ks_addresses_free(store->watched);
	ks_counts_destroy(&store->counts);
	ks_stack_table_destroy(&store->stacks);
	ks_memory_refund(store->bytes);
	kfree(store);
}

/**
 * ks_store_grow() - add to the tables that are filling up, as far as their sizes and the memory allow
 * @store: the store. Handlers may be using it.
 *
 * Context: Process context, under ks_config_lock.
 */
void ks_store_grow(struct ks_store *store)
{
	store->bytes += ks_arena_grow(&store->stacks.arena) + ks_arena_grow(&store->counts.shared_rows) +
			ks_arena_grow(&store->counts.own_rows);
}

/**
 * ks_store_clear() - forget all calls, totals and stacks
 * @store: a store that no handler is using
 *
 * Context: Process context, under ks_config_lock and the channel's read_lock.
 */
void ks_store_clear(struct ks_store *store)
{
	if (store->counting)
		ks_counts_clear(&store->counts);
	else
		ring_buffer_reset(store->ring.buffer);
	ks_paths_clear(&store->paths);
	ks_chunks_clear(&store->chunks);
	ks_links_clear(store->links);
	ks_chunks_clear(&store->user_chunks);
	ks_addresses_clear(store->watched);
	ks_stack_table_clear(&store->stacks);
}
