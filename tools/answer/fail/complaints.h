/* SPDX-License-Identifier: GPL-2.0 */
/* Finds warnings and oopses in the kernel's log. A driver's own error message is neither. */
#ifndef KRETSTACK_ANSWER_FAIL_COMPLAINTS_H
#define KRETSTACK_ANSWER_FAIL_COMPLAINTS_H

#include "findings.h"

/* All zeroes, but for the first two, is a new one. */
struct complaints {
	const char *module;		/* or NULL */
	struct findings *findings;

	/* The report that is being read. */
	char *title;
	char *message;			/* what WARN() has said before it */
	char *place;			/* the module's innermost frame */
	char *last_line;
	bool follows_cut;
	bool is_oops;
};

void complaints_take_line(struct complaints *complaints, const char *line);
/* Adds the last report to the findings, and frees all else. */
void complaints_end(struct complaints *complaints);

#endif
