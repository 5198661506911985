// SPDX-License-Identifier: GPL-2.0
/*
 * fails NAME
 *
 * Makes a system call fail in a way that no stock command does, prints the
 * error as such a command would, and exits with 1. The status is 2 if a step on
 * the way fails, and 0 if nothing does. It may create "file" in the current
 * directory.
 */
#include <err.h>
#include <fcntl.h>
#include <grp.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fails.h"

#define NOBODY 65534

static struct failure *failures;

void add_failure(struct failure *failure)
{
	failure->next = failures;
	failures = failure;
}

int must(long result)
{
	if (result < 0)
		err(2, "cannot prepare");
	return (int)result;
}

void *must_map(size_t size, int prot, int fd, off_t offset)
{
	void *memory = mmap(NULL, size, prot, MAP_SHARED, fd, offset);

	if (memory == MAP_FAILED)
		err(2, "cannot prepare");
	return memory;
}

int open_file(int flags)
{
	return must(open("file", flags | O_CREAT, 0600));
}

void set_limit(int resource, rlim_t value)
{
	struct rlimit limit = { value, value };

	must(setrlimit(resource, &limit));
}

void become_nobody(void)
{
	must(setgroups(0, NULL));
	must(setgid(NOBODY));
	must(setuid(NOBODY));
}

int main(int argc, char **argv)
{
	char name[64] = "";

	if (argc == 2)
		snprintf(name, sizeof(name), "%s", argv[1]);
	for (char *dash = strchr(name, '-'); dash; dash = strchr(dash, '-'))
		*dash = '_';

	for (const struct failure *failure = failures; failure; failure = failure->next) {
		if (strcmp(name, failure->name) != 0)
			continue;
		if (failure->run() == -1)
			err(1, "%s", failure->call);
		return 0;
	}
	errx(2, "usage: fails NAME");
}
