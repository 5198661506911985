// SPDX-License-Identifier: GPL-2.0
/* Chooses what of a tree people see: what took the time, and what failed. */
#include <inttypes.h>

#include "format/text.h"
#include "line.h"
#include "overhead.h"
#include "print.h"

/* A branch is short if it takes less than this part of the root's time. */
#define SHORT_PART	20
/* A tree that has no more lines than this keeps its short branches. */
#define FEW_LINES	40
/* The slowest path goes on into a callee that takes this part of its caller's time. */
#define SLOWEST_PART	4

struct page {
	struct output *out;
	const struct tree_view *view;
	const struct tree *tree;
	const struct node *failure;
	uint64_t short_ns;
};

static bool can_open(const struct page *page, const struct repeat *repeat)
{
	return view_shows_children(page->view, repeat->nodes[0]);
}

/* Takes the lines below @repeat from *@left. Returns false if there are more than that. */
static bool fits(const struct page *page, const struct repeat *repeat, size_t *left)
{
	struct level level;
	bool fit;

	if (!can_open(page, repeat) || repeat->nodes[0]->interrupt)
		return true;
	level_fold(&level, repeat, page->failure);
	fit = level.count <= *left;
	if (fit)
		*left -= level.count;
	for (size_t i = 0; fit && i < level.count; i++)
		fit = fits(page, &level.repeats[i], left);
	level_free(&level);
	return fit;
}

static bool is_short(const struct page *page, const struct repeat *repeat)
{
	const struct node *node = repeat->nodes[0];

	/* What the failing call itself called holds its reason. */
	if (repeat->holds_failure || node->parent == page->failure)
		return false;
	return repeat->total_ns < page->short_ns && node->kind != KS_NODE_MESSAGE;
}

static bool continues_slowest(const struct line *line, uint64_t ns)
{
	return line->slowest && ns && ns >= line->repeat->total_ns / SLOWEST_PART;
}

static const struct repeat *slowest_of(const struct level *level, const struct line *line)
{
	const struct repeat *slowest = NULL;

	for (size_t i = 0; i < level->count; i++)
		if (!slowest || level->repeats[i].total_ns > slowest->total_ns)
			slowest = &level->repeats[i];
	return slowest && continues_slowest(line, slowest->total_ns) ? slowest : NULL;
}

static void print_folded(const struct page *page, struct line line);

static void print_level(const struct page *page, const struct level *level,
			const struct repeat *slowest)
{
	const struct repeat *end = level->repeats + level->count, *next;

	for (const struct repeat *first = level->repeats; first < end; first = next) {
		uint64_t calls = 0;

		for (next = first; next < end && next != slowest && is_short(page, next); next++)
			calls += next->calls;
		if (next - first > 1 && calls) {
			line_print_short(page->out, first, next - first);
		} else {
			print_folded(page, (struct line){ first, .slowest = first == slowest });
			next = first + 1;
		}
	}
}

static void print_folded(const struct page *page, struct line line)
{
	const struct repeat *repeat = line.repeat;
	const struct node *node = repeat->nodes[0];
	struct level level = {};

	if (can_open(page, repeat) && !node->interrupt) {
		level_fold(&level, repeat, page->failure);
		line.open = !node->parent || !level.count;
	}
	for (size_t i = 0; i < level.count; i++)
		line.open |= !is_short(page, &level.repeats[i]) &&
			     (repeat->total_ns >= page->short_ns || repeat->holds_failure);
	line_print(page->out, page->tree, &line);
	if (line.open && level.count)
		print_level(page, &level, slowest_of(&level, &line));
	if (line.open)
		line_print_lost(page->out, repeat);
	level_free(&level);
}

static void print_all(const struct page *page, const struct node *node, bool slowest)
{
	struct repeat repeat = { .nodes = &node, .count = 1 };
	struct line line = { &repeat, slowest, can_open(page, &repeat) };
	const struct node *longest = NULL;

	repeat_sum(&repeat, page->failure);
	line_print(page->out, page->tree, &line);
	if (!line.open)
		return;
	for_each_child(child, node)
		if (!longest || node_duration(child) > node_duration(longest))
			longest = child;
	for_each_child(child, node) {
		if (node_is_shown(child))
			print_all(page, child, child == longest &&
				  continues_slowest(&line, node_duration(child)));
	}
	line_print_lost(page->out, &repeat);
}

static void print_footer(struct output *out, const struct tree *tree)
{
	uint64_t total_ns = node_duration(tree_root(tree)), asleep_ns = 0, preempted_ns = 0;
	struct overhead overhead = tree_overhead(tree);
	char time[DURATION_SIZE], each[DURATION_SIZE];
	FILE *file = out->file;

	for (const struct node *node = tree->nodes; node < node_end(tree->nodes); node++) {
		if (node->kind == KS_NODE_SLEEP && node_was_preempted(node))
			preempted_ns += node_duration(node);
		else if (node->kind == KS_NODE_SLEEP)
			asleep_ns += node_duration(node);
	}
	fprintf(file, "   %" PRIu64 " call%s inside", overhead.calls, plural(overhead.calls));
	if (asleep_ns)
		fprintf(file, "; asleep %s", text_duration(asleep_ns, time));
	if (preempted_ns)
		fprintf(file, "; preempted %s", text_duration(preempted_ns, time));
	if (overhead.call_ns)
		fprintf(file, "; tracing took about %s (%.0f%%), %s a call",
			text_duration(overhead.total_ns, time), percent(overhead.total_ns, total_ns),
			text_duration(overhead.call_ns, each));
	else if (overhead.calls)
		fputs("; times include tracing them", file);
	putc('\n', file);
}

static void print_losses(struct output *out, const struct tree *tree)
{
	const char *reason;

	if (tree->flags & KS_TREE_TOO_BIG)
		reason = "it grew past --tree-size";
	else if (tree->flags & KS_TREE_REPEAT)
		reason = "earlier ones had the same failures, so 'why' only counted it";
	else if (tree->flags & KS_TREE_NO_ROOM)
		reason = "other trees had taken the memory; filter more, or raise --tree-size";
	else if (tree->lost)
		reason = "too many calls were open at once; raise --maxactive";
	else
		return;
	text_style(out, STYLE_BAD);
	fprintf(out->file, "   this tree was cut: %s", reason);
	text_style(out, STYLE_PLAIN);
	putc('\n', out->file);
}

void tree_print_text(struct output *out, const struct tree_view *view, const struct call *root,
		     const struct host *host, const struct node *origin)
{
	struct page page = { out, view, root->tree, origin, 0 };
	const struct node *node = tree_root(root->tree);
	struct repeat repeat = { .nodes = &node, .count = 1 };
	size_t lines = FEW_LINES;

	format_text.call(out, root, host);
	line_print_heading(out);
	if (view->all) {
		print_all(&page, node, true);
	} else {
		repeat_sum(&repeat, page.failure);
		if (!fits(&page, &repeat, &lines))
			page.short_ns = repeat.total_ns / SHORT_PART;
		print_folded(&page, (struct line){ &repeat, .slowest = true });
	}
	print_footer(out, root->tree);
	print_losses(out, root->tree);
	putc('\n', out->file);
}
