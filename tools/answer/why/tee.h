/* SPDX-License-Identifier: GPL-2.0 */
/* Passes on what the COMMAND writes to standard error, and keeps the end of it. */
#ifndef KRETSTACK_ANSWER_WHY_TEE_H
#define KRETSTACK_ANSWER_WHY_TEE_H

#include "live/child.h"

struct tee {
	int fd;			/* for the COMMAND to write to, or -1 */
	int done;		/* reads as ended once all has been passed on; or -1 */
	struct terminal *terminal;	/* NULL for a pipe */
	struct tail *tail;
};

/* Redirects the COMMAND in @settings. Returns 0 or -1. */
int tee_open(struct tee *tee, struct child_settings *settings);

/* Once the COMMAND has ended: its last few thousand bytes, to free(). */
char *tee_finish(struct tee *tee);
void tee_close(struct tee *tee);

#endif
