/* SPDX-License-Identifier: GPL-2.0 */
/* A source that gives the events of another, and saves them to a recording on their way. */
#ifndef KRETSTACK_RECORDING_RECORDER_H
#define KRETSTACK_RECORDING_RECORDER_H

#include "lib/module_file.h"
#include "lib/util.h"
#include "stream/source.h"

/* It writes at each EVENT_TICK, so this is the most that is lost if it is killed. */
#define RECORDER_TICK_NS (500 * NS_PER_MS)

struct recorder;

struct recorder_settings {
	const char *path;		/* NULL for standard output */
	const struct module_files *modules;
	uint64_t limit;			/* of calls; 0 for none */
};

/* A file that exists keeps its contents until recorder_begin(). Returns NULL on failure. */
struct recorder *recorder_open(const struct recorder_settings *settings);

/* Returns the source to read in place of @from, or NULL. */
struct source *recorder_begin(struct recorder *recorder, struct source *from);

/* Says what was written. Returns 0, or -1 if any write has failed. */
int recorder_close(struct recorder *recorder);

#endif
