// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "parse/syntax.h"
#include "stream/drops.h"
#include "stream/tree.h"
#include "summary.h"

/* Pools of these sizes are the largest that the tool or the module makes. */
#define POOL_MOST 65536
#define MODULE_POOL_MOST 262144
#define REMARKS_MOST 5

static void keep_worst(struct worst *worst, const struct stats *stats, uint64_t count)
{
	if (count <= worst->count)
		return;
	free(worst->spec);
	*worst = (struct worst){ xstrdup(stats->spec), count, stats->maxactive, stats->shared };
}

static void add_remark(struct summary *summary, const struct stats *stats)
{
	char *remark = NULL;

	/* A glob also waits when other specs have all its functions. */
	if (stats->state == KS_STATE_WAITING && !summary->waiting &&
	    !(stats->from_glob && ks_is_glob(stats->spec)))
		summary->waiting = xstrdup(stats->spec);
	if (stats->from_glob)
		return;
	if (stats->state == KS_STATE_FAILED)
		remark = xasprintf("%s could not be armed: %s", stats->spec, stats->reason);
	else if (stats->state == KS_STATE_GONE)
		remark = xasprintf("%s went with its module; MODULE:FUNCTION follows reloads",
				   stats->spec);
	else if (stats->calls && stats->unreturned == stats->calls && !summary->open_calls)
		remark = xasprintf("no call of %s returned; 'kretstack inflight' shows open calls",
				   stats->spec);
	if (remark)
		strings_add(&summary->remarks, remark);
	free(remark);
}

static void add_stats(struct summary *summary, const struct stats *stats)
{
	struct stats *total = &summary->total;

	total->calls += stats->calls;
	total->recorded += stats->recorded;
	total->filtered += stats->filtered;
	total->dropped += stats->dropped;
	total->dropped_memory += stats->dropped_memory;
	total->unreturned += stats->unreturned;
	total->nmissed += stats->nmissed;
	total->missed_pool += stats->missed_pool;
	total->missed_depth += stats->missed_depth;
	total->missed_nested += stats->missed_nested;
	total->unwind_mismatch += stats->unwind_mismatch;
	summary->trees |= stats->callees;
	if (stats->callees && stats->shared) {
		summary->callees_missed += stats->missed_pool;
		keep_worst(&summary->callee_pool, stats, stats->missed_pool);
	} else {
		keep_worst(&summary->pool, stats, stats->missed_pool);
	}
	keep_worst(&summary->depth, stats, stats->missed_depth);
	add_remark(summary, stats);
}

static void add_tree(struct summary *summary, const struct tree *tree)
{
	summary->trees = true;
	summary->trees_too_big += !!(tree->flags & KS_TREE_TOO_BIG);
	summary->trees_without_room += !!(tree->flags & KS_TREE_NO_ROOM);
	for (const struct node *node = tree->nodes + 1; node < node_end(tree->nodes); node++)
		summary->nodes_without_stack += node_is_call(node) && node->stack == tree->no_stack;
}

void summary_add(struct summary *summary, const struct event *event)
{
	if (event->type == EVENT_CALL) {
		summary->user_lost += event->record && event->record->flags & KS_CALL_USER_LOST;
		if (event->call.tree)
			add_tree(summary, event->call.tree);
	} else if (event->type == EVENT_LOSS) {
		summary->buffer_dropped += event->loss->dropped;
	} else if (event->type == EVENT_STATS) {
		summary->has_stats = true;
		add_stats(summary, &event->stats);
	} else if (event->type == EVENT_INFLIGHT) {
		summary->in_flight++;
	} else if (event->type == EVENT_END) {
		summary->open_calls |= event->end->dump == KS_DUMP_INFLIGHT;
	} else if (event->type == EVENT_CHANNEL) {
		summary->has_stats = true;
		summary->overwritten += event->channel->overwritten;
		summary->compared += event->channel->compared;
		summary->uncompared += event->channel->uncompared;
		summary->steps_fast += event->channel->steps_fast;
		summary->steps_kernel += event->channel->steps_kernel;
		summary->counting |= !!(event->channel->rec.flags & KS_CHANNEL_COUNTING);
		summary->blind |= !!(event->channel->rec.flags & KS_CHANNEL_BLIND);
		summary->throttled |= !!(event->channel->rec.flags & KS_CHANNEL_THROTTLED);
	}
}

/* Which function of a shared pool was missed most says nothing of which ones had filled it. */
static void print_full_pools(const struct summary *summary)
{
	uint64_t missed = summary->total.missed_pool - summary->callees_missed;
	const struct worst *pool = &summary->pool;
	bool settings = summary->default_channel;

	if (missed)
		warning("%" PRIu64 " missed: more than %u calls of %s were open at once; %s%s",
			missed, pool->maxactive,
			pool->shared && !settings ? "the probed functions" : pool->spec,
			pool->maxactive < (settings ? MODULE_POOL_MOST : POOL_MOST) ? "raise " :
			"probe fewer functions or tasks, as nothing exceeds this ",
			settings ? "maxactive=" : "--maxactive");
	if (summary->callees_missed)
		warning("%" PRIu64 " missed: the threads in traced calls, asleep or not, had more than %u callees open at once; %s",
			summary->callees_missed, summary->callee_pool.maxactive,
			summary->callee_pool.maxactive < MODULE_POOL_MOST ?
			"raise --maxactive, to twice the number of threads at least" :
			"name the calls to look into, or their callees with -i");
}

