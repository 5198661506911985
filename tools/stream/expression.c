// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "expression.h"

int mistake_at(struct mistake *mistake, const char *at, const char *format, ...)
{
	char *old = mistake->reason;
	va_list args;

	va_start(args, format);
	*mistake = (struct mistake){ at, xvasprintf(format, args) };
	va_end(args);
	free(old);
	return -1;
}

int mistake_report(struct mistake *mistake, const char *option, const char *text)
{
	char *line = xstrdup(text);
	int column = 0;

	/* An escape would move the rest of the line away from the mark. */
	for (char *at = line; *at; at++)
		if ((unsigned char)*at < ' ')
			*at = ' ';
	for (const char *at = text; at < mistake->at; at++)
		column += (*at & 0xc0) != 0x80;

	fail("--%s: %s", option, mistake->reason);
	fail("  %s", line);
	fail("  %*s^", column, "");
	free(line);
	free(mistake->reason);
	*mistake = (struct mistake){};
	return -1;
}

size_t name_length(const char *text)
{
	size_t length = 0;

	if (isdigit((unsigned char)*text))
		return 0;
	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	return length;
}

static bool take_index(const char **text, struct step *step)
{
	unsigned long index;
	char *end;

	if (!isdigit((unsigned char)(*text)[1]))
		return false;
	index = strtoul(*text + 1, &end, 0);
	if (*end != ']' || index > INT32_MAX)
		return false;
	step->kind = STEP_INDEX;
	step->index = index;
	*text = end + 1;
	return true;
}

bool step_next(const char **text, struct step *step)
{
	const char *at = *text;

	*step = (struct step){ .kind = *at == '.' ? STEP_DOT : STEP_ARROW, .start = at };
	if (*at == '[')
		return take_index(text, step);
	if (*at != '.' && strncmp(at, "->", 2) != 0)
		return false;

	step->member = at + (step->kind == STEP_DOT ? 1 : 2);
	step->length = name_length(step->member);
	if (step->length)
		*text = step->member + step->length;
	return step->length;
}

static bool is_word(const char *text, size_t length, const char *word)
{
	return length == strlen(word) && !strncmp(text, word, length);
}

int expression_check(const char *text, size_t length, struct mistake *mistake)
{
	const char *at = text + name_length(text);
	struct step step;

	if (is_word(text, length, "$pid") || is_word(text, length, "$comm"))
		return 0;
	if (at == text)
		return mistake_at(mistake, at, "expected an argument's name, ret, $pid or $comm");
	if (length > EXPRESSION_MAX)
		return mistake_at(mistake, text + EXPRESSION_MAX, "an expression has at most %d bytes",
				  EXPRESSION_MAX);

	while (at < text + length) {
		if (step_next(&at, &step))
			continue;
		if (step.member)
			return mistake_at(mistake, step.member, "expected a member's name");
		if (*at == '[')
			return mistake_at(mistake, at + 1, "expected a constant index and ]");
		return mistake_at(mistake, at, "expected ->, . or [");
	}
	return 0;
}

const char *by_expression(const char *by)
{
	if (!strcmp(by, "pid"))
		return "$pid";
	return strcmp(by, "comm") ? by : "$comm";
}
