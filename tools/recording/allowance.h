/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a report may take. A few kilobytes can unpack to gigabytes, and a few bytes can stand
 * for a whole stack, so each limit is a base and a multiple of the bytes that have been read.
 * The multiples lie above what the writer can achieve. docs/recording.md has the table.
 */
#ifndef KRETSTACK_RECORDING_ALLOWANCE_H
#define KRETSTACK_RECORDING_ALLOWANCE_H

#include <stdbool.h>
#include <stdint.h>

/* One for all the files of a report. */
struct allowance {
	/* Readers keep these up to date. */
	uint64_t files;
	uint64_t stored;		/* bytes read */
	uint64_t unpacked;		/* bytes of records */
	uint64_t text;			/* bytes of the names that calls refer to */

	bool lines;
	uint64_t available;		/* what the machine can spare, or --memory */
	uint64_t granted_for;		/* @stored when the limits were last set */
};

/* Starts the budget of memory and the watch on CPU time, of which a process has one. */
void allowance_begin(struct allowance *allowance, bool lines);
void allowance_end(void);

/* Returns NULL, or the limit that has been passed, to free(). */
char *allowance_check(struct allowance *allowance);

/* Reading debug information takes a time that has nothing to do with the recording. */
void allowance_pause(bool paused);

#endif
