// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "format/text.h"
#include "lib/escape.h"
#include "print.h"

#define MAX_MESSAGES	8
/* More would hide the value. */
#define MAX_REASON_ARGS	2

static void print_outcome(struct output *out, const char *before, const struct node *node)
{
	char buffer[OUTCOME_NAME_SIZE];

	fputs(before, out->file);
	text_style(out, STYLE_BAD);
	fputs(outcome_name(node_value(node).outcome, buffer), out->file);
	text_style(out, STYLE_PLAIN);
}

static void print_function(struct output *out, const char *before, const struct node *node)
{
	fputs(before, out->file);
	text_function(out, node->probe);
	if (node->probe->module) {
		fputs(" [", out->file);
		text_name(out->file, node->probe->module);
		putc(']', out->file);
	}
}

static void print_root(struct output *out, const struct failure *failure, bool args)
{
	struct call call = failure_call(failure, tree_root(failure->cause.tree));
	const char *name = syscall_name(call.probe);

	text_style(out, STYLE_BOLD);
	text_name(out->file, name ? name : call.probe->function);
	text_style(out, STYLE_PLAIN);
	if (args && call.probe->nr_args)
		text_args(out->file, &call);
	else if (name)
		fputs("(2)", out->file);
}

static void print_call(struct output *out, const struct failure *failure, const struct node *node)
{
	struct call call = failure_call(failure, node);

	if (call.probe->nr_args <= MAX_REASON_ARGS) {
		text_signature(out, &call);
		return;
	}
	text_function(out, call.probe);
	fputs("(...) = ", out->file);
	text_value(out, &call);
}

static void print_heading(struct output *out, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;

	if (cause->failed->parent && !failure->hidden)
		print_function(out, "", cause->failed);
	else
		print_root(out, failure, false);
	if (failure->hidden)
		print_function(out, " succeeded, but in it ", cause->failed);
	print_outcome(out, " failed with ", cause->failed);
	print_function(out, cause->unseen ? ", which began in or below " : ", which began in ",
		       cause->origin);
	if (node_value(cause->origin).outcome != node_value(cause->failed).outcome &&
	    (!cause->reader || node_has_errno(cause->origin)))
		print_outcome(out, ", as ", cause->origin);
	putc('\n', out->file);
}

static void print_count(struct output *out, const struct failure *failure)
{
	fprintf(out->file, "%" PRIu64 " call%s, %sby ", failure->count, plural(failure->count),
		failure->count > 1 ? "one " : "");
	text_task(out, &failure->tree->task);
}

static void print_site(struct output *out, const struct node *node)
{
	const struct stack *stack = node->stack;

	if (stack->nr_frames > 1 && !link_of(node).broken) {
		fputs(", called at ", out->file);
		text_frame(out, &stack->frames[stack->nr_frames - 1]);
	}
}

/* A guess at the reason is of no use beside the test that is known to have decided. */
static bool shows_reason(const struct failure *failure)
{
	const struct cause *cause = &failure->cause;

	return cause->reason && !tests_mention(&failure->explanation, cause->reason->probe->function) &&
	       (cause->proved || !deciding_statement(&failure->explanation));
}

static void print_reasons(struct output *out, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;

	if (shows_reason(failure)) {
		fputs(cause->proved ? "  because " : "  likely because ", out->file);
		print_call(out, failure, cause->reason);
		print_site(out, cause->reason);
		putc('\n', out->file);
	} else if (!cause->reason && cause->after && !failure->explanation.nr_candidates) {
		fputs("  after the call to ", out->file);
		text_function(out, cause->after->probe);
		print_site(out, cause->after);
		putc('\n', out->file);
	}
	tests_print_statements(out, &failure->explanation);
	if (cause->reason_origin) {
		print_outcome(out, "  the ", cause->reason);
		print_function(out, " from ", cause->reason);
		print_function(out, " began in ", cause->reason_origin);
		putc('\n', out->file);
	}
	tests_print_place(out, failure);
}

