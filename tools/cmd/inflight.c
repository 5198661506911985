// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "answer/question.h"
#include "command.h"
#include "format/json.h"
#include "format/text.h"

struct inflight {
	struct question question;
	uint64_t open;		/* in this dump */
	uint64_t shown;
	bool listed;		/* this dump is not the first */
};

/* No return is of interest, so a filter that none can pass keeps the buffer empty. */
static int choose(struct question *question)
{
	const struct options *options = question->options;
	const struct group group = {
		.patterns = &options->operands,
		.settings = options->depth == DEPTH_FULL ? "min_us=4000000000 depth=127" :
							   "min_us=4000000000",
		.all_calls = true,
	};

	if (options->interval_ns)
		session_tick(question->session, options->interval_ns);
	return session_add(question->session, &group) < 0 ? -1 : 0;
}

static void print_text(struct output *out, const struct call *call)
{
	char buffer[DURATION_SIZE];

	text_task(out, &call->task);
	fprintf(out->file, " %llu.%06llu: ", call->entry_ns / NS_PER_S,
		call->entry_ns % NS_PER_S / NS_PER_US);
	text_function(out, call->probe);
	if (call->probe->nr_args)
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
	struct question *question = &inflight->question;
	const struct options *options = question->options;

	inflight->open++;
	if (call->duration_ns < options->filter.min_ns ||
	    (options->limit && inflight->shown == options->limit))
		return;
	inflight->shown++;
	if (question->json)
		print_json(question->out.file, call);
	else
		print_text(&question->out, call);
}

static void end_dump(struct inflight *inflight)
{
	if (!output_flush(&inflight->question.out))
		session_stop(inflight->question.session);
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

static int take(struct question *question, struct event *event)
{
	struct inflight *inflight = container_of(question, struct inflight, question);

	if (event->type == EVENT_TICK || event->type == EVENT_STOPPED)
		return session_dump(question->session, KS_DUMP_INFLIGHT);
	if (event->type == EVENT_INFLIGHT)
		show(inflight, &event->call);
	else if (event->type == EVENT_END && event->end->dump == KS_DUMP_INFLIGHT)
		end_dump(inflight);
	return 0;
}

static int run(const struct options *options)
{
	struct inflight inflight = { .question = { .choose = choose, .take = take } };

	return question_run(&inflight.question, options);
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
		   OPTS_FORMAT | OPTS_LINES,
	.operand = "PATTERN",
	.run = run,
};
