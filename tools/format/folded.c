// SPDX-License-Identifier: GPL-2.0
/* A line for each stack and outcome, as flamegraph.pl and speedscope read it. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "folded.h"
#include "lib/escape.h"
#include "output.h"
#include "print.h"

static void put_name(FILE *file, const char *before, const char *name, const char *after)
{
	fputs(before, file);
	escape_bytes(file, name, strlen(name), "\\;");
	fputs(after, file);
}

static void end_frame(FILE *file, const char *source, unsigned int line)
{
	if (source) {
		put_name(file, " at ", source, "");
		fprintf(file, ":%u", line);
	}
	putc(';', file);
}

static void put_frame(FILE *file, const struct frame *frame)
{
	frame_shown(frame);
	if (frame->function && *frame->function)
		put_name(file, "", frame->function, "");
	else
		print_hex(file, frame->address);
	/* A path is long, and is needed only to make sense of an address. */
	if (frame->module && !(frame->user && frame->function))
		put_name(file, " [", frame->module, "]");
	end_frame(file, frame->file, frame->line);
	for (size_t i = frame->nr_inlined; i--;) {
		put_name(file, "", frame->inlined[i].function, " (inlined)");
		end_frame(file, frame->inlined[i].file, frame->inlined[i].line);
	}
}

static char *fold_text(const struct path *path, int32_t outcome)
{
	const struct stack *stack = path->stack;
	char name[OUTCOME_NAME_SIZE];
	struct rendering text;
	FILE *file = rendering_open(&text);

	for (size_t i = 0; i < split_size(path->split); i++) {
		put_name(file, "", path->split->labels[i].name, "=");
		put_name(file, "", path->split->labels[i].plain, ";");
	}
	if (stack->truncated)
		fputs("<truncated>;", file);
	if (stack->incomplete)
		fputs("<incomplete>;", file);
	for (size_t i = stack->nr_frames; i--;)
		put_frame(file, &stack->frames[i]);
	if (!stack->nr_frames)
		put_frame(file, &(struct frame){ .function = path->probe.function,
						 .module = path->probe.module });
	fputs(outcome_name(outcome, name), file);
	rendering_close(file);
	return text.bytes;
}

/* @text is freed. */
static const char **split_text(struct names *names, char *text)
{
	const char **parts, *at = text;
	size_t count = 1;

	for (const char *end = text; (end = strchr(end, ';')); end++)
		count++;
	parts = xcalloc(count + 1, sizeof(*parts));
	for (size_t i = 0; i < count; i++) {
		size_t length = strcspn(at, ";") + (i + 1 < count);

		parts[i] = names_intern_part(names, at, length);
		at += length;
	}
	free(text);
	return parts;
}

static int by_text(const void *left, const void *right)
{
	const char **a = ((const struct fold *)left)->parts, **b = ((const struct fold *)right)->parts;

	/* Only a last part lacks the semicolon, so lines that are equal so far end together. */
	for (; *a; a++, b++)
		if (*a != *b)
			return strcmp(*a, *b);
	return 0;
}

/* Calls from two places in one function fold to the same text. */
static size_t merge_equal(struct fold *folds, size_t count)
{
	struct fold *kept = folds;

	qsort(folds, count, sizeof(*folds), by_text);
	for (struct fold *fold = folds + 1; fold < folds + count; fold++) {
		if (by_text(kept, fold)) {
			*++kept = *fold;
			continue;
		}
		kept->count += fold->count;
		kept->self_ns += fold->self_ns;
		kept->weight += fold->weight;
		free(fold->parts);
	}
	return kept - folds + 1;
}

void folds_from(struct folds *folds, const struct totals *totals, enum weight weight)
{
	*folds = (struct folds){ .items = xcalloc(1, sizeof(struct fold)) };
	for (size_t i = 0; i < totals->nr_paths; i++) {
		const struct path *path = totals_path(totals, i);

		for (size_t at = 0; at < path->nr_tallies; at++) {
			const struct count *sum = &path->tallies[at].sum;

			folds->items = xgrow(folds->items, folds->count, sizeof(struct fold));
			folds->items[folds->count++] = (struct fold){
				split_text(&folds->parts, fold_text(path, sum->outcome)),
				sum->outcome, sum->count, sum->self_ns, weight_of(sum, weight),
			};
		}
	}
	if (folds->count)
		folds->count = merge_equal(folds->items, folds->count);
}

void folds_free(struct folds *folds)
{
	for (size_t i = 0; i < folds->count; i++)
		free(folds->items[i].parts);
	free(folds->items);
	names_free(&folds->parts);
}

static int by_weight(const void *a, const void *b)
{
	return compare_numbers(((const struct fold *)b)->weight,
			       ((const struct fold *)a)->weight) ?: by_text(a, b);
}

static void write_totals(struct output *out, const struct totals *totals)
{
	struct folds folds;

	/* The format has no comments, but a stack without weight changes no sum. */
	for (size_t i = 0; i < out->flaws.count; i++)
		put_name(out->file, "<incomplete recording>;", out->flaws.items[i].message, " 0\n");

	folds_from(&folds, totals, out->settings.weight);
	qsort(folds.items, folds.count, sizeof(struct fold), by_weight);
	for (const struct fold *fold = folds.items; fold < folds.items + folds.count; fold++) {
		for (const char **part = fold->parts; *part; part++)
			fputs_unlocked(*part, out->file);
		fprintf(out->file, " %" PRIu64 "\n", fold->weight);
	}
	folds_free(&folds);
}

const struct format format_folded = {
	.name = "folded",
	.totals = write_totals,
};
