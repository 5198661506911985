// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/map.h"
#include "reader.h"
#include "replay.h"

/* How many calls of one probe are in a file and pass the filter. */
struct kept {
	const struct probe *probe;
	uint64_t count;
};

struct input {
	struct source *reader;		/* NULL unless the file is open */
	struct host host;
	struct ks_rec_channel channel;	/* it outlives the file */
	struct map kept;		/* by the probe's id */
	struct event call;		/* the next one, while @has_call */
	bool has_call;
};

struct replay {
	struct source source;
	struct replay_settings settings;
	struct lines *lines;		/* NULL without --lines */
	struct input *inputs;		/* one for each path */
	size_t nr_opened;
	struct input *current;		/* its call was the last event given */
	struct event *closing;		/* what follows the calls: EVENT_STOPPED and all stats */
	size_t nr_closing;
	size_t closing_given;
	struct strings strings;		/* owns the text of those stats */
	bool stopped;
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

static void keep_stats(struct replay *replay, const struct input *input, struct stats stats)
{
	uint64_t count = 0;

	for (size_t i = 0; i < input->kept.capacity; i++) {
		const struct kept *kept = input->kept.slots[i].value;

		if (kept && !strcmp(kept->probe->spec, stats.spec))
			count += kept->count;
	}
	/* The rest were turned down by the filter here, or by the recorder's --limit. */
	if (count < stats.recorded) {
		stats.filtered += stats.recorded - count;
		stats.recorded = count;
	}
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

static void count_call(struct input *input, const struct probe *probe)
{
	struct kept *kept = map_get(&input->kept, probe->id);

	if (!kept) {
		kept = xmemdup(&(struct kept){ probe, 0 }, sizeof(*kept));
		map_put(&input->kept, probe->id, kept);
	}
	kept->count++;
}

/* Moves on to the next call that the filter keeps. */
static int advance(struct replay *replay, struct input *input)
{
	struct source *reader = input->reader;
	struct event *event = &input->call;
	int ret;

	while ((ret = source_next(reader, event)) > 0) {
		if (event->type == EVENT_CALL &&
		    filter_keeps(replay->settings.filter, &event->call)) {
			count_call(input, event->call.probe);
			break;
		}
		if (event->type == EVENT_STATS)
			keep_stats(replay, input, event->stats);
		else if (event->type == EVENT_CHANNEL)
			keep_channel(replay, input, event);
		else if (event->type == EVENT_STACK && replay->lines)
			lines_annotate(replay->lines, reader->builds, &reader->host, event->stack);
	}
	input->has_call = ret > 0;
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
	input->reader = reader_open(file, name);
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
	map_free(&input->kept, free);
}

static uint64_t wall_time(const struct input *input)
{
	return input->call.call.return_ns + input->host.realtime_offset_ns;
}

/* The input whose call comes next, or NULL. */
static struct input *earliest(const struct replay *replay)
{
	size_t start = replay->settings.sequential ? replay->nr_opened - 1 : 0;
	struct input *first = NULL;

	for (size_t i = start; i < replay->nr_opened; i++) {
		struct input *input = &replay->inputs[i];

		if (input->has_call && (!first || wall_time(input) < wall_time(first)))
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
		*event = replay->current->call;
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

void replay_close(struct replay *replay)
{
	for (size_t i = 0; i < replay->nr_opened; i++)
		close_input(&replay->inputs[i]);
	lines_close(replay->lines);
	strings_free(&replay->strings);
	free(replay->closing);
	free(replay->inputs);
	free(replay);
}
