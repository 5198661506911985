// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/map.h"
#include "reader.h"
#include "replay.h"

/* How many calls of one spec are in a file and pass the filter. */
struct kept {
	const char *spec;
	uint64_t count;
	uint64_t rejected;
};

struct input {
	struct source *reader;		/* NULL unless the file is open */
	struct host host;
	struct ks_rec_channel channel;	/* these two outlive the file */
	struct ks_rec_end end;
	struct map kept;		/* by the probe's id */
	void *by_spec;			/* a tree that owns them */
	struct event next;		/* while @has_next */
	bool has_next;
	bool has_trees;
};

struct replay {
	struct source source;
	struct replay_settings settings;
	struct lines *lines;		/* NULL without --lines */
	struct input *inputs;		/* one for each path */
	size_t nr_opened;
	struct input *current;		/* it gave the last event */
	struct event *closing;		/* what follows the calls: EVENT_STOPPED, then dumps */
	size_t nr_closing;
	size_t closing_given;
	struct call **open;		/* owns the calls of its EVENT_INFLIGHTs */
	size_t nr_open;
	struct strings strings;		/* owns the text of those stats */
	bool stopped;
	struct allowance allowance;
};

static void add_closing(struct replay *replay, const struct event *event)
{
	replay->closing = xgrow(replay->closing, replay->nr_closing, sizeof(*event));
	replay->closing[replay->nr_closing++] = *event;
}

static const char *keep_string(struct replay *replay, const char *string)
{
	strings_add(&replay->strings, string);
	return replay->strings.items[replay->strings.count - 1];
}

static int compare_specs(const void *a, const void *b)
{
	return strcmp(((const struct kept *)a)->spec, ((const struct kept *)b)->spec);
}

static struct kept *find_kept(const struct input *input, const char *spec)
{
	struct kept **found = tfind(&(struct kept){ .spec = spec }, &input->by_spec, compare_specs);

	return found ? *found : NULL;
}

static void keep_stats(struct replay *replay, const struct input *input, struct stats stats)
{
	const struct kept *kept = find_kept(input, stats.spec);
	uint64_t count = kept ? kept->count : 0, rejected = kept ? kept->rejected : 0;

	/* Unless they are nodes of trees, the rest were turned down by the recorder's --limit. */
	if (!input->has_trees && !stats.tag && count < stats.recorded)
		rejected = stats.recorded - count;
	rejected = min_u64(rejected, stats.recorded);
	stats.filtered += rejected;
	stats.recorded -= rejected;
	stats.spec = keep_string(replay, stats.spec);
	stats.reason = keep_string(replay, stats.reason);
	add_closing(replay, &(struct event){ .type = EVENT_STATS, .host = &input->host,
					     .stats = stats });
}

static void keep_channel(struct replay *replay, struct input *input, const struct event *event)
{
	input->channel = *event->channel;
	add_closing(replay, &(struct event){ .type = EVENT_CHANNEL, .host = &input->host,
					     .channel = &input->channel });
}

/* It points to a probe and a stack, which a sequential replay frees with their file. */
static void keep_open_call(struct replay *replay, const struct input *input,
			   const struct call *call)
{
	struct call *copy;

	if (replay->settings.sequential || !filter_keeps(replay->settings.filter, call))
		return;
	copy = call_copy(call);
	replay->open = xgrow(replay->open, replay->nr_open, sizeof(struct call *));
	replay->open[replay->nr_open++] = copy;
	add_closing(replay, &(struct event){ .type = EVENT_INFLIGHT, .host = &input->host,
					     .call = *copy });
}

static void keep_end(struct replay *replay, struct input *input, const struct ks_rec_end *end)
{
	if (end->dump != KS_DUMP_INFLIGHT)
		return;
	input->end = *end;
	add_closing(replay, &(struct event){ .type = EVENT_END, .host = &input->host,
					     .end = &input->end });
}

static bool filter_call(const struct replay *replay, struct input *input, const struct call *call)
{
	struct kept *kept = map_get(&input->kept, call->probe->id);
	bool passes = filter_keeps(replay->settings.filter, call);

	if (!kept) {
		kept = find_kept(input, call->probe->spec);
		if (!kept) {
			kept = xmemdup(&(struct kept){ .spec = call->probe->spec }, sizeof(*kept));
			xtsearch(kept, &input->by_spec, compare_specs);
		}
		map_put(&input->kept, call->probe->id, kept);
	}
	kept->count += passes;
	kept->rejected += !passes;
	return passes;
}

static void add_lines(struct replay *replay, const struct input *input, struct stack *stack)
{
	allowance_pause(true);
	lines_annotate(replay->lines, input->reader->builds, &input->host, stack);
	allowance_pause(false);
}

