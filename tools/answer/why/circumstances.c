// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "answer/ending/transcript.h"
#include "answer/blockers/proc.h"
#include "circumstances.h"
#include "stream/withhold.h"

#define MAX_LOG_LINES	64
#define MAX_ASLEEP	256

/* "TID", a newline, and the text of its stack in /proc. */
static void learn_stack(struct history *history, const char *text)
{
	char *rest;
	uint32_t tid = strtoul(text, &rest, 10);

	if (*rest == '\n' && history->asleep.count < MAX_ASLEEP)
		stack_free(map_put(&history->asleep, tid, proc_stack(rest + 1)));
}

void circumstances_learn(struct circumstances *circumstances, const char *key, const char *text)
{
	struct history *history = circumstances->history;

	if (!strcmp(key, "entries")) {
		circumstances->scanner->named_entries = true;
	} else if (!strcmp(key, "pid")) {
		history->top = strtoul(text, NULL, 10);
	} else if (!strcmp(key, "word")) {
		strings_add(&circumstances->words, text);
		/* The pid comes first, in a recording that has records of processes. */
		history->is_one_process |= !history->top && !history->processes.count;
		history->failures->latest_process = history->top;
	} else if (!strcmp(key, "string")) {
		revealed_add(&circumstances->revealed, text);
	} else if (!strcmp(key, "status")) {
		circumstances->status = (int)strtol(text, NULL, 10);
	} else if (!strcmp(key, "interrupted")) {
		history->interrupted_ns = strtoull(text, NULL, 10);
	} else if (!strcmp(key, "said")) {
		transcript_add_remark(history, text);
	} else if (!strcmp(key, "stderr")) {
		transcript_add_text(history, text);
	} else if (!strcmp(key, "asleep")) {
		learn_stack(history, text);
	} else if (!strcmp(key, "blocker")) {
		blockers_add_fact(&history->blockers, text);
	} else if (!strcmp(key, "log") && circumstances->log.count < MAX_LOG_LINES) {
		strings_add(&circumstances->log, text);
	}
}

void circumstances_free(struct circumstances *circumstances)
{
	strings_free(&circumstances->words);
	strings_free(&circumstances->log);
	map_free(&circumstances->revealed, free);
}
