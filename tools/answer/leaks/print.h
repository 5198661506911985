/* SPDX-License-Identifier: GPL-2.0 */
/* The report of "leaks", as text and as JSON. */
#ifndef KRETSTACK_ANSWER_LEAKS_PRINT_H
#define KRETSTACK_ANSWER_LEAKS_PRINT_H

#include "format/output.h"
#include "ledger.h"

struct leak_report {
	struct leak **leaks;		/* ends with NULL */
	uint64_t now_ns;
	uint64_t allocations;
	uint64_t missed_releases;
	uint64_t missed_allocations;
	const char *module;		/* or NULL; only a module's leaks have sizes */
	bool loaded;			/* the module has not gone yet */
	bool late;			/* it was loaded before the watch began */
	bool idle;			/* none of its functions, or of ALLOC, was called */
	bool blind;			/* probes were switched off for a time */
	bool indirect;			/* whether to list those leaks, or only to count them */
};

enum leak_verdict { LEAKS_NONE, LEAKS_FOUND, LEAKS_UNSURE };

enum leak_verdict leaks_verdict(const struct leak_report *report);
void leaks_print_text(struct output *out, const struct leak_report *report);
void leaks_print_json(struct output *out, const struct leak_report *report);

#endif