static void print_misses(const struct summary *summary)
{
	const struct stats *total = &summary->total;
	bool settings = summary->default_channel;

	print_full_pools(summary);
	if (total->missed_depth)
		warning("%" PRIu64 " missed: stacks of %s had over %d frames; %s%d keeps their top",
			total->missed_depth, summary->depth.spec, KS_MAX_FRAMES,
			settings ? "depth=" : "--depth ", KS_MAX_FRAMES);
	if (total->missed_nested)
		warning("%" PRIu64 " missed: they ran inside another probe's handler, on an idle or offline CPU, or during a suspend; %s",
			total->missed_nested,
			"probe fewer functions, or none that run there");
}

/* A tree that a filter rejects is never seen, so it can lose calls without showing why. */
static void print_full_trees(const struct summary *summary, uint64_t dropped)
{
	const char *cause = "their trees were full", *remedy = "raise --tree-size";

	if (summary->trees_without_room) {
		cause = "the trees that were open or unread had taken all the memory for trees";
		remedy = "raise --tree-size, which adds to it, or filter more";
	} else if (summary->trees_too_big) {
		cause = "their trees had grown to the most that one may take";
	}
	warning("%" PRIu64 " dropped: %s; %s", dropped, cause, remedy);
}

static void print_drops(const struct summary *summary)
{
	bool settings = summary->default_channel;
	const char *buffer = settings ? "buffer_kb=" : "--buffer";
	uint64_t dropped = summary->total.dropped - summary->total.dropped_memory, in_trees = 0;

	if (summary->total.dropped_memory)
		warning("%" PRIu64 " dropped: the tool had used up its budget of memory; " DROPS_REMEDY,
			summary->total.dropped_memory);
	if (summary->trees)
		in_trees = dropped - min_u64(dropped, summary->buffer_dropped);
	if (dropped && summary->counting)
		warning("%" PRIu64 " dropped: the table of totals was full; raise %s", dropped,
			settings ? "stacks=" : "--stacks");
	else if (dropped > in_trees)
		warning("%" PRIu64 " dropped: the buffer was full; raise %s, or filter more",
			dropped - in_trees, buffer);
	if (in_trees)
		print_full_trees(summary, in_trees);
	if (summary->nodes_without_stack)
		warning("%" PRIu64 " in trees have no call site: the table of stacks was full; raise --stacks",
			summary->nodes_without_stack);
	if (summary->overwritten)
		warning("%" PRIu64 " overwritten before they were read; raise %s, or filter more",
			summary->overwritten, buffer);
	if (summary->user_lost)
		warning("%" PRIu64 " recorded without user frames: the buffer for copies of stacks was full; raise --user-buffer, lower --user-copy, or filter more",
			summary->user_lost);
}

static void print_remarks(const struct summary *summary)
{
	const struct strings *remarks = &summary->remarks;

	for (size_t i = 0; i < remarks->count && i < REMARKS_MOST; i++)
		warning("%s", remarks->items[i]);
	if (remarks->count > REMARKS_MOST)
		warning("and so for %zu more, which -f json lists", remarks->count - REMARKS_MOST);
	if (summary->waiting && !summary->total.calls)
		warning("%s was still waiting for its module to load", summary->waiting);
}

const char *summary_gap(const struct summary *summary)
{
	if (summary->throttled)
		return "tracing stopped early to spare the CPU";
	return summary->blind ? "probes were switched off for a time" : NULL;
}

void summary_print(const struct summary *summary)
{
	const struct stats *total = &summary->total;
	char lost[32] = "an unknown number";

	if (!summary->has_stats)
		return;
	if (!summary_gap(summary))
		snprintf(lost, sizeof(lost), "%" PRIu64,
			 total->dropped + total->nmissed + summary->overwritten);
	note("%" PRIu64 " call%s: %" PRIu64 " recorded, %" PRIu64 " filtered, %" PRIu64
	     " unreturned, %s lost", total->calls, plural(total->calls),
	     total->recorded > summary->overwritten ? total->recorded - summary->overwritten : 0,
	     total->filtered, total->unreturned, lost);
	if (summary->blind)
		warning("probes were switched off for a time, by kernel.ftrace_enabled=0 or kprobes/enabled=0, so calls went unseen");
	if (summary->throttled)
		warning("tracing stopped early to spare the CPU, so later calls went unseen");
	print_misses(summary);
	print_drops(summary);
	if (summary->steps_fast || summary->steps_kernel)
		note("unwinder: %" PRIu64 " fast steps, %" PRIu64 " by the kernel, %" PRIu64
		     " mismatches", summary->steps_fast, summary->steps_kernel,
		     total->unwind_mismatch);
	if (summary->uncompared)
		note("unwinder: that is of %" PRIu64 " call%s; %" PRIu64
		     " more had no comparison, to leave the CPU time for its work",
		     summary->compared, plural(summary->compared), summary->uncompared);
	if (total->unwind_mismatch)
		warning("the fast unwinder was wrong; use %s, and please report it",
			summary->default_channel ? "unwinder=kernel" : "--unwinder kernel");
	print_remarks(summary);
}

void summary_free(struct summary *summary)
{
	free(summary->waiting);
	free(summary->pool.spec);
	free(summary->callee_pool.spec);
	free(summary->depth.spec);
	strings_free(&summary->remarks);
	*summary = (struct summary){};
}
