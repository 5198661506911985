// SPDX-License-Identifier: GPL-2.0
/* A flame graph, coloured by outcome. The picture is whole without its script, svg.js. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "folded.h"
#include "lib/escape.h"
#include "print.h"
#include "svg.h"
#include "text.h"

/* In pixels. */
#define WIDTH		1200
#define MARGIN		10
#define SPAN		(WIDTH - 2 * MARGIN)
#define ROW		17
#define LEGEND_TOP	56
#define FOOT		30
#define PADDING		3
#define CHAR_WIDTH	7.3

#define FLAWS_MOST	4

#define OK_COLOR	"#c6d8e6"
#define MIXED_COLOR	"#fbe7b2"
#define FAILURES_COLOR	"#c98f74"
#define FLAW_COLOR	"#b3261e"

/* In the order of their weight. */
static const char *const failure_colors[] = {
	"#ff6b57", "#d98cf0", "#ffa733", "#ff8fb8", "#c9a227", "#9f94ff",
};

__asm__(".pushsection .rodata\n"
	"svg_script: .incbin \"format/svg.js\"\n"
	".byte 0\n"
	".popsection\n");

struct share {
	int32_t outcome;
	uint64_t count;
	uint64_t self_ns;
	uint64_t weight;
};

struct graph {
	struct output *out;
	struct folds folds;
	struct share *shares;		/* of the box that is being drawn */
	uint16_t *places;		/* for each outcome, where it last was among shares */
	struct share *legend;		/* by outcome, heaviest first */
	size_t nr_outcomes;
	struct share whole;
	size_t rows;
	size_t height;
};

/* A frame or, at the top, an outcome: the folds from @first to @end, which start alike. */
struct box {
	const struct fold *first;
	const struct fold *end;
	const char *name;
	size_t length;
	size_t row;
	uint64_t left;			/* the weight of all that is left of it */
};

/* The names or, if they take more than @room characters, their number. */
static void put_list(FILE *file, const struct strings *list, const char *noun, size_t room)
{
	struct rendering text;
	FILE *memory = rendering_open(&text);

	for (size_t i = 0; i < list->count; i++) {
		fputs(i ? ", " : "", memory);
		text_name(memory, list->items[i]);
	}
	rendering_close(memory);
	if (list->count > 1 && text.size > room)
		fprintf(file, "%zu %s", list->count, noun);
	else
		escape_xml(file, text.bytes, text.size, SIZE_MAX);
	free(text.bytes);
}

static void add_fold(struct share *share, const struct fold *fold)
{
	share->count += fold->count;
	share->self_ns += fold->self_ns;
	share->weight += fold->weight;
}

static int heavier_share(const void *left, const void *right)
{
	const struct share *a = left, *b = right;

	return compare_numbers(b->weight, a->weight) ?: compare_numbers(a->outcome, b->outcome);
}

/* Adds folds up by outcome, into @shares, which has room for them all. Returns how many. */
static size_t share_out(const struct graph *graph, const struct fold *fold, const struct fold *end,
			struct share *shares)
{
	size_t count = 0;

	for (; fold < end; fold++) {
		uint16_t *at = &graph->places[fold->outcome];

		if (*at >= count || shares[*at].outcome != fold->outcome) {
			*at = count;
			shares[count++] = (struct share){ .outcome = fold->outcome };
		}
		add_fold(&shares[*at], fold);
	}
	qsort(shares, count, sizeof(*shares), heavier_share);
	return count;
}

static const char *outcome_color(const struct graph *graph, int32_t outcome)
{
	size_t rank = 0;

	if (outcome == KS_OUTCOME_OK)
		return OK_COLOR;
	for (const struct share *share = graph->legend; share->outcome != outcome; share++)
		rank += share->outcome != KS_OUTCOME_OK;
	return failure_colors[rank % ARRAY_SIZE(failure_colors)];
}

static const char *box_color(const struct graph *graph, const struct share *shares, size_t count)
{
	if (count == 1)
		return outcome_color(graph, shares->outcome);
	for (size_t i = 0; i < count; i++)
		if (shares[i].outcome == KS_OUTCOME_OK)
			return MIXED_COLOR;
	return count ? FAILURES_COLOR : OK_COLOR;
}

static void put_tooltip(const struct graph *graph, const struct box *box, const struct share *sum,
			const struct share *shares, size_t count)
{
	char time[DURATION_SIZE], name[OUTCOME_NAME_SIZE];
	FILE *file = graph->out->file;

	fputs("<title>", file);
	escape_xml(file, box->name, box->length, SIZE_MAX);
	fprintf(file, "\n%" PRIu64 " call%s, %s, %.2f%%\n", sum->count, plural(sum->count),
		text_duration(sum->self_ns, time), percent(sum->weight, graph->whole.weight));
	for (size_t i = 0; i < count; i++)
		fprintf(file, "%s%s %" PRIu64, i ? ", " : "", outcome_name(shares[i].outcome, name),
			shares[i].count);
	fputs("</title>", file);
}

