// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "format/json.h"
#include "format/text.h"
#include "run.h"

struct inflight {
	struct consumer consumer;
	const struct options *options;
	uint64_t open;		/* in this dump */
	uint64_t shown;
	bool listed;		/* this dump is not the first */
};

/* Returns are of no interest, and a minimum time of over an hour keeps them out of the buffer. */
#define NO_RETURNS "min_us=4000000000"

static int choose(struct consumer *consumer, struct session *session)
{
	const struct options *options = container_of(consumer, struct inflight, consumer)->options;
	char *settings = xasprintf(NO_RETURNS " %s", answer_depth(options));
	int ret = session_add(session, &(struct group){ .patterns = &options->operands,
							.settings = settings, .all_calls = true });

	free(settings);
	return ret;
}

static void print_text(struct output *out, const struct call *call)
{
	char buffer[DURATION_SIZE];

	text_task(out, &call->task);
	fprintf(out->file, " %llu.%06llu: ", call->entry_ns / NS_PER_S,
		call->entry_ns % NS_PER_S / NS_PER_US);
	text_function(out, call->probe);
	if (probe_has_args(call->probe))
		text_args(out->file, call);
	fprintf(out->file, " in flight (%s)\n", text_duration(call->duration_ns, buffer));
	text_stack(out, call->stack);
}

static void print_json(FILE *file, const struct call *call)
{
	fputs("{\"type\":\"inflight\"", file);
	json_number_member(file, "time_ns", call->return_ns);
	json_task(file, &call->task);
	json_function(file, call->probe);
	json_args(file, call);
	json_number_member(file, "age_ns", call->duration_ns);
	json_stack(file, call->stack);
	fputs("}\n", file);
}

static void show(struct inflight *inflight, const struct call *call)
{
	const struct options *options = inflight->options;
	struct output *out = inflight->consumer.out;

	inflight->open++;
	if (call->duration_ns < options->filter.min_ns ||
	    (options->limit && inflight->shown == options->limit))
		return;
	inflight->shown++;
	if (out->settings.format == &format_json)
		print_json(out->file, call);
	else
		print_text(out, call);
}

static void end_dump(struct inflight *inflight)
{
	output_flush(inflight->consumer.out);
	if (inflight->shown == inflight->open)
		note("%" PRIu64 " call%s in flight", inflight->open, plural(inflight->open));
	else
		note("%" PRIu64 " call%s in flight, %" PRIu64 " shown", inflight->open,
		     plural(inflight->open), inflight->shown);
	if (!inflight->shown && !inflight->listed)
		note("calls that began before tracing are not seen; for those, read /proc/PID/stack");
	inflight->listed = true;
	inflight->open = 0;
	inflight->shown = 0;
}

static int handle_event(struct consumer *consumer, const struct event *event)
{
	struct inflight *inflight = container_of(consumer, struct inflight, consumer);

	if (event->type == EVENT_TICK || event->type == EVENT_STOPPED)
		return source_dump(consumer->source, KS_DUMP_INFLIGHT);
	if (event->type == EVENT_INFLIGHT)
		show(inflight, &event->call);
	else if (event->type == EVENT_END && event->end->dump == KS_DUMP_INFLIGHT)
		end_dump(inflight);
	return 0;
}

static int run(const struct options *options)
{
	struct inflight inflight = { .consumer.event = handle_event, .options = options };

	return run_session(options, &options->session, choose, &inflight.consumer);
}

int inflight_report(const struct options *options)
{
	struct inflight inflight = { .consumer.event = handle_event, .options = options };

	return run_replay(options, &options->operands, false, &inflight.consumer);
}

const struct command command_inflight = {
	.name = "inflight",
	.usage = "PATTERN... [OPTIONS] [-- COMMAND...]",
	.summary = "show calls that have not returned, oldest first",
	.help = "Prints them when tracing ends, on Ctrl-C or after --duration, and at each\n"
		"--interval. Only calls that are entered after arming can appear.\n",
	.examples = "  kretstack inflight 'nfs:nfs_file_*' --min-time 5s --interval 10s\n"
		    "  kretstack inflight pipe_read -d 2s -- sh -c 'sleep 9 | cat'\n",
	.options = OPTS_LIVE | OPTS_ARGS | OPTS_MIN_TIME | OPTS_LIMIT | OPTS_INTERVAL |
		   OPTS_FORMAT | OPTS_LINES | OPTS_WHERE,
	.operand = "PATTERN",
	.run = run,
};
