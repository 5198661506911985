// SPDX-License-Identifier: GPL-2.0
/*
 * Notices a test that gcc has merged with one like it, and that so has the other's line:
 *
 *	425		if (S_ISDIR(mode)) {
 *	426			...
 *	429			if (capable(CAP_DAC_OVERRIDE))		no code: 426 jumps to 449
 *	430				return 0;
 *	432			return -EACCES;
 *	433		}
 *	448		if (!(mask & MAY_EXEC))
 *	449			if (capable(CAP_DAC_OVERRIDE))
 *
 * Nothing in the debug information says so, but the line table shows two signs. The call has come
 * into the middle of a block, which C allows only by a label. And where it came from, there are
 * lines without code that can hold the lost copy. After an if, a switch or a loop there is no such
 * jump, and where gcc skips a test whose outcome it knows, there are seldom such lines.
 *
 * A statement's column gives the depth of its block. Clang needs none of this, as it gives
 * merged code no line.
 */
#include <stdlib.h>
#include <string.h>

#include "explanation.h"
#include "lib/util.h"
#include "lines/image.h"

/* The column of a function's own statements, after one tab. */
#define OUTERMOST	2
/* An "if", what it does, and the end of its block. */
#define LOST_LINES	3

/* A line on which a statement starts. */
struct source_line {
	unsigned int number;
	unsigned int column;
	unsigned int depth;
	bool ran;		/* between the join and the test */
};

struct outline {
	struct source_line *lines;
	size_t count;
};

static int by_position(const void *left, const void *right)
{
	const struct position *a = left, *b = right;

	return compare_numbers(a->line, b->line) ?: compare_numbers(a->column, b->column);
}

static struct outline outline_of(const struct place *join, const struct place *test, const char *file)
{
	size_t count;
	struct position *rows = place_positions(test, file, &count);
	struct source_line *lines = xcalloc(count + 1, sizeof(*lines));
	size_t used = 0;

	if (count)
		qsort(rows, count, sizeof(*rows), by_position);
	for (const struct position *row = rows; count--; row++) {
		if (!row->starts_statement)
			continue;
		if (!used || lines[used - 1].number != row->line)
			lines[used++] = (struct source_line){ row->line, row->column, row->column, false };
		lines[used - 1].ran |= row->pc >= join->pc && row->pc <= test->pc;
	}
	free(rows);
	/* The "if" of "} else if" is far to the right, and is one less deep than its body. */
	for (size_t i = 1; i + 1 < used; i++)
		if (lines[i].column > lines[i - 1].column + 1)
			lines[i].depth = lines[i + 1].column - 1;
	return (struct outline){ lines, used };
}

/* The statement that @line belongs to, or NULL. */
static const struct source_line *statement_at(const struct outline *outline, unsigned int line)
{
	const struct source_line *found = NULL;

	for (size_t i = 0; i < outline->count && outline->lines[i].number <= line; i++)
		found = &outline->lines[i];
	return found;
}

static bool has_lost_lines(const struct outline *outline, const struct source_line *from,
			   const struct source_line *test)
{
	for (const struct source_line *next = from + 1; next < outline->lines + outline->count; next++) {
		if (next->number - next[-1].number > LOST_LINES)
			return true;
		if (next->depth <= from->depth || next == test)
			break;
	}
	return false;
}

/* Going on, it has passed over a statement that is neither in an inner block nor the other branch. */
static bool skips_forward(const struct source_line *from, const struct source_line *test)
{
	const struct source_line *first = from + 1;

	while (!first->ran && first != test)
		first++;
	for (const struct source_line *line = from + 1; line < first; line++)
		if (first->depth > OUTERMOST && line->depth <= min_u64(from->depth, first->depth))
			return true;
	return false;
}

/* Going back, it has entered a block that had ended, and not by the head of a loop. */
static bool skips_back(const struct outline *outline, const struct source_line *from,
		       const struct source_line *test)
{
	const struct source_line *head = test;

	while (head > outline->lines && head->depth >= test->depth)
		head--;
	for (const struct source_line *line = test + 1; line <= from; line++)
		if (line->depth < test->depth)
			return !head->ran;
	return false;
}

/* Where a frame is, in its function at level 0, and at each further one in what was inlined there. */
static struct inlined level_of(const struct frame *frame, size_t level)
{
	if (level)
		return frame->inlined[frame->nr_inlined - level];
	return (struct inlined){ frame->function, frame->file, frame->line };
}

/* Finds the innermost function that both lie in, and their places there. */
static bool find_common_function(const struct frame *a, const struct frame *b, struct inlined *in_a,
				 struct inlined *in_b)
{
	for (size_t level = 0; level <= min_u64(a->nr_inlined, b->nr_inlined); level++) {
		*in_a = level_of(a, level);
		*in_b = level_of(b, level);
		if (!in_a->file || !in_b->file || strcmp(in_a->file, in_b->file) != 0 ||
		    (level && strcmp(in_a->function, in_b->function) != 0))
			return false;
		if (in_a->line != in_b->line)
			return true;
	}
	return false;
}

static const struct frame *with_line(const struct stack *stack)
{
	return stack && stack->nr_frames && stack->frames->file ? stack->frames : NULL;
}

/* Whether the code went from @origin, which is at the join or before it, to a line that it cannot have. */
static bool skips_to(const struct frame *origin, const struct frame *join, const struct frame *place)
{
	const struct source_line *from, *test;
	struct inlined source, target;
	struct outline outline;
	bool merged = false;

	if (!find_common_function(origin, place, &source, &target))
		return false;
	outline = outline_of(join->place, place->place, target.file);
	from = statement_at(&outline, source.line);
	test = statement_at(&outline, target.line);
	/* The call of one copy can be followed by the comparison of the other. */
	if (from && test && origin == join)
		merged = from > test && test->depth > OUTERMOST && skips_back(&outline, from, test);
	else if (from && test && test->ran && test->depth > OUTERMOST && has_lost_lines(&outline, from, test))
		merged = from < test ? skips_forward(from, test) : skips_back(&outline, from, test);
	free(outline.lines);
	return merged;
}

bool statement_may_be_merged(const struct statement *statement)
{
	const struct frame *place = with_line(statement->place), *join = with_line(statement->joined_at);
	const struct frame *came_from = with_line(statement->came_from);

	if (!place || !join || !came_from || join->place->unit != place->place->unit ||
	    !place_is_by_gcc(place->place) || place_has_label(join->place))
		return false;
	return skips_to(came_from, join, place) || skips_to(join, join, place);
}
