/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A file that the tool writes, be it a recording or a report. It holds the kernel's addresses
 * and users' strings, so only its owner may read it. It never destroys a recording.
 */
#ifndef KRETSTACK_RECORDING_OUTFILE_H
#define KRETSTACK_RECORDING_OUTFILE_H

#include <stdbool.h>

struct outfile {
	const char *path;
	int fd;			/* the caller's to close; its number never changes */
	bool for_recording;
	bool created;		/* it did not exist before */
};

/*
 * Opens the file and leaves its contents alone. Anything but a recording is refused the place of
 * a recording. These two return 0, -1 with errno set, or 1 after reporting a refusal.
 */
int outfile_open(struct outfile *file, const char *path, bool for_recording);

/* Empties it. A recording that is there is first renamed to PATH.old. */
int outfile_begin(const struct outfile *file);

/* For a run that wrote nothing: removes the file if it is new. */
void outfile_abandon(const struct outfile *file);

#endif
