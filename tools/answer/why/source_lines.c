// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "lib/distribution.h"
#include "lib/system.h"
#include "lines/text.h"
#include "source_lines.h"

#define MAX_TEXT 200

/* Static functions of one name are told apart by the frames around them, so it gets those too. */
static void add_lines_to(struct stack *place, const struct stack *around,
			 void (*add_lines)(void *owner, struct stack *stack), void *owner)
{
	struct stack *both;

	if (!place)
		return;
	both = xcalloc(1, sizeof(*both) + (1 + around->nr_frames) * sizeof(struct frame));
	both->nr_frames = 1 + around->nr_frames;
	both->frames[0] = place->frames[0];
	memcpy(both->frames + 1, around->frames, around->nr_frames * sizeof(struct frame));
	add_lines(owner, both);
	place->frames[0] = both->frames[0];
	free(both);
}

void failure_add_lines(struct failure *failure, void (*add_lines)(void *owner, struct stack *stack),
		       void *owner)
{
	struct stack *around = node_whole_stack(failure->cause.origin);

	for (size_t i = 0; i < failure->explanation.nr_candidates; i++) {
		const struct account *account = &failure->explanation.candidates[i];

		for (size_t j = 0; j < account->count; j++) {
			add_lines_to(account->statements[j].place, around, add_lines, owner);
			add_lines_to(account->statements[j].joined_at, around, add_lines, owner);
			add_lines_to(account->statements[j].came_from, around, add_lines, owner);
		}
	}
	stack_free(around);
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

static void add_text(struct strings *texts, const struct text_search *search,
		     const struct frame *frame, size_t level, struct strings *reasons)
{
	struct inlined line = frame_line(frame, level);
	char *text = NULL, *reason = NULL;

	if (line.file)
		text = text_of_line(search, frame, &line, &reason);
	if (text)
		squeeze(text);
	else if (line.file && !reason)
		reason = xasprintf("%s was not found%s", line.file, search->directory ?
				   " under --source" : "; --source DIR says where the source is");
	if (reason)
		strings_add_once(reasons, reason);
	strings_add(texts, text ?: "");
	free(reason);
	free(text);
}

void failure_read_source(struct failure *failure, const char *directory, struct strings *reasons)
{
	const struct statement *deciding = deciding_statement(&failure->explanation);
	char *signature, *version;
	struct utsname names;

	if (!deciding || !deciding->place->frames->file)
		return;
	uname(&names);
	signature = read_line("/proc/version_signature");
	version = upstream_version(names.release, names.version, signature);
	for (size_t level = 0; level <= deciding->place->frames->nr_inlined; level++)
		add_text(&failure->source, &(struct text_search){ directory, names.release, version },
			 deciding->place->frames, level, reasons);
	free(version);
	free(signature);
}
