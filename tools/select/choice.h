/* SPDX-License-Identifier: GPL-2.0 */
/* Decides which of a search's matches are probed, under which name and with which types. */
#ifndef KRETSTACK_SELECT_CHOICE_H
#define KRETSTACK_SELECT_CHOICE_H

#include "selection.h"

struct choice {
	const struct match *match;
	struct prototype *prototype;
	const char *untyped;
	bool excluded;
	bool kept;
};

/* One for each match, in an array to free() after their prototypes. */
struct choice *choose_matches(struct selection *selection, const struct search *search,
			      const struct patterns *excludes);

#endif
