// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "allocators.h"
#include "format/json.h"
#include "format/text.h"
#include "lib/escape.h"
#include "print.h"

#define NOT_WATCHED "page fragments, DMA mappings, ids, some registrations, and references to others' objects"

static const char *const verdicts[] = {
	[LEAKS_NONE] = "clean", [LEAKS_FOUND] = "leak", [LEAKS_UNSURE] = "unsure",
};

struct leak_totals {
	uint64_t count;
	uint64_t bytes;
	uint64_t unsized;
	uint64_t unlisted;
	uint64_t undecided;	/* how many of @count have an unknown owner */
	uint64_t doubtful;	/* how many of it may be no leaks, those included */
};

struct strings *leaks_notes_for(struct leak_report *report, int group)
{
	return group == GROUP_RELEASE ? &report->unpaired : &report->unwatched;
}

void leaks_note(struct strings *notes, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	strings_add_once(notes, text);
	free(text);
}

static bool is_listed(const struct leak_report *report, const struct leak *leak)
{
	return report->indirect || leak->owner != OWNER_KERNEL;
}

static struct leak_totals add_up(const struct leak_report *report)
{
	struct leak_totals totals = {};

	for (struct leak **leak = report->leaks; *leak; leak++) {
		if (!is_listed(report, *leak)) {
			totals.unlisted += (*leak)->count;
			continue;
		}
		totals.count += (*leak)->count;
		totals.bytes += (*leak)->bytes;
		totals.unsized += (*leak)->unsized;
		if ((*leak)->owner == OWNER_UNKNOWN)
			totals.undecided += (*leak)->count;
	}
	totals.doubtful = min_u64(totals.undecided + report->missed_releases, totals.count);
	if (report->gap || report->unpaired.count)
		totals.doubtful = totals.count;
	return totals;
}

enum leak_verdict leaks_verdict(const struct leak_report *report)
{
	struct leak_totals totals = add_up(report);

	if (report->loaded)
		return LEAKS_UNSURE;
	if (totals.count > totals.doubtful)
		return LEAKS_FOUND;
	if (totals.count || report->missed_allocations || report->late || report->idle ||
	    report->gap || report->unwatched.count)
		return LEAKS_UNSURE;
	return LEAKS_NONE;
}

static uint64_t age(const struct leak_report *report, uint64_t since_ns)
{
	return report->now_ns > since_ns ? report->now_ns - since_ns : 0;
}

static void print_amount(FILE *file, uint64_t count, uint64_t of, uint64_t bytes, uint64_t unsized)
{
	fprintf(file, "%" PRIu64 " of %" PRIu64 " outstanding", count, of);
	if (unsized < count)
		fprintf(file, ", %s%" PRIu64 " byte%s", unsized ? "over " : "", bytes,
			plural(bytes));
}

static const char *const owners[] = {
	[OWNER_CALLER] = "", [OWNER_KERNEL] = ", indirect", [OWNER_UNKNOWN] = ", owner unknown",
};

static void print_leak(struct output *out, const struct leak_report *report,
		       const struct leak *leak)
{
	char buffer[DURATION_SIZE];

	text_function(out, leak->probe);
	fputs(": ", out->file);
	print_amount(out->file, leak->count, leak->allocations, leak->bytes, leak->unsized);
	fprintf(out->file, ", %s", text_duration(age(report, leak->last_ns), buffer));
	if (leak->count > 1)
		fprintf(out->file, " to %s", text_duration(age(report, leak->first_ns), buffer));
	fprintf(out->file, " old%s\n", owners[leak->owner]);
	text_stack(out, leak->call->stack);
	putc('\n', out->file);
}

static void print_notes(FILE *file, const struct strings *notes)
{
	for (size_t i = 0; i < notes->count; i++) {
		fputs("note: ", file);
		escape_controls(file, notes->items[i]);
		putc('\n', file);
	}
}

