// SPDX-License-Identifier: GPL-2.0
/* A test case for each trial. One that is unsure, or was not run, counts as skipped. */
#include <stdlib.h>
#include <string.h>

#include "format/print.h"
#include "lib/escape.h"
#include "print.h"

static void put_text(FILE *file, const char *text)
{
	struct rendering plain;
	FILE *memory = rendering_open(&plain);

	escape_controls(memory, text);
	rendering_close(memory);
	escape_xml(file, plain.bytes, plain.size, SIZE_MAX);
	free(plain.bytes);
}

static void put_attribute(FILE *file, const char *name, const char *text)
{
	fprintf(file, " %s=\"", name);
	put_text(file, text);
	putc('"', file);
}

static void print_failure(FILE *file, const struct trial *trial, const char *type, const char *message)
{
	char *callers = trial_callers(trial, SIZE_MAX);

	fprintf(file, "  <failure type=\"%s\"", type);
	put_attribute(file, "message", message);
	putc('>', file);
	put_text(file, callers);
	fputs("</failure>\n", file);
	free(callers);
}

static void print_case(FILE *file, const struct campaign *campaign, const struct trial *trial)
{
	char *words = fail_in_words(campaign, trial), *name = xasprintf("%s: %s", trial->id, words);

	fputs(" <testcase", file);
	put_attribute(file, "classname", campaign->rig.subject.module ?: "kernel");
	put_attribute(file, "name", name);
	fputs(">\n", file);
	for (size_t i = 0; i < trial->findings.count; i++)
		print_failure(file, trial, finding_names[trial->findings.items[i].kind], trial->findings.items[i].text);
	if (!trial->findings.count && trial->same_as.count) {
		print_failure(file, trial, "same_as", trial->same_as.items[0]);
	} else if (!trial_shows_bug(trial) && (trial->state != TRIAL_DONE || trial_is_unsure(trial))) {
		fputs("  <skipped", file);
		put_attribute(file, "message", trial->state == TRIAL_WAITING ? "it was not tried" : fail_doubt(trial));
		fputs("/>\n", file);
	}
	fputs(" </testcase>\n", file);
	free(name);
	free(words);
}

void fail_print_junit(struct output *out, const struct fail_report *report)
{
	const struct fail_totals *totals = &report->totals;
	const struct campaign *campaign = report->campaign;

	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out->file);
	fprintf(out->file, "<testsuite name=\"kretstack fail\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
		totals->trials, totals->with_bugs, totals->unsure + totals->missed + totals->untried);
	for (size_t i = 0; i < campaign->trials.count; i++)
		if (campaign->trials.items[i]->state != TRIAL_WAITING || !campaign->settings.only)
			print_case(out->file, campaign, campaign->trials.items[i]);
	fputs("</testsuite>\n", out->file);
}
