/* SPDX-License-Identifier: GPL-2.0 */
/* The side of launcher.h that sudo has started. */
#ifndef KRETSTACK_LIVE_TRACER_H
#define KRETSTACK_LIVE_TRACER_H

#include "launcher.h"

/*
 * Leaves sudo behind, takes on the streams of the launcher at @name, and adds "--" and its
 * COMMAND to @words. Returns 0 or -1.
 */
int tracer_join(const char *name, struct strings *words);

bool tracer_has_launcher(void);

/* Has the launcher act on @child. Only REQUEST_PREPARE has @settings. Returns the result. */
int tracer_request(enum request_type type, struct child *child,
		   const struct child_settings *settings);

/* Gives the launcher, if there is one, the status to exit with. */
void tracer_exit(int status);

#endif
