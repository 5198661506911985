// SPDX-License-Identifier: GPL-2.0
/* Copies a ring while handlers go on writing to it. */

#include <linux/sort.h>

#include "ring.h"

/* A copy starts at the oldest page, which is the next to be overwritten. */
#define COPY_TRIES	32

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

/**
 * ks_ring_snapshot() - copy the calls without consuming them
 * @ring: the ring
 * @calls: an empty buffer, for the calls
 * @order: an empty buffer, for pointers into @calls, oldest call first
 * @partial: set if calls were overwritten faster than they could be copied
 *
 * Context: Process context, under the channel's read_lock.
 * Return: 0 or -ENOMEM. Either way the caller frees both buffers.
 */
int ks_ring_snapshot(struct ks_ring *ring, struct ks_buf *calls, struct ks_buf *order,
		     bool *partial)
{
	const struct ks_rec_call *call;
	size_t bytes = 0;
	int cpu;

	/* Growing by doubling would need up to three times the memory. */
	for_each_possible_cpu(cpu)
		bytes += min(ring_buffer_bytes_cpu(ring->buffer, cpu), ring->cpu_size);
	ks_buf_room(calls, bytes);
	if (calls->failed)
		return -ENOMEM;

	for_each_possible_cpu(cpu)
		if (!ring_buffer_empty_cpu(ring->buffer, cpu) &&
		    copy_cpu(ring, cpu, calls, partial))
			return -ENOMEM;

	ks_buf_room(order, calls->len / sizeof(*call) * sizeof(call));
	for (size_t pos = 0; pos < calls->len; pos += ks_ring_call_size(call)) {
		call = (const struct ks_rec_call *)(calls->data + pos);
		ks_buf_append(order, &call, sizeof(call));
	}

	sort(order->data, order->len / sizeof(call), sizeof(call), by_return_time, NULL);
	return calls->failed || order->failed ? -ENOMEM : 0;
}
