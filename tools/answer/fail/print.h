/* SPDX-License-Identifier: GPL-2.0 */
/* The report of "fail", as text, JSON and JUnit's XML. */
#ifndef KRETSTACK_ANSWER_FAIL_PRINT_H
#define KRETSTACK_ANSWER_FAIL_PRINT_H

#include "campaign.h"
#include "format/output.h"
#include "unreached.h"

enum fail_verdict { FAIL_CLEAN, FAIL_FOUND, FAIL_UNSURE };

struct fail_totals {
	size_t trials;			/* with --only, those that it has run */
	size_t handled;			/* the call failed, and nothing was found */
	size_t ignored;			/* of those, the ones in which the command succeeded */
	size_t with_bugs;
	size_t findings;
	size_t unsure;
	size_t missed;			/* below a helper, and so no cause for doubt */
	size_t untried;
	enum fail_verdict verdict;
};

struct fail_report {
	const struct campaign *campaign;
	struct fail_totals totals;
	struct unreached unreached;
	bool shows_all;
};

struct fail_totals fail_add_up(const struct campaign *campaign);
/* "kmalloc failed in mine_probe (mine.c:88)". To be freed. */
char *fail_in_words(const struct campaign *campaign, const struct trial *trial);
/* Why a trial is unsure. */
const char *fail_doubt(const struct trial *trial);

void fail_print_text(struct output *out, const struct fail_report *report);
void fail_print_junit(struct output *out, const struct fail_report *report);
/* Each trial is printed as it ends, since the next may crash the machine. */
void fail_print_json_trial(FILE *file, const struct campaign *campaign, const struct trial *trial);
void fail_print_json(FILE *file, const struct fail_report *report);

#endif
