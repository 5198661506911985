/* SPDX-License-Identifier: GPL-2.0 */
/* The fallible calls in a module's file that no run has made. */
#ifndef KRETSTACK_ANSWER_FAIL_UNREACHED_H
#define KRETSTACK_ANSWER_FAIL_UNREACHED_H

#include "rig.h"

/* All zeroes is none. */
struct unreached {
	struct stack **calls;		/* each has the function, and the place that calls it */
	size_t count;
	size_t total;			/* of those that were reached too; 0 if the file cannot be read */
};

void unreached_find(struct unreached *unreached, struct rig *rig, const char *path);
void unreached_free(struct unreached *unreached);

#endif
