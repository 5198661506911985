// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "answer/why/origin_print.h"
#include "run.h"

#define SWALLOWED_SHOWN 3

struct why {
	struct consumer consumer;
	const struct options *options;
	struct origins origins;
	uint64_t missed;	/* calls of the inner functions */
};

static int add_group(struct session *session, const struct options *options,
		     const struct strings *patterns, int tag, const char *scope)
{
	char *settings = xasprintf("%s %s", scope, answer_depth(options));
	const struct group group = { .patterns = patterns, .settings = settings, .tag = tag,
				     .all_calls = true, .all_tasks = tag == TAG_INSIDE };
	int count = session_add(session, &group);

	free(settings);
	return count < 0 ? -1 : 0;
}

/* An entry's successes are wanted too: they tell which failures inside it came to nothing. */
static int choose(struct consumer *consumer, struct session *session)
{
	const struct options *options = container_of(consumer, struct why, consumer)->options;

	if (add_group(session, options, &options->operands, TAG_ENTRY, "scope=outer"))
		return -1;
	if (!options->inside.count)
		return 0;
	return add_group(session, options, &options->inside, TAG_INSIDE, "scope=inner errors=all");
}

static int handle_event(struct consumer *consumer, const struct event *event)
{
	struct why *why = container_of(consumer, struct why, consumer);

	if (event->type == EVENT_CALL) {
		origins_add(&why->origins, &event->call);
		if (why->origins.limit && why->origins.failures >= why->origins.limit)
			source_stop(consumer->source);
	} else if (event->type == EVENT_STATS && event->stats.tag == TAG_INSIDE) {
		why->missed += event->stats.nmissed + event->stats.dropped;
	}
	return 0;
}

static void suggest_inside(const struct options *options, const struct probe *entry)
{
	char *glob = origin_suggest(entry);

	if (!options->inside.count)
		note("to see where inside %s it began, add -i '%s'", entry->function, glob);
	else if (!strings_contain(&options->inside, glob))
		note("no probed function inside %s explains its error; try adding -i '%s'",
		     entry->function, glob);
	else
		note("no probed function inside %s explains its error; add -i for others that it calls",
		     entry->function);
	free(glob);
}

static void suggest_entry(const struct why *why)
{
	struct swallowed **swallowed = origins_swallowed(&why->origins);
	uint64_t entries = why->origins.entries;
	char buffer[OUTCOME_NAME_SIZE];

	if (!entries)
		note("no call of the entry function returned; 'kretstack count PATTERN' shows which functions run");
	else if (why->origins.filter->nr_outcomes || why->origins.filter->min_ns)
		note("%" PRIu64 " call%s returned, and none failed as --errno and --min-time ask",
		     entries, plural(entries));
	else
		note("%" PRIu64 " call%s returned, and none failed%s", entries, plural(entries),
		     *swallowed ? "" : "; 'kretstack count PATTERN --errors' shows which functions do");
	for (size_t i = 0; i < SWALLOWED_SHOWN && swallowed[i]; i++)
		note("%s gave %s inside a call that succeeded (%" PRIu64 " time%s); try 'kretstack why %s'",
		     swallowed[i]->probe->function, outcome_name(swallowed[i]->outcome, buffer),
		     swallowed[i]->count, plural(swallowed[i]->count),
		     swallowed[i]->probe->function);
	free(swallowed);
}

static int answer(struct consumer *consumer)
{
	struct why *why = container_of(consumer, struct why, consumer);
	const struct probe *unexplained = NULL;
	struct output *out = consumer->out;
	struct origin **origins;

	origins_finish(&why->origins);
	origins = origins_sorted(&why->origins);
	for (struct origin **origin = origins; *origin; origin++) {
		if (out->settings.format == &format_json) {
			origin_print_json(out, *origin, why->missed);
		} else {
			fputs(origin == origins ? "" : "\n", out->file);
			origin_print_text(out, *origin, why->missed);
		}
		if ((*origin)->nr_steps == 1 && !unexplained)
			unexplained = (*origin)->steps[0].call->probe;
	}
	output_flush(out);
	if (unexplained)
		suggest_inside(why->options, unexplained);
	if (!*origins)
		suggest_entry(why);
	free(origins);
	return 0;
}

static int run(const struct options *options)
{
	struct why why = {
		.consumer = { .event = handle_event, .end = answer },
		.options = options,
		.origins = { .filter = &options->filter, .limit = options->limit },
	};
	int status = run_session(options, &options->session, choose, &why.consumer);

	origins_free(&why.origins);
	return status;
}

const struct command command_why = {
	.name = "why",
	.usage = "PATTERN... -i PATTERN... [OPTIONS] [-- COMMAND...]",
	.summary = "show where an error began, and its way back up",
	.help = "For each failing call of PATTERN, finds the deepest of the -i functions that\n"
		"its error came from. Equal answers are folded, and printed when tracing ends.\n"
		"Filters choose among the calls of PATTERN; --limit stops after N failures.\n",
	.examples =
		"  kretstack why __x64_sys_mount -i '*mount*,*_parse*' -- mount -t tmpfs -o huge=x x /mnt\n"
		"  kretstack why do_init_module -i 'nbd:*' -- modprobe nbd max_part=-1\n",
	.options = OPTS_LIVE | OPTS_INSIDE | OPTS_ARGS | OPTS_OUTCOME | OPTS_MIN_TIME |
		   OPTS_LIMIT | OPTS_FORMAT | OPTS_LINES,
	.operand = "PATTERN",
	.run = run,
};
