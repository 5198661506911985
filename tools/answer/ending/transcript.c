// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ties.h"
#include "transcript.h"

/* A longer line is taken in parts. Each has the end of the one before, where an errno may be cut. */
#define LINE_MOST	4096
#define LINE_OVERLAP	512
#define TAIL_SIZE	4096

static void take_line(struct history *history, struct process *process, const char *line,
		      uint64_t time_ns)
{
	char *evidence = ties_evidence(history, process, line), *saved;

	/* A line that is empty, indented or in the same write is a part of the complaint before it. */
	if (!*evidence && process->complaint.tie &&
	    (!*line || isblank((unsigned char)*line) || time_ns == process->complaint.time_ns)) {
		free(evidence);
		return;
	}
	/* Of a thousand lines of noise, the first says all: that the process spoke then. */
	if (*evidence || !process->has_just_spoken) {
		saved = xasprintf("%u %" PRIu64 " %d %s", process->task.pid, time_ns,
				  process->line_is_visible, evidence);
		if (history->save)
			history->save(history->owner, saved);
		ties_hear(history, process, evidence, time_ns, process->line_is_visible);
		free(saved);
	}
	process->has_just_spoken = !*evidence;
	free(evidence);
}

void transcript_flush(struct history *history, struct process *process, uint64_t time_ns)
{
	if (process->line)
		take_line(history, process, process->line, time_ns);
	free(process->line);
	process->line = NULL;
}

static void keep_tail(struct rendering *tail, const struct bytes *output)
{
	size_t new = min_u64(output->size, TAIL_SIZE), old = min_u64(tail->size, TAIL_SIZE - new);

	if (!tail->bytes)
		tail->bytes = xcalloc(1, TAIL_SIZE);
	memmove(tail->bytes, tail->bytes + tail->size - old, old);
	memcpy(tail->bytes + old, output->start + output->size - new, new);
	tail->size = old + new;
}

char *transcript_tail(const struct history *history)
{
	char *text = xcalloc(1, history->tail.size + 1);

	for (size_t i = 0; i < history->tail.size; i++)
		text[i] = (char)(history->tail.bytes[i] ?: '\n');
	return text;
}

static void extend_line(struct history *history, struct process *process, const char *bytes,
			size_t size, uint64_t time_ns)
{
	char *line = xasprintf("%s%.*s", process->line ?: "", (int)size, bytes);
	size_t length = strlen(line);

	free(process->line);
	process->line = line;
	if (length < LINE_MOST)
		return;
	take_line(history, process, line, time_ns);
	memmove(line, line + length - LINE_OVERLAP, LINE_OVERLAP + 1);
}

void transcript_add(struct history *history, struct process *process, const struct process_event *output)
{
	const char *at = output->output.start, *end = at + output->output.size;
	uint64_t time_ns = output->head->time_ns;

	process->line_is_visible = !history->error_file || output->head->value == history->error_file;
	if (output->head->value == history->error_file)
		keep_tail(&history->tail, &output->output);
	/* Bytes are missing here, so what follows is not the rest of the line. */
	if (at == end) {
		extend_line(history, process, "", 0, time_ns);
		transcript_flush(history, process, time_ns);
	}

	while (at < end) {
		const char *stop = at;

		while (stop < end && *stop && *stop != '\n')
			stop++;
		extend_line(history, process, at, stop - at, time_ns);
		if (stop < end)
			transcript_flush(history, process, time_ns);
		at = stop + 1;
	}
}

void transcript_add_remark(struct history *history, const char *saved)
{
	char *rest;
	uint32_t pid = strtoul(saved, &rest, 10);
	uint64_t time_ns = strtoull(rest, &rest, 10);
	bool visible = strtoul(rest, &rest, 10);

	ties_hear(history, history_process(history, &(struct task){ .pid = pid }), rest, time_ns, visible);
}

void transcript_add_text(struct history *history, const char *text)
{
	struct process *process = history_process(history, &(struct task){});
	char *copy = xstrdup(text), *rest = copy;

	/* It is not known when they were written. */
	for (const char *line; (line = strsep(&rest, "\n"));)
		if (*line)
			ties_hear(history, process, line, INT64_MAX, true);
	free(copy);
}
