// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "format/text.h"
#include "lib/escape.h"
#include "print.h"
#include "stream/clues.h"
#include "stream/statuses.h"

#define MAX_MESSAGES	8
#define MAX_BRIEF_MESSAGES 3
/* More would hide the value. */
#define MAX_REASON_ARGS	2

static void print_errno(struct output *out, const char *before, int32_t outcome)
{
	char buffer[OUTCOME_NAME_SIZE];

	fputs(before, out->file);
	text_style(out, STYLE_BAD);
	fputs(outcome_name(outcome, buffer), out->file);
	text_style(out, STYLE_PLAIN);
}

static void print_outcome(struct output *out, const char *before, const struct node *node)
{
	print_errno(out, before, node_value(node).outcome);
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

static bool is_32_bit(const struct failure *failure)
{
	const struct ks_rec_seccomp *seccomp = tree_seccomp(failure->cause.tree);

	return seccomp ? seccomp_is_32_bit(seccomp) : syscall_is_32_bit(tree_root(failure->tree)->probe->function);
}

/* "openat(2)", or with @args "openat(dfd=-100, ...)". */
static void print_root(struct output *out, const struct failure *failure, bool args)
{
	struct call call = failure_call(failure, tree_root(failure->cause.tree));

	fputs(is_32_bit(failure) ? "32-bit " : "", out->file);
	text_style(out, STYLE_BOLD);
	text_name(out->file, *failure->call ? failure->call : call.probe->function);
	text_style(out, STYLE_PLAIN);
	if (args && call.probe->nr_args && failure->form != FAILED_SECCOMP)
		text_args(out->file, &call);
	else if (*failure->call)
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

/* "NF_DROP", or else the errno. */
static void print_status(struct output *out, const char *before, const struct node *node)
{
	const char *name = status_name(node->probe->ret, node_value(node).bits);

	if (name)
		fprintf(out->file, "%s%s", before, name);
	else
		print_outcome(out, before, node);
}

static void print_device(struct output *out, const struct passage *passage)
{
	if (*passage->device) {
		fputs(", on ", out->file);
		text_name(out->file, passage->device);
	}
}

/* What follows "its packets were". */
static void print_drop(struct output *out, const struct failure *failure)
{
	const struct passage *passage = &failure->passage;
	const struct node *origin = failure->cause.origin;

	print_function(out, passage->kind == PASSAGE_DROP ? " dropped in " : " refused in ",
		       passage->dropper ?: origin);
	if (*passage->reason) {
		fputs(" (", out->file);
		text_name(out->file, passage->reason);
		putc(')', out->file);
	}
	print_device(out, passage);
	if (passage->dropper) {
		print_outcome(out, ", for ", origin);
		print_function(out, " from ", origin);
	}
}

static void print_origin(struct output *out, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;
	const struct node *origin = cause->origin;

	if (failure->passage.kind) {
		fputs(failure->passage.kind == PASSAGE_DROP ? ": its packets were" : ": its packet was", out->file);
		print_drop(out, failure);
		return;
	}
	if (failure_was_only_found(failure)) {
		print_function(out, obstacles_have(&failure->obstacles, OBSTACLE_EARLIER) ?
				    ", for an earlier error that was found in " :
				    ", which was stored elsewhere and only read in ", origin);
		return;
	}
	fputs(failure_is_tied_by_time(failure) ? ", which probably began" : ", which began", out->file);
	print_function(out, cause->unseen ? " in or below " : " in ", origin);
	print_device(out, &failure->passage);
	if (node_failed(origin) && ks_type_is_status(origin->probe->ret))
		print_status(out, ", as ", origin);
	else if (node_value(origin).outcome != (failure->tree->is_implied && failure->form != FAILED_CALL ?
						failure->error : node_value(cause->failed).outcome) &&
		 ((!cause->reader && !cause->tree->nr_joints) || node_has_errno(origin)))
		print_outcome(out, ", as ", origin);
}

static void print_unbound(struct output *out, const struct failure *failure)
{
	char *driver = clue_string(failure->cause.origin, "driver"), *bus = clue_string(failure->cause.origin, "bus");

	print_root(out, failure, false);
	fputs(" succeeded, but no device matched the driver \"", out->file);
	text_name(out->file, driver ?: "");
	fputs("\" on the bus ", out->file);
	text_name(out->file, bus ?: "?");
	fputs(", so its probe was never tried", out->file);
	free(driver);
	free(bus);
}

static void print_short_write(struct output *out, const struct failure *failure)
{
	const struct tree *tree = failure->cause.tree;
	uint64_t asked = tree_note(tree, KS_NODE_SHORT_WRITE, 0)->raw;

	print_root(out, failure, false);
	fprintf(out->file, " wrote only %" PRIu64 " of ", tree_root(tree)->raw);
	if (asked)
		fprintf(out->file, "%" PRIu64 " bytes", asked);
	else
		fputs("its bytes", out->file);
	if (!failure->error) {
		fputs(", and no call in it gave an errno for that", out->file);
		return;
	}
	print_errno(out, ", and swallowed ", failure->error);
	print_origin(out, failure);
}

static void print_refusal(struct output *out, const struct failure *failure)
{
	print_root(out, failure, false);
	if (failure->error)
		print_errno(out, " failed with ", failure->error);
	else
		fputs(" was not run", out->file);
	fputs(", as a seccomp filter refused it", out->file);
}

void failure_print_heading(struct output *out, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;

	if (failure->form == FAILED_SECCOMP) {
		print_refusal(out, failure);
	} else if (failure->form == FAILED_SHORT) {
		print_short_write(out, failure);
	} else if (failure->form == FAILED_UNBOUND) {
		print_unbound(out, failure);
	} else if (failure->form == FAILED_DROP) {
		fputs("the packets of ", out->file);
		print_root(out, failure, false);
		fputs(", or their answers, were", out->file);
		print_drop(out, failure);
	} else if (failure->form == FAILED_LATER) {
		fputs("what ", out->file);
		print_root(out, failure, false);
		print_errno(out, " had begun failed with ", failure->error);
		print_origin(out, failure);
	} else if (failure->form == FAILED_FAULT && !failure->error) {
		print_function(out, "a page fault was refused in ", cause->origin);
	} else {
		if (failure->form == FAILED_FAULT)
			fputs("a page fault", out->file);
		else if (cause->failed->parent && !failure->hidden)
			print_function(out, "", cause->failed);
		else
			print_root(out, failure, false);
		if (failure->hidden)
			print_function(out, failure->tree->is_implied ? " caused work in which " :
									" succeeded, but in it ", cause->failed);
		print_outcome(out, " failed with ", cause->failed);
		print_origin(out, failure);
	}
}

static void print_count(struct output *out, const struct failure *failure)
{
	fprintf(out->file, "%" PRIu64 " call%s%s, %sby ", failure->count, plural(failure->count),
		failure->mixed && failure->names.count ? " on several paths" : "",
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
		fputs("  what the second run saw does not lead to one test, as happens after a fault, in a full tree,\n"
		      "  or where kprobes refuses an instruction\n", file);
	if (second->other_arguments)
		fputs("  the values are from the second run, whose call had other arguments\n", file);
	if (second->settled)
		fputs("  the second run ruled out another origin that the first had left open\n", file);
}

static void print_message(struct output *out, const char *message)
{
	fputs("  the kernel said: ", out->file);
	escape_controls(out->file, message);
	putc('\n', out->file);
}

void messages_print_text(const struct why_view *view, const struct strings *own, const struct strings *log)
{
	size_t most = view->brief ? MAX_BRIEF_MESSAGES : MAX_MESSAGES;
	size_t first = own && own->count > most ? own->count - most : 0;
	struct output *out = &view->page->out;

	page_begin(view->page, PART_MESSAGES);
	if (first)
		fprintf(out->file, "  the kernel said: (%zu earlier message%s, which -f json has)\n",
			first, plural(first));
	for (size_t i = first; own && i < own->count; i++)
		print_message(out, own->items[i]);
	for (size_t i = 0; log && i < log->count; i++)
		/* The OOM killer's line for machines is long, and says nothing more. */
		if ((!own || !strings_contain(own, log->items[i])) &&
		    !(view->brief && !strncmp(log->items[i], "oom-kill:", strlen("oom-kill:"))))
			print_message(out, log->items[i]);
}

void obstacles_print_text(const struct why_view *view, const struct obstacles *first,
			  const struct obstacles *second)
{
	struct obstacles all = obstacles_joined(first, second);
	struct output *out = &view->page->out;

	page_begin(view->page, PART_OBSTACLES);
	for (size_t i = 0; i < all.count; i++) {
		fputs("  ", out->file);
		text_style(out, STYLE_BOLD);
		escape_controls(out->file, all.items[i].text);
		text_style(out, STYLE_PLAIN);
		putc('\n', out->file);
	}
	obstacles_free(&all);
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
}

static void print_notes(struct output *out, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;

	if (cause->reader) {
		print_function(out, "note: the errno was stored on its way up, and ", cause->reader);
		fputs(" took it from there\n", out->file);
	}
	if (failure_was_only_found(failure) && !failure_waker(failure))
		fputs("note: nothing was seen to store the errno, so it may be from before the run\n", out->file);
	if (cause->lost)
		fprintf(out->file, "note: %" PRIu64 " call%s on the error's way %s lost; one may be the origin\n",
			cause->lost, plural(cause->lost), cause->lost == 1 ? "was" : "were");
}

void failure_print_text(const struct why_view *view, const struct failure *failure)
{
	const struct story *story = view->story;
	bool is_explained = view->brief && (obstacles_are_the_cause(&failure->obstacles) ||
					    (failure->passage.kind && !failure->passage.dropper) ||
					    (story && story->ending->signal && !story->ending->tie));
	struct page *page = view->page;
	struct output *out = &page->out;

	page_begin(page, PART_CAUSE);
	losses_print_doubt(view->losses, out);
	if (story) {
		story_print_cause(view, failure);
	} else {
		failure_print_heading(out, failure);
		putc('\n', out->file);
	}
	page_begin(page, PART_OBSTACLES);
	passage_print_text(out, failure);
	obstacles_print_text(view, &failure->obstacles, story ? &story->obstacles : NULL);
	page_begin(page, PART_TESTS);
	/* The test that finds a mode wanting is one for a capability, and would mislead. */
	if (!is_explained || failure->second_run)
		print_reasons(out, failure);
	page_begin(page, PART_PLACE);
	tests_print_place(out, failure);
	page_begin(page, PART_DOUBTS);
	if (failure->second_run)
		print_second_run(out->file, failure);
	messages_print_text(view, &failure->messages, story ? story->log : NULL);
	page_begin(page, PART_DOUBTS);
	print_doubts(out, failure);
	if (story)
		story_print_course(view);

	page_begin(page, PART_CALL);
	print_count(out, failure);
	fputs(": ", out->file);
	print_root(out, failure, failure->form != FAILED_FAULT || !view->brief);
	putc('\n', out->file);
	page_begin(page, PART_STACK);
	failure_print_path(view, failure);
	page_begin(page, PART_DOUBTS);
	if (!is_explained || failure->cause.lost)
		print_notes(out, failure);
}

void failure_print_line(const struct why_view *view, const struct failure *failure, bool with_test)
{
	const struct cause *cause = &failure->cause;
	struct output *out = &view->page->out;

	fprintf(out->file, "%7" PRIu64 "  ", failure->count);
	if (failure->form != FAILED_CALL) {
		failure_print_heading(out, failure);
		putc('\n', out->file);
		return;
	}
	print_root(out, failure, false);
	if (failure->names.count && !failure->mixed) {
		fputs(" \"", out->file);
		text_name(out->file, failure->names.items[0]);
		putc('"', out->file);
	}
	print_outcome(out, cause->failed->parent ? " had " : " ", cause->failed);
	print_function(out, cause->failed->parent ? " inside, from " : " from ", cause->origin);
	if (failure->names.count && failure->mixed)
		fputs(", on several paths", out->file);
	if (with_test)
		tests_print_brief(out, &failure->explanation);
	putc('\n', out->file);
}
