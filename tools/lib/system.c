// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system.h"
#include "util.h"

char *read_line(const char *path)
{
	FILE *file = fopen(path, "re");
	size_t capacity = 0;
	char *line = NULL;

	if (!file)
		return NULL;
	if (getline(&line, &capacity, file) < 0) {
		free(line);
		line = NULL;
	} else {
		line[strcspn(line, "\n")] = '\0';
	}
	fclose(file);
	return line;
}

bool path_exists(const char *path)
{
	return !access(path, F_OK);
}

int open_regular(const char *path)
{
	int handle = open(path, O_PATH | O_CLOEXEC), fd = -1;
	struct stat status;
	char link[32];

	if (handle < 0)
		return -1;
	snprintf(link, sizeof(link), "/proc/self/fd/%d", handle);
	if (!fstat(handle, &status) && S_ISREG(status.st_mode))
		fd = open(link, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	close(handle);
	return fd;
}

const char *tracefs_events(void)
{
	static const char *const dirs[] = {
		"/sys/kernel/tracing/events", "/sys/kernel/debug/tracing/events"
	};

	for (size_t i = 0; i < ARRAY_SIZE(dirs); i++)
		if (path_exists(dirs[i]))
			return dirs[i];
	return NULL;
}

static bool is_program(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return false;
	errno = EACCES;
	return S_ISREG(status.st_mode) && !access(path, X_OK);
}

char *find_program(const char *name, const char *path)
{
	int error = ENOENT;

	if (strchr(name, '/'))
		return is_program(name) ? xstrdup(name) : NULL;
	while (*name) {
		int length = (int)strcspn(path, ":");
		char *file = xasprintf("%.*s/%s", length ?: 1, length ? path : ".", name);

		if (is_program(file))
			return file;
		if (errno == EACCES)
			error = EACCES;
		free(file);
		if (!path[length])
			break;
		path += length + 1;
	}
	errno = error;
	return NULL;
}