static void print_doubts(FILE *file, const struct leak_report *report, const struct leak_totals *totals)
{
	if (report->loaded)
		fprintf(file, "note: the module is still loaded, and may yet %s\n",
			totals->count ? "free these" : "leak");
	if (report->late)
		fputs("note: the module was loaded already, and its earlier allocations are unknown\n",
		      file);
	if (report->idle)
		fprintf(file, "note: %s\n", report->module ? "none of the module's functions was called" :
							     "no call gave a pointer, so nothing was watched");
	print_notes(file, &report->unwatched);
	print_notes(file, &report->unpaired);
	if (totals->undecided)
		fprintf(file, "note: %" PRIu64 " of these may be the kernel's own\n", totals->undecided);
	if (report->gap)
		fprintf(file, "note: %s\n", report->gap);
	else if (totals->count && report->missed_releases)
		fprintf(file, "note: this may be wrong: %" PRIu64 " release%s went unseen, so up to %"
			PRIu64 " of these may have been released\n", report->missed_releases,
			plural(report->missed_releases), min_u64(report->missed_releases, totals->count));
	if (report->missed_allocations)
		fprintf(file, "note: %" PRIu64 " allocation%s went unseen, and may hide as many leaks\n",
			report->missed_allocations, plural(report->missed_allocations));
	if (totals->unlisted)
		fprintf(file, "note: --indirect lists %" PRIu64
			" that the kernel allocated in the module's calls and still holds\n",
			totals->unlisted);
}

void leaks_print_text(struct output *out, const struct leak_report *report)
{
	struct leak_totals totals = add_up(report);

	for (struct leak **leak = report->leaks; *leak; leak++)
		if (is_listed(report, *leak))
			print_leak(out, report, *leak);
	fputs("total: ", out->file);
	print_amount(out->file, totals.count, report->allocations, totals.bytes, totals.unsized);
	putc('\n', out->file);
	print_doubts(out->file, report, &totals);
	if (report->module)
		fputs("not watched: " NOT_WATCHED "\n", out->file);
	fprintf(out->file, "verdict: %s\n", verdicts[leaks_verdict(report)]);
}

static void print_json_leak(FILE *file, const struct leak_report *report, const struct leak *leak)
{
	fputs("{\"type\":\"leak\"", file);
	json_function(file, leak->probe);
	json_number_member(file, "count", leak->count);
	json_number_member(file, "allocations", leak->allocations);
	if (!leak->unsized)
		json_number_member(file, "bytes", leak->bytes);
	json_number_member(file, "oldest_ns", age(report, leak->first_ns));
	json_number_member(file, "newest_ns", age(report, leak->last_ns));
	if (leak->owner == OWNER_KERNEL)
		fputs(",\"indirect\":true", file);
	if (leak->owner == OWNER_UNKNOWN)
		fputs(",\"owner_unknown\":true", file);
	for (size_t i = 0; i < leak->count && i < LEAK_SAMPLES; i++)
		fprintf(file, "%s\"0x%" PRIx64 "\"", i ? "," : ",\"pointers\":[", leak->samples[i]);
	putc(']', file);
	json_stack(file, leak->call->stack);
	fputs("}\n", file);
}

void leaks_print_json(struct output *out, const struct leak_report *report)
{
	struct leak_totals totals = add_up(report);
	FILE *file = out->file;

	for (struct leak **leak = report->leaks; *leak; leak++)
		if (is_listed(report, *leak))
			print_json_leak(file, report, *leak);
	fputs("{\"type\":\"leak_total\"", file);
	json_number_member(file, "count", totals.count);
	json_number_member(file, "allocations", report->allocations);
	json_number_member(file, "missed_releases", report->missed_releases);
	json_number_member(file, "missed_allocations", report->missed_allocations);
	json_number_member(file, "max_false", totals.doubtful);
	json_string_member(file, "verdict", verdicts[leaks_verdict(report)]);
	json_strings_member(file, "unwatched", &report->unwatched);
	json_strings_member(file, "unpaired", &report->unpaired);
	if (report->module) {
		json_string_member(file, "module", report->module);
		json_number_member(file, "bytes", totals.bytes);
		json_number_member(file, "unlisted", totals.unlisted);
		json_string_member(file, "not_watched", NOT_WATCHED);
		fprintf(file, ",\"loaded\":%s", report->loaded ? "true" : "false");
	}
	fputs("}\n", file);
}
