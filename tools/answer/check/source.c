// SPDX-License-Identifier: GPL-2.0
/* The text of a finding's lines. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "finding.h"
#include "lib/distribution.h"
#include "lib/system.h"
#include "lines/text.h"

#define MAX_TEXT 200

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

static void add_line(struct finding *finding, const struct text_search *search,
		     const struct inlined *line, struct strings *reasons)
{
	char *text = NULL, *reason = NULL;

	if (line->file)
		text = text_of_line(search, finding->stack->frames, line, &reason);
	if (text)
		squeeze(text);
	else if (line->file && !reason)
		reason = xasprintf("%s was not found%s", line->file, search->directory ?
				   " under --source" : "; --source DIR says where the source is");
	if (reason)
		strings_add_once(reasons, reason);
	strings_add(&finding->source, text ?: "");
	free(reason);
	free(text);
}

void finding_read_source(struct finding *finding, const char *directory)
{
	char *signature = read_line("/proc/version_signature"), *version;
	const struct frame *frame = finding->stack->frames;
	struct strings reasons = {};
	struct utsname names;

	uname(&names);
	version = upstream_version(names.release, names.version, signature);
	for (size_t i = 0; i <= frame->nr_inlined; i++) {
		struct inlined line = frame_place(frame, i);

		add_line(finding, &(struct text_search){ directory, names.release, version }, &line,
			 &reasons);
	}
	for (size_t i = 0; i < reasons.count; i++)
		note("no source text: %s", reasons.items[i]);
	strings_free(&reasons);
	free(version);
	free(signature);
}
