/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a recording. The first failure is reported, and nothing is written after it. */
#ifndef KRETSTACK_RECORDING_WRITER_H
#define KRETSTACK_RECORDING_WRITER_H

#include "lines/builds.h"
#include "stream/model.h"

struct writer;

/*
 * @path is NULL for standard output. A file that exists keeps its contents until
 * writer_begin(). @builds names the code of each stack's frames. Returns NULL on failure.
 */
struct writer *writer_open(const char *path, struct builds *builds);

/* These return 0, or -1 once anything has failed. */
int writer_begin(struct writer *writer, const struct host *host);
int writer_event(struct writer *writer, const struct event *event);
int writer_flush(struct writer *writer);

/* Marks the recording as whole if @complete. Returns the file's size, or -1. */
int64_t writer_close(struct writer *writer, bool complete);

#endif