static void put_label(FILE *file, const struct box *box, double width)
{
	size_t room = width > 2 * PADDING ? (size_t)((width - 2 * PADDING) / CHAR_WIDTH) : 0;

	if (box->length <= room) {
		escape_xml(file, box->name, box->length, room);
	} else if (room > 2) {
		escape_xml(file, box->name, box->length, room - 1);
		fputs("&#x2026;", file);
	}
}

/* Returns its weight. */
static uint64_t put_box(const struct graph *graph, const struct box *box)
{
	struct share *shares = graph->shares, sum = {};
	size_t count = share_out(graph, box->first, box->end, shares);
	size_t y = graph->height - FOOT - (box->row + 1) * ROW;
	double x = MARGIN + percent(box->left, graph->whole.weight) * SPAN / 100, width;
	FILE *file = graph->out->file;

	for (const struct fold *fold = box->first; fold < box->end; fold++)
		add_fold(&sum, fold);
	width = box->row ? percent(sum.weight, graph->whole.weight) * SPAN / 100 : SPAN;
	fprintf(file, "<g data-row=\"%zu\" data-weight=\"%" PRIu64 "\">", box->row, sum.weight);
	put_tooltip(graph, box, &sum, shares, count);
	fprintf(file, "<rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" fill=\"%s\"/>", x, y,
		width, ROW - 1, box_color(graph, shares, count));
	fprintf(file, "<text x=\"%.2f\" y=\"%zu\">", x + PADDING, y + ROW - 5);
	put_label(file, box, width);
	fputs("</text></g>\n", file);
	return sum.weight;
}

/* Draws what stands on @parent. Row 0 is the whole, so row N has part N - 1 of the folds. */
static void put_children(const struct graph *graph, const struct box *parent)
{
	struct box box = { .end = parent->first, .row = parent->row + 1, .left = parent->left };

	while (box.end < parent->end) {
		uint64_t weight;

		box.first = box.end;
		box.name = box.first->parts[parent->row];
		box.length = strcspn(box.name, ";");
		while (box.end < parent->end && box.end->parts[parent->row] == box.name)
			box.end++;
		weight = put_box(graph, &box);
		if (box.name[box.length])
			put_children(graph, &box);
		box.left += weight;
	}
}

struct pen {
	FILE *file;			/* NULL to measure only */
	double x;
	size_t y;
};

static void put_key(struct pen *pen, const char *color, const char *outcome, const char *text)
{
	double width = ROW + CHAR_WIDTH * (double)(strlen(text) + 2);

	if (pen->x + width > WIDTH)
		*pen = (struct pen){ pen->file, MARGIN, pen->y + ROW };
	if (pen->file) {
		fputs("<g", pen->file);
		if (outcome)
			fprintf(pen->file, " data-outcome=\"%s\"", outcome);
		fprintf(pen->file, "><rect x=\"%.0f\" y=\"%zu\" width=\"12\" height=\"12\" fill=\"%s\"/>",
			pen->x, pen->y, color);
		fprintf(pen->file, "<text x=\"%.0f\" y=\"%zu\">%s</text></g>\n", pen->x + ROW,
			pen->y + 10, text);
	}
	pen->x += width;
}

static size_t flaw_rows(const struct graph *graph)
{
	return min_u64(graph->out->flaws.count, FLAWS_MOST + 1);
}

/* They stand between the heading and the legend. */
static void put_flaws(const struct graph *graph)
{
	const struct flaws *flaws = &graph->out->flaws;
	FILE *file = graph->out->file;

	for (size_t i = 0; i < flaw_rows(graph); i++) {
		struct rendering text;
		FILE *memory = rendering_open(&text);

		if (i == FLAWS_MOST && flaws->count > i + 1)
			fprintf(memory, "and so for %zu more", flaws->count - i);
		else
			text_name(memory, flaws->items[i].message);
		rendering_close(memory);
		fputs("<text class=\"incomplete\" style=\"fill: " FLAW_COLOR "\"", file);
		fprintf(file, " x=\"%d\" y=\"%zu\">Incomplete: ", MARGIN, LEGEND_TOP + 6 + i * ROW);
		escape_xml(file, text.bytes, text.size, SIZE_MAX);
		fputs("</text>\n", file);
		free(text.bytes);
	}
}

/* Returns where it ends. */
static size_t put_legend(const struct graph *graph, FILE *file)
{
	struct pen pen = { file, MARGIN, LEGEND_TOP + flaw_rows(graph) * ROW };
	size_t failures = 0;

	for (size_t i = 0; i < graph->nr_outcomes; i++) {
		const struct share *share = &graph->legend[i];
		char buffer[OUTCOME_NAME_SIZE];
		const char *name = outcome_name(share->outcome, buffer);
		char *text = xasprintf("%s %" PRIu64, name, share->count);

		put_key(&pen, outcome_color(graph, share->outcome), name, text);
		failures += share->outcome != KS_OUTCOME_OK;
		free(text);
	}
	if (failures && failures < graph->nr_outcomes)
		put_key(&pen, MIXED_COLOR, NULL, "some calls fail");
	if (failures > 1)
		put_key(&pen, FAILURES_COLOR, NULL, "all fail, in several ways");
	return pen.y + ROW;
}

