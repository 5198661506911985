// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "lib/map.h"
#include "recorder.h"
#include "writer.h"

struct recorder {
	struct source source;
	struct source *from;
	struct recorder_settings settings;
	struct writer *writer;
	struct builds builds;
	struct map unused;		/* the events of probes that are not written yet, by id */
	uint64_t calls;
	struct event last;		/* while @last_is_due */
	bool last_is_due;
	bool has_open_calls;		/* they have been asked for */
	bool complete;			/* the source was read to its end */
};

/* Of tens of thousands of probes few are ever called, so each waits for its first use. */
struct unused_probe {
	struct probe *probe;
	struct ks_rec *record;
};

static void free_unused(void *value)
{
	struct unused_probe *unused = value;

	if (unused)
		free(unused->record);
	free(unused);
}

static void defer_probe(struct recorder *recorder, const struct event *event)
{
	struct unused_probe unused = { event->probe, xmemdup(event->record, event->record->size) };

	free_unused(map_put(&recorder->unused, event->probe->id, xmemdup(&unused, sizeof(unused))));
}

/* A failure to write shows at the next record. */
static void use_probe(struct recorder *recorder, uint32_t id)
{
	struct unused_probe *unused = map_remove(&recorder->unused, id);

	if (unused)
		writer_event(recorder->writer, &(struct event){ .type = EVENT_PROBE,
								.record = unused->record,
								.probe = unused->probe });
	free_unused(unused);
}

/* The decoder has checked @record. */
static void use_probes(struct recorder *recorder, const struct ks_rec *record)
{
	const struct ks_rec_node *node;

	switch (record->type) {
	case KS_REC_CALL:
		use_probe(recorder, ((const struct ks_rec_call *)record)->probe);
		break;
	case KS_REC_INFLIGHT:
		use_probe(recorder, ((const struct ks_rec_inflight *)record)->probe);
		break;
	case KS_REC_PROCESS:
		use_probe(recorder, ((const struct ks_rec_process *)record)->probe);
		break;
	case KS_REC_TREE:
		for (size_t at = sizeof(struct ks_rec_tree); at < record->size; at += node->size) {
			node = (const void *)((const char *)record + at);
			use_probe(recorder, node->probe);
		}
		break;
	}
}

static int write_event(struct recorder *recorder, const struct event *event)
{
	if (event->type == EVENT_PROBE) {
		defer_probe(recorder, event);
		return 0;
	}
	if (event->record && recorder->unused.count)
		use_probes(recorder, event->record);
	return writer_event(recorder->writer, event);
}

static bool is_past_limit(const struct recorder *recorder, const struct event *event)
{
	return (event->type == EVENT_CALL || event->type == EVENT_TREE) &&
	       recorder->settings.limit && recorder->calls == recorder->settings.limit;
}

static int save(struct recorder *recorder, const struct event *event)
{
	if (event->type == EVENT_TICK)
		return writer_flush(recorder->writer);
	if (event->type == EVENT_STOPPED)
		return recorder->has_open_calls ? 0 : source_dump(recorder->from, KS_DUMP_INFLIGHT);
	/* What a program prints may be secret. Whoever reads it saves what it is evidence of. */
	if (event->type == EVENT_PROCESS && event->process.head->kind == KS_PROCESS_OUTPUT)
		return 0;
	if (is_past_limit(recorder, event))
		return 0;
	if (event->type == EVENT_CALL && ++recorder->calls == recorder->settings.limit)
		source_stop(recorder->from);
	/* It is written once it has been handled, so after any facts that go with it. */
	recorder->last = *event;
	recorder->last_is_due = true;
	return 0;
}

static int recorder_next(struct source *source, struct event *event)
{
	struct recorder *recorder = container_of(source, struct recorder, source);
	int ret;

	if (recorder->last_is_due && write_event(recorder, &recorder->last))
		return -1;
	recorder->last_is_due = false;
	ret = source_next(recorder->from, event);
	if (ret > 0)
		return save(recorder, event) ? -1 : 1;
	if (ret < 0)
		return -1;
	/* Removing the probes can take long, so the calls are written before it. */
	recorder->complete = true;
	return writer_flush(recorder->writer);
}

static void recorder_stop(struct source *source)
{
	source_stop(container_of(source, struct recorder, source)->from);
}

static int recorder_dump(struct source *source, enum ks_dump dump)
{
	struct recorder *recorder = container_of(source, struct recorder, source);

	recorder->has_open_calls |= dump == KS_DUMP_INFLIGHT;
	return source_dump(recorder->from, dump);
}

/* A write that fails here is reported at once, and fails the next event or the close. */
static void recorder_fact(struct source *source, const struct fact *fact)
{
	writer_event(container_of(source, struct recorder, source)->writer,
		     &(struct event){ .type = EVENT_FACT, .fact = *fact });
}

struct recorder *recorder_open(const struct recorder_settings *settings)
{
	struct recorder *recorder = xcalloc(1, sizeof(*recorder));

	recorder->settings = *settings;
	recorder->writer = writer_open(settings->path, &recorder->builds);
	if (!recorder->writer) {
		free(recorder);
		return NULL;
	}
	builds_watch(&recorder->builds, settings->modules);
	return recorder;
}

struct source *recorder_begin(struct recorder *recorder, struct source *from)
{
	recorder->from = from;
	recorder->source = *from;
	recorder->source.next = recorder_next;
	recorder->source.stop = recorder_stop;
	recorder->source.dump = recorder_dump;
	recorder->source.fact = recorder_fact;
	return writer_begin(recorder->writer, &from->host) ? NULL : &recorder->source;
}

int recorder_close(struct recorder *recorder)
{
	int64_t size = writer_close(recorder->writer, recorder->complete);
	const char *path = recorder->settings.path;

	if (size >= 0 && recorder->complete && path)
		note("wrote %" PRId64 " bytes; read them with 'kretstack report %s'", size, path);
	map_free(&recorder->unused, free_unused);
	builds_free(&recorder->builds);
	free(recorder);
	return size < 0 ? -1 : 0;
}
