// SPDX-License-Identifier: GPL-2.0
/* A failure's tests as text. */
#include <ctype.h>
#include <string.h>

#include "format/text.h"
#include "lib/escape.h"
#include "print.h"
#include "source_lines.h"

static const char *const place_words[] = {
	[TEST_JUMP] = "the test that decided is at ",
	[TEST_NO_JUMP] = "the test that decided is at ",
	[TEST_CALL] = "it made no test, but returned the result of the call at ",
	[TEST_LOAD] = "it made no test, but returned the errno that it had at ",
	[TEST_ALWAYS] = "it made no test, and can only give this errno, at ",
};

/* For a statement that has no text. */
static const char *const nouns[] = {
	[TEST_JUMP] = "the test",
	[TEST_NO_JUMP] = "the test",
	[TEST_CALL] = "the call",
	[TEST_LOAD] = "the load",
	[TEST_ALWAYS] = "the constant",
};

static void print_function(FILE *file, const struct frame *frame)
{
	if (frame->function)
		text_name(file, frame->function);
	else
		fprintf(file, "0x%llx", (unsigned long long)frame->address);
}

/* With no size after the offset: faddr2line would refuse the kernel's for a module's last function. */
static void print_offset(FILE *file, const struct frame *frame)
{
	frame_shown(frame);
	print_function(file, frame);
	if (frame->function)
		fprintf(file, "+0x%x", frame->offset);
	if (frame->module) {
		fputs(" [", file);
		text_name(file, frame->module);
		putc(']', file);
	}
}

/* Its innermost line, if that is known. */
static void print_line(FILE *file, const struct frame *frame)
{
	struct inlined line = frame_line(frame, 0);

	if (!line.file)
		return;
	fputs(" (", file);
	text_name(file, line.file);
	fprintf(file, ":%u)", line.line);
}

/* Statements of one depth, and after each those that say why its callee returned what it did. */
struct group {
	const struct statement *first;
	const struct statement *end;
};

static struct group group_of(const struct account *account)
{
	return (struct group){ account->statements, account->statements + account->count };
}

static struct group group_below(struct group group, const struct statement *statement)
{
	struct group below = { statement + 1, statement + 1 };

	while (below.end < group.end && below.end->depth > statement->depth)
		below.end++;
	return below;
}

#define for_each_statement(statement, group) \
	for ((statement) = (group).first; (statement) < (group).end; \
	     (statement) = group_below(group, statement).end)

static const struct statement *last_of(struct group group)
{
	const struct statement *statement, *last = NULL;

	for_each_statement(statement, group)
		last = statement;
	return last;
}

static bool has_text(struct group group)
{
	const struct statement *statement;

	for_each_statement(statement, group)
		if (statement->text)
			return true;
	return false;
}

/* "A, and B". A test that cannot be put in words was needed all the same, so it has its place. */
static void print_conjunction(struct output *out, struct group group)
{
	const struct statement *statement;
	const char *last = "";

	for_each_statement(statement, group) {
		/* Code can test one value several times, as IS_ERR() and then for the errno. */
		if (statement->text && !strcmp(statement->text, last))
			continue;
		last = statement->text ?: "";
		fputs(statement == group.first ? "" : ", and ", out->file);
		if (statement->text) {
			text_style(out, STYLE_BOLD);
			escape_controls(out->file, statement->text);
			text_style(out, STYLE_PLAIN);
		} else {
			fprintf(out->file, "%s at ", nouns[statement->kind]);
			print_offset(out->file, statement->place->frames);
		}
	}
}

static void print_callees(struct output *out, struct group group, int indent)
{
	const struct statement *statement;

	for_each_statement(statement, group) {
		struct group below = group_below(group, statement);

		if (has_text(below)) {
			fprintf(out->file, "%*sin ", indent, "");
			print_function(out->file, last_of(below)->place->frames);
			fputs(", because ", out->file);
			print_conjunction(out, below);
			if (!statement_may_be_merged(last_of(below)))
				print_line(out->file, last_of(below)->place->frames);
			putc('\n', out->file);
		}
		print_callees(out, below, indent + 2);
	}
}

