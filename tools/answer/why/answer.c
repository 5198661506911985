// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "answer.h"
#include "format/text.h"
#include "lib/escape.h"

#define MAX_LINES	12
#define MAX_CANDIDATES_LISTED 8

/* Inside calls that succeed, errors come and go all the time. */
static bool is_listed(const struct answer *answer, const struct failure *failure)
{
	return !failure->hidden || answer->all || !failure_is_routine(failure) ||
	       (answer->ending && failure == answer->ending->failure);
}

struct failure *answer_best(const struct answer *answer)
{
	if (answer->ending)
		return answer->ending->failure;
	/* Whoever names a function, an errno or a process wants its failures whatever they are. */
	for (struct failure **failure = answer->ordered; *failure; failure++)
		if (is_listed(answer, *failure))
			return *failure;
	return NULL;
}

static bool is_json(const struct answer *answer)
{
	return answer->out->settings.format == &format_json;
}

/* Beside a sure cause, only what the kernel itself has complained of is worth a line. */
static bool is_candidate(const struct answer *answer, const struct failure *failure)
{
	const struct ending *ending = answer->ending;

	if (!ending || failure == ending->failure)
		return false;
	if (failure->form == FAILED_UNBOUND)
		return ending->kind != ENDING_SUCCESS;
	if (failure->messages.count && failure_is_notable(failure))
		return true;
	return (ending->certainty != CAUSE_SURE || ending->kind == ENDING_STUCK) && failure->suspect;
}

static bool has_line(const struct answer *answer, const struct failure *failure)
{
	if (failure == answer_best(answer) || !is_listed(answer, failure))
		return false;
	return !answer->ending || answer->verbose || is_candidate(answer, failure);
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
	for (struct failure **other = answer->ordered; *other; other++)
		if (differ_only_in_test(&failure->cause, &(*other)->cause) &&
		    (*other == answer_best(answer) || has_line(answer, *other)))
			return true;
	return false;
}

bool answer_shows_tests(const struct answer *answer, const struct failure *failure)
{
	const struct failure *best = answer_best(answer);

	if (failure == best || answer->all)
		return true;
	if (is_json(answer))
		return best && is_listed(answer, failure);
	return has_line(answer, failure) && needs_test(answer, failure);
}

static const char *title_of_lines(const struct answer *answer)
{
	const struct ending *ending = answer->ending;

	if (ending && !ending->certainty && !answer->verbose)
		return "Candidates";
	return answer_best(answer) || (ending && ending->certainty && ending->kind != ENDING_SUCCESS) ?
	       "Other failures" : "Failures";
}

static void print_lines(const struct answer *answer, const struct why_view *view)
{
	FILE *file = view->page->out.file;
	size_t count = 0;

	page_begin(view->page, PART_OTHERS);
	for (struct failure **failure = answer->ordered; *failure; failure++) {
		if (!has_line(answer, *failure))
			continue;
		if (!count)
			fprintf(file, "%s%s (--all explains each):\n", answer->verbose ? "\n" : "",
				title_of_lines(answer));
		if (++count <= MAX_LINES)
			failure_print_line(view, *failure, needs_test(answer, *failure));
	}
	if (count > MAX_LINES)
		fprintf(file, "%7s  and %zu more\n", "", count - MAX_LINES);
}

/* As a shell would take it. */
static void print_word(FILE *file, const char *word)
{
	bool is_plain = *word;

	for (const char *at = word; *at; at++)
		is_plain &= isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at);
	fputs(is_plain ? " " : " '", file);
	while (*word) {
		char *part = xstrndup(word, strcspn(word, "'"));

		escape_controls(file, part);
		word += strlen(part);
		if (*word && *word++)
			fputs("'\\''", file);
		free(part);
	}
	fputs(is_plain ? "" : "'", file);
}

/* The line for a bug report. */
static void print_signature(const struct answer *answer, struct page *page)
{
	const struct strings *words = &answer->circumstances->words;
	FILE *file = page->out.file;

	page_begin(page, PART_SIGNATURE);
	fputs("Linux ", file);
	text_name(file, answer->host->release);
	putc(' ', file);
	text_name(file, answer->host->machine);
	fputs(words->count ? ":" : "", file);
	for (size_t i = 0; i < words->count; i++)
		print_word(file, words->items[i]);
	putc('\n', file);
}

static void print_first(const struct answer *answer, const struct why_view *view)
{
	const struct failure *best = answer_best(answer);

	if (best) {
		failure_print_text(view, best);
	} else if (view->story) {
		story_print_text(view);
	} else if (losses_any(view->losses)) {
		losses_print_doubt(view->losses, &view->page->out);
		fputs("no failure that matters was seen, but one may have been lost\n", view->page->out.file);
	}
	page_begin(view->page, PART_DOUBTS);
	losses_print_notes(view->losses, &view->page->out);
}

