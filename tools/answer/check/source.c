// SPDX-License-Identifier: GPL-2.0
/* The text of a finding's lines. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "finding.h"

#define MAX_TEXT 200

static FILE *open_in(const char *directory, const char *name)
{
	char *path = xasprintf("%s/%s", directory, name);
	struct stat status;
	FILE *file = NULL;

	if (!stat(path, &status) && S_ISREG(status.st_mode))
		file = fopen(path, "re");
	free(path);
	return file;
}

/* The debug information may have the path of the machine that built the file. */
static FILE *open_by_end(const char *directory, const char *name)
{
	bool absolute = *name == '/';

	for (;;) {
		FILE *file = strncmp(name, "../", 3) != 0 ? open_in(directory, name) : NULL;
		const char *slash = strchr(name, '/');

		/* The kernel has many files of one name, but a module's tree is the user's choice. */
		if (file || !slash || (!absolute && !strchr(slash + 1, '/')))
			return file;
		name = slash + 1;
	}
}

static FILE *open_source(const char *name, const char *directory, const struct frame *frame,
			 const struct host *host)
{
	FILE *file = directory ? open_by_end(directory, name) : NULL;
	char *headers;

	if (!file && *name == '/')
		return open_in("", name);
	if (!file && frame->directory && *frame->directory == '/')
		file = open_in(frame->directory, name);
	if (file)
		return file;

	headers = xasprintf("/lib/modules/%s/source", host->release);
	file = open_by_end(headers, name);
	free(headers);
	return file;
}

/* Takes away the indentation, and makes each run of spaces one. */
static void squeeze(char *text)
{
	char *to = text;

	for (const char *from = text; *from && to - text < MAX_TEXT; from++)
		if (!isspace((unsigned char)*from))
			*to++ = *from;
		else if (to > text && from[1] && !isspace((unsigned char)from[1]))
			*to++ = ' ';
	*to = '\0';
}

static void add_line(struct strings *lines, FILE *file, unsigned int number)
{
	bool found = file && number;
	char *text = NULL;
	size_t size = 0;

	for (; found && number; number--)
		found = getline(&text, &size, file) > 0;
	if (found)
		squeeze(text);
	strings_add(lines, found ? text : "");
	free(text);
	if (file)
		fclose(file);
}

void finding_read_source(struct finding *finding, const char *directory, const struct host *host)
{
	const struct frame *frame = finding->stack ? finding->stack->frames : NULL;

	for (size_t i = 0; frame && i <= frame->nr_inlined; i++) {
		struct inlined place = frame_place(frame, i);

		add_line(&finding->source,
			 place.file ? open_source(place.file, directory, frame, host) : NULL,
			 place.line);
	}
}
