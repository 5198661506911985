// SPDX-License-Identifier: GPL-2.0

#include "channel/function.h"
#include "lib/memory.h"
#include "print.h"
#include "records.h"
#include "stats.h"

static struct ks_rec_channel channel_totals(struct ks_channel *channel)
{
	const struct ks_store *store = channel->sink.store;

	return (struct ks_rec_channel){
		.rec.flags = (READ_ONCE(channel->sink.running) ? KS_CHANNEL_RUNNING : 0) |
			     (READ_ONCE(channel->sink.overrun) ? KS_CHANNEL_THROTTLED : 0) |
			     (channel->defaults.mode == KS_MODE_COUNT ? KS_CHANNEL_COUNTING : 0) |
			     (ks_channel_was_blind(channel) ? KS_CHANNEL_BLIND : 0),
		.overwritten = ks_channel_overwritten(channel),
		.stacks = store ? ks_stack_table_count(&store->stacks) : 0,
		.memory_kb = ks_memory_used_kb(),
		.memory_limit_kb = ks_memory_limit_kb(),
	};
}

static const char *failure_of(const struct ks_spec *spec)
{
	return spec->state == KS_STATE_FAILED ? spec->failure.reason : "";
}

/* For the stats of a spec and those of a function, which have these fields in common. */
#define print_counters(out, stats)							\
	ks_buf_printf(out, " calls=%llu recorded=%llu filtered=%llu dropped=%llu"	\
		      " unreturned=%llu nmissed=%llu"					\
		      " missed_pool=%llu missed_depth=%llu missed_nested=%llu",		\
		      (stats)->calls, (stats)->recorded, (stats)->filtered,		\
		      (stats)->dropped, (stats)->unreturned,				\
		      (stats)->missed_pool + (stats)->missed_depth + (stats)->missed_nested, \
		      (stats)->missed_pool, (stats)->missed_depth, (stats)->missed_nested)

static void print_spec(struct ks_buf *out, const struct ks_spec *spec,
		       const struct ks_rec_stats *stats)
{
	static const char *const states[] = { KS_STATE_NAMES };
	const char *failure = failure_of(spec);

	ks_buf_printf(out, "%s state=%s maxactive=%u", spec->name.text, states[stats->state],
		      stats->maxactive);
	print_counters(out, stats);
	if (spec->policy.settings.unwinder == KS_UNWINDER_VERIFY)
		ks_buf_printf(out, " unwind_mismatch=%llu", stats->unwind_mismatch);
	if (spec->name.glob || stats->functions + stats->skipped > 1)
		ks_buf_printf(out, " functions=%u skipped=%u", stats->functions, stats->skipped);
	if (stats->rec.flags & KS_STATS_SHARED)
		ks_buf_printf(out, " attach=shared");
	if (*failure) {
		ks_buf_printf(out, " reason=\"");
		ks_buf_escape(out, failure, strlen(failure));
		ks_buf_printf(out, "\"");
	}
	ks_buf_printf(out, "\n");
}

int ks_stats_print(struct ks_channel *channel, struct ks_buf *out)
{
	struct ks_rec_channel totals = channel_totals(channel);
	struct ks_verify_stats verify = {};
	struct ks_rec_stats stats;
	struct ks_spec *spec;

	list_for_each_entry(spec, &channel->specs, node) {
		ks_spec_stats(spec, &stats, &verify);
		print_spec(out, spec, &stats);
	}

	ks_buf_printf(out, "channel overwritten=%llu running=%d stacks=%llu", totals.overwritten,
		      !!(totals.rec.flags & KS_CHANNEL_RUNNING), totals.stacks);
	ks_buf_printf(out, " memory_kb=%llu memory_limit_kb=%llu", totals.memory_kb,
		      totals.memory_limit_kb);
	if (channel->defaults.unwinder == KS_UNWINDER_VERIFY)
		ks_buf_printf(out, " steps_fast=%llu steps_kernel=%llu paths=%llu compared=%llu uncompared=%llu",
			      verify.steps_fast, verify.steps_kernel, verify.paths, verify.compared,
			      verify.uncompared);
	if (totals.rec.flags & KS_CHANNEL_BLIND)
		ks_buf_printf(out, " blind=1");
	if (totals.rec.flags & KS_CHANNEL_THROTTLED)
		ks_buf_printf(out, " throttled=1");
	ks_buf_printf(out, "\n");
	return ks_buf_settle(out, 0);
}

int ks_stats_dump(struct ks_channel *channel, struct ks_buf *out)
{
	struct ks_rec_channel totals = channel_totals(channel);
	struct ks_verify_stats verify = {};
	struct ks_rec_stats stats;
	struct ks_spec *spec;

	list_for_each_entry(spec, &channel->specs, node) {
		ks_spec_stats(spec, &stats, &verify);
		if (ks_record_stats(out, &stats, spec->name.text, failure_of(spec)))
			return -ENOMEM;
	}
	totals.compared = verify.compared;
	totals.uncompared = verify.uncompared;
	totals.steps_fast = verify.steps_fast;
	totals.steps_kernel = verify.steps_kernel;
	return ks_record_add(out, KS_REC_CHANNEL, &totals.rec, sizeof(totals), NULL, 0);
}

int ks_stats_raw(struct ks_channel *channel, struct ks_buf *out)
{
	if (ks_record_hello(out) || ks_stats_dump(channel, out))
		return -ENOMEM;
	return ks_record_end(out, KS_DUMP_STATS);
}

static int report_function(const struct ks_function *function, struct ks_buf *out,
			   struct ks_stream *stream)
{
	const struct ks_site *site = function->site;
	struct ks_rec_function stats;

	ks_function_stats(function, &stats);
	if (!stats.calls)
		return 0;

	if (stream) {
		if (ks_stream_send_ids(stream, stats.probe, 0))
			return -ENOMEM;
		return ks_record_add(out, KS_REC_FUNCTION, &stats.rec, sizeof(stats), NULL, 0);
	}

	if (*site->module)
		ks_buf_printf(out, "%s:", site->module);
	ks_print_function(out, site);
	ks_buf_printf(out, " spec=%s", site->spec);
	print_counters(out, &stats);
	ks_buf_printf(out, "\n");
	return ks_buf_settle(out, 0);
}

/* As records if there is a @stream, and as text if not. */
static int report_functions(struct ks_channel *channel, struct ks_buf *out,
			    struct ks_stream *stream)
{
	const struct ks_function *function;
	struct ks_spec *spec;

	list_for_each_entry(spec, &channel->specs, node) {
		ks_attach_collect_misses(&spec->attachment);
		list_for_each_entry(function, &spec->functions, node) {
			if (report_function(function, out, stream))
				return -ENOMEM;
			cond_resched();
		}
	}
	return 0;
}

int ks_stats_print_functions(struct ks_channel *channel, struct ks_buf *out)
{
	return report_functions(channel, out, NULL);
}

/* Also under the stream's lock. */
int ks_stats_dump_functions(struct ks_stream *stream)
{
	return report_functions(stream->channel, &stream->out, stream);
}
