// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "lib/util.h"
#include "scan.h"

static void scan_line(struct changes *changes, const struct change *start, char *line)
{
	struct mapped mapped = { .pid = start->pid };
	unsigned int major, minor;
	int path = 0;

	line[strcspn(line, "\n")] = '\0';
	if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %*2cx%*c %" SCNx64 " %x:%x %lu %n",
		   &mapped.extent.start, &mapped.extent.end, &mapped.offset, &major, &minor,
		   &mapped.inode, &path) != 6)
		return;
	mapped.device = makedev(major, minor);
	changes_add_mapping(changes, start->time_ns, &mapped, line + path);
}

/* Returns false if the thread has no memory. */
static bool scan_thread(struct changes *changes, pid_t pid, pid_t tid)
{
	/* From before the reading, so that what changes meanwhile is applied on top. */
	struct change start = { .time_ns = changes_now(changes), .type = CHANGE_CLEAR, .pid = pid };
	char *path = xasprintf("/proc/%d/maps", tid), *line = NULL;
	FILE *maps = fopen(path, "re");
	size_t size = 0, count = 0;

	free(path);
	if (!maps)
		return false;
	while (getline(&line, &size, maps) > 0) {
		if (!count++)
			changes_add(changes, &start);
		scan_line(changes, &start, line);
	}
	free(line);
	fclose(maps);
	return count;
}

static pid_t id_of(const char *path)
{
	return (pid_t)strtol(basename(path), NULL, 10);
}

/* The main thread may have exited and left the others running. */
static void scan_process(struct changes *changes, pid_t pid)
{
	glob_t threads = {};
	char *pattern;

	if (scan_thread(changes, pid, pid))
		return;
	pattern = xasprintf("/proc/%d/task/*", pid);
	glob(pattern, GLOB_NOSORT, NULL, &threads);
	for (size_t i = 0; i < threads.gl_pathc; i++)
		if (id_of(threads.gl_pathv[i]) != pid &&
		    scan_thread(changes, pid, id_of(threads.gl_pathv[i])))
			break;
	globfree(&threads);
	free(pattern);
}

/* In one that was mounted for another pid namespace, the same ids are other processes. */
static bool proc_is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 && id_of(self) == getpid();
}

void scan_processes(struct changes *changes, pid_t pid)
{
	glob_t all = {};

	if (!proc_is_ours())
		return;
	if (pid) {
		scan_process(changes, pid);
		return;
	}
	glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &all);
	for (size_t i = 0; i < all.gl_pathc; i++)
		scan_process(changes, id_of(all.gl_pathv[i]));
	globfree(&all);
}