/* @story is for story_free(). */
static struct why_view view_of(const struct answer *answer, struct page *page, struct story *story)
{
	*story = (struct story){};
	if (answer->ending)
		story_tell(story, answer->ending, answer->circumstances->history, &answer->circumstances->log);
	return (struct why_view){
		.out = answer->out, .page = page, .losses = answer->losses, .args = answer->args,
		.story = answer->ending ? story : NULL, .brief = !answer->verbose && !answer->all,
	};
}

char *answer_text(const struct answer *answer)
{
	struct story story;
	struct page page;
	struct why_view view = view_of(answer, &page, &story);

	page_open(&page, answer->out);
	print_first(answer, &view);
	view.story = NULL;
	for (struct failure **failure = answer->ordered; answer->all && *failure; failure++) {
		if (*failure == answer_best(answer))
			continue;
		putc('\n', page.out.file);
		failure_print_text(&view, *failure);
	}
	if (!answer->all)
		print_lines(answer, &view);
	if (ftell(page.out.file))
		print_signature(answer, &page);
	story_free(&story);
	return page_close(&page, view.brief);
}

static void print_json_ending(const struct answer *answer, struct why_view *view)
{
	struct failure *candidates[MAX_CANDIDATES_LISTED + 1] = {};
	size_t count = 0;
	char *line;

	for (struct failure **failure = answer->ordered; *failure && count < MAX_CANDIDATES_LISTED; failure++)
		if (is_candidate(answer, *failure))
			candidates[count++] = *failure;
	page_open(view->page, &(struct output){});
	losses_print_doubt(view->losses, &view->page->out);
	story_print_cause(view, answer->ending->failure);
	line = page_close(view->page, false);
	line[strcspn(line, "\n")] = '\0';
	story_print_json(view, line, candidates);
	free(line);
}

void answer_print_json(const struct answer *answer)
{
	bool has_failures = answer_best(answer) || (answer->all && answer->ordered[0]);
	FILE *file = answer->out->file;
	struct story story;
	struct page page;
	struct why_view view = view_of(answer, &page, &story);

	for (struct failure **failure = answer->ordered; has_failures && *failure; failure++)
		if (is_listed(answer, *failure))
			failure_print_json(&view, *failure);
	/* With no failure to carry them, the losses would go unsaid. */
	if (!has_failures && losses_any(answer->losses)) {
		fputs("{\"type\":\"losses\"", file);
		losses_print_json(answer->losses, file);
		fputs("}\n", file);
	}
	if (answer->ending)
		print_json_ending(answer, &view);
	story_free(&story);
}

static void explain_entries(const struct answer *answer)
{
	const struct filter *filter = answer->circumstances->scanner->filter;

	if (!answer->entries)
		note("no call of the entry function returned; 'kretstack count PATTERN' shows which functions run");
	else
		note("%" PRIu64 " call%s returned, and none failed%s", answer->entries,
		     plural(answer->entries),
		     filter->nr_outcomes || filter->min_ns ? " as --errno and --min-time ask" : "");
	if (answer->ordered[0])
		note("something failed inside a call that succeeded; --all explains it");
}

/*
 * A second run fails in the same way only if the first left things as they were. A command that
 * succeeded has done its work, and so has a system call that did, as one that loads a module.
 * The exception is a call that only carries a request, whose refusal comes back in a reply.
 */
static bool may_repeat(const struct answer *answer, const struct failure *failure)
{
	if (!answer->circumstances->words.count)
		return true;
	return answer->circumstances->status && (!failure->hidden || failure_is_in_request(failure));
}

static void suggest_rerun(const struct answer *answer, const struct failure *best)
{
	if (code_is_empty(&answer->circumstances->scanner->analysis->code) || best->form != FAILED_CALL ||
	    best->tree->nr_joints || obstacles_are_the_cause(&best->obstacles) ||
	    !second_run_can_add(best) || !may_repeat(answer, best))
		return;
	note("--rerun finds %s, by %s",
	     deciding_statement(&best->explanation) && !best->cause.nr_alternatives ?
	     "the values that are missing" : "the test that failed",
	     answer->circumstances->words.count ? "running the command a second time" :
						  "waiting for the next such failure");
}

void answer_advise(const struct answer *answer)
{
	const struct failure *best = answer_best(answer);

	if (!best && !answer->ending && losses_any(answer->losses))
		note("the trace is incomplete, so it is not known whether something failed in the kernel");
	else if (!best && !answer->ending)
		explain_entries(answer);
	if (!best)
		return;

	if (answer->circumstances->scanner->analysis->some_probed && best->cause.unseen)
		note("%s may have got the error from a function that -i or --exclude left out",
		     best->cause.origin->probe->function);
	if (best->cause.guessed)
		note("the code of a function on the error's way could not be read, so its part was inferred from values alone");
	if (answer->may_rerun)
		suggest_rerun(answer, best);
}
