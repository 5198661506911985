/* SPDX-License-Identifier: GPL-2.0 */
/* Memory for trees or copies of user stacks, which handlers take and give back without a lock. */
#ifndef _KS_CHUNKS_H
#define _KS_CHUNKS_H

#include <linux/atomic.h>
#include <linux/sizes.h>

#define KS_CHUNK_SIZE	SZ_4K
#define KS_CHUNK_ROOM	(KS_CHUNK_SIZE - sizeof(struct ks_chunk))

struct ks_chunk {
	struct ks_chunk *next;
	size_t used;
	char nodes[];
};

struct ks_chunks {
	void *memory;
	u32 *signatures;	/* how often each has been seen: see ks_chunks_count_signature() */
	u32 nr;
	atomic64_t head ____cacheline_aligned;	/* see lib/free_list.h */
	atomic_t nr_free;
};

size_t ks_chunks_bytes(u32 tree_kb);
int ks_chunks_init(struct ks_chunks *chunks, u32 tree_kb);
void ks_chunks_destroy(struct ks_chunks *chunks);
void ks_chunks_clear(struct ks_chunks *chunks);

struct ks_chunk *ks_chunks_get(struct ks_chunks *chunks);
void ks_chunks_put(struct ks_chunks *chunks, struct ks_chunk *first, struct ks_chunk *last, u32 nr);
unsigned int ks_chunks_count_signature(struct ks_chunks *chunks, u32 signature);

static inline bool ks_chunks_are_short(const struct ks_chunks *chunks)
{
	return atomic_read(&chunks->nr_free) < (int)(chunks->nr / 2);
}

#endif /* _KS_CHUNKS_H */
