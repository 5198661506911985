/* SPDX-License-Identifier: GPL-2.0 */
/* From patterns to the functions that the module says it can probe. */
#ifndef KRETSTACK_SELECT_MATCH_H
#define KRETSTACK_SELECT_MATCH_H

#include "check.h"
#include "debug.h"
#include "modules.h"
#include "pattern.h"

/* What is learnt about the system, and kept from one search to the next. */
struct catalog {
	const struct module_files *files;
	struct channel *channel;
	struct symbols symbols;
	struct module *modules;
	struct debug_files debug;
};

struct search {
	struct catalog *catalog;
	bool optional;			/* what is unknown or refused is no failure */
	struct match *matches;		/* their strings are the checks' or the patterns' */
	size_t count;
	struct strings skipped;		/* why each was left out by a glob */
	struct strings specs;		/* those of the matches that no check has */
	struct checks checks;
};

/* The functions of the kernel and its modules, read at first use; NULL after a failure. */
const struct symbols *catalog_symbols(struct catalog *catalog);
void catalog_free(struct catalog *catalog);

/* The patterns must outlive the search. Returns 0, or -1 after reporting. */
int search_patterns(struct search *search, const struct pattern *patterns, size_t count);
/* Adds a copy of @match, as one of the @siblings functions that @spec names. */
struct match *search_add(struct search *search, const struct match *match, const char *spec,
			 size_t siblings);
void search_free(struct search *search);

bool pattern_is_exact(const struct pattern *pattern);

/* The one module that a pattern names, if it does. */
struct module *pattern_module(struct catalog *catalog, const struct pattern *pattern);

#endif
