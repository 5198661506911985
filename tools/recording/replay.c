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

static struct kept *find_kept(const struct replay *replay, const char *spec)
{
	for (size_t i = 0; i < replay->nr_kept; i++)
		if (!strcmp(replay->kept[i]->spec, spec))
			return replay->kept[i];
	return NULL;
}

static void take_probe(struct replay *replay, struct probe *probe)
{
	/* One of id 0 was only checked, and does not last. */
	if (!probe->id)
		return;
	probe->priv = find_kept(replay, probe->spec);
	if (probe->priv)
		return;
	probe->priv = xmemdup(&(struct kept){ probe->spec, 0 }, sizeof(struct kept));
	replay->kept = xgrow(replay->kept, replay->nr_kept, sizeof(struct kept *));
	replay->kept[replay->nr_kept++] = probe->priv;
}

static void take_stats(struct replay *replay, struct stats stats)
{
	const struct kept *kept = find_kept(replay, stats.spec);

	/* The rest were turned down by the filter here, or by the recorder's --limit. */
	if (kept && kept->count < stats.recorded) {
		stats.filtered += stats.recorded - kept->count;
		stats.recorded = kept->count;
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
		if (event->type == EVENT_CALL && filter_keeps(replay->filter, &event->call)) {
			((struct kept *)event->call.probe->priv)->count++;
			break;
		}
		if (event->type == EVENT_PROBE)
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
	for (size_t i = 0; i < replay->nr_kept; i++)
		free(replay->kept[i]);
	for (size_t i = 0; i < replay->nr_stats; i++) {
		free((char *)replay->stats[i].spec);
		free((char *)replay->stats[i].reason);
	}
	free(replay->kept);
	free(replay->stats);
	*replay = (struct replay){};
}
