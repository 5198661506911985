/* SPDX-License-Identifier: GPL-2.0 */
/* From patterns to the functions that the module says it can probe. */
#ifndef KRETSTACK_MATCH_H
#define KRETSTACK_MATCH_H

#include "channel.h"
#include "modules.h"
#include "pattern.h"

/* A function, or a name that waits for its module. */
struct match {
	const char *spec;		/* the same pointer for all functions of one spec */
	size_t siblings;		/* how many functions that spec has */
	char *function;
	char *module;			/* NULL in the kernel proper */
	uint64_t address;		/* 0 while waiting */
	uint64_t identity;		/* the same for aliases; 0 if unknown */
	bool exact;			/* the user named it */
	bool ambiguous;
	bool syscall;
	bool cloned;
};

/* What is learnt about the system, and kept from one search to the next. */
struct catalog {
	const struct options *options;
	struct channel *channel;
	struct symbols symbols;
	struct module *modules;
};

struct search {
	struct catalog *catalog;
	bool optional;			/* what is unknown or refused is no failure */
	struct match *matches;
	size_t count;
	struct strings skipped;		/* why each was left out by a glob */
	void *tried;			/* a tree of specs */
};

/* The functions of the kernel and its modules, read at first use; NULL after a failure. */
const struct symbols *catalog_symbols(struct catalog *catalog);
void catalog_free(struct catalog *catalog);

/* Give exact patterns first, since only they report a refusal. Returns 0 or -1. */
int search_pattern(struct search *search, const struct pattern *pattern);
void search_free(struct search *search);

bool pattern_is_exact(const struct pattern *pattern);

/* The one module that a pattern names, if it does. */
struct module *pattern_module(struct catalog *catalog, const struct pattern *pattern);

#endif
