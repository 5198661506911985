// SPDX-License-Identifier: GPL-2.0

#include <linux/ktime.h>

#include "channel/inflight.h"
#include "channel/spec.h"
#include "lib/memory.h"
#include "print.h"
#include "records.h"
#include "report.h"

static struct ks_rec_channel channel_totals(const struct ks_channel *channel)
{
	return (struct ks_rec_channel){
		.rec.flags = (channel->running ? KS_CHANNEL_RUNNING : 0) |
			     (channel->defaults.mode == KS_MODE_COUNT ? KS_CHANNEL_COUNTING : 0),
		.overwritten = ks_channel_overwritten(channel),
		.stacks = channel->store ? ks_stack_table_count(&channel->store->stacks) : 0,
		.memory_kb = ks_memory_used_kb(),
		.memory_limit_kb = ks_memory_limit_kb(),
	};
}

static const char *failure_of(const struct ks_spec *spec)
{
	return spec->state == KS_STATE_FAILED ? spec->failure.reason : "";
}

static void print_stats(struct ks_buf *out, const struct ks_spec *spec,
			const struct ks_rec_stats *stats)
{
	static const char *const states[] = { KS_STATE_NAMES };
	const char *failure = failure_of(spec);

	ks_buf_printf(out, "%s state=%s maxactive=%u calls=%llu recorded=%llu filtered=%llu",
		      spec->name.text, states[stats->state], stats->maxactive, stats->calls,
		      stats->recorded, stats->filtered);
	ks_buf_printf(out, " dropped=%llu unreturned=%llu nmissed=%llu", stats->dropped,
		      stats->unreturned,
		      stats->missed_pool + stats->missed_depth + stats->missed_nested);
	ks_buf_printf(out, " missed_pool=%llu missed_depth=%llu missed_nested=%llu",
		      stats->missed_pool, stats->missed_depth, stats->missed_nested);

	if (spec->settings.unwinder == KS_UNWINDER_VERIFY)
		ks_buf_printf(out, " unwind_mismatch=%llu", stats->unwind_mismatch);
	if (spec->name.glob || stats->functions + stats->skipped > 1)
		ks_buf_printf(out, " functions=%u skipped=%u", stats->functions, stats->skipped);
	if (*failure) {
		ks_buf_printf(out, " reason=\"");
		ks_buf_escape(out, failure, strlen(failure));
		ks_buf_printf(out, "\"");
	}
	ks_buf_printf(out, "\n");
}

int ks_report_stats(struct ks_channel *channel, struct ks_buf *out)
{
	struct ks_rec_channel totals = channel_totals(channel);
	struct ks_rec_stats stats;
	struct ks_spec *spec;

	list_for_each_entry(spec, &channel->specs, node) {
		ks_spec_stats(spec, &stats, &totals);
		print_stats(out, spec, &stats);
	}

	ks_buf_printf(out, "channel overwritten=%llu running=%d stacks=%llu", totals.overwritten,
		      channel->running, totals.stacks);
	ks_buf_printf(out, " memory_kb=%llu memory_limit_kb=%llu", totals.memory_kb,
		      totals.memory_limit_kb);
	if (channel->defaults.unwinder == KS_UNWINDER_VERIFY)
		ks_buf_printf(out, " steps_fast=%llu steps_kernel=%llu", totals.steps_fast,
			      totals.steps_kernel);
	ks_buf_printf(out, "\n");
	return ks_buf_settle(out, 0);
}

static int dump_stats(struct ks_channel *channel, struct ks_buf *out)
{
	struct ks_rec_channel totals = channel_totals(channel);
	struct ks_rec_stats stats;
	struct ks_spec *spec;

	list_for_each_entry(spec, &channel->specs, node) {
		ks_spec_stats(spec, &stats, &totals);
		if (ks_record_stats(out, &stats, spec->name.text, failure_of(spec)))
			return -ENOMEM;
	}
	return ks_record_add(out, KS_REC_CHANNEL, &totals.rec, sizeof(totals), NULL, 0);
}

int ks_report_stats_raw(struct ks_channel *channel, struct ks_buf *out)
{
	return ks_record_hello(out) ?: dump_stats(channel, out) ?: ks_record_end(out, KS_DUMP_STATS);
}

