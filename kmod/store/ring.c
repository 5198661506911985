// SPDX-License-Identifier: GPL-2.0

#include <linux/ktime.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "ring.h"

/* A copy starts at the oldest page, which is the next to be overwritten. */
#define COPY_TRIES	32

u64 ks_ring_bytes(u32 buffer_kb)
{
	return (u64)buffer_kb * SZ_1K * num_online_cpus();
}

int ks_ring_init(struct ks_ring *ring, u32 buffer_kb, bool overwrite)
{
	ring->heads = kvcalloc(nr_cpu_ids, sizeof(*ring->heads), GFP_KERNEL);
	if (!ring->heads)
		return -ENOMEM;

	ring->buffer = ring_buffer_alloc((unsigned long)buffer_kb * SZ_1K,
					 overwrite ? RB_FL_OVERWRITE : 0);
	return ring->buffer ? 0 : -ENOMEM;
}

void ks_ring_destroy(struct ks_ring *ring)
{
	if (ring->buffer)
		ring_buffer_free(ring->buffer);
	kvfree(ring->heads);
}

/* The call is on the reader's page, which writers do not overwrite. */
static const struct ks_rec_call *peek(struct ks_ring *ring, int cpu)
{
	struct ring_buffer_event *event = ring_buffer_peek(ring->buffer, cpu, NULL, NULL);
	const struct ks_rec_call *call = event ? ring_buffer_event_data(event) : NULL;

	return call && call->return_ns <= ring->horizon_ns ? call : NULL;
}

/*
 * Starts a pass over the calls that have returned by now. Later ones wait for the
 * next pass, since a CPU that is empty now might get an earlier one.
 */
void ks_ring_begin(struct ks_ring *ring)
{
	int cpu;

	ring->horizon_ns = ktime_get_mono_fast_ns();
	ring->nr_heads = 0;
	for_each_possible_cpu(cpu) {
		const struct ks_rec_call *call = peek(ring, cpu);

		if (call)
			ring->heads[ring->nr_heads++] = (struct ks_ring_head){ call, cpu };
	}
}

/* Gives NULL when the pass is over. */
struct ks_ring_head *ks_ring_oldest(struct ks_ring *ring)
{
	struct ks_ring_head *oldest = ring->nr_heads ? ring->heads : NULL;

	for (unsigned int i = 1; i < ring->nr_heads; i++)
		if (ring->heads[i].call->return_ns < oldest->call->return_ns)
			oldest = &ring->heads[i];
	return oldest;
}

void ks_ring_consume(struct ks_ring *ring, struct ks_ring_head *head)
{
	ring_buffer_consume(ring->buffer, head->cpu, NULL, NULL);
	head->call = peek(ring, head->cpu);
	if (!head->call)
		*head = ring->heads[--ring->nr_heads];
}

/*
 * Copies as many calls as there are now, since copying can itself make more. Gives
 * false if the writer overtook the copy, which then skips to the newest calls.
 */
static bool copy_calls(struct ks_ring *ring, int cpu, struct ring_buffer_iter *iter,
		       struct ks_buf *calls)
{
	unsigned long nr = ring_buffer_entries_cpu(ring->buffer, cpu);

	ring_buffer_iter_reset(iter);
	for (; nr && !calls->failed; nr--) {
		struct ring_buffer_event *event = ring_buffer_iter_peek(iter, NULL);
		const struct ks_rec_call *call;

		if (!event || ring_buffer_iter_dropped(iter))
			return false;

		call = ring_buffer_event_data(event);
		ks_buf_append(calls, call, ks_ring_call_size(call));
		ring_buffer_iter_advance(iter);
		cond_resched();
	}
	return true;
}

static int copy_cpu(struct ks_ring *ring, int cpu, struct ks_buf *calls, bool *partial)
{
	struct ring_buffer_iter *iter = ks_compat_ring_iter(ring->buffer, cpu);
	size_t start = calls->len;
	int tries = COPY_TRIES;

	if (!iter)
		return -ENOMEM;

	while (!copy_calls(ring, cpu, iter, calls) && --tries)
		calls->len = start;
	ring_buffer_read_finish(iter);
	*partial |= !tries;
	return 0;
}

static int by_return_time(const void *left, const void *right)
{
	const struct ks_rec_call *a = *(const void **)left, *b = *(const void **)right;

	/* There can be millions. */
	cond_resched();
	if (a->return_ns != b->return_ns)
		return a->return_ns < b->return_ns ? -1 : 1;
	return a < b ? -1 : 1;
}

/*
 * Copies the calls to @calls, and pointers to them to @order, oldest first. Consumes
 * none. Sets *@partial if a writer was too fast for its calls to be copied whole.
 */
int ks_ring_snapshot(struct ks_ring *ring, struct ks_buf *calls, struct ks_buf *order,
		     bool *partial)
{
	const struct ks_rec_call *call;
	int cpu;

	for_each_possible_cpu(cpu)
		if (!ring_buffer_empty_cpu(ring->buffer, cpu) && copy_cpu(ring, cpu, calls, partial))
			return -ENOMEM;

	for (size_t pos = 0; pos < calls->len; pos += ks_ring_call_size(call)) {
		call = (const struct ks_rec_call *)(calls->data + pos);
		ks_buf_append(order, &call, sizeof(call));
	}

	sort(order->data, order->len / sizeof(call), sizeof(call), by_return_time, NULL);
	return calls->failed || order->failed ? -ENOMEM : 0;
}
