// SPDX-License-Identifier: GPL-2.0
/* The error's way up, as one stack with a value at each probed frame. */
#include <string.h>

#include "format/text.h"
#include "print.h"

static void print_frames(struct output *out, const struct frame *frames, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		text_frame_lines(out, &frames[i]);
		putc('\n', out->file);
	}
}

static bool has_string(const struct call *call, const struct argument *wanted)
{
	for (unsigned int i = 0; i < call->probe->nr_args; i++)
		if (call->args[i].bytes && call->args[i].length == wanted->length &&
		    !memcmp(call->args[i].bytes, wanted->bytes, wanted->length))
			return true;
	return false;
}

/* A string is shown where it first appears on the way down, as is the path of an interpreter. */
static bool has_new_string(const struct failure *failure, const struct node *node)
{
	struct call call = failure_call(failure, node);

	for (unsigned int i = 0; i < call.probe->nr_args; i++) {
		bool is_new = call.args[i].bytes && call.args[i].length && !call.args[i].withheld;

		for (const struct node *above = node->parent; is_new && above; above = above->parent) {
			struct call outer = failure_call(failure, above);

			is_new = !has_string(&outer, &call.args[i]);
		}
		if (is_new)
			return true;
	}
	return false;
}

static bool shows_args(const struct why_view *view, const struct failure *failure,
		       const struct node *node)
{
	if (!node->probe->nr_args || view->args)
		return node->probe->nr_args && view->args;
	if (view->brief)
		return false;
	return node == failure->cause.origin || (node->parent && has_new_string(failure, node));
}

/*
 * At @site if the function has a frame on the way. Otherwise it gets no source line:
 * only that of its start is known, which would read as the line that failed.
 */
static void print_step(const struct why_view *view, const struct failure *failure,
		       const struct node *node, const struct frame *site)
{
	struct frame start = { .function = node->probe->function, .module = node->probe->module };
	struct call call = failure_call(failure, node);
	struct output *out = &view->page->out;

	if (node->stack->nr_frames && node->stack->frames[0].function)
		start.function = node->stack->frames[0].function;
	text_frame_lines(out, site ? site : &start);
	if (shows_args(view, failure, node)) {
		putc(' ', out->file);
		text_args(out->file, &call);
	}
	if (call.value.form != KS_FORM_NONE) {
		fputs(" = ", out->file);
		text_value(out, &call);
	}
}

void failure_print_path(const struct why_view *view, const struct failure *failure)
{
	const struct stack *callers = tree_root(failure->tree)->stack;
	const struct node *below = NULL;
	struct output *out = &view->page->out;

	for (const struct node *node = failure->cause.origin; node; below = node, node = node->parent) {
		struct link link = below && !below->joined ? link_of(below) : (struct link){};

		if (below && below->joined) {
			if (!view->brief && below->stack->nr_frames)
				print_frames(out, below->stack->frames + 1, below->stack->nr_frames - 1);
			joint_print_text(out, node_joint(failure->cause.tree, below));
			below = NULL;
		}
		print_frames(out, link.unprobed, link.nr_unprobed);
		if (link.broken)
			fputs(" => <frames missing>\n", out->file);
		print_step(view, failure, node, link.site);
		fputs(below && link_is_tail_call(&link) ? ", by a tail call\n" : "\n", out->file);
	}
	/* Every system call has the same ones. */
	if (view->brief && (tree_root(failure->tree)->probe->syscall || failure->form != FAILED_CALL))
		return;
	if (callers->nr_frames)
		print_frames(out, callers->frames + 1, callers->nr_frames - 1);
	if (callers->truncated)
		fputs(" => <truncated>\n", out->file);
	if (callers->incomplete)
		fputs(" => <incomplete>\n", out->file);
}
