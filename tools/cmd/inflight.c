// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "answer/blockers/examiner.h"
#include "answer/failures/sense.h"
#include "answer/tasks/blocked.h"
#include "answer/tasks/existing.h"
#include "format/json.h"
#include "format/text.h"
#include "run.h"

struct inflight {
	struct consumer consumer;
	const struct options *options;
	struct existing existing;
	struct call **calls;	/* of this dump, oldest first */
	size_t nr_calls;
	bool listed;		/* this dump is not the first */
};

static int choose(struct consumer *consumer, struct session *session)
{
	const struct options *options = container_of(consumer, struct inflight, consumer)->options;
	char *settings = xasprintf(NO_RETURNS " %s", answer_depth(options));
	int ret = session_add(session, &(struct group){ .patterns = &options->operands,
							.settings = settings, .all_calls = true });

	free(settings);
	return ret;
}

/* @examiner is NULL unless the call may be waiting now. */
static void print_text(struct output *out, const struct call *call, struct examiner *examiner)
{
	char buffer[DURATION_SIZE];

	text_task(out, &call->task);
	fprintf(out->file, " %llu.%06llu: ", call->entry_ns / NS_PER_S,
		call->entry_ns % NS_PER_S / NS_PER_US);
	text_function(out, call->probe);
	if (probe_has_args(call->probe))
		text_args(out->file, call);
	fprintf(out->file, " in flight (%s)\n", text_duration(call->duration_ns, buffer));
	examiner_print(examiner, out, &call->task);
	text_stack(out, call->stack);
}

static void print_json(struct output *out, const struct call *call, struct examiner *examiner)
{
	FILE *file = out->file;

	fputs("{\"type\":\"inflight\"", file);
	json_number_member(file, "time_ns", call->return_ns);
	json_task(file, &call->task);
	json_function(file, call->probe);
	json_args(file, call);
	json_number_member(file, "age_ns", call->duration_ns);
	examiner_print(examiner, out, &call->task);
	json_stack(file, call->stack);
	fputs("}\n", file);
}

static void keep(struct inflight *inflight, const struct call *call)
{
	existing_exclude(&inflight->existing, call);
	inflight->calls = xgrow(inflight->calls, inflight->nr_calls, sizeof(void *));
	inflight->calls[inflight->nr_calls++] = call_copy(call);
}

static void drop_calls(struct inflight *inflight)
{
	for (size_t i = 0; i < inflight->nr_calls; i++)
		call_free(inflight->calls[i]);
	free(inflight->calls);
	inflight->calls = NULL;
	inflight->nr_calls = 0;
}

/* Returns how many it has printed. */
static uint64_t print_calls(const struct inflight *inflight, uint64_t limit)
{
	struct output *out = inflight->consumer.out;
	struct examiner examiner = {};
	uint64_t shown = 0;

	for (size_t i = 0; i < inflight->nr_calls && shown < limit; i++) {
		const struct call *call = inflight->calls[i];
		bool may_wait = inflight->consumer.source->dump && call->task.context == KS_CONTEXT_TASK &&
				call->duration_ns >= LONG_WAIT_NS;

		if (call->duration_ns < inflight->options->filter.min_ns)
			continue;
		shown++;
		if (out->settings.format == &format_json)
			print_json(out, call, may_wait ? &examiner : NULL);
		else
			print_text(out, call, may_wait ? &examiner : NULL);
	}
	examiner_free(&examiner);
	return shown;
}

static int end_dump(struct inflight *inflight)
{
	const struct options *options = inflight->options;
	uint64_t limit = options->limit ? options->limit : UINT64_MAX, open = 0, shown;

	if (existing_print(&inflight->existing, inflight->consumer.out, limit, &open))
		return -1;
	shown = min_u64(open, limit);
	shown += print_calls(inflight, limit - shown);
	open += inflight->nr_calls;
	drop_calls(inflight);

	output_flush(inflight->consumer.out);
	if (shown == open)
		note("%" PRIu64 " call%s in flight", open, plural(open));
	else
		note("%" PRIu64 " call%s in flight, %" PRIu64 " shown", open, plural(open), shown);
	if (!shown && !inflight->listed && !options->existing)
		note("calls that began before tracing are not seen; 'kretstack inflight --existing' adds those");
	inflight->listed = true;
	return 0;
}

