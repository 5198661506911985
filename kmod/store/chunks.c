// SPDX-License-Identifier: GPL-2.0

#include <linux/sched.h>
#include <linux/slab.h>

#include "chunks.h"
#include "lib/free_list.h"
#include "lib/memory.h"

/* A signature's low bits choose a pair of slots. A slot has its other bits, above a count. */
#define SIGNATURES_SIZE	SZ_64K
#define NR_PAIRS	(SIGNATURES_SIZE / (2 * sizeof(u32)))
#define COUNT_MASK	((u32)U8_MAX)

static struct ks_chunk *chunk_at(const struct ks_chunks *chunks, u32 place)
{
	return place ? chunks->memory + (place - 1UL) * KS_CHUNK_SIZE : NULL;
}

static u32 place_of(const struct ks_chunks *chunks, const struct ks_chunk *chunk)
{
	return chunk ? ((const void *)chunk - chunks->memory) / KS_CHUNK_SIZE + 1 : 0;
}

size_t ks_chunks_bytes(u32 tree_kb)
{
	return tree_kb ? (size_t)tree_kb * SZ_1K + SIGNATURES_SIZE : 0;
}

int ks_chunks_init(struct ks_chunks *chunks, u32 tree_kb)
{
	if (!tree_kb)
		return 0;

	chunks->memory = kvmalloc(ks_chunks_bytes(tree_kb), KS_GFP);
	if (!chunks->memory)
		return -ENOMEM;

	chunks->nr = tree_kb / (KS_CHUNK_SIZE / SZ_1K);
	chunks->signatures = chunks->memory + (size_t)tree_kb * SZ_1K;
	ks_chunks_clear(chunks);
	return 0;
}

void ks_chunks_destroy(struct ks_chunks *chunks)
{
	kvfree(chunks->memory);
}

/* Takes all chunks back, whoever has them. No handler or reader may be running. */
void ks_chunks_clear(struct ks_chunks *chunks)
{
	if (!chunks->memory)
		return;

	memset(chunks->signatures, 0, SIGNATURES_SIZE);
	atomic64_set(&chunks->head, 0);
	atomic_set(&chunks->nr_free, 0);
	for (u32 place = chunks->nr; place; place--) {
		ks_chunks_put(chunks, chunk_at(chunks, place), chunk_at(chunks, place), 1);
		cond_resched();
	}
}

/**
 * ks_chunks_get() - take an empty chunk
 * @chunks: the channel's
 *
 * Context: any.
 * Return: a chunk that is the caller's until it is put or all are cleared, or NULL.
 */
struct ks_chunk *ks_chunks_get(struct ks_chunks *chunks)
{
	s64 head = atomic64_read_acquire(&chunks->head);
	struct ks_chunk *chunk;

	do {
		chunk = chunk_at(chunks, ks_free_list_first(head));
		if (!chunk)
			return NULL;
	} while (!ks_free_list_swap(&chunks->head, &head, place_of(chunks, READ_ONCE(chunk->next))));

	atomic_dec(&chunks->nr_free);
	WRITE_ONCE(chunk->next, NULL);
	chunk->used = 0;
	return chunk;
}

/**
 * ks_chunks_put() - give back a list of chunks
 * @chunks: the channel's
 * @first: the list's first
 * @last: and its last
 * @nr: its length
 *
 * Context: any.
 */
void ks_chunks_put(struct ks_chunks *chunks, struct ks_chunk *first, struct ks_chunk *last, u32 nr)
{
	s64 head = atomic64_read(&chunks->head);

	do {
		WRITE_ONCE(last->next, chunk_at(chunks, ks_free_list_first(head)));
	} while (!ks_free_list_swap(&chunks->head, &head, place_of(chunks, first)));
	atomic_add(nr, &chunks->nr_free);
}

/**
 * ks_chunks_count_signature() - count a tree
 * @chunks: the channel's
 * @signature: the tree's
 *
 * A signature never inherits the count of another, which would hide a new failure. When its
 * slots are taken it displaces the rarer one, and that starts again from 0.
 *
 * Context: any. CPUs that race count too few, which only sends a tree more.
 * Return: at most how many had this signature before, up to 255.
 */
unsigned int ks_chunks_count_signature(struct ks_chunks *chunks, u32 signature)
{
	u32 *pair = &chunks->signatures[signature % NR_PAIRS * 2];
	u32 slots[] = { READ_ONCE(pair[0]), READ_ONCE(pair[1]) };
	u32 tag = signature & ~COUNT_MASK;

	for (unsigned int i = 0; i < ARRAY_SIZE(slots); i++) {
		unsigned int before = slots[i] & COUNT_MASK;

		if ((slots[i] & ~COUNT_MASK) != tag)
			continue;
		if (before < COUNT_MASK)
			WRITE_ONCE(pair[i], slots[i] + 1);
		return before;
	}
	WRITE_ONCE(pair[(slots[1] & COUNT_MASK) < (slots[0] & COUNT_MASK)], tag | 1);
	return 0;
}
