// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "parse/syntax.h"
#include "stream/drops.h"
#include "summary.h"

#define MAXACTIVE_MOST 65536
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
	keep_worst(&summary->pool, stats, stats->missed_pool);
	keep_worst(&summary->depth, stats, stats->missed_depth);
	add_remark(summary, stats);
}

void summary_add(struct summary *summary, const struct event *event)
{
	if (event->type == EVENT_CALL) {
		summary->user_lost += event->record && event->record->flags & KS_CALL_USER_LOST;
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
		summary->steps_fast += event->channel->steps_fast;
		summary->steps_kernel += event->channel->steps_kernel;
		summary->counting |= !!(event->channel->rec.flags & KS_CHANNEL_COUNTING);
		summary->blind |= !!(event->channel->rec.flags & KS_CHANNEL_BLIND);
	}
}

static void print_misses(const struct summary *summary)
{
	const struct stats *total = &summary->total;
	bool settings = summary->default_channel;

	if (total->missed_pool)
		warning("%" PRIu64 " missed: more than %u calls of %s%s were open at once; %s%s",
			total->missed_pool, summary->pool.maxactive, summary->pool.spec,
			summary->pool.shared ? " and the other functions" : "",
			summary->pool.maxactive < MAXACTIVE_MOST ? "raise " :
			"probe a function that is in less demand, as nothing exceeds this ",
			settings ? "maxactive=" : "--maxactive");
	if (total->missed_depth)
		warning("%" PRIu64 " missed: stacks of %s had over %d frames; %s%d keeps their top",
			total->missed_depth, summary->depth.spec, KS_MAX_FRAMES,
			settings ? "depth=" : "--depth ", KS_MAX_FRAMES);
	if (total->missed_nested)
		warning("%" PRIu64 " missed: they ran inside another probe's handler; %s",
			total->missed_nested,
			"probe fewer functions, or none that interrupts call");
}

static void print_drops(const struct summary *summary)
{
	bool settings = summary->default_channel;
	const char *buffer = settings ? "buffer_kb=" : "--buffer";
	uint64_t dropped = summary->total.dropped - summary->total.dropped_memory;

	if (summary->total.dropped_memory)
		warning("%" PRIu64 " dropped: the tool had used up its budget of memory; " DROPS_REMEDY,
			summary->total.dropped_memory);
	if (dropped && summary->counting)
		warning("%" PRIu64 " dropped: the table of totals was full; raise %s",
			dropped, settings ? "stacks=" : "--stacks");
	else if (dropped)
		warning("%" PRIu64 " dropped: the buffer was full; raise %s, or filter more",
			dropped, buffer);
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

void summary_print(const struct summary *summary)
{
	const struct stats *total = &summary->total;
	char lost[32] = "an unknown number";

	if (!summary->has_stats)
		return;
	if (!summary->blind)
		snprintf(lost, sizeof(lost), "%" PRIu64,
			 total->dropped + total->nmissed + summary->overwritten);
	note("%" PRIu64 " call%s: %" PRIu64 " recorded, %" PRIu64 " filtered, %" PRIu64
	     " unreturned, %s lost", total->calls, plural(total->calls),
	     total->recorded > summary->overwritten ? total->recorded - summary->overwritten : 0,
	     total->filtered, total->unreturned, lost);
	if (summary->blind)
		warning("probes were switched off for a time, by kernel.ftrace_enabled=0 or kprobes/enabled=0, so calls went unseen");
	print_misses(summary);
	print_drops(summary);
	if (summary->steps_fast || summary->steps_kernel)
		note("unwinder: %" PRIu64 " fast steps, %" PRIu64 " by the kernel, %" PRIu64
		     " mismatches", summary->steps_fast, summary->steps_kernel,
		     total->unwind_mismatch);
	if (total->unwind_mismatch)
		warning("the fast unwinder was wrong; use %s, and please report it",
			summary->default_channel ? "unwinder=kernel" : "--unwinder kernel");
	print_remarks(summary);
}

void summary_free(struct summary *summary)
{
	free(summary->waiting);
	free(summary->pool.spec);
	free(summary->depth.spec);
	strings_free(&summary->remarks);
	*summary = (struct summary){};
}
