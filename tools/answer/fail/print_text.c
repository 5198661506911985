// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "format/text.h"
#include "lib/escape.h"
#include "print.h"

/* Without --all. */
#define LISTED_MOST	10

struct fail_totals fail_add_up(const struct campaign *campaign)
{
	struct fail_totals totals = {};

	for (size_t i = 0; i < campaign->trials.count; i++) {
		const struct trial *trial = campaign->trials.items[i];

		if (trial->state == TRIAL_WAITING && campaign->settings.only)
			continue;
		totals.trials++;
		totals.findings += trial->findings.count;
		if (trial->state == TRIAL_WAITING) {
			totals.untried++;
		} else if (trial_shows_bug(trial)) {
			totals.with_bugs++;
		} else if (trial_is_unsure(trial)) {
			totals.unsure++;
		} else if (trial->state == TRIAL_MISSED) {
			totals.missed++;
		} else {
			totals.handled++;
			totals.ignored += !trial->status;
		}
	}
	if (totals.with_bugs)
		totals.verdict = FAIL_FOUND;
	else if (totals.unsure || totals.untried || !totals.handled || campaign->doubts.count)
		totals.verdict = FAIL_UNSURE;
	return totals;
}

char *fail_in_words(const struct campaign *campaign, const struct trial *trial)
{
	const struct subject *subject = &campaign->rig.subject;
	const struct frame *frames = trial->stack->frames;
	size_t site = site_index(subject, trial->stack);
	char *place, *words;

	/* A function that ends in a jump leaves no frame. */
	if (subject->module && trial->stack->nr_frames > 1 && (trial->is_direct ? site != 1 : !site))
		return xasprintf("%s failed %s %s", trial_function(trial),
				 trial->is_direct ? "in the module's function that was called by" : "under",
				 frames[1].function ?: "?");
	place = site_words(subject, trial->stack);
	words = xasprintf("%s failed%s%s in %s", trial_function(trial), site > 1 ? " under " : "",
			  site > 1 ? frames[site - 1].function ?: "?" : "", place);
	free(place);
	return words;
}

const char *fail_doubt(const struct trial *trial)
{
	return trial->doubt ?: "the command did not make the call";
}

static size_t count_alike(const struct campaign *campaign, const struct trial *first)
{
	size_t count = 0;

	for (size_t i = 0; i < campaign->trials.count; i++)
		count += strings_contain(&campaign->trials.items[i]->same_as, first->id);
	return count;
}

static void print_fault(FILE *file, const struct campaign *campaign, const struct trial *trial)
{
	char *words = fail_in_words(campaign, trial);

	escape_controls(file, words);
	free(words);
}

static void print_findings(struct output *out, const struct campaign *campaign, const struct trial *trial)
{
	size_t alike = count_alike(campaign, trial);

	putc('\n', out->file);
	for (size_t i = 0; i < trial->findings.count; i++) {
		const struct finding *finding = &trial->findings.items[i];

		text_style(out, STYLE_BAD);
		fprintf(out->file, "%s: ", finding_names[finding->kind]);
		text_style(out, STYLE_PLAIN);
		escape_controls(out->file, finding->text);
		fputs(", when ", out->file);
		print_fault(out->file, campaign, trial);
		putc('\n', out->file);
		if (finding->kind == FINDING_HANG && finding->stack) {
			text_stack(out, finding->stack);
			fputs("the call that failed", out->file);
			fputs(campaign->rig.subject.module ? ", in " : ":\n", out->file);
		}
	}
	if (campaign->rig.subject.module) {
		fprintf(out->file, "trial %s", trial->id);
		if (alike)
			fprintf(out->file, "; %zu more show%s the same", alike, alike == 1 ? "s" : "");
		fputs(":\n", out->file);
	}
	text_stack(out, trial->stack);
}

static bool is_ignored(const struct trial *trial)
{
	return trial->state == TRIAL_DONE && !trial->status && !trial_shows_bug(trial) && !trial_is_unsure(trial);
}

static void print_rest(FILE *file, size_t count, size_t most)
{
	if (count > most)
		fprintf(file, "  and %zu more, which --all lists\n", count - most);
}