/* Returns true if the consumer is to have the event now. */
static bool take_event(struct replay *replay, struct input *input, const struct event *event)
{
	switch (event->type) {
	case EVENT_CALL:
		return filter_call(replay, input, &event->call);
	case EVENT_TREE:
		input->has_trees = true;
		return false;
	case EVENT_FACT:
	case EVENT_FLAW:
	case EVENT_LOSS:
	case EVENT_PROCESS:
		return true;
	case EVENT_STATS:
		keep_stats(replay, input, event->stats);
		return false;
	case EVENT_CHANNEL:
		keep_channel(replay, input, event);
		return false;
	case EVENT_INFLIGHT:
		keep_open_call(replay, input, &event->call);
		return false;
	case EVENT_END:
		keep_end(replay, input, event->end);
		return false;
	case EVENT_STACK:
		if (replay->lines)
			add_lines(replay, input, event->stack);
		return false;
	default:
		return false;
	}
}

static int advance(struct replay *replay, struct input *input)
{
	int ret;

	do {
		ret = source_next(input->reader, &input->next);
	} while (ret > 0 && !take_event(replay, input, &input->next));
	input->has_next = ret > 0;
	return ret < 0 ? -1 : 0;
}

static int open_next_input(struct replay *replay)
{
	const char *path = replay->settings.paths->items[replay->nr_opened];
	struct input *input = &replay->inputs[replay->nr_opened++];
	bool is_stdin = !strcmp(path, "-");
	FILE *file = is_stdin ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");
	const char *name = is_stdin ? "standard input" : path;

	if (!file)
		return fail("cannot read %s: %m", name);
	input->reader = reader_open(file, name, &replay->allowance);
	if (!input->reader)
		return -1;
	input->host = input->reader->host;
	return advance(replay, input);
}

static void close_input(struct input *input)
{
	if (input->reader)
		reader_close(input->reader);
	input->reader = NULL;
	map_free(&input->kept, NULL);
	tdestroy(input->by_spec, free);
	input->by_spec = NULL;
}

static uint64_t wall_time(const struct input *input)
{
	if (input->next.type != EVENT_CALL)
		return 0;
	return input->next.call.return_ns + input->host.realtime_offset_ns;
}

/* The input whose event comes next, or NULL. */
static struct input *earliest(const struct replay *replay)
{
	size_t start = replay->settings.sequential ? replay->nr_opened - 1 : 0;
	struct input *first = NULL;

	for (size_t i = start; i < replay->nr_opened; i++) {
		struct input *input = &replay->inputs[i];

		if (input->has_next && (!first || wall_time(input) < wall_time(first)))
			first = input;
	}
	return first;
}

static int replay_next(struct source *source, struct event *event)
{
	struct replay *replay = container_of(source, struct replay, source);

	if (replay->stopped)
		return 0;
	if (replay->current && advance(replay, replay->current))
		return -1;
	while (!(replay->current = earliest(replay)) &&
	       replay->nr_opened < replay->settings.paths->count) {
		close_input(&replay->inputs[replay->nr_opened - 1]);
		if (open_next_input(replay))
			return -1;
	}
	if (replay->current)
		*event = replay->current->next;
	else if (replay->closing_given < replay->nr_closing)
		*event = replay->closing[replay->closing_given++];
	else
		return 0;
	return 1;
}

static void replay_stop(struct source *source)
{
	container_of(source, struct replay, source)->stopped = true;
}

struct replay *replay_open(const struct replay_settings *settings)
{
	struct replay *replay = xcalloc(1, sizeof(*replay));

	replay->source = (struct source){ .next = replay_next, .stop = replay_stop };
	replay->settings = *settings;
	replay->inputs = xcalloc(settings->paths->count, sizeof(*replay->inputs));
	add_closing(replay, &(struct event){ .type = EVENT_STOPPED, .host = &replay->source.host });
	if (settings->lines->enabled) {
		replay->lines = lines_open(settings->lines);
		if (!replay->lines)
			goto err;
	}
	allowance_begin(&replay->allowance, replay->lines);
	do {
		if (open_next_input(replay))
			goto err;
	} while (!settings->sequential && replay->nr_opened < settings->paths->count);
	return replay;

err:
	replay_close(replay);
	return NULL;
}

struct source *replay_source(struct replay *replay)
{
	return &replay->source;
}

void replay_add_lines(struct source *source, struct stack *stack)
{
	struct replay *replay = container_of(source, struct replay, source);

	if (replay->lines)
		add_lines(replay, &replay->inputs[replay->nr_opened - 1], stack);
}

void replay_close(struct replay *replay)
{
	allowance_end();
	for (size_t i = 0; i < replay->nr_open; i++)
		call_free(replay->open[i]);
	free(replay->open);
	for (size_t i = 0; i < replay->nr_opened; i++)
		close_input(&replay->inputs[i]);
	lines_close(replay->lines);
	strings_free(&replay->strings);
	free(replay->closing);
	free(replay->inputs);
	free(replay);
}
