/* SPDX-License-Identifier: GPL-2.0 */
/* The second run of "why --rerun". */
#ifndef KRETSTACK_CMD_WHY_RERUN_H
#define KRETSTACK_CMD_WHY_RERUN_H

#include "answer/check/finding.h"
#include "options.h"

/* Refuses what cannot work, before the first run. Returns 0 or -1. */
int rerun_check_options(const struct options *options);
void rerun_suggest(const struct options *options);

/*
 * Ends the tracing of @first, which has been read to its end, and traces again to find the
 * test behind @cause. Returns 0 with @finding filled in, or -1 after saying why not.
 */
int rerun(const struct options *options, struct session *first, struct cause *cause,
	  struct finding *finding);

#endif
