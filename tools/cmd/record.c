// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "command.h"
#include "live/session.h"
#include "recording/writer.h"

/* The most that is lost if the recorder is killed. */
#define FLUSH_NS (500 * NS_PER_MS)

/* Returns whether the source was read to its end. */
static bool copy_events(struct session *session, struct writer *writer, uint64_t limit)
{
	struct source *source = session_source(session);
	uint64_t calls = 0;
	struct event event;
	int result;

	if (writer_begin(writer, &source->host))
		return false;
	while ((result = source_next(source, &event)) > 0) {
		if (event.type == EVENT_CALL && limit) {
			if (++calls == limit)
				session_stop(session);
			if (calls > limit)
				continue;
		}
		if (event.type == EVENT_TICK ? writer_flush(writer) : writer_event(writer, &event))
			return false;
	}
	return !result;
}

static int record(const struct options *options, struct writer *writer, bool *complete)
{
	const struct group group = { .patterns = &options->operands };
	struct session *session = session_open(options, MODE_STREAM);

	if (!session)
		return -1;
	session_tick(session, FLUSH_NS);
	if (session_add(session, &group) >= 0 && !session_start(session))
		*complete = copy_events(session, writer, options->limit);
	/* Removing the probes can take long, so the calls are written before it. */
	if (*complete)
		writer_flush(writer);
	return session_close(session);
}

static int run(const struct options *options)
{
	struct builds builds = {};
	bool complete = false;
	struct writer *writer;
	int64_t size;
	int status;

	if (!options->output && !options->output_dash)
		return usage_error(options, "record needs -o FILE");
	writer = writer_open(options->output, &builds);
	if (!writer)
		return -1;
	builds_watch(&builds, options);
	status = record(options, writer, &complete);
	size = writer_close(writer, complete);
	builds_free(&builds);
	if (size < 0)
		return -1;
	if (complete && options->output)
		note("wrote %" PRId64 " bytes; read them with 'kretstack report %s'", size,
		     options->output);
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