static void list_trials(FILE *file, const struct fail_report *report, bool (*is_listed)(const struct trial *trial))
{
	const struct trials *trials = &report->campaign->trials;
	size_t count = 0, most = report->shows_all ? SIZE_MAX : LISTED_MOST;

	for (size_t i = 0; i < trials->count; i++) {
		if (!is_listed(trials->items[i]) || count++ >= most)
			continue;
		fprintf(file, "  %s ", trials->items[i]->id);
		print_fault(file, report->campaign, trials->items[i]);
		if (trial_is_unsure(trials->items[i])) {
			fputs(": ", file);
			escape_controls(file, fail_doubt(trials->items[i]));
		}
		putc('\n', file);
	}
	print_rest(file, count, most);
}

static void list_unreached(FILE *file, const struct fail_report *report)
{
	const struct unreached *unreached = &report->unreached;
	size_t most = report->shows_all ? SIZE_MAX : LISTED_MOST;

	if (unreached->count)
		fprintf(file, "\nthe command never reached %zu of the module's %zu calls that can fail:\n",
			unreached->count, unreached->total);
	for (size_t i = 0; i < unreached->count && i < most; i++) {
		char *place = site_words(&report->campaign->rig.subject, unreached->calls[i]);

		fprintf(file, "  %s in ", unreached->calls[i]->frames[0].function);
		escape_controls(file, place);
		putc('\n', file);
		free(place);
	}
	print_rest(file, unreached->count, most);
}

static void print_module(struct output *out, const struct fail_report *report)
{
	const struct fail_totals *totals = &report->totals;
	const struct campaign *campaign = report->campaign;
	const struct trial *first = NULL;
	FILE *file = out->file;

	fprintf(file, "%zu place%s can fail; %zu %s handled", totals->trials, plural(totals->trials), totals->handled,
		totals->handled == 1 ? "was" : "were");
	if (totals->missed)
		fprintf(file, ", %zu inside the kernel did not come again", totals->missed);
	if (totals->untried)
		fprintf(file, ", %zu %s not tried", totals->untried, totals->untried == 1 ? "was" : "were");
	putc('\n', file);
	for (size_t i = 0; i < campaign->trials.count; i++) {
		if (campaign->trials.items[i]->findings.count) {
			first = first ?: campaign->trials.items[i];
			print_findings(out, campaign, campaign->trials.items[i]);
		}
	}
	if (totals->unsure) {
		fprintf(file, "\n%zu %s unsure:\n", totals->unsure, totals->unsure == 1 ? "is" : "are");
		list_trials(file, report, trial_is_unsure);
	}
	if (totals->ignored) {
		fprintf(file, "\nthe command succeeded all the same in %zu:\n", totals->ignored);
		list_trials(file, report, is_ignored);
	}
	list_unreached(file, report);
	if (first && !campaign->settings.only)
		fprintf(file, "\nrepeat the first with --only %s\n", first->id);
}

static void print_function(struct output *out, const struct campaign *campaign, const struct trial *trial)
{
	fprintf(out->file, "%" PRIu64 " call%s of ", trial->faults, plural(trial->faults));
	escape_controls(out->file, trial->id);
	if (trial->status < 0)
		fputs(" failed, and the command did not end\n", out->file);
	else if (trial->status || !trial->faults)
		fprintf(out->file, " failed, and the command exited with status %d\n", trial->status);
	else
		fputs(" failed, and the command succeeded all the same\n", out->file);
	if (trial->findings.count)
		print_findings(out, campaign, trial);
	else if (trial->faults)
		text_stack(out, trial->stack);
	if (trial->doubt) {
		fputs("note: ", out->file);
		escape_controls(out->file, trial->doubt);
		putc('\n', out->file);
	}
}

void fail_print_text(struct output *out, const struct fail_report *report)
{
	const struct campaign *campaign = report->campaign;

	if (campaign->rig.subject.module)
		print_module(out, report);
	else
		print_function(out, campaign, campaign->trials.items[0]);
	for (size_t i = 0; i < campaign->doubts.count; i++)
		fprintf(out->file, "note: %s\n", campaign->doubts.items[i]);
}
