// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "cause.h"
#include "format/json.h"
#include "format/text.h"
#include "lib/util.h"
#include "origin_print.h"

static const struct call *entry_of(const struct origin *origin)
{
	return origin->steps[origin->nr_steps - 1].call;
}

static bool changes_at(const struct origin *origin, size_t at)
{
	return at && origin->steps[at].call->value.outcome !=
		     origin->steps[at - 1].call->value.outcome;
}

static void print_outcome(FILE *file, const char *before, const struct call *call)
{
	char buffer[OUTCOME_NAME_SIZE];

	fprintf(file, "%s%s", before, outcome_name(call->value.outcome, buffer));
}

static void print_heading(struct output *out, const struct origin *origin)
{
	const struct call *entry = entry_of(origin), *first = origin->steps[0].call;

	print_outcome(out->file, "", entry);
	fputs(" from ", out->file);
	text_function(out, entry->probe);
	fputs(" began in or below ", out->file);
	text_function(out, first->probe);
	if (first->value.outcome != entry->value.outcome)
		print_outcome(out->file, ", as ", first);
	fprintf(out->file, "\n%" PRIu64 " call%s, %sby ", origin->count, plural(origin->count),
		origin->count > 1 ? "the first " : "");
	text_task(out, &entry->task);
	putc('\n', out->file);
}

static void print_frames(struct output *out, const struct frame *frames, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		text_frame_lines(out, &frames[i]);
		putc('\n', out->file);
	}
}

/*
 * At @site if the function has a frame on the way. Otherwise it gets no source line:
 * only that of its start is known, which would read as the line that failed.
 */
static void print_step(struct output *out, const struct call *call, const struct frame *site)
{
	struct frame start = { .function = call->probe->function, .module = call->probe->module };
	char buffer[DURATION_SIZE];

	if (call->stack->nr_frames && call->stack->frames[0].function)
		start.function = call->stack->frames[0].function;
	text_frame_lines(out, site ? site : &start);
	if (call->probe->nr_args) {
		putc(' ', out->file);
		text_args(out->file, call);
	}
	fputs(" = ", out->file);
	text_value(out, call);
	fprintf(out->file, " (%s)", text_duration(call->duration_ns, buffer));
}

static void print_path(struct output *out, const struct origin *origin)
{
	const struct stack *callers = entry_of(origin)->stack;

	for (size_t at = 0; at < origin->nr_steps; at++) {
		const struct call *call = origin->steps[at].call;
		struct link link = {};

		if (at)
			link = link_between(origin->steps[at - 1].call, call);
		print_frames(out, link.unprobed, link.nr_unprobed);
		if (link.broken)
			fputs(" => <frames missing>\n", out->file);
		print_step(out, call, link.site);
		fputs(at && link_is_tail_call(&link) ? ", by a tail call\n" : "\n", out->file);
	}
	if (callers->nr_frames)
		print_frames(out, callers->frames + 1, callers->nr_frames - 1);
	if (callers->truncated)
		fputs(" => <truncated>\n", out->file);
	if (callers->incomplete)
		fputs(" => <incomplete>\n", out->file);
}

static void print_doubts(struct output *out, const struct origin *origin, size_t at)
{
	const struct step *step = &origin->steps[at];

	if (changes_at(origin, at)) {
		fputs("note: ", out->file);
		text_function(out, step->call->probe);
		print_outcome(out->file, " turned ", origin->steps[at - 1].call);
		print_outcome(out->file, " into ", step->call);
		fputs(", or else got over it and failed on its own\n", out->file);
	}
	if (step->rival) {
		fputs("note: ", out->file);
		text_signature(out, step->rival);
		fputs(" inside ", out->file);
		text_function(out, step->call->probe);
		fputs(" is a less likely cause\n", out->file);
	}
}

void origin_print_text(struct output *out, const struct origin *origin, uint64_t missed)
{
	print_heading(out, origin);
	print_path(out, origin);
	for (size_t at = 0; at < origin->nr_steps; at++)
		print_doubts(out, origin, at);
	if (missed)
		fprintf(out->file, "note: %" PRIu64 " missed call%s may hide a deeper origin\n",
			missed, plural(missed));
}

static void print_return(FILE *file, const char *key, const struct call *call)
{
	fprintf(file, ",\"%s\":{\"type\":\"return\"", key);
	json_call(file, call);
	putc('}', file);
}

static void print_json_link(FILE *file, const struct link *link)
{
	for (size_t i = 0; i < link->nr_unprobed; i++) {
		if (i)
			putc(',', file);
		json_frame(file, &link->unprobed[i]);
	}
	putc(']', file);
	if (link->site) {
		fputs(",\"site\":", file);
		json_frame(file, link->site);
	}
	if (link->broken)
		fputs(",\"frames_missing\":true", file);
}

static void print_json_step(FILE *file, const struct origin *origin, size_t at)
{
	const struct step *step = &origin->steps[at];
	struct link link = {};

	if (at)
		link = link_between(origin->steps[at - 1].call, step->call);
	fprintf(file, "{\"duration_ns\":%" PRIu64, step->call->duration_ns);
	json_function(file, step->call->probe);
	json_args(file, step->call);
	json_value(file, step->call);
	fputs(",\"unprobed\":[", file);
	print_json_link(file, &link);
	if (at && link_is_tail_call(&link))
		fputs(",\"tail_call\":true", file);
	if (changes_at(origin, at))
		fputs(",\"changed\":true", file);
	if (step->rival)
		print_return(file, "alternative", step->rival);
	putc('}', file);
}

void origin_print_json(struct output *out, const struct origin *origin, uint64_t missed)
{
	FILE *file = out->file;

	fputs("{\"type\":\"why\"", file);
	json_number_member(file, "count", origin->count);
	json_call(file, entry_of(origin));
	print_return(file, "origin", origin->steps[0].call);
	for (size_t at = 0; at < origin->nr_steps; at++) {
		fputs(at ? "," : ",\"path\":[", file);
		print_json_step(file, origin, at);
	}
	putc(']', file);
	json_number_member(file, "missed", missed);
	fputs("}\n", file);
}
