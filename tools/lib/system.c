// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "system.h"
#include "util.h"

static char *next_line(FILE *file)
{
	size_t capacity = 0;
	char *line = NULL;

	if (getline(&line, &capacity, file) < 0) {
		free(line);
		return NULL;
	}
	line[strcspn(line, "\n")] = '\0';
	return line;
}

char *read_line(const char *path)
{
	FILE *file = fopen(path, "re");
	char *line;

	if (!file)
		return NULL;
	line = next_line(file);
	fclose(file);
	return line;
}

bool path_exists(const char *path)
{
	return !access(path, F_OK);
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

static int spawn(char *const argv[], int output, pid_t *pid)
{
	/* su and cron leave sbin out. */
	char *path = xasprintf("%s:/usr/sbin:/sbin", getenv("PATH") ?: "/usr/bin");
	char *program = find_program(argv[0], path);
	posix_spawn_file_actions_t actions;
	int error = errno;

	if (program) {
		posix_spawn_file_actions_init(&actions);
		posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
		posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
		error = posix_spawn(pid, program, &actions, NULL, argv, environ);
		posix_spawn_file_actions_destroy(&actions);
	}
	free(program);
	free(path);
	return error;
}

static char *last_line(int fd)
{
	FILE *file = fdopen(fd, "r");
	char *last = xstrdup(""), *line;

	if (!file)
		out_of_memory();
	while ((line = next_line(file))) {
		free(last);
		last = line;
	}
	fclose(file);
	return last;
}

bool run_helper(char *const argv[], char **output)
{
	int fds[2], error, status;
	pid_t pid = 0;

	if (pipe2(fds, O_CLOEXEC)) {
		*output = xasprintf("cannot run %s: %m", argv[0]);
		return false;
	}
	error = spawn(argv, fds[1], &pid);
	close(fds[1]);
	if (!pid) {
		close(fds[0]);
		*output = xasprintf("cannot run %s: %s", argv[0], strerror(error));
		return false;
	}
	*output = last_line(fds[0]);
	return waitpid(pid, &status, 0) == pid && !status;
}

void host_describe(struct host *host)
{
	char *boot_id = read_line("/proc/sys/kernel/random/boot_id");
	struct utsname names;
	struct timespec now;

	uname(&names);
	snprintf(host->name, sizeof(host->name), "%s", names.nodename);
	snprintf(host->release, sizeof(host->release), "%s", names.release);
	snprintf(host->machine, sizeof(host->machine), "%s", names.machine);
	snprintf(host->boot_id, sizeof(host->boot_id), "%s", boot_id ?: "");
	clock_gettime(CLOCK_REALTIME, &now);
	host->realtime_offset_ns = (int64_t)(now.tv_sec * NS_PER_S + now.tv_nsec - monotonic_ns());
	free(boot_id);
}