static void put_heading(const struct graph *graph, const struct totals *totals)
{
	FILE *file = graph->out->file;
	struct strings functions = {};
	struct map listed = {};
	char time[DURATION_SIZE];

	for (size_t i = 0; i < totals->nr_paths; i++) {
		const struct row *row = totals->rows[i];
		char *function = row->probe->function;

		/* The table keeps each name once. */
		if ((!totals->has_trees || row->is_root) && !map_put(&listed, (uintptr_t)function, function))
			strings_add(&functions, function);
	}
	map_free(&listed, NULL);
	fprintf(file, "<text id=\"heading\" x=\"%d\" y=\"24\">", MARGIN);
	put_list(file, &functions, "functions", 100);
	fprintf(file, "%s</text>\n<text x=\"%d\" y=\"44\">",
		totals->nr_paths ? "" : "No calls were recorded", MARGIN);
	if (totals->nr_paths) {
		fprintf(file, "%" PRIu64 " call%s, which took %s, on ", graph->whole.count,
			plural(graph->whole.count), text_duration(graph->whole.self_ns, time));
		put_list(file, &totals->hosts, "hosts", 40);
		fputs(" (", file);
		put_list(file, &totals->kernels, "kernels", 45);
		fprintf(file, "); width is %s",
			graph->out->settings.weight == WEIGHT_CALLS ? "calls" : "time");
	}
	fputs("</text>\n", file);
	strings_free(&functions);
}

static void measure(struct graph *graph)
{
	const struct fold *first = graph->folds.items, *end = first + graph->folds.count;

	graph->legend = xcalloc(KS_OUTCOME_NULL + 1, sizeof(*graph->legend));
	graph->shares = xcalloc(KS_OUTCOME_NULL + 1, sizeof(*graph->shares));
	graph->places = xcalloc(KS_OUTCOME_NULL + 1, sizeof(*graph->places));
	graph->nr_outcomes = share_out(graph, first, end, graph->legend);
	graph->rows = 1;
	for (const struct fold *fold = first; fold < end; fold++) {
		size_t rows = 1;

		for (const char **part = fold->parts; *part; part++)
			rows++;
		graph->rows = rows > graph->rows ? rows : graph->rows;
		add_fold(&graph->whole, fold);
	}
	graph->height = put_legend(graph, NULL) + MARGIN + graph->rows * ROW + FOOT;
}

static const char style[] =
	"text { font: 12px 'DejaVu Sans Mono', Menlo, Consolas, monospace; fill: #1b1b1b; }\n"
	"#heading { font-size: 17px; font-weight: bold; }\n"
	"#boxes rect { stroke: white; stroke-width: 0.3; }\n"
	"#boxes g, [data-outcome], .button { cursor: pointer; }\n"
	"#boxes g:hover rect { stroke: black; stroke-width: 1; }\n"
	"#boxes .match rect { fill: #7df09a; }\n"
	".button { fill: #0b57d0; text-anchor: end; }\n"
	".faded { opacity: 0.45; }\n"
	".hidden { display: none; }\n";

static void write_totals(struct output *out, const struct totals *totals)
{
	struct graph graph = { .out = out };
	FILE *file = out->file;
	struct box root;

	folds_from(&graph.folds, totals, out->settings.weight);
	measure(&graph);
	root = (struct box){ graph.folds.items, graph.folds.items + graph.folds.count, "all",
			     strlen("all"), 0, 0 };

	fprintf(file, "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %zu\"", WIDTH,
		graph.height);
	fprintf(file, " width=\"%d\" height=\"%zu\">\n<style>\n%s</style>\n", WIDTH, graph.height,
		style);
	fputs("<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n", file);
	put_heading(&graph, totals);
	put_flaws(&graph);
	fputs("<g id=\"legend\">\n", file);
	put_legend(&graph, file);
	fprintf(file, "</g>\n<g id=\"boxes\" data-padding=\"%d\" data-char-width=\"%.1f\">\n",
		PADDING, CHAR_WIDTH);
	put_box(&graph, &root);
	put_children(&graph, &root);
	fprintf(file, "</g>\n<text id=\"details\" x=\"%d\" y=\"%zu\"/>\n", MARGIN,
		graph.height - MARGIN);
	fprintf(file, "<script><![CDATA[\n%s]]></script>\n</svg>\n", svg_script);
	free(graph.legend);
	free(graph.shares);
	free(graph.places);
	folds_free(&graph.folds);
}

const struct format format_svg = {
	.name = "svg",
	.totals = write_totals,
};
