// SPDX-License-Identifier: GPL-2.0
/*
 * Source files have no build id, and gcc records no checksum of them. So a file must pass
 * two tests. Its history must allow it: it is the very file that was compiled and has not
 * been written since, or it is a copy that is not from another release of the kernel. And
 * its contents must fit: a token must begin at every line and column that the compiler
 * recorded for it.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "image.h"
#include "lib/util.h"
#include "text.h"

/* The kernel's largest, a header of a GPU's registers, has 24 MB. */
#define FILE_MOST ((off_t)64 << 20)

struct candidate {
	const char *path;
	struct stat status;
	bool compiled;			/* it is where the compiler read it, and no copy */
	struct strings lines;
};

static bool is_file(const char *path, struct stat *status)
{
	return path && !stat(path, status) && S_ISREG(status->st_mode);
}

/* The debug information may have the path of the machine that built the file. */
static char *find_by_end(const char *directory, const char *name)
{
	bool absolute = *name == '/';

	for (;;) {
		char *path = xasprintf("%s/%s", directory, name + (*name == '/'));
		const char *slash = strchr(name, '/');
		struct stat status;

		if (strncmp(name, "../", 3) != 0 && is_file(path, &status))
			return path;
		free(path);
		/* The kernel has many files of one name, but a module's tree is the user's choice. */
		if (!slash || (!absolute && !strchr(slash + 1, '/')))
			return NULL;
		name = slash + 1;
	}
}

static char *compiled_path(const struct place *place, const char *name)
{
	const char *directory = place_directory(place);

	if (*name == '/')
		return xstrdup(name);
	return directory && *directory == '/' ? xasprintf("%s/%s", directory, name) : NULL;
}

static void read_lines(const char *path, struct strings *lines)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return;
	while (getline(&line, &size, file) > 0)
		strings_add(lines, line);
	free(line);
	fclose(file);
}

/* Such as "6.1.170", if @directory is the top of a kernel's tree; otherwise NULL. */
static char *makefile_version(const char *directory)
{
	static const char *const keys[] = { "VERSION = ", "PATCHLEVEL = ", "SUBLEVEL = " };
	char *path = xasprintf("%s/Makefile", directory);
	unsigned long numbers[ARRAY_SIZE(keys)];
	struct strings lines = {};
	struct stat status;
	size_t found = 0;

	if (is_file(path, &status) && status.st_size <= FILE_MOST)
		read_lines(path, &lines);
	for (size_t i = 0; i < lines.count && found < ARRAY_SIZE(keys); i++) {
		size_t length = strlen(keys[found]);

		if (!strncmp(lines.items[i], keys[found], length))
			numbers[found++] = strtoul(lines.items[i] + length, NULL, 10);
	}
	strings_free(&lines);
	free(path);
	if (found < ARRAY_SIZE(keys))
		return NULL;
	return xasprintf("%lu.%lu.%lu", numbers[0], numbers[1], numbers[2]);
}

/* That of the kernel's tree that a file is in, or NULL. */
static char *tree_version(const char *path)
{
	char *directory = realpath(path, NULL), *version = NULL, *slash;

	while (directory && !version && (slash = strrchr(directory, '/'))) {
		*slash = '\0';
		version = makefile_version(directory);
	}
	free(directory);
	return version;
}

static bool is_in_word(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_';
}

static bool token_begins(const struct strings *lines, const struct position *position)
{
	const char *line;
	size_t at;

	if (position->line > lines->count)
		return false;
	line = lines->items[position->line - 1];
	at = position->column - 1;
	if (at >= strlen(line) || isspace((unsigned char)line[at]))
		return false;
	return !at || !is_in_word(line[at]) || !is_in_word(line[at - 1]);
}

/* @vouched says that the file's history is enough where the compiler recorded no columns. */
static char *check_contents(const struct candidate *file, const struct place *place,
			    const struct inlined *line, bool vouched)
{
	size_t count;
	struct position *positions = place_positions(place, line->file, &count);
	unsigned int misfit = line->line > file->lines.count ? line->line : 0;

	for (size_t i = 0; i < count; i++)
		if ((!misfit || positions[i].line < misfit) &&
		    !token_begins(&file->lines, &positions[i]))
			misfit = positions[i].line;
	free(positions);

	if (misfit)
		return xasprintf("%s is not the file that was compiled: its line %u does not fit the debug information",
				 file->path, misfit);
	if (!count && !vouched)
		return xasprintf("nothing shows that %s is the file that was compiled, as the debug information has no columns",
				 file->path);
	return NULL;
}

static bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* Returns why the file cannot be tied to the code, or NULL with its lines read. */
static char *check_file(struct candidate *file, const struct text_search *search,
			const struct place *place, const struct inlined *line)
{
	char *version = file->compiled ? NULL : tree_version(file->path), *reason;

	if (file->compiled && is_later(file->status.st_mtim, place_build_time(place))) {
		reason = xasprintf("%s was changed after the build", file->path);
	} else if (version && strcmp(version, search->version) != 0) {
		reason = xasprintf("%s is from Linux %s, and the running kernel from %s", file->path,
				   version, search->version);
	} else if (file->status.st_size > FILE_MOST) {
		reason = xasprintf("%s is too large for a source file", file->path);
	} else {
		read_lines(file->path, &file->lines);
		reason = file->lines.count ?
			 check_contents(file, place, line, file->compiled || version) :
			 xasprintf("%s is empty or cannot be read", file->path);
	}
	free(version);
	return reason;
}

char *text_of_line(const struct text_search *search, const struct frame *frame,
		   const struct inlined *line, char **reason)
{
	char *headers = xasprintf("/lib/modules/%s/source", search->release), *text = NULL;
	enum { COMPILED, GIVEN, HEADERS, NR_PATHS };
	char *paths[NR_PATHS] = {
		[COMPILED] = compiled_path(frame->place, line->file),
		[GIVEN] = search->directory ? find_by_end(search->directory, line->file) : NULL,
		[HEADERS] = find_by_end(headers, line->file),
	};
	struct stat compiled;
	bool exists = is_file(paths[COMPILED], &compiled);

	*reason = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(paths) && !text; i++) {
		struct candidate file = { .path = paths[i] };
		char *objection;

		if (!is_file(file.path, &file.status))
			continue;
		file.compiled = exists && file.status.st_dev == compiled.st_dev &&
				file.status.st_ino == compiled.st_ino;
		objection = check_file(&file, search, frame->place, line);
		if (!objection)
			text = xstrdup(file.lines.items[line->line - 1]);
		strings_free(&file.lines);

		/* Of several reasons, the user wants that for the file that they gave. */
		if (!*reason || text || i == GIVEN) {
			free(*reason);
			*reason = objection;
		} else {
			free(objection);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		free(paths[i]);
	free(headers);
	return text;
}
