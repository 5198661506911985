// SPDX-License-Identifier: GPL-2.0
/*
 * rounds ROUNDS CALLS open|pipe|udp|tcp
 * rounds ROUNDS CALLS ksfix REQUEST
 *
 * The benchmark's workloads: a failing open, a read of an empty pipe, a datagram over the
 * loopback, a question to a TCP socket, or a request to the ksfix module. It makes ROUNDS
 * rounds of CALLS calls, with a pause after each, and prints its own CPU time in
 * nanoseconds: that of the cheapest round, then that of all.
 */
#include <err.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define PAUSE_US 2000

struct workload {
	void (*round)(const struct workload *work);
	long calls;
	int fd;
	char *request;
};

static void fail_opens(const struct workload *work)
{
	for (long i = 0; i < work->calls; i++)
		if (open("/no/such/file", O_RDONLY) >= 0)
			errx(1, "an open succeeded");
}

static void read_nothing(const struct workload *work)
{
	char byte;

	for (long i = 0; i < work->calls; i++)
		if (read(work->fd, &byte, 1) >= 0)
			errx(1, "the pipe was not empty");
}

static void send_datagrams(const struct workload *work)
{
	char byte = 0;

	for (long i = 0; i < work->calls; i++)
		if (send(work->fd, &byte, 1, 0) != 1 || recv(work->fd, &byte, 1, 0) != 1)
			err(1, "datagram");
}

static void ask_tcp(const struct workload *work)
{
	int value;
	socklen_t size = sizeof(value);

	for (long i = 0; i < work->calls; i++)
		if (getsockopt(work->fd, IPPROTO_TCP, TCP_NODELAY, &value, &size))
			err(1, "getsockopt");
}

static void ask_fixture(const struct workload *work)
{
	if (write(work->fd, work->request, strlen(work->request)) < 0)
		err(1, "%s", work->request);
}

static int talk_to_self(void)
{
	struct sockaddr_in self = { AF_INET, 0, { htonl(INADDR_LOOPBACK) }, {} };
	struct sockaddr *address = (struct sockaddr *)&self;
	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	socklen_t size = sizeof(self);

	if (fd < 0 || bind(fd, address, size) || getsockname(fd, address, &size) ||
	    connect(fd, address, size))
		err(1, "loopback");
	return fd;
}

static void prepare(struct workload *work, const char *name, const char *request)
{
	if (!strcmp(name, "open")) {
		work->round = fail_opens;
	} else if (!strcmp(name, "pipe")) {
		int ends[2];

		work->round = read_nothing;
		work->fd = pipe2(ends, O_NONBLOCK) ? -1 : ends[0];
	} else if (!strcmp(name, "udp")) {
		work->round = send_datagrams;
		work->fd = talk_to_self();
	} else if (!strcmp(name, "tcp")) {
		work->round = ask_tcp;
		work->fd = socket(AF_INET, SOCK_STREAM, 0);
	} else if (!strcmp(name, "ksfix") && request) {
		work->round = ask_fixture;
		work->fd = open("/sys/kernel/debug/ksfix/run", O_WRONLY);
		if (asprintf(&work->request, "%s count=%ld", request, work->calls) < 0)
			err(1, "asprintf");
	} else {
		errx(2, "no workload %s", name);
	}
	if (work->fd < 0)
		err(1, "%s", name);
}

static long long cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv)
{
	long rounds = argc > 3 ? strtol(argv[1], NULL, 10) : 0;
	struct workload work = { .calls = argc > 3 ? strtol(argv[2], NULL, 10) : 0 };
	long long least = 0, total = 0;

	if (rounds <= 0 || work.calls <= 0)
		errx(2, "usage: rounds ROUNDS CALLS open|pipe|udp|tcp|ksfix [REQUEST]");
	prepare(&work, argv[3], argv[4]);
	while (rounds--) {
		long long start = cpu_ns(), spent;

		work.round(&work);
		spent = cpu_ns() - start;
		if (!total || spent < least)
			least = spent;
		total += spent;
		usleep(PAUSE_US);
	}
	printf("%lld %lld\n", least, total);
	free(work.request);
	return 0;
}