/* As records if there is a @stream, and as text if not. */
static int report_counts(struct ks_channel *channel, struct ks_buf *out, struct ks_stream *stream)
{
	struct ks_store *store = channel->store;
	const struct ks_rec_count *total;
	struct ks_buf totals = {};
	int ret;

	ret = store && store->counting ? ks_counts_snapshot(&store->counts, &totals) : 0;
	ks_buf_for_each(total, &totals) {
		/* A row that a handler has added and is yet to count in. */
		if (ret || !total->count)
			break;

		if (stream)
			ret = ks_stream_send_ids(stream, total->probe, total->stack) ?:
			      ks_record_add(out, KS_REC_COUNT, &total->rec, sizeof(*total), NULL, 0);
		else
			ks_print_total(out, total, ks_sites_find(&channel->sites, total->probe),
				       &ks_stack_table_find(&store->stacks, total->stack)->stack);
		cond_resched();
	}
	ks_buf_free(&totals);
	return ret;
}

int ks_report_counts(struct ks_channel *channel, struct ks_buf *out)
{
	return report_counts(channel, out, NULL) ?: ks_buf_settle(out, 0);
}

static int report_open_call(const struct ks_open_call *call, u64 now_ns, struct ks_buf *out,
			    struct ks_stream *stream)
{
	const struct ks_stash *stash = call->stash;
	const void *args = ks_stash_args(call->probe, stash);
	struct ks_rec_inflight rec = {
		.id = stash->id,
		.entry_ns = stash->entry_ns,
		.age_ns = max(now_ns, stash->entry_ns) - stash->entry_ns,
		.probe = call->probe->site->id,
		.task = stash->who,
	};

	if (!stream) {
		ks_print_open_call(out, &rec, args, call->probe->site, &stash->stack);
		return 0;
	}
	return ks_stream_send_ids(stream, rec.probe, 0) ?: ks_record_stack(out, &stash->stack, 0) ?:
	       ks_record_add(out, KS_REC_INFLIGHT, &rec.rec, sizeof(rec), args, stash->args_size);
}

static int report_inflight(struct ks_channel *channel, struct ks_buf *out, struct ks_stream *stream)
{
	const struct ks_open_call *call;
	struct ks_buf calls = {};
	int ret = ks_inflight_snapshot(channel, &calls);
	u64 now_ns = ktime_get_mono_fast_ns();

	ks_buf_for_each(call, &calls) {
		ret = ret ?: report_open_call(call, now_ns, out, stream);
		cond_resched();
	}
	ks_inflight_free(&calls);
	return ret;
}

int ks_report_inflight(struct ks_channel *channel, struct ks_buf *out)
{
	return report_inflight(channel, out, NULL) ?: ks_buf_settle(out, 0);
}

static void print_settings(struct ks_buf *out, const struct ks_settings *settings, u32 mask)
{
	/* Errors that were given by number are longer by name. */
	const size_t room = 4 * KS_LINE_MAX;
	char *text = ks_buf_room(out, room);

	if (text)
		out->len += ks_settings_format(settings, mask, text, room);
	ks_buf_printf(out, "\n");
}

int ks_report_commands(struct ks_channel *channel, struct ks_buf *out)
{
	struct ks_spec *spec;

	if (!channel->running)
		ks_buf_printf(out, "stop\n");
	ks_buf_printf(out, "set");
	print_settings(out, &channel->defaults, KS_KEYS_ALL);

	list_for_each_entry(spec, &channel->specs, node) {
		ks_buf_printf(out, "add %s", spec->name.text);
		print_settings(out, &spec->settings,
			       ks_settings_diff(&spec->settings, &channel->defaults));
		if (spec->state == KS_STATE_DISABLED)
			ks_buf_printf(out, "disable %s\n", spec->name.text);
	}
	return ks_buf_settle(out, 0);
}

/* Also under the stream's lock. A dump that fails has no end record. */
int ks_report_dump(struct ks_stream *stream, enum ks_dump dump)
{
	struct ks_channel *channel = stream->channel;
	struct ks_buf *out = &stream->out;
	int ret;

	if (dump == KS_DUMP_STATS)
		ret = dump_stats(channel, out);
	else if (dump == KS_DUMP_COUNTS)
		ret = report_counts(channel, out, stream);
	else
		ret = report_inflight(channel, out, stream);
	return ret ?: ks_record_end(out, dump);
}
