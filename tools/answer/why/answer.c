// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "answer.h"
#include "habits.h"
#include "live/child.h"

#define MAX_LINES	12

/* Inside calls that succeed, errors come and go all the time. */
static bool is_listed(const struct answer *answer, const struct failure *failure)
{
	if (!failure->hidden)
		return true;
	return answer->all ||
	       (failure->likely && (failure == answer->ranked[0] || !failure_is_routine(failure)));
}

struct failure *answer_best(const struct answer *answer)
{
	/* Whoever names a function, or a process, wants its failures whatever they are. */
	bool any = answer->all || answer->scanner->named_entries || !answer->ending->words.count;

	for (struct failure **failure = answer->ranked; *failure; failure++)
		if (is_listed(answer, *failure) && (any || (*failure)->likely))
			return *failure;
	return NULL;
}

static bool differ_only_in_test(const struct cause *a, const struct cause *b)
{
	return a->tests != b->tests && a->origin->probe == b->origin->probe &&
	       tree_root(a->tree)->probe == tree_root(b->tree)->probe &&
	       node_value(a->failed).outcome == node_value(b->failed).outcome;
}

/* Whether a line without its test would read like another failure's. */
static bool needs_test(const struct answer *answer, const struct failure *failure)
{
	for (struct failure **other = answer->ranked; *other; other++)
		if (differ_only_in_test(&failure->cause, &(*other)->cause) && is_listed(answer, *other))
			return true;
	return false;
}

bool answer_shows_tests(const struct answer *answer, const struct failure *failure)
{
	return is_listed(answer, failure) &&
	       (answer->all || answer->view.out->settings.format == &format_json ||
		failure == answer_best(answer) || needs_test(answer, failure));
}

static void print_json(const struct answer *answer)
{
	for (struct failure **failure = answer->ranked; *failure; failure++)
		if (is_listed(answer, *failure))
			failure_print_json(&answer->view, *failure);
}

/* With no failure to carry them, the losses would go unsaid. */
static void print_json_losses(const struct why_view *view)
{
	if (!losses_any(view->losses))
		return;
	fputs("{\"type\":\"losses\"", view->out->file);
	losses_print_json(view->losses, view->out->file);
	fputs("}\n", view->out->file);
}

static void print_lines(const struct answer *answer, const struct failure *best)
{
	FILE *file = answer->view.out->file;
	size_t count = 0;

	for (struct failure **failure = answer->ranked; *failure; failure++) {
		if (*failure == best || !is_listed(answer, *failure))
			continue;
		if (!count)
			fputs(best ? "\nOther failures (--all explains each):\n" :
				     "Failures that look harmless (--all explains each):\n", file);
		if (++count <= MAX_LINES)
			failure_print_line(&answer->view, *failure, needs_test(answer, *failure));
	}
	if (count > MAX_LINES)
		fprintf(file, "%7s  and %zu more\n", "", count - MAX_LINES);
}

static void print_text(const struct answer *answer, const struct failure *best)
{
	const struct why_view *view = &answer->view;

	if (best) {
		failure_print_text(view, best);
	} else if (losses_any(view->losses)) {
		losses_print_doubt(view->losses, view->out);
		fputs("no failure that matters was seen, but one may have been lost\n", view->out->file);
	}
	losses_print_notes(view->losses, view->out);
	for (struct failure **failure = answer->ranked; answer->all && *failure; failure++) {
		if (*failure == best || !is_listed(answer, *failure))
			continue;
		putc('\n', view->out->file);
		failure_print_text(view, *failure);
	}
	if (!answer->all)
		print_lines(answer, best);
}

static void explain_ending(const struct ending *ending)
{
	const char *signal_name = sigabbrev_np(ending->status - SIGNAL_STATUS);

	if (ending->status > SIGNAL_STATUS && signal_name)
		note("the command was probably killed by SIG%s; no failure in the kernel explains that",
		     signal_name);
	else if (ending->status > 0)
		note("the command exited with status %d, but nothing failed in the kernel that explains it",
		     ending->status);
	else
		note("nothing failed in the kernel that seems to matter");
}

static void explain_entries(const struct answer *answer)
{
	const struct filter *filter = answer->scanner->filter;

	if (!answer->entries)
		note("no call of the entry function returned; 'kretstack count PATTERN' shows which functions run");
	else
		note("%" PRIu64 " call%s returned, and none failed%s", answer->entries,
		     plural(answer->entries),
		     filter->nr_outcomes || filter->min_ns ? " as --errno and --min-time ask" : "");
	if (answer->ranked[0])
		note("something failed inside a call that succeeded; --all explains it");
}

static void advise(const struct answer *answer, const struct failure *best)
{
	const struct scanner *scanner = answer->scanner;

	if (!best && losses_any(answer->view.losses))
		note("the trace is incomplete, so it is not known whether something failed in the kernel");
	else if (!best && (scanner->named_entries || !answer->ending->words.count))
		explain_entries(answer);
	else if (!best)
		explain_ending(answer->ending);
	else if (scanner->analysis->some_probed && best->cause.unseen)
		note("%s may have got the error from a function that -i or --exclude left out",
		     best->cause.origin->probe->function);
	else if (!scanner->named_entries && !answer->ending->status && !best->hidden)
		note("the command succeeded, so this failure may be harmless");
	else if (!scanner->named_entries && answer->ending->status > 0 && !best->printed &&
		 !best->messages.count)
		note("the command's output does not mention this failure; it may have ended for another reason");

	if (best && best->cause.guessed)
		note("the code of a function on the error's way could not be read, so its part was inferred from values alone");
}

/*
 * A second run fails in the same way only if the first left things as they were. A command that
 * succeeded has done its work, and so has a system call that did, as one that loads a module.
 * The exception is a call that only carries a request, whose refusal comes back in a reply.
 */
static bool may_repeat(const struct answer *answer, const struct failure *failure)
{
	if (!answer->ending->words.count)
		return true;
	return answer->ending->status && (!failure->hidden || failure_is_in_request(failure));
}

static void suggest_rerun(const struct answer *answer, const struct failure *best)
{
	if (code_is_empty(&answer->scanner->analysis->code) || !second_run_can_add(best) ||
	    !may_repeat(answer, best))
		return;
	note("--rerun finds %s, by %s",
	     deciding_statement(&best->explanation) && !best->cause.nr_alternatives ?
	     "the values that are missing" : "the test that failed",
	     answer->ending->words.count ? "running the command a second time" :
					   "waiting for the next such failure");
}

void answer_print(const struct answer *answer)
{
	const struct failure *best = answer_best(answer);
	struct output *out = answer->view.out;

	if (out->settings.format != &format_json)
		print_text(answer, best);
	else if (best)
		print_json(answer);
	else
		print_json_losses(&answer->view);
	output_flush(out);
	advise(answer, best);
	if (best && answer->may_rerun)
		suggest_rerun(answer, best);
}
