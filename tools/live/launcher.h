/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For a user who is not root, only the tracing goes through sudo. The process that they started
 * stays behind as the launcher: it is the COMMAND's parent, so the COMMAND has their ids, groups,
 * limits, environment and terminal. A second copy of the tool, the tracer, does all the rest as
 * root, and has the launcher act on the COMMAND for it.
 *
 *	launcher --- sudo --- tracer		sudo exits at once, and leaves the terminal alone
 *	   |    <-- requests ---'
 *	COMMAND
 */
#ifndef KRETSTACK_LIVE_LAUNCHER_H
#define KRETSTACK_LIVE_LAUNCHER_H

#include "child.h"
#include "lib/util.h"

/* The tracer's first argument: this, and the name of the launcher's socket. */
#define TRACER_FLAG "--tracer-for="

/* The descriptors that the tracer is sent first, after standard input, output and error. */
enum {
	HANDED_COMMAND = 3,		/* a file of its words, each with a NUL */
	HANDED_LIFELINE,		/* a pipe that closes when the launcher dies */
	NR_HANDED,
};

enum request_type { REQUEST_PREPARE, REQUEST_RELEASE, REQUEST_REAP, REQUEST_EXIT };

/* Each stands for the function of child.h with that name, and comes back as its own reply. */
struct request {
	enum request_type type;
	int result;			/* of that function; for REQUEST_EXIT, the tool's status */
	struct child child;
	struct child_settings settings;	/* its descriptors travel beside it */
};

/* Runs the tool's command line @words, with @command after "--". Returns the exit status. */
int launcher_run(const struct strings *words, char **command);

#endif
