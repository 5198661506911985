// SPDX-License-Identifier: GPL-2.0
/*
 * sleepers N [COMMAND...]
 *
 * Puts N threads to sleep in a read of one pipe, runs COMMAND once all are
 * asleep, and then gives each a byte. That makes N calls of pipe_read() that are
 * open at once and return 1.
 */
#define _GNU_SOURCE
#include <err.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define STACK_BYTES (256UL * 1024)

struct sleeper {
	pthread_t thread;
	atomic_int tid;
	int fd;
};

static void *sleep_in_read(void *arg)
{
	struct sleeper *sleeper = arg;
	char byte;

	sleeper->tid = gettid();
	if (read(sleeper->fd, &byte, 1) != 1)
		err(1, "read");
	return NULL;
}

/* The file gives a system call's number only while the thread is blocked in it. */
static bool is_asleep(const struct sleeper *sleeper)
{
	char path[64], line[32], *end;
	FILE *file;

	if (!sleeper->tid)
		return false;
	snprintf(path, sizeof(path), "/proc/self/task/%d/syscall", sleeper->tid);
	file = fopen(path, "r");
	if (!file || !fgets(line, sizeof(line), file))
		err(1, "%s", path);
	fclose(file);
	return strtol(line, &end, 10) == SYS_read && end != line;
}

static int spawn_and_wait(char **argv)
{
	int status;
	pid_t pid;

	if (posix_spawnp(&pid, argv[0], NULL, NULL, argv, environ) || waitpid(pid, &status, 0) < 0)
		errx(1, "cannot run %s", argv[0]);
	return status != 0;
}

int main(int argc, char **argv)
{
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
	struct sleeper *sleepers;
	pthread_attr_t attr;
	int fds[2], status;

	if (count <= 0)
		errx(2, "usage: sleepers N [COMMAND...]");
	sleepers = calloc(count, sizeof(*sleepers));
	if (!sleepers || pipe(fds))
		err(1, "set-up");
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_BYTES);
	for (long i = 0; i < count; i++) {
		sleepers[i].fd = fds[0];
		if (pthread_create(&sleepers[i].thread, &attr, sleep_in_read, &sleepers[i]))
			errx(1, "cannot start thread %ld", i);
	}
	for (long i = 0; i < count; i++)
		while (!is_asleep(&sleepers[i]))
			usleep(1000);

	status = argc > 2 ? spawn_and_wait(argv + 2) : 0;

	for (long i = 0; i < count; i++)
		if (write(fds[1], "", 1) != 1)
			err(1, "write");
	for (long i = 0; i < count; i++)
		pthread_join(sleepers[i].thread, NULL);
	free(sleepers);
	return status;
}
