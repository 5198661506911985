/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Calls in the kernel's ring buffer. Each is a struct ks_rec_call as readers get
 * it. If its stack has no id, a struct ks_stack follows. With KS_CALL_TREE there
 * comes a struct ks_ring_tree, and last with KS_CALL_USER a struct ks_ring_user: these
 * two only in a ring that is never overwritten or copied. Such a ring can also
 * hold a struct ks_rec_address or ks_rec_process, which have their time where a call has
 * that of its return.
 */
#ifndef _KS_RING_H
#define _KS_RING_H

#include <linux/workqueue.h>

#include "lib/buf.h"
#include "lib/compat.h"
#include "lib/error.h"
#include "unwind/stack.h"

struct ks_ring_tree {
	struct ks_chunk *chunks;	/* those that the reader has yet to send */
	u32 signature;
	u32 lost;
	u16 flags;			/* KS_TREE_* */
	bool sent;
};

/* Chunks that hold the records of a user stack. */
struct ks_ring_user {
	struct ks_chunk *first;
	struct ks_chunk *last;
	u32 nr_chunks;
};

struct ks_ring_head {
	const struct ks_rec_call *call;
	int cpu;
};

struct ks_ring {
	struct trace_buffer *buffer;
	/* The reader's, for a pass: the oldest call of each CPU that has one, and its start. */
	struct ks_ring_head *heads ____cacheline_aligned;
	unsigned int nr_heads;
	u64 horizon_ns;

	unsigned long cpu_size;		/* bytes of calls that each CPU should hold */
	struct hlist_node hotplug;
	struct delayed_work adopt;	/* the only writer of the next two, once it is set up */
	u64 bytes;			/* charged */
	struct cpumask charged_cpus;
};

/**
 * ks_ring_inline_stack() - find the frames that travel with a call
 * @call: a call in the ring or a snapshot, whose stack has no id
 *
 * Context: Any.
 * Return: the stack, which is part of @call.
 */
static inline const struct ks_stack *ks_ring_inline_stack(const struct ks_rec_call *call)
{
	return (const void *)call + call->rec.size;
}

static inline size_t ks_ring_call_size(const struct ks_rec_call *call)
{
	return call->rec.size + (call->stack ? 0 : ks_stack_size(ks_ring_inline_stack(call)->nr));
}

/* The consumer may write to it. */
static inline struct ks_ring_tree *ks_ring_tree_of(const struct ks_rec_call *call)
{
	return (void *)call + ks_ring_call_size(call);
}

static inline struct ks_ring_user *ks_ring_user_of(const struct ks_rec_call *call)
{
	return (void *)(ks_ring_tree_of(call) + !!(call->rec.flags & KS_CALL_TREE));
}

int ks_ring_hotplug_init(void);
void ks_ring_hotplug_exit(void);
int ks_ring_init(struct ks_ring *ring, u32 buffer_kb, bool overwrite, struct ks_error *err);
void ks_ring_destroy(struct ks_ring *ring);

void ks_ring_begin(struct ks_ring *ring);
struct ks_ring_head *ks_ring_oldest(struct ks_ring *ring);
void ks_ring_consume(struct ks_ring *ring, struct ks_ring_head *head);
int ks_ring_snapshot(struct ks_ring *ring, struct ks_buf *calls, struct ks_buf *order,
		     bool *partial);

#endif /* _KS_RING_H */
