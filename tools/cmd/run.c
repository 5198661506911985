// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#include "analysis_pass.h"
#include "recording/replay.h"
#include "stream/where.h"

static int consume_session(struct consumer *consumer, struct session *session,
			   struct recorder *recorder, struct output *out)
{
	struct source *source = session_source(session);

	if (recorder)
		source = recorder_begin(recorder, source);
	return source ? consume(consumer, source, out) : -1;
}

static void note_open_calls(const struct summary *summary)
{
	if (summary->in_flight)
		note("%" PRIu64 " call%s had not returned at the end; see 'kretstack report --view inflight'",
		     summary->in_flight, plural(summary->in_flight));
}

/* @recorder may be NULL. */
static int run_live(const struct options *options, const struct session_settings *settings,
		    int (*choose)(struct consumer *consumer, struct session *session),
		    struct consumer *consumer, struct recorder *recorder)
{
	const struct group operands = { .patterns = &options->operands };
	struct session *session = session_open(settings);
	struct output output, *out = NULL;
	int ret;

	if (!session)
		return -1;
	ret = choose ? choose(consumer, session) : session_add(session, &operands);
	if (ret < 0)
		goto close;
	if (options->command->options & OPTS_FORMAT) {
		ret = output_open(&output, &options->output);
		if (ret)
			goto close;
		out = &output;
	}
	ret = session_start(session);
	if (!ret)
		ret = consume_session(consumer, session, recorder, out);
	if (out && out->closed)
		session_set_ending(session, END_OUTPUT_CLOSED);
	else if (ret || (out && out->failed))
		session_set_ending(session, END_FAILURE);
	if (out && output_close(out))
		ret = -1;
close:
	ret = session_close(session, ret < 0);
	summary_print(&consumer->summary);
	if (recorder)
		note_open_calls(&consumer->summary);
	summary_free(&consumer->summary);
	return ret;
}

int run_session(const struct options *options, const struct session_settings *settings,
		int (*choose)(struct consumer *consumer, struct session *session),
		struct consumer *consumer)
{
	struct recorder_settings record = options->record;
	struct session_settings ticking = *settings;
	struct recorder *recorder;
	int status;

	if (!options->has_record)
		return run_live(options, settings, choose, consumer, NULL);
	record.modules = &options->modules;
	recorder = recorder_open(&record);
	if (!recorder)
		return -1;
	ticking.live.tick_ns = min_u64(settings->live.tick_ns ?: RECORDER_TICK_NS, RECORDER_TICK_NS);
	status = run_live(options, &ticking, choose, consumer, recorder);
	return recorder_close(recorder) ? -1 : status;
}

int run_replay(const struct options *options, const struct strings *paths, bool sequential,
	       struct consumer *consumer)
{
	struct filter filter = options->filter;
	struct replay *replay;
	struct output out;
	int ret = -1;

	signal(SIGPIPE, SIG_IGN);
	filter.where = options->probe.where;
	replay = replay_open(&(struct replay_settings){ paths, &filter, &options->lines,
							sequential });
	if (!replay)
		return -1;
	if (output_open(&out, &options->output))
		goto close;
	out.settings.name_hosts = paths->count > 1;
	ret = consume(consumer, replay_source(replay), &out);
	if (output_close(&out) || where_finish(filter.where))
		ret = -1;
	if (!ret && !out.closed)
		summary_print(&consumer->summary);
	if (!ret && !out.closed && options->view != VIEW_INFLIGHT)
		note_open_calls(&consumer->summary);
	summary_free(&consumer->summary);
close:
	replay_close(replay);
	return ret;
}

/* Showing a call that reading the output has caused would cause another, without end. */
static bool is_feedback(struct printer *printer, const struct call *call)
{
	const struct output *out = printer->consumer.out;

	if (!printer->may_feed_back || printer->recorded || !out->settings.format->call ||
	    !readers_made(&printer->readers, fileno(out->file), call))
		return false;
	if (!printer->fed_back++)
		printer->reader = call->task;
	return true;
}

static void show(struct printer *printer, const struct event *event)
{
	struct output *out = printer->consumer.out;
	const struct tree *tree = printer->trees ? event->call.tree : NULL;

	printer->treeless += printer->wants_trees && !tree;
	printer->cut += tree && (tree->flags || tree->lost);
	if (out->closed || out->failed)
		return;
	if (tree && out->settings.format == &format_text)
		tree_print_text(out, &printer->view, &event->call, event->host,
				origin_of_tree(printer->trees, event));
	else if (tree && out->settings.format == &format_json)
		tree_print_json(out, &printer->view, &event->call, event->host);
	else
		output_event(out, event);
	output_check(out);
}

static int print_call(struct consumer *consumer, const struct event *event)
{
	struct printer *printer = container_of(consumer, struct printer, consumer);

	if (event->type != EVENT_CALL)
		return 0;
	if (printer->filter && !filter_keeps(printer->filter, &event->call)) {
		printer->rejected++;
		return 0;
	}
	if (is_feedback(printer, &event->call))
		return 0;
	if (++printer->kept <= printer->limit)
		show(printer, event);
	if (printer->kept == printer->limit && !printer->recorded)
		source_stop(consumer->source);
	return 0;
}

static int note_unprinted(struct consumer *consumer)
{
	struct printer *printer = container_of(consumer, struct printer, consumer);
	uint64_t extra = printer->kept - min_u64(printer->kept, printer->limit);

	output_flush(consumer->out);
	readers_free(&printer->readers);
	if (printer->fed_back)
		note("left out %" PRIu64 " recorded call%s by the readers of this output, such as %s-%u; -o FILE shows them",
		     printer->fed_back, plural(printer->fed_back), printer->reader.comm,
		     printer->reader.pid);
	if (printer->cut)
		warning("%" PRIu64 " tree%s lost calls; the text format shows where and why",
			printer->cut, plural(printer->cut));
	if (printer->treeless)
		note("these calls have no trees: 'record' saves them with -i PATTERN or --tree");
	if (printer->rejected)
		note("%" PRIu64 " recorded call%s did not pass the options' filters",
		     printer->rejected, plural(printer->rejected));
	if (extra && !printer->recorded)
		note("%" PRIu64 " more recorded call%s came after --limit", extra, plural(extra));
	return 0;
}

struct printer printer_new(const struct options *options)
{
	const struct session_settings *session = &options->session;
	bool chosen = options->filter.nr_pids || (session->command.argv && !session->system_wide);

	return (struct printer){ .consumer = { .event = print_call, .end = note_unprinted },
				 .view = { options->max_depth, options->all },
				 .may_feed_back = !chosen,
				 .limit = options->limit ?: UINT64_MAX };
}