/* "A, and B, at f+0x12" */
static void print_candidate(struct output *out, struct group group)
{
	print_conjunction(out, group);
	if (last_of(group)->text) {
		fputs(", at ", out->file);
		print_offset(out->file, last_of(group)->place->frames);
	}
}

void tests_print_statements(struct output *out, const struct explanation *explanation)
{
	struct group group;

	if (explanation->nr_candidates == 1) {
		group = group_of(explanation->candidates);
		/* Of a constant, the line of the place says all. */
		if (has_text(group) && group.first->kind != TEST_ALWAYS) {
			fputs("  because ", out->file);
			print_conjunction(out, group);
			putc('\n', out->file);
		}
		print_callees(out, group, 4);
		return;
	}
	for (size_t i = 0; i < explanation->nr_candidates; i++) {
		group = group_of(&explanation->candidates[i]);
		fputs(i ? "    " : "  because of one of these:\n    ", out->file);
		print_candidate(out, group);
		if (!statement_may_be_merged(last_of(group)))
			print_line(out->file, last_of(group)->place->frames);
		putc('\n', out->file);
		print_callees(out, group, 6);
	}
}

static void print_source(struct output *out, const struct frame *frame, const struct strings *source)
{
	for (size_t level = 0; frame->file && level <= frame->nr_inlined; level++) {
		const char *text = level < source->count ? source->items[level] : "";
		struct inlined line = frame_line(frame, level);

		fputs("    in ", out->file);
		text_name(out->file, line.function);
		fputs(level < frame->nr_inlined ? " (inlined)" : "", out->file);
		if (line.file) {
			fputs(", at ", out->file);
			text_name(out->file, line.file);
			fprintf(out->file, ":%u%s", line.line, *text ? ": " : "");
		}
		text_style(out, STYLE_BOLD);
		escape_controls(out->file, text);
		text_style(out, STYLE_PLAIN);
		putc('\n', out->file);
	}
}

void tests_print_place(struct output *out, const struct failure *failure)
{
	const struct statement *deciding = deciding_statement(&failure->explanation);

	if (!deciding)
		return;
	fprintf(out->file, "  %s", place_words[deciding->kind]);
	print_offset(out->file, deciding->place->frames);
	putc('\n', out->file);
	print_source(out, deciding->place->frames, &failure->source);
	if (!statement_may_be_merged(deciding))
		return;
	fputs("    the compiler may have merged it with a like test that follows ", out->file);
	print_offset(out->file, deciding->came_from->frames);
	print_line(out->file, deciding->came_from->frames);
	fputs(", where this call came from\n", out->file);
}

void tests_print_brief(struct output *out, const struct explanation *explanation)
{
	for (size_t i = 0; i < explanation->nr_candidates; i++) {
		const struct account *account = &explanation->candidates[i];

		fputs(i ? " or " : ": ", out->file);
		if (explanation->nr_candidates == 1)
			print_candidate(out, group_of(account));
		else
			print_offset(out->file, account_deciding(account)->place->frames);
	}
}

/* The source has no suffix such as ".isra.0". */
static bool has_call(const char *text, const char *function)
{
	size_t length = strcspn(function, ".");

	for (const char *at = text; at && *at; at++)
		if ((at == text || (!isalnum((unsigned char)at[-1]) && at[-1] != '_')) &&
		    !strncmp(at, function, length) && (at[length] == '(' || at[length] == '.'))
			return true;
	return false;
}

bool tests_mention(const struct explanation *explanation, const char *function)
{
	for (size_t i = 0; i < explanation->nr_candidates; i++) {
		const struct account *account = &explanation->candidates[i];
		bool found = false;

		for (size_t j = 0; j < account->count && !found; j++)
			found = has_call(account->statements[j].text, function);
		if (!found)
			return false;
	}
	return explanation->nr_candidates;
}
