// SPDX-License-Identifier: GPL-2.0
/*
 * A part of the cost of tracing a call lies between its two timestamps, and the rest
 * around them. A kernel has many functions that do next to nothing, and many calls that
 * follow one another at once. So the short leaves of a tree show the first part, and
 * the short gaps between siblings the second, on that very CPU and with its caches.
 */
#include <stdlib.h>

#include "lib/util.h"
#include "overhead.h"

/* With fewer functions among the leaves, all of them may be doing real work. */
#define FUNCTIONS_LEAST	8
#define SAMPLES_MOST	4096

struct samples {
	uint64_t ns[SAMPLES_MOST];
	size_t count;
};

static void add_sample(struct samples *samples, uint64_t ns)
{
	if (samples->count < SAMPLES_MOST)
		samples->ns[samples->count++] = ns;
}

static int by_time(const void *a, const void *b)
{
	return compare_numbers(*(const uint64_t *)a, *(const uint64_t *)b);
}

static uint64_t lower_quartile(struct samples *samples)
{
	qsort(samples->ns, samples->count, sizeof(*samples->ns), by_time);
	return samples->ns[samples->count / 4];
}

struct overhead tree_overhead(const struct tree *tree)
{
	const struct node *root = tree_root(tree);
	struct samples leaves, gaps;
	struct overhead overhead = {};
	struct map functions = {};
	bool pruned = false;

	leaves.count = 0;
	gaps.count = 0;
	for (const struct node *node = root + 1; node < node_end(root); node++) {
		const struct node *next = node_next_sibling(node);

		if (!node_is_call(node))
			continue;
		overhead.calls++;
		pruned |= node->flags & KS_NODE_PRUNED;
		if (next && node_is_call(next))
			add_sample(&gaps, next->entry_ns - node->return_ns);
		if (node->descendants || !node->returned)
			continue;
		add_sample(&leaves, node_duration(node));
		if (functions.count < FUNCTIONS_LEAST)
			map_put(&functions, node->probe->id, &functions);
	}
	/* The calls that were pruned took time too, and their number is not known. */
	if (!pruned && functions.count == FUNCTIONS_LEAST && gaps.count >= FUNCTIONS_LEAST) {
		overhead.call_ns = lower_quartile(&leaves) + lower_quartile(&gaps);
		overhead.total_ns = min_u64(overhead.call_ns * overhead.calls, node_duration(root));
	}
	map_free(&functions, NULL);
	return overhead;
}
