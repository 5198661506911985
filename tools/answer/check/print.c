// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "finding.h"
#include "format/json.h"
#include "format/text.h"
#include "lib/escape.h"

static const struct {
	const char *name;
	const char *text;
} kinds[] = {
	[CHECK_UNPROBED] = { "unprobed", "its jumps could not be probed" },
	[CHECK_LOST] = { "lost", "its jumps could not be followed to its return, as happens after a fault or in a full tree" },
	[CHECK_JUMP] = { "jump", "the test that decided is at " },
	[CHECK_NO_JUMP] = { "no_jump", "the compiler left no jump to see; the errno was chosen by the comparison at " },
	[CHECK_CALL] = { "call", "it made no test, but returned the result of the call at " },
	[CHECK_LOAD] = { "load", "it made no test, but returned the errno that it had at " },
	[CHECK_ALWAYS] = { "always", "it made no test, and can only give this errno, at " },
};

static const char *source_of(const struct finding *finding, size_t level)
{
	return level < finding->source.count ? finding->source.items[level] : "";
}

static void print_lines(struct output *out, const struct finding *finding)
{
	const struct frame *frame = finding->stack->frames;

	for (size_t i = 0; frame->file && i <= frame->nr_inlined; i++) {
		struct inlined place = frame_place(frame, i);

		fputs("    in ", out->file);
		text_name(out->file, place.function);
		fputs(i < frame->nr_inlined ? " (inlined)" : "", out->file);
		if (place.file) {
			fputs(", at ", out->file);
			text_name(out->file, place.file);
			fprintf(out->file, ":%u%s", place.line, *source_of(finding, i) ? ": " : "");
		}
		text_style(out, STYLE_BOLD);
		escape_controls(out->file, source_of(finding, i));
		text_style(out, STYLE_PLAIN);
		putc('\n', out->file);
	}
}

/* With no size after the offset: faddr2line would refuse the kernel's for a module's last function. */
static void print_place(struct output *out, const struct frame *frame)
{
	text_name(out->file, frame->function);
	fprintf(out->file, "+0x%x", frame->offset);
	if (frame->module) {
		fputs(" [", out->file);
		text_name(out->file, frame->module);
		putc(']', out->file);
	}
}

static void print_difference(FILE *file, const struct finding *finding)
{
	char buffer[OUTCOME_NAME_SIZE];

	if (finding->other_outcome == KS_OUTCOME_OK)
		fputs("  the failure did not come again, so its test is not known\n", file);
	else
		fprintf(file, "  the second time it failed differently, with %s, so its test is not known\n",
			outcome_name(finding->other_outcome, buffer));
}

void finding_print_text(struct output *out, const struct finding *finding)
{
	if (!finding->repeated) {
		print_difference(out->file, finding);
		return;
	}

	fprintf(out->file, "  %s", kinds[finding->kind].text);
	if (finding->error)
		fprintf(out->file, ": %s", strerror(finding->error));
	if (finding->stack)
		print_place(out, finding->stack->frames);
	putc('\n', out->file);
	if (finding->stack)
		print_lines(out, finding);
	if (finding->settled)
		fputs("  the second run ruled out another origin that the first had left open\n",
		      out->file);
}

void finding_print_json(FILE *file, const struct finding *finding)
{
	const char *result = finding->other_outcome == KS_OUTCOME_OK ? "not_repeated" : "different";

	json_string_member(file, "rerun", finding->repeated ? kinds[finding->kind].name : result);
	if (finding->settled)
		fputs(",\"settled\":true", file);
	if (!finding->stack)
		return;

	fputs(",\"check\":", file);
	json_frame(file, finding->stack->frames);
	if (!finding->stack->frames->file)
		return;
	for (size_t i = 0; i < finding->source.count; i++) {
		fputs(i ? "," : ",\"check_source\":[", file);
		json_string(file, finding->source.items[i]);
	}
	fputs(finding->source.count ? "]" : "", file);
}
