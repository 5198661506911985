// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "recording/writer.h"
#include "run.h"

/* The most that is lost if the recorder is killed. */
#define FLUSH_NS (500 * NS_PER_MS)

struct recorder {
	struct consumer consumer;
	struct writer *writer;
	uint64_t limit;
	uint64_t calls;
	bool complete;			/* the source was read to its end */
};

static int begin(struct consumer *consumer)
{
	struct recorder *recorder = container_of(consumer, struct recorder, consumer);

	return writer_begin(recorder->writer, &consumer->source->host);
}

static int write_event(struct consumer *consumer, const struct event *event)
{
	struct recorder *recorder = container_of(consumer, struct recorder, consumer);

	if (event->type == EVENT_TICK)
		return writer_flush(recorder->writer);
	if (event->type == EVENT_CALL && recorder->limit) {
		if (++recorder->calls == recorder->limit)
			source_stop(consumer->source);
		if (recorder->calls > recorder->limit)
			return 0;
	}
	return writer_event(recorder->writer, event);
}

/* Removing the probes can take long, so the calls are written before it. */
static int end(struct consumer *consumer)
{
	struct recorder *recorder = container_of(consumer, struct recorder, consumer);

	recorder->complete = true;
	return writer_flush(recorder->writer);
}

static int run(const struct options *options)
{
	struct recorder recorder = {
		.consumer = { .begin = begin, .event = write_event, .end = end },
		.limit = options->limit,
	};
	struct session_settings settings = options->session;
	const char *path = options->output.path;
	struct builds builds = {};
	int64_t size;
	int status;

	if (!options->has_output)
		return usage_error(options, "record needs -o FILE");
	recorder.writer = writer_open(path, &builds);
	if (!recorder.writer)
		return -1;
	builds_watch(&builds, &options->modules);
	settings.live.tick_ns = FLUSH_NS;
	status = run_session(options, &settings, NULL, &recorder.consumer);
	size = writer_close(recorder.writer, recorder.complete);
	builds_free(&builds);
	if (size < 0)
		return -1;
	if (recorder.complete && path)
		note("wrote %" PRId64 " bytes; read them with 'kretstack report %s'", size, path);
	return status;
}

const struct command command_record = {
	.name = "record",
	.usage = "PATTERN... -o FILE [OPTIONS] [-- COMMAND...]",
	.summary = "save each call to a file, for 'report' on any machine",
	.examples = "  kretstack record do_filp_open -o opens.ks -- make\n"
		    "  kretstack record 'tcp_*' --errors --duration 1m -o \"$HOSTNAME.ks\"\n",
	.options = OPTS_LIVE | OPTS_ARGS | OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_LIMIT,
	.operand = "PATTERN",
	.run = run,
};
