/* SPDX-License-Identifier: GPL-2.0 */
/* The place in the module under test that a stack comes from, as an identity and in words. */
#ifndef KRETSTACK_ANSWER_FAIL_SITES_H
#define KRETSTACK_ANSWER_FAIL_SITES_H

#include "lines/lines.h"

struct subject {
	const char *module;		/* NULL if a single function is failed */
	struct lines *lines;
	struct builds builds;
	const struct host *host;
	bool wants_lines;		/* so their absence is worth a warning */
};

/* The index of the module's innermost frame after frame 0; or 0 if it has none. */
size_t site_index(const struct subject *subject, const struct stack *stack);

/* That of the site, or else of frame 1. It holds across boots. */
uint64_t site_identity(const struct subject *subject, const struct stack *stack);

/* Gives @stack, which must be a copy, the module's source lines; with --lines, all. */
void site_add_lines(struct subject *subject, struct stack *stack);

/* For such a stack: "mine_probe (mine.c:88)", or "mine_probe+0x4c" with no lines. To be freed. */
char *site_words(const struct subject *subject, const struct stack *stack);

#endif
