/* SPDX-License-Identifier: GPL-2.0 */
/* The report of "leaks", as text and as JSON. */
#ifndef KRETSTACK_ANSWER_LEAKS_PRINT_H
#define KRETSTACK_ANSWER_LEAKS_PRINT_H

#include "format/output.h"
#include "ledger.h"
#include "lib/util.h"

struct leak_report {
	struct leak **leaks;		/* ends with NULL */
	uint64_t now_ns;
	uint64_t allocations;
	uint64_t missed_releases;
	uint64_t missed_allocations;
	struct strings unwatched;	/* why allocations may be missing, a note for each cause */
	struct strings unpaired;	/* likewise for releases */
	const char *module;		/* or NULL; only a module's leaks have sizes */
	const char *gap;		/* why calls went unseen for a time, or NULL */
	bool loaded;			/* the module has not gone yet */
	bool late;			/* it was loaded before the watch began */
	bool idle;			/* none of its functions was called, or ALLOC gave nothing */
	bool indirect;			/* whether to list what is the kernel's, or only to count it */
};

enum leak_verdict { LEAKS_NONE, LEAKS_FOUND, LEAKS_UNSURE };

/* The list for a fault in the probes of @group. */
struct strings *leaks_notes_for(struct leak_report *report, int group);
PRINTF_LIKE(2, 3) void leaks_note(struct strings *notes, const char *format, ...);

enum leak_verdict leaks_verdict(const struct leak_report *report);
void leaks_print_text(struct output *out, const struct leak_report *report);
void leaks_print_json(struct output *out, const struct leak_report *report);

#endif
