// SPDX-License-Identifier: GPL-2.0

#include <linux/ktime.h>

#include "channel/inflight.h"
#include "print.h"
#include "records.h"
#include "report.h"
#include "stats.h"
#include "symbols/history.h"

int ks_report_counts(struct ks_channel *channel, struct ks_buf *out)
{
	struct ks_store *store = channel->sink.store;
	struct ks_totals totals = {};
	struct ks_total total;
	int ret;

	ret = store && store->counting ? ks_totals_list(&totals, &store->counts) : 0;
	for (size_t i = 0; !ret && ks_totals_get(&totals, i, &total); i++) {
		ks_print_total(out, &total, ks_sites_find(&channel->roster.sites, total.rec.probe),
			       &ks_stack_table_find(&store->stacks, total.rec.stack)->stack);
		ret = ks_buf_settle(out, 0);
		cond_resched();
	}
	ks_totals_free(&totals);
	return ret;
}

/* These two report as records if there is a @stream, and as text if not. */
static int report_open_call(const struct ks_stash *stash, u64 now_ns, struct ks_buf *out,
			    struct ks_stream *stream)
{
	const struct ks_site *site = stash->function->site;
	struct ks_rec_inflight rec = {
		.id = stash->id,
		.entry_ns = stash->entry_ns,
		.age_ns = max(now_ns, stash->entry_ns) - stash->entry_ns,
		.probe = site->id,
		.task = stash->who,
	};

	if (!stream) {
		ks_print_open_call(out, &rec, ks_stash_args(stash), site, ks_stash_stack(stash));
		return ks_buf_settle(out, 0);
	}
	if (ks_stream_send_ids(stream, rec.probe, 0) ||
	    ks_record_stack(out, ks_stash_stack(stash), 0, &stream->names))
		return -ENOMEM;
	return ks_record_add(out, KS_REC_INFLIGHT, &rec.rec, sizeof(rec), ks_stash_args(stash),
			     stash->args_size);
}

static int report_inflight(struct ks_channel *channel, struct ks_buf *out, struct ks_stream *stream)
{
	const struct ks_stash **stash;
	struct ks_buf calls = {};
	int ret = ks_inflight_snapshot(channel, &calls);
	u64 now_ns = ktime_get_mono_fast_ns();

	ks_buf_for_each(stash, &calls) {
		if (ret)
			break;
		ret = report_open_call(*stash, now_ns, out, stream);
		cond_resched();
	}
	ks_inflight_free(&calls);
	return ret;
}

int ks_report_inflight(struct ks_channel *channel, struct ks_buf *out)
{
	return report_inflight(channel, out, NULL);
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

static void print_plan(struct ks_buf *out, const char *key, const struct ks_plan *plan)
{
	ks_buf_printf(out, " %s=\"%s\"", key, plan ? plan->text : "");
}

static void print_member(struct ks_buf *out, const struct ks_set *set,
			 const struct ks_member *member)
{
	static const char *const types[] = { KS_TYPE_NAMES };

	ks_buf_printf(out, "%s %s %s%s%s", member->omit ? "omit" : "member", set->name,
		      member->module, *member->module ? ":" : "", member->function);
	if (member->address)
		ks_buf_printf(out, "@%#llx", member->address);
	if (member->given & BIT(KS_KEY_RET))
		ks_buf_printf(out, " ret=%s", types[member->ret]);
	if (member->given & BIT(KS_KEY_ARGS))
		ks_buf_printf(out, " args=");
	for (unsigned int i = 0; i < member->args.nr; i++)
		ks_buf_printf(out, "%s%s", i ? "," : "", types[member->args.types[i]]);
	if (member->given & BIT(KS_KEY_FETCH))
		print_plan(out, "fetch", member->plans.fetch);
	if (member->given & BIT(KS_KEY_WHERE))
		print_plan(out, "where", member->plans.where);
	if (member->given & BIT(KS_KEY_LINK))
		print_plan(out, "link", member->plans.link);
	ks_buf_printf(out, "\n");
}

int ks_report_commands(struct ks_channel *channel, struct ks_buf *out)
{
	const struct ks_member *member;
	const struct ks_spec *spec;
	const struct ks_set *set;

	if (!channel->sink.started)
		ks_buf_printf(out, "stop\n");
	ks_buf_printf(out, "set");
	print_settings(out, &channel->defaults, KS_KEYS_ALL & ~KS_KEYS_PRIVATE);

	list_for_each_entry(set, &channel->roster.sets, node)
		list_for_each_entry(member, &set->members, node)
			print_member(out, set, member);

	list_for_each_entry(spec, &channel->specs, node) {
		const struct ks_settings *settings = &spec->policy.settings;

		ks_buf_printf(out, "add %s", spec->name.text);
		print_settings(out, settings, ks_settings_diff(settings, &channel->defaults) & KS_KEYS_SPEC);
		if (spec->state == KS_STATE_DISABLED)
			ks_buf_printf(out, "disable %s\n", spec->name.text);
	}
	return ks_buf_settle(out, 0);
}

static int dump_modules(struct ks_buf *out)
{
	const struct ks_module *module;

	list_for_each_entry(module, &ks_history_modules, node)
		if (ks_record_text(out, module->mod->name, module->core, module->init))
			return -ENOMEM;
	return 0;
}

static int dump_records(struct ks_stream *stream, enum ks_dump dump)
{
	switch (dump) {
	case KS_DUMP_STATS:
		return ks_stats_dump(stream->channel, &stream->out);
	case KS_DUMP_FUNCTIONS:
		return ks_stats_dump_functions(stream);
	case KS_DUMP_MODULES:
		return dump_modules(&stream->out);
	default:
		return report_inflight(stream->channel, &stream->out, stream);
	}
}

/* Also under the stream's lock. A dump that fails has no end record. */
int ks_report_dump(struct ks_stream *stream, enum ks_dump dump)
{
	if (dump == KS_DUMP_COUNTS)
		return ks_stream_begin_totals(stream);
	return dump_records(stream, dump) ?: ks_record_end(&stream->out, dump);
}