static void print_second_run(FILE *file, const struct failure *failure)
{
	const char *end = deciding_statement(&failure->explanation) ? "" : ", so its test is not known";
	const struct second_run *second = failure->second_run;
	char buffer[OUTCOME_NAME_SIZE];

	if (second->result == RERUN_NOT_REPEATED)
		fprintf(file, "  the failure did not come again%s\n", end);
	else if (second->result == RERUN_DIFFERENT)
		fprintf(file, "  the second time it failed differently, with %s%s\n",
			outcome_name(second->other_outcome, buffer), end);
	else if (second->result == RERUN_UNPROBED)
		fprintf(file, "  its comparisons could not be probed%s\n", end);
	else if (second->result == RERUN_LOST)
		fputs("  what the second run saw does not lead to one test, as happens after a fault or in a full tree\n",
		      file);
	if (second->other_arguments)
		fputs("  the values are from the second run, whose call had other arguments\n", file);
	if (second->settled)
		fputs("  the second run ruled out another origin that the first had left open\n", file);
}

static void print_messages(struct output *out, const struct strings *messages)
{
	size_t first = messages->count > MAX_MESSAGES ? messages->count - MAX_MESSAGES : 0;

	if (first)
		fprintf(out->file, "  the kernel said: (%zu earlier message%s, which -f json has)\n",
			first, plural(first));
	for (size_t i = first; i < messages->count; i++) {
		fputs("  the kernel said: ", out->file);
		escape_controls(out->file, messages->items[i]);
		putc('\n', out->file);
	}
}

static void print_doubts(struct output *out, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;

	for (size_t i = 0; i < cause->nr_alternatives; i++) {
		const struct node *origin = cause->alternatives[i].origin;

		print_function(out, "  or else it began in ", origin);
		if (origin->parent)
			print_site(out, origin);
		putc('\n', out->file);
	}
	if (failure->runner_up)
		fputs("  the next failure below fits what the command did just as well\n", out->file);
}

static void print_notes(struct output *out, const struct cause *cause)
{
	if (cause->reader) {
		print_function(out, "note: the errno was stored on its way up, and ", cause->reader);
		fputs(" took it from there\n", out->file);
	}
	if (cause->stored && !cause->reason) {
		print_function(out, "note: ", cause->origin);
		fputs(" read the errno from memory, where a callee, an interrupt or another task left it\n",
		      out->file);
	}
	if (cause->lost)
		fprintf(out->file, "note: %" PRIu64 " call%s on the error's way %s lost; one may be the origin\n",
			cause->lost, plural(cause->lost), cause->lost == 1 ? "was" : "were");
}

void failure_print_text(const struct why_view *view, const struct failure *failure)
{
	struct output *out = view->out;

	losses_print_doubt(view->losses, out);
	print_heading(out, failure);
	print_reasons(out, failure);
	if (failure->second_run)
		print_second_run(out->file, failure);
	print_messages(out, &failure->messages);
	print_doubts(out, failure);
	print_count(out, failure);
	fputs(": ", out->file);
	print_root(out, failure, true);
	putc('\n', out->file);
	failure_print_path(view, failure);
	print_notes(out, &failure->cause);
}

void failure_print_line(const struct why_view *view, const struct failure *failure, bool with_test)
{
	struct output *out = view->out;

	fprintf(out->file, "%7" PRIu64 "  ", failure->count);
	print_root(out, failure, false);
	if (failure->names.count) {
		fputs(" \"", out->file);
		text_name(out->file, failure->names.items[0]);
		putc('"', out->file);
	}
	print_outcome(out, failure->cause.failed->parent ? " had " : " ", failure->cause.failed);
	print_function(out, failure->cause.failed->parent ? " inside, from " : " from ",
		       failure->cause.origin);
	if (with_test)
		tests_print_brief(out, &failure->explanation);
	putc('\n', out->file);
}
