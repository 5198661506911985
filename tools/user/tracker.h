/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Knows what a process had mapped when it made a call, however much later the call is read.
 * A thread collects changes as they happen, and they are applied as the calls catch up.
 */
#ifndef KRETSTACK_USER_TRACKER_H
#define KRETSTACK_USER_TRACKER_H

#include "lines/lines.h"
#include "process.h"

struct tracker;

/* @lines, unless it is NULL, is given each file that is read. Returns NULL after reporting. */
struct tracker *tracker_open(struct lines *lines);
/* Its files and programs go with it. */
void tracker_close(struct tracker *tracker);

/* Learns of a process that is running already, or of all if @pid is 0. */
void tracker_scan(struct tracker *tracker, pid_t pid);

uint64_t tracker_now(const struct tracker *tracker);

/* No call from before @time_ns is still to come. */
void tracker_advance(struct tracker *tracker, uint64_t time_ns);

/* Advances to @call, and gives its process as it then was, until the next advance; or NULL. */
struct process *tracker_process(struct tracker *tracker, const struct call *call);

/* What was read from the file of @mapping, or NULL if that is out of reach. */
struct binary *tracker_binary(struct tracker *tracker, const struct process *process,
				struct mapping *mapping);

/* How often changes were missed, so that it had to start over. */
uint64_t tracker_gaps(struct tracker *tracker);

#endif
