// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pattern.h"
#include "symbols.h"

/* The kernel gives a page at a time, and a line has well under a kilobyte. */
#define READ_SIZE	16384

#define NEAR_MOST	5
#define COMPARED_MOST	128
#define FAR		1000

void symbols_add(struct symbols *symbols, const char *name, const char *module, uint64_t place,
		 bool local)
{
	char *last;

	if (is_fragment(name))
		return;
	last = symbols->count ? symbols->items[symbols->count - 1].module : NULL;
	if (!module || !last || strcmp(module, last) != 0)
		last = arena_string(&symbols->names, module);
	symbols->items = xgrow(symbols->items, symbols->count, sizeof(*symbols->items));
	symbols->items[symbols->count++] =
		(struct symbol){ arena_string(&symbols->names, name), last, place, local, 0 };
}

/* Not by strtoull(), which would be a third of the cost of the whole list. */
static uint64_t parse_address(const char *digit, const char *end)
{
	uint64_t address = 0;

	for (; digit < end; digit++)
		address = address << 4 | ((*digit & 0xf) + (*digit >> 6) * 9);
	return address;
}

/* "ADDRESS TYPE NAME", and in a module "\t[MODULE]". */
static void add_line(struct symbols *symbols, char *line)
{
	char *type = strchr(line, ' '), *name, *module;
	size_t count = symbols->count;

	if (!type || !is_code_letter(type[1]) || type[2] != ' ')
		return;
	name = type + 3;
	module = strchr(name, '\t');
	if (module) {
		*module++ = '\0';
		module += *module == '[';
		*strchrnul(module, ']') = '\0';
		/* Generated code is listed as if it were in a module. */
		if (!strcmp(module, "bpf") || !strncmp(module, "__builtin__", 11))
			return;
	}
	symbols_add(symbols, name, module, 0, type[1] == 't');
	if (symbols->count > count)
		symbols->items[count].address = parse_address(line, type);
}

/* Takes the whole lines among the @size bytes at @text. Returns how many bytes they have. */
static size_t add_lines(struct symbols *symbols, char *text, size_t size, const char *wanted)
{
	char *line = text, *end;

	for (; (end = memchr(line, '\n', text + size - line)); line = end + 1) {
		*end = '\0';
		if (wanted && !strstr(line, wanted))
			continue;
		if (wanted)
			strings_add(&symbols->lines, line);
		add_line(symbols, line);
	}
	return line - text;
}

/* Takes the lines that contain @wanted, or all if it is NULL. */
static int read_lines(struct symbols *symbols, const char *path, const char *wanted)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), result;
	char text[READ_SIZE];
	size_t waiting = 0;
	ssize_t size;

	if (fd < 0)
		return fail("cannot read %s: %m", path);
	while ((size = read(fd, text + waiting, sizeof(text) - waiting)) > 0) {
		size_t taken = add_lines(symbols, text, waiting + size, wanted);

		waiting += size - taken;
		memmove(text, text + taken, waiting);
	}
	result = size ? fail("cannot read %s: %m", path) : 0;
	close(fd);
	return result;
}

int symbols_read(struct symbols *symbols, const char *path)
{
	return read_lines(symbols, path, NULL);
}

int symbols_read_module(struct symbols *symbols, const char *module)
{
	char *wanted = xasprintf("\t[%s]", module);
	int result = read_lines(symbols, "/proc/kallsyms", wanted);

	free(wanted);
	return result;
}

void symbols_free(struct symbols *symbols)
{
	arena_free(&symbols->names);
	free(symbols->items);
	strings_free(&symbols->lines);
	*symbols = (struct symbols){};
}

/* Edits that turn @a into @b, with a swap of neighbours as one, or FAR if over @most. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
			    size_t most)
{
	size_t rows[3][COMPARED_MOST + 1];

	if (a_length > b_length + most || b_length > a_length + most || b_length > COMPARED_MOST)
		return FAR;
	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], best = i;

		row[0] = i;
		for (size_t j = 1; j <= b_length; j++) {
			bool differ = tolower((unsigned char)a[i - 1]) !=
				      tolower((unsigned char)b[j - 1]);

			row[j] = min_u64(above[j - 1] + differ, min_u64(above[j], row[j - 1]) + 1);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = min_u64(row[j], rows[(i + 1) % 3][j - 2] + 1);
			best = min_u64(best, row[j]);
		}
		if (best > most)
			return FAR;
	}
	return rows[a_length % 3][b_length] > most ? FAR : rows[a_length % 3][b_length];
}

/* How unlikely it is that @name was meant; FAR if it is not worth suggesting. */
static size_t name_distance(const char *typed, const char *name)
{
	size_t typed_length = strlen(typed), length = strcspn(name, ".");
	size_t edits = edit_distance(typed, typed_length, name, length, typed_length > 6 ? 2 : 1);
	const char *inside = strstr(name, typed);
	size_t extra = length - typed_length;

	if (edits != FAR)
		return 2 * edits;
	if (!inside || inside + typed_length > name + length || typed_length < 4)
		return FAR;
	/* openat and sys_openat most likely mean the system call. */
	if (!inside[typed_length] && (!strncmp(name, "__x64_sys_", 10) ||
				      !strncmp(name, "__arm64_sys_", 12)) &&
	    (strstr(name, "sys_") == inside || strstr(name, "sys_") + 4 == inside))
		return 1;
	return 5 + extra;
}

char *symbols_near(const struct symbols *symbols, const char *module, const char *name)
{
	struct { const char *name; size_t score; } best[NEAR_MOST + 1];
	size_t count = 0;
	char *list = NULL;

	for (size_t i = 0; i < symbols->count; i++) {
		const struct symbol *symbol = &symbols->items[i];
		size_t score, at = 0;

		if (module && strcmp(module, symbol->module ?: VMLINUX) != 0)
			continue;
		score = name_distance(name, symbol->name);
		while (at < count && best[at].score <= score &&
		       strcmp(best[at].name, symbol->name) != 0)
			at++;
		if (score >= FAR || (at < count && best[at].score <= score))
			continue;
		memmove(&best[at + 1], &best[at], (count - at) * sizeof(*best));
		best[at].name = symbol->name;
		best[at].score = score;
		count = min_u64(count + 1, NEAR_MOST);
	}
	for (size_t i = 0; i < count; i++) {
		const char *separator = i + 1 < count ? ", " : " or ";
		char *longer = xasprintf("%s%s%s", list ?: "", i ? separator : "", best[i].name);

		free(list);
		list = longer;
	}
	return list;
}
