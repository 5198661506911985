// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parse.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define NO_BREAK_SPACE	"\xc2\xa0"
#define ZERO_WIDTH_SPACE "\xe2\x80\x8b"

struct unit {
	const char *name;
	uint64_t factor;
};

bool parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
	char *end;

	if (!isdigit((unsigned char)*text))
		return false;
	errno = 0;
	*number = strtoull(text, &end, 10);
	return !errno && !*end && *number >= least && *number <= most;
}

/* @units end with the one whose name is empty. */
static bool parse_scaled(const char *text, const struct unit *units, uint64_t *result)
{
	size_t digits = strspn(text, "0123456789.");
	const char *name = text + digits + strspn(text + digits, " ");
	char *end;
	double value = strtod(text, &end);

	if (!digits || end != text + digits)
		return false;
	while (*units->name && strcasecmp(units->name, name) != 0)
		units++;
	if (strcasecmp(units->name, name) != 0 || (!units->factor && value > 0))
		return false;
	value = value * (double)units->factor + 0.5;
	if (value >= (double)INT64_MAX)
		return false;
	*result = (uint64_t)value;
	return true;
}

bool parse_duration(const char *text, uint64_t bare_ns, uint64_t *ns)
{
	const struct unit units[] = {
		{ "ns", 1 }, { "us", NS_PER_US }, { "\xc2\xb5s", NS_PER_US }, { "ms", NS_PER_MS },
		{ "s", NS_PER_S }, { "m", 60 * NS_PER_S }, { "min", 60 * NS_PER_S },
		{ "h", 3600 * NS_PER_S }, { "", bare_ns },
	};

	return parse_scaled(text, units, ns);
}

bool parse_size(const char *text, uint64_t *kb)
{
	static const struct unit units[] = {
		{ "k", 1 }, { "kb", 1 }, { "kib", 1 },
		{ "m", 1 << 10 }, { "mb", 1 << 10 }, { "mib", 1 << 10 },
		{ "g", 1 << 20 }, { "gb", 1 << 20 }, { "gib", 1 << 20 }, { "", 1 },
	};

	return parse_scaled(text, units, kb);
}

void split_words(struct strings *words, const char *text)
{
	char *copy = xstrdup(text), *rest = copy, *word;

	while ((word = strsep(&rest, ", \t\r\n\f\v")))
		if (*word)
			strings_add(words, word);
	free(copy);
}

static void blank_out(char *line, const char *bytes)
{
	while ((line = strstr(line, bytes)))
		memset(line, ' ', strlen(bytes));
}

/* A list made from ftrace's or kallsyms' names has "FUNCTION [MODULE]". */
static void add_line(struct strings *patterns, char *line)
{
	struct strings words = {};

	line[strcspn(line, "#")] = '\0';
	blank_out(line, BYTE_ORDER_MARK);
	blank_out(line, NO_BREAK_SPACE);
	blank_out(line, ZERO_WIDTH_SPACE);
	split_words(&words, line);
	if (words.count == 2 && words.items[1][0] == '[' &&
	    strchr(words.items[1], ']') == strchr(words.items[1], '\0') - 1) {
		char *spec = xasprintf("%.*s:%s", (int)strlen(words.items[1]) - 2,
				       words.items[1] + 1, words.items[0]);

		strings_add(patterns, spec);
		free(spec);
	} else {
		for (size_t i = 0; i < words.count; i++)
			strings_add(patterns, words.items[i]);
	}
	strings_free(&words);
}

int read_patterns(struct strings *patterns, const char *path)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	size_t before = patterns->count, capacity = 0;
	char *text = NULL, *rest, *line;
	ssize_t length;
	int result = 0;

	if (!file)
		return fail("cannot read %s: %m", path);
	length = getdelim(&text, &capacity, '\0', file);
	if (ferror(file))
		result = fail("cannot read %s: %m", path);
	else if (length > 0 && !text[length - 1])
		result = fail("%s has NUL bytes, so it is binary or UTF-16: save it as UTF-8",
			      path);
	for (rest = text; !result && length > 0 && (line = strsep(&rest, "\r\n"));)
		add_line(patterns, line);
	if (!result && patterns->count == before)
		result = fail("%s names no function", path);
	free(text);
	if (file != stdin)
		fclose(file);
	return result;
}
