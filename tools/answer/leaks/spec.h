/* SPDX-License-Identifier: GPL-2.0 */
/* What --free and --module say. */
#ifndef KRETSTACK_ANSWER_LEAKS_SPEC_H
#define KRETSTACK_ANSWER_LEAKS_SPEC_H

#include "lib/util.h"
#include "stream/model.h"

/* All zeroes is an empty one. */
struct releases {
	struct strings by_arg[KS_MAX_ARGS];	/* patterns, by the place of the pointer */
};

/* Takes "PATTERN[,arg=N]", or several with commas between. Returns false if it is not that. */
bool releases_add(struct releases *releases, const char *text);
void releases_free(struct releases *releases);

/* A module's name from that or from its file's, to free(); NULL if it cannot be one. */
char *module_name_parse(const char *text);

#endif
