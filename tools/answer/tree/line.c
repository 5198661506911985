// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "format/print.h"
#include "format/text.h"
#include "line.h"
#include "stream/link.h"

#define TIME_WIDTH	11
#define NAMES_MOST	3
#define LONG_SLEEP_NS	NS_PER_MS

void line_print_heading(struct output *out)
{
	text_style(out, STYLE_DIM);
	fprintf(out->file, "   %*s%*s", TIME_WIDTH, "total", TIME_WIDTH + 1, "self");
	text_style(out, STYLE_PLAIN);
	putc_unlocked('\n', out->file);
}

static void print_mark(struct output *out, bool wanted, enum style style, char mark)
{
	if (wanted)
		text_style(out, style);
	putc_unlocked(wanted ? mark : ' ', out->file);
	if (wanted)
		text_style(out, STYLE_PLAIN);
}

static void print_times(struct output *out, uint64_t total_ns, const uint64_t *self_ns)
{
	char total[DURATION_SIZE], self[DURATION_SIZE];

	fprintf(out->file, "%*s %*s  ", TIME_WIDTH, text_duration(total_ns, total), TIME_WIDTH,
		self_ns ? text_duration(*self_ns, self) : "");
}

static void print_indent(struct output *out, unsigned int depth)
{
	text_style(out, STYLE_DIM);
	while (depth--)
		print_string(out->file, "| ");
	text_style(out, STYLE_PLAIN);
}

static bool have_same_args(const struct repeat *repeat)
{
	const struct node *first = repeat->nodes[0];

	for (size_t i = 1; i < repeat->count; i++)
		if (repeat->nodes[i]->size != first->size ||
		    memcmp(repeat->nodes[i]->bytes, first->bytes, first->size) != 0)
			return false;
	return true;
}

static bool have_same_value(const struct repeat *repeat)
{
	for (size_t i = 1; i < repeat->count; i++)
		if (node_value(repeat->nodes[i]).bits != node_value(repeat->nodes[0]).bits)
			return false;
	return true;
}

/* What differs among the calls is printed as "...". */
static void print_call(struct output *out, const struct tree *tree, const struct repeat *repeat)
{
	struct call call;

	node_call(tree, repeat->nodes[0], &call);
	text_function(out, call.probe);
	if (probe_has_args(call.probe) && have_same_args(repeat))
		text_args(out->file, &call);
	else if (probe_has_args(call.probe))
		print_string(out->file, "(...)");
	if (!call.returned)
		print_string(out->file, " <return not seen>");
	if (call.value.form == KS_FORM_NONE)
		return;
	print_string(out->file, " = ");
	if (have_same_value(repeat))
		text_value(out, &call);
	else
		print_string(out->file, "...");
}

static void print_message_text(struct output *out, const struct node *node)
{
	size_t length = strnlen(node->bytes, node->size);

	if (length && ((const char *)node->bytes)[length - 1] == '\n')
		length--;
	print_string(out->file, "<message> \"");
	text_escape(out->file, node->bytes, length);
	putc_unlocked('"', out->file);
}

/* Of several sleeps, the longest speaks for all. */
static void print_waker(struct output *out, const struct repeat *repeat)
{
	const struct node *longest = repeat->nodes[0];
	const struct frame *frame;
	struct task task;
	char *who;

	for (size_t i = 1; i < repeat->count; i++)
		if (node_duration(repeat->nodes[i]) > node_duration(longest))
			longest = repeat->nodes[i];
	if (!node_link(longest) || node_duration(longest) < LONG_SLEEP_NS)
		return;

	task = link_task(node_link(longest));
	who = task_in_words(&task);
	print_string(out->file, repeat->count > 1 ? "  [the longest was woken by " : "  [woken by ");
	text_name(out->file, who);
	frame = waker_frame(longest);
	if (frame) {
		print_string(out->file, ", from ");
		text_frame(out, frame);
	}
	putc_unlocked(']', out->file);
	free(who);
}

static void print_what(struct output *out, const struct tree *tree, const struct repeat *repeat)
{
	const struct node *node = repeat->nodes[0];

	if (node_is_call(node) && !node->interrupt) {
		print_call(out, tree, repeat);
		return;
	}
	text_style(out, STYLE_NAME);
	if (node->kind == KS_NODE_MESSAGE)
		print_message_text(out, node);
	else
		print_string(out->file, node->interrupt ? "<interrupt>" : sleep_name(node));
	text_style(out, STYLE_PLAIN);
}