static int handle_event(struct consumer *consumer, const struct event *event)
{
	struct inflight *inflight = container_of(consumer, struct inflight, consumer);

	if (event->type == EVENT_TICK || event->type == EVENT_STOPPED)
		return source_dump(consumer->source, KS_DUMP_INFLIGHT);
	if (event->type == EVENT_END && event->end->dump == KS_DUMP_INFLIGHT)
		return end_dump(inflight);
	if (event->type == EVENT_INFLIGHT)
		keep(inflight, &event->call);
	else if (event->type == EVENT_PROBE && inflight->options->existing)
		existing_add_probe(&inflight->existing, event->probe);
	return 0;
}

static int find_existing(struct consumer *consumer)
{
	return existing_begin(&container_of(consumer, struct inflight, consumer)->existing);
}

static int run_patterns(const struct options *options)
{
	const struct session_settings *session = &options->session;
	struct inflight inflight = { .consumer.event = handle_event, .options = options,
				     .existing.scan.filter = &options->filter };
	int status;

	if (options->states)
		return usage_error(options, "--state is for the list of tasks, which takes no PATTERN");
	if (options->existing && session->command.argv && !session->system_wide &&
	    !options->filter.nr_pids)
		return usage_error(options, "a COMMAND has no existing calls; add --system-wide");
	if (options->existing)
		inflight.consumer.begin = find_existing;

	status = run_session(options, session, choose, &inflight.consumer);
	drop_calls(&inflight);
	existing_free(&inflight.existing);
	return status;
}

/* Returns false if no other listing is due. */
static bool await_interval(const struct live_settings *live, uint64_t start_ns)
{
	struct timespec nap = { (time_t)(live->tick_ns / NS_PER_S), (long)(live->tick_ns % NS_PER_S) };

	if (!live->tick_ns ||
	    (live->duration_ns && monotonic_ns() + live->tick_ns > start_ns + live->duration_ns))
		return false;
	nanosleep(&nap, NULL);
	return true;
}

/* It loads no module and arms nothing, which a host that hangs might not manage. */
static int run_blocked(const struct options *options)
{
	struct scan scan = { .filter = &options->filter,
			     .states = options->states ? options->states : "D" };
	uint64_t start_ns = monotonic_ns();
	struct output out;
	int ret;

	if (options->session.command.argv || options->filter.follow || options->probe.args ||
	    options->lines.enabled)
		return usage_error(options, "a COMMAND, --follow, --args and --lines need a PATTERN");
	if (output_open(&out, &options->output))
		return -1;

	ret = scan_tasks(&scan);
	if (!ret)
		output_begin(&out);
	while (!ret) {
		blocked_print(&out, &scan, options->limit);
		if (!scan.count && !options->states)
			ret = blocked_print_sleepers(&out, &options->filter, options->limit);
		if (ret || !output_check(&out) || !await_interval(&options->session.live, start_ns))
			break;
		ret = scan_tasks(&scan);
	}
	scan_free(&scan);
	return output_close(&out) ? -1 : ret;
}

static int run(const struct options *options)
{
	return options->operands.count ? run_patterns(options) : run_blocked(options);
}

int inflight_report(const struct options *options)
{
	struct inflight inflight = { .consumer.event = handle_event, .options = options };
	int status = run_replay(options, &options->operands, false, &inflight.consumer);

	drop_calls(&inflight);
	return status;
}

const struct command command_inflight = {
	.name = "inflight",
	.usage = "[PATTERN...] [OPTIONS] [-- COMMAND...]",
	.summary = "show calls that have not returned, or the blocked tasks",
	.help = "Prints them when tracing ends, on Ctrl-C or after --duration, and at each\n"
		"--interval. Calls that were entered before arming need --existing.\n"
		"With no PATTERN it lists the blocked tasks at once, grouped by stack.\n",
	.examples = "  kretstack inflight\n"
		    "  kretstack inflight 'nfs:nfs_file_*' --existing --min-time 5s --interval 10s\n"
		    "  kretstack inflight vfs_read -d 2s -- sh -c 'sleep 9 | cat'\n",
	.options = OPTS_LIVE | OPTS_ARGS | OPTS_MIN_TIME | OPTS_LIMIT | OPTS_INTERVAL |
		   OPTS_EXISTING | OPTS_FORMAT | OPTS_LINES | OPTS_WHERE,
	.run = run,
};
