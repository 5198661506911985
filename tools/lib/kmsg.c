// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "kmsg.h"

int kmsg_open(bool from_start)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd >= 0 && !from_start)
		lseek(fd, 0, SEEK_END);
	return fd;
}

bool kmsg_read(int fd, struct kmsg *record)
{
	ssize_t size;

	/* With EPIPE some records have been overwritten, and the next read gives the oldest. */
	while (fd >= 0 && ((size = read(fd, record->bytes, sizeof(record->bytes) - 1)) > 0 ||
			   (size < 0 && errno == EPIPE))) {
		unsigned long priority;
		char *text, *rest;

		record->bytes[size < 0 ? 0 : size] = '\0';
		text = strchr(record->bytes, ';');
		if (!text++)
			continue;
		text[strcspn(text, "\n")] = '\0';
		priority = strtoul(record->bytes, &rest, 10);
		record->level = LOG_PRI(priority);
		record->is_kernels = !LOG_FAC(priority);
		record->number = strtoull(rest + 1, NULL, 10);
		record->text = text;
		return true;
	}
	return false;
}

uint64_t kmsg_next_number(int fd)
{
	struct kmsg record;

	return kmsg_read(fd, &record) ? record.number : UINT64_MAX;
}
