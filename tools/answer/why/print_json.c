// SPDX-License-Identifier: GPL-2.0
#include "format/json.h"
#include "print.h"

/* The members of a "return" object, with the whole stack that @node was entered on. */
static void print_members(FILE *file, const struct failure *failure, const struct node *node)
{
	struct call call = failure_call(failure, node);

	call.stack = node_whole_stack(node);
	json_call(file, &call);
	stack_free(call.stack);
}

static void print_return(FILE *file, const struct failure *failure, const struct node *node)
{
	fputs("{\"type\":\"return\"", file);
	print_members(file, failure, node);
	putc('}', file);
}

static void print_member(FILE *file, const char *key, const struct failure *failure,
			 const struct node *node)
{
	if (!node)
		return;
	fprintf(file, ",\"%s\":", key);
	print_return(file, failure, node);
}

static void print_flag(FILE *file, const char *key, bool set)
{
	if (set)
		fprintf(file, ",\"%s\":true", key);
}

static void print_link(FILE *file, const struct node *below)
{
	struct link link = below ? link_of(below) : (struct link){};

	fputs(",\"unprobed\":[", file);
	for (size_t i = 0; i < link.nr_unprobed; i++) {
		fputs(i ? "," : "", file);
		json_frame(file, &link.unprobed[i]);
	}
	putc(']', file);
	if (link.site) {
		fputs(",\"site\":", file);
		json_frame(file, link.site);
	}
	print_flag(file, "frames_missing", link.broken);
	print_flag(file, "tail_call", below && link_is_tail_call(&link));
}

static const struct node *fork_in(const struct cause *cause, const struct node *node)
{
	for (size_t i = 0; i < cause->nr_alternatives; i++)
		if (cause->alternatives[i].fork && cause->alternatives[i].fork->parent == node)
			return cause->alternatives[i].fork;
	return NULL;
}

/* It ends with the call that the object is about, unless the errno came from outside that. */
static void print_path(FILE *file, const struct failure *failure, const struct node *last)
{
	const struct node *below = NULL;

	for (const struct node *node = failure->cause.origin; node && below != last;
	     below = node, node = node->parent) {
		struct call call = failure_call(failure, node);

		fprintf(file, "%s{\"duration_ns\":%llu", below ? "," : ",\"path\":[",
			(unsigned long long)call.duration_ns);
		json_function(file, call.probe);
		json_args(file, &call);
		json_value(file, &call);
		print_link(file, below);
		print_flag(file, "changed", outcome_changes(below, node));
		print_member(file, "alternative", failure, fork_in(&failure->cause, node));
		putc('}', file);
	}
	putc(']', file);
}

static void print_alternatives(FILE *file, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;

	fputs(",\"alternatives\":[", file);
	for (size_t i = 0; i < cause->nr_alternatives; i++) {
		fputs(i ? "," : "", file);
		print_return(file, failure, cause->alternatives[i].origin);
	}
	if (failure->runner_up) {
		fputs(cause->nr_alternatives ? "," : "", file);
		print_return(file, failure->runner_up, failure->runner_up->cause.origin);
	}
	putc(']', file);
}

static void print_messages(FILE *file, const struct strings *messages)
{
	fputs(",\"messages\":[", file);
	for (size_t i = 0; i < messages->count; i++) {
		fputs(i ? "," : "", file);
		json_string(file, messages->items[i]);
	}
	putc(']', file);
}

void failure_print_json(const struct why_view *view, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;
	const struct node *entry = failure->hidden ? tree_root(cause->tree) : cause->failed;
	FILE *file = view->out->file;

	fputs("{\"type\":\"why\"", file);
	json_number_member(file, "count", failure->count);
	print_members(file, failure, entry);
	print_member(file, "inside", failure, failure->hidden ? cause->failed : NULL);
	print_member(file, "origin", failure, cause->origin);
	print_member(file, "reason", failure, cause->reason);
	print_member(file, "reason_origin", failure, cause->reason_origin);
	print_member(file, "after", failure, cause->after);
	print_member(file, "reader", failure, cause->reader);
	print_alternatives(file, failure);
	print_messages(file, &failure->messages);
	print_path(file, failure, entry);
	print_flag(file, "proved", cause->reason ? cause->proved : cause->placed);
	print_flag(file, "likely", failure->likely);
	print_flag(file, "guessed", cause->guessed);
	json_number_member(file, "lost", cause->lost);
	json_number_member(file, "missed", view->losses->missed_callees);
	losses_print_json(view->losses, file);
	fputs("}\n", file);
}
