// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "kernel_log.h"
#include "lib/kmsg.h"
#include "lib/words.h"

#define MAX_LINES	8

static bool names(const char *text, uint32_t id)
{
	char *tag = xasprintf("[%u]", id);
	const char *at = strstr(text, tag);

	free(tag);
	/* A table of all tasks has lines that start so. */
	return id && ((at && at != text) || text_has_number(text, "pid=", id) ||
		      text_has_number(text, "process ", id));
}

static void add_line(struct strings *lines, const char *text)
{
	if (lines->count == MAX_LINES) {
		free(lines->items[0]);
		memmove(lines->items, lines->items + 1, --lines->count * sizeof(*lines->items));
	}
	strings_add(lines, text);
}

void kernel_log_read(int fd, uint32_t pid, uint32_t tid, struct strings *lines)
{
	struct kmsg record;
	char *usage = NULL;

	while (kmsg_read(fd, &record)) {
		const char *text = record.text;

		/* A report gives a cgroup's limit some lines before it names the victim. */
		if (!strncmp(text, "memory: usage ", strlen("memory: usage "))) {
			free(usage);
			usage = xstrdup(text);
		} else if (names(text, pid) || names(text, tid)) {
			if (usage && strstr(text, "oom_memcg="))
				add_line(lines, usage);
			add_line(lines, text);
		}
	}
	free(usage);
}
