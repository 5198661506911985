// SPDX-License-Identifier: GPL-2.0
/* Others' descriptors are compared by their links in /proc: stat() could hang on a dead mount. */
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "readers.h"

#define TERMINALS "/dev/pts/"

/* A map's values cannot be NULL, so the verdicts are the addresses of these. */
static char reads, reads_besides, does_not_read;

static bool read_link(uint32_t pid, int fd, char target[PATH_MAX])
{
	char path[64];
	ssize_t size;

	snprintf(path, sizeof(path), "/proc/%u/fd/%d", pid, fd);
	size = readlink(path, target, PATH_MAX - 1);
	target[size < 0 ? 0 : size] = '\0';
	return size > 0;
}

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* Only its standard output is followed: an ssh server feeds many that are none of ours. */
static void add_reader(struct readers *readers, uint32_t pid, int fd)
{
	char target[PATH_MAX];

	/* The script that started us, or its child, may also be making the calls that it waits for. */
	if (fd != STDIN_FILENO && getpgid((pid_t)pid) == getpgrp())
		map_put(&readers->verdicts, pid, &reads_besides);
	if (map_get(&readers->verdicts, pid) == &reads_besides)
		return;
	map_put(&readers->verdicts, pid, &reads);
	if (read_link(pid, STDOUT_FILENO, target) &&
	    (starts_with(target, "pipe:") || starts_with(target, TERMINALS)))
		strings_add_once(&readers->conduits, target);
}

/* A container numbers its terminals anew. */
static bool shares_terminals(uint32_t pid)
{
	char *path = xasprintf("/proc/%u/root" TERMINALS, pid);
	struct stat ours, theirs;
	bool same = !stat(TERMINALS, &ours) && !stat(path, &theirs) && ours.st_dev == theirs.st_dev;

	free(path);
	return same;
}

static bool is_master_of(uint32_t pid, int fd, const char *terminal)
{
	char *path = xasprintf("/proc/%u/fdinfo/%d", pid, fd), line[128];
	char *wanted = xasprintf("tty-index:\t%s\n", terminal + strlen(TERMINALS));
	FILE *file = fopen(path, "re");
	bool found = false;

	while (file && !found && fgets(line, sizeof(line), file))
		found = !strcmp(line, wanted);
	if (file)
		fclose(file);
	free(wanted);
	free(path);
	return found && shares_terminals(pid);
}

static bool is_open_for_reading(uint32_t pid, int fd)
{
	char *path = xasprintf("/proc/%u/fd/%d", pid, fd);
	struct stat link;
	bool readable = !lstat(path, &link) && link.st_mode & 0400;

	free(path);
	return readable;
}

static bool reads_from(uint32_t pid, int fd, const char *conduit)
{
	char target[PATH_MAX];

	if (!read_link(pid, fd, target))
		return false;
	if (starts_with(conduit, TERMINALS))
		return !strcmp(basename(target), "ptmx") && is_master_of(pid, fd, conduit);
	return !strcmp(target, conduit) && is_open_for_reading(pid, fd);
}

static void search(struct readers *readers, int output)
{
	char target[PATH_MAX];
	struct stat status;
	glob_t fds = {};

	if (fstat(output, &status) || !read_link(getpid(), output, target) ||
	    !(S_ISFIFO(status.st_mode) || starts_with(target, TERMINALS)))
		return;

	/* The list grows as readers are found. */
	strings_add(&readers->conduits, target);
	glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &fds);
	for (size_t i = 0; i < readers->conduits.count; i++) {
		for (size_t at = 0; at < fds.gl_pathc; at++) {
			uint32_t pid = strtoul(fds.gl_pathv[at] + strlen("/proc/"), NULL, 10);
			int fd = (int)strtol(basename(fds.gl_pathv[at]), NULL, 10);

			if (reads_from(pid, fd, readers->conduits.items[i]))
				add_reader(readers, pid, fd);
		}
	}
	globfree(&fds);
}

/* One that starts later, as the child of a shell in the pipeline, has it as standard input. */
static void check_newcomer(struct readers *readers, uint32_t pid)
{
	map_put(&readers->verdicts, pid, &does_not_read);
	for (size_t i = 0; i < readers->conduits.count; i++)
		if (reads_from(pid, STDIN_FILENO, readers->conduits.items[i]))
			add_reader(readers, pid, STDIN_FILENO);
}

static bool is_in_read(const struct call *call)
{
	for (size_t i = 0; i <= call->stack->nr_frames; i++) {
		const char *function = i ? call->stack->frames[i - 1].function : call->probe->function;

		if (function && !fnmatch("@(vfs|ksys|__*_sys)_read?(v)", function, FNM_EXTMATCH))
			return true;
	}
	return false;
}

bool readers_made(struct readers *readers, int fd, const struct call *call)
{
	uint32_t pid = call->task.pid;
	const char *verdict;

	if (!readers->searched)
		search(readers, fd);
	readers->searched = true;
	if (!readers->conduits.count || call->task.context != KS_CONTEXT_TASK)
		return false;
	if (!map_get(&readers->verdicts, pid))
		check_newcomer(readers, pid);
	verdict = map_get(&readers->verdicts, pid);
	return verdict == &reads || (verdict == &reads_besides && is_in_read(call));
}

void readers_free(struct readers *readers)
{
	strings_free(&readers->conduits);
	map_free(&readers->verdicts, NULL);
}
