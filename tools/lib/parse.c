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

/* A kernel with all of its modules has some 300,000 functions, whose names take 10 MB. */
#define LIST_BYTES_MOST	(32UL << 20)
#define LINE_BYTES_MOST	(2UL << 20)
#define PATTERNS_MOST	1000000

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

/* Returns all of @file as a string, or NULL after reporting. */
static char *read_list(FILE *file, const char *path)
{
	char *text = xcalloc(1, LIST_BYTES_MOST + 2);
	size_t size = 0, count;

	/* In parts, so that /dev/zero or a disk is refused at its first NUL. */
	do {
		count = fread(text + size, 1, min_u64(BUFSIZ, LIST_BYTES_MOST + 1 - size), file);
		size += count;
	} while (count && !memchr(text + size - count, 0, count));

	if (ferror(file))
		fail("cannot read %s: %m", path);
	else if (count)
		fail("%s has NUL bytes, so it is binary or UTF-16: save it as UTF-8", path);
	else if (size > LIST_BYTES_MOST)
		fail("%s is larger than %lu MB, so it is no list of functions", path,
		     LIST_BYTES_MOST >> 20);
	else
		return text;
	free(text);
	return NULL;
}

static int add_lines(struct strings *patterns, char *text, const char *path)
{
	size_t before = patterns->count;
	char *line;

	while ((line = strsep(&text, "\r\n"))) {
		line[strcspn(line, "#")] = '\0';
		if (strlen(line) > LINE_BYTES_MOST)
			return fail("%s has a line of more than %lu MB: put each pattern on its own",
				    path, LINE_BYTES_MOST >> 20);
		add_line(patterns, line);
		if (patterns->count > PATTERNS_MOST)
			return fail("%s has more than %d patterns: a glob, such as '*', stands for many",
				    path, PATTERNS_MOST);
	}
	return patterns->count > before ? 0 : fail("%s names no function", path);
}

int read_patterns(struct strings *patterns, const char *path)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	char *text;
	int result;

	if (!file)
		return fail("cannot read %s: %m", path);
	text = read_list(file, path);
	result = text ? add_lines(patterns, text, path) : -1;
	free(text);
	if (file != stdin)
		fclose(file);
	return result;
}
