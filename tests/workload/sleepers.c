// SPDX-License-Identifier: GPL-2.0
/*
 * sleepers [-w WAY,...] N [COMMAND...]
 *
 * Puts N threads to sleep in a read of one pipe, runs COMMAND once all are
 * asleep, and then gives each a byte. That makes N calls of pipe_read() that are
 * open at once and return 1.
 *
 * With -w the threads take turns at the ways that are listed, and sleep until the
 * process exits: read, recv (from TCP), futex, nanosleep, poll, select or epoll.
 */
#define _GNU_SOURCE
#include <err.h>
#include <linux/futex.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define STACK_BYTES (256UL * 1024)

#define WAYS_MOST 16

struct way {
	const char *name;
	long syscall;
	int (*open)(void);		/* gives what to wait for, if that is not the pipe */
	void (*sleep)(int fd);
};

struct sleeper {
	pthread_t thread;
	const struct way *way;
	atomic_int tid;
	int fd;
};

static void in_read(int fd)
{
	char byte;

	if (read(fd, &byte, 1) != 1)
		err(1, "read");
}

static void in_futex(int fd __attribute__((unused)))
{
	static int word;

	syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL);
}

static void in_nanosleep(int fd __attribute__((unused)))
{
	clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){ .tv_sec = 86400 }, NULL);
}

static void in_poll(int fd)
{
	ppoll(&(struct pollfd){ fd, POLLIN, 0 }, 1, NULL, NULL);
}

static void in_select(int fd)
{
	fd_set set = {};

	FD_SET(fd, &set);
	pselect(fd + 1, &set, NULL, NULL, NULL, NULL);
}

static void in_epoll(int fd)
{
	epoll_pwait(fd, &(struct epoll_event){}, 1, -1, NULL);
}

static int open_epoll(void)
{
	return epoll_create1(EPOLL_CLOEXEC);
}

/* A connection to a listener of our own, which never sends. */
static int open_tcp(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	int listener = socket(AF_INET, SOCK_STREAM, 0), fd = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t size = sizeof(address);

	if (bind(listener, &address, size) || listen(listener, 1) ||
	    getsockname(listener, &address, &size) || connect(fd, &address, size))
		return -1;
	return fd;
}

static const struct way ways[] = {
	{ "read", SYS_read, NULL, in_read },
	{ "recv", SYS_read, open_tcp, in_read },
	{ "futex", SYS_futex, NULL, in_futex },
	{ "nanosleep", SYS_clock_nanosleep, NULL, in_nanosleep },
	{ "poll", SYS_ppoll, NULL, in_poll },
	{ "select", SYS_pselect6, NULL, in_select },
	{ "epoll", SYS_epoll_pwait, open_epoll, in_epoll },
};

/* Fills @models with a sleeper for each way in @list. Returns how many. */
static size_t choose_ways(char *list, int pipe_fd, struct sleeper *models)
{
	const struct way *end = ways + sizeof(ways) / sizeof(*ways);
	size_t count = 0;

	do {
		const char *name = strsep(&list, ",");
		const struct way *way = ways;

		while (way < end && strcmp(way->name, name) != 0)
			way++;
		if (way == end)
			errx(2, "no way to sleep is called %s", name);
		models[count] = (struct sleeper){ .way = way, .fd = way->open ? way->open() : pipe_fd };
		if (models[count++].fd < 0)
			err(1, "%s", name);
	} while (list && count < WAYS_MOST);
	return count;
}

static void *fall_asleep(void *arg)
{
	struct sleeper *sleeper = arg;

	sleeper->tid = gettid();
	sleeper->way->sleep(sleeper->fd);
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
	return strtol(line, &end, 10) == sleeper->way->syscall && end != line;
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
	bool stay_asleep = argc > 2 && !strcmp(argv[1], "-w");
	char **words = argv + (stay_asleep ? 3 : 1);
	long count = *words ? strtol(*words, NULL, 10) : 0;
	struct sleeper *sleepers, models[WAYS_MOST];
	char only_read[] = "read";
	pthread_attr_t attr;
	int fds[2], status;
	size_t nr_ways;

	if (count <= 0)
		errx(2, "usage: sleepers [-w WAY,...] N [COMMAND...]");
	sleepers = calloc(count, sizeof(*sleepers));
	if (!sleepers || pipe(fds))
		err(1, "set-up");
	nr_ways = choose_ways(stay_asleep ? argv[2] : only_read, fds[0], models);
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_BYTES);
	for (long i = 0; i < count; i++) {
		sleepers[i] = models[i % nr_ways];
		if (pthread_create(&sleepers[i].thread, &attr, fall_asleep, &sleepers[i]))
			errx(1, "cannot start thread %ld", i);
	}
	for (long i = 0; i < count; i++)
		while (!is_asleep(&sleepers[i]))
			usleep(1000);

	status = words[1] ? spawn_and_wait(words + 1) : 0;
	if (stay_asleep)
		exit(status);

	for (long i = 0; i < count; i++)
		if (write(fds[1], "", 1) != 1)
			err(1, "write");
	for (long i = 0; i < count; i++)
		pthread_join(sleepers[i].thread, NULL);
	free(sleepers);
	return status;
}
