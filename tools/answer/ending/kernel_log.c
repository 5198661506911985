// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel_log.h"
#include "lib/words.h"

#define MAX_LINES	8
/* The kernel refuses to give a record to a smaller buffer. */
#define RECORD_SIZE	8192

int kernel_log_open(void)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0)
		lseek(fd, 0, SEEK_END);
	return fd;
}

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
	char record[RECORD_SIZE], *usage = NULL;
	ssize_t size;

	/* With EPIPE some records have been overwritten, and the next read gives the oldest. */
	while (fd >= 0 && ((size = read(fd, record, sizeof(record) - 1)) > 0 || (size < 0 && errno == EPIPE))) {
		char *text;

		record[size < 0 ? 0 : size] = '\0';
		text = strchr(record, ';');
		if (!text++)
			continue;
		text[strcspn(text, "\n")] = '\0';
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
