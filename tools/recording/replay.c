// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "reader.h"
#include "replay.h"

int replay_open(struct replay *replay, const char *path, const struct filter *filter,
		struct lines *lines)
{
	bool is_stdin = !strcmp(path, "-");
	FILE *file = is_stdin ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");
	const char *name = is_stdin ? "standard input" : path;

	*replay = (struct replay){ .filter = filter, .lines = lines };
	if (!file)
		return fail("cannot read %s: %m", name);
	replay->source = reader_open(file, name);
	if (!replay->source)
		return -1;
	replay->host = replay->source->host;
	return replay_advance(replay);
}

static struct rejected *find_rejected(const struct replay *replay, const char *spec)
{
	for (size_t i = 0; i < replay->nr_rejected; i++)
		if (!strcmp(replay->rejected[i]->spec, spec))
			return replay->rejected[i];
	return NULL;
}

static void take_probe(struct replay *replay, struct probe *probe)
{
	/* One of id 0 was only checked, and does not last. */
	if (!probe->id)
		return;
	probe->priv = find_rejected(replay, probe->spec);
	if (probe->priv)
		return;
	probe->priv = xmemdup(&(struct rejected){ probe->spec, 0 }, sizeof(struct rejected));
	replay->rejected = xgrow(replay->rejected, replay->nr_rejected, sizeof(struct rejected *));
	replay->rejected[replay->nr_rejected++] = probe->priv;
}

static void take_stats(struct replay *replay, struct stats stats)
{
	const struct rejected *rejected = find_rejected(replay, stats.spec);

	if (rejected && rejected->count <= stats.recorded) {
		stats.recorded -= rejected->count;
		stats.filtered += rejected->count;
	}
	stats.spec = xstrdup(stats.spec);
	stats.reason = xstrdup(stats.reason);
	replay->stats = xgrow(replay->stats, replay->nr_stats, sizeof(stats));
	replay->stats[replay->nr_stats++] = stats;
}

int replay_advance(struct replay *replay)
{
	struct source *source = replay->source;
	struct event *event = &replay->call;
	int result;

	while ((result = source_next(source, event)) > 0) {
		if (event->type == EVENT_CALL && filter_keeps(replay->filter, &event->call))
			break;
		if (event->type == EVENT_CALL)
			((struct rejected *)event->call.probe->priv)->count++;
		else if (event->type == EVENT_PROBE)
			take_probe(replay, event->probe);
		else if (event->type == EVENT_STATS)
			take_stats(replay, event->stats);
		else if (event->type == EVENT_STACK && replay->lines)
			lines_annotate(replay->lines, source->builds, &source->host, event->stack);
	}
	replay->has_call = result > 0;
	return result < 0 ? -1 : 0;
}

void replay_end(struct replay *replay)
{
	if (replay->source)
		reader_close(replay->source);
	replay->source = NULL;
}

void replay_close(struct replay *replay)
{
	replay_end(replay);
	for (size_t i = 0; i < replay->nr_rejected; i++)
		free(replay->rejected[i]);
	for (size_t i = 0; i < replay->nr_stats; i++) {
		free((char *)replay->stats[i].spec);
		free((char *)replay->stats[i].reason);
	}
	free(replay->rejected);
	free(replay->stats);
	*replay = (struct replay){};
}