static void print_lost_inside(struct output *out, uint64_t lost)
{
	if (!lost)
		return;
	text_style(out, STYLE_BAD);
	fprintf(out->file, "  [%" PRIu64 " lost inside]", lost);
	text_style(out, STYLE_PLAIN);
}

/* Says what a line that is not open stands for, besides its own nodes. */
static void print_hidden(struct output *out, const struct repeat *repeat)
{
	const struct node *node = repeat->nodes[0];
	uint64_t calls = repeat->calls - (node_is_call(node) ? repeat->count : 0);

	if (calls && !node->interrupt) {
		text_style(out, STYLE_DIM);
		fprintf(out->file, "  [%" PRIu64 " call%s inside]", calls, plural(calls));
		text_style(out, STYLE_PLAIN);
	}
	print_lost_inside(out, repeat->lost_inside);
}

void line_print(struct output *out, const struct tree *tree, const struct line *line)
{
	const struct repeat *repeat = line->repeat;
	const struct node *node = repeat->nodes[0];
	FILE *file = out->file;

	putc_unlocked(' ', file);
	print_mark(out, repeat->holds_failure, STYLE_BAD, '!');
	print_mark(out, line->slowest, STYLE_BOLD, '*');
	if (line->slowest)
		text_style(out, STYLE_BOLD);
	if (node->kind == KS_NODE_MESSAGE)
		fprintf(file, "%*s", 2 * TIME_WIDTH + 3, "");
	else
		print_times(out, repeat->total_ns, node->interrupt ? NULL : &repeat->self_ns);
	print_indent(out, node->depth);
	print_what(out, tree, repeat);
	/* One interrupt can leave several nodes, so their number says nothing. */
	if (repeat->count > 1 && !node->interrupt)
		fprintf(file, " \u00d7%zu", repeat->count);
	if (node->kind == KS_NODE_SLEEP)
		print_waker(out, repeat);
	if (node_is_call(node) && (node->flags & KS_NODE_PRUNED))
		print_string(file, "  [callees not kept]");
	if (!line->open)
		print_hidden(out, repeat);
	putc_unlocked('\n', file);
}

static void print_names(FILE *file, const struct repeat *repeats, size_t count)
{
	const struct probe *named[NAMES_MOST];
	size_t nr_named = 0;

	for (size_t i = 0; i < count; i++) {
		const struct node *node = repeats[i].nodes[0];
		bool skip = !node_is_call(node) || node->interrupt;

		for (size_t at = 0; at < nr_named; at++)
			skip |= named[at] == node->probe;
		if (skip)
			continue;
		print_string(file, nr_named ? ", " : ": ");
		if (nr_named == NAMES_MOST) {
			print_string(file, "...");
			return;
		}
		text_name(file, node->probe->function);
		named[nr_named++] = node->probe;
	}
}

void line_print_short(struct output *out, const struct repeat *repeats, size_t count)
{
	uint64_t total_ns = 0, calls = 0, lost = 0;

	for (size_t i = 0; i < count; i++) {
		total_ns += repeats[i].total_ns;
		calls += repeats[i].calls;
		lost += repeats[i].lost_inside;
	}
	print_string(out->file, "   ");
	text_style(out, STYLE_DIM);
	print_times(out, total_ns, NULL);
	print_indent(out, repeats->nodes[0]->depth);
	text_style(out, STYLE_DIM);
	fprintf(out->file, "[%" PRIu64 " short call%s", calls, plural(calls));
	print_names(out->file, repeats, count);
	putc_unlocked(']', out->file);
	text_style(out, STYLE_PLAIN);
	print_lost_inside(out, lost);
	putc_unlocked('\n', out->file);
}

void line_print_lost(struct output *out, const struct repeat *repeat)
{
	bool saturated = false;

	if (!repeat->lost)
		return;
	for (size_t i = 0; i < repeat->count; i++)
		saturated |= repeat->nodes[i]->parent && repeat->nodes[i]->lost == UINT16_MAX;
	fprintf(out->file, "%*s", 2 * TIME_WIDTH + 6, "");
	print_indent(out, repeat->nodes[0]->depth + 1);
	text_style(out, STYLE_BAD);
	fprintf(out->file, "[%s%" PRIu64 " call%s lost here]", saturated ? "at least " : "",
		repeat->lost, plural(repeat->lost));
	text_style(out, STYLE_PLAIN);
	putc_unlocked('\n', out->file);
}
