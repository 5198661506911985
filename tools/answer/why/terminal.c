// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "live/diagnose.h"
#include "stream/datum.h"
#include "terminal.h"

#define SETTINGS	"set buffer_kb=256 stacks=16 depth=0 maxactive=64"
/* tty_ioctl(file, ...), by this process */
#define FIND_FILE	"add vmlinux:tty_ioctl args=ptr self=1 pid=%d"
/* n_tty_write(tty, file, buffer, size), which is given up to 2,048 bytes at a time */
#define WATCH_WRITES	"add vmlinux:n_tty_write ret=long where=\"$arg2 == %#" PRIx64 "\" fetch=" \
			PART(0) PART(255) PART(510) PART(765) PART(1020) PART(1275) PART(1530) \
			PART(1785) "+2040($arg3):bytes[8]"
#define PART(offset)	"+" #offset "($arg3):bytes[255],"

struct terminal {
	struct channel channel;
	void (*take)(void *owner, const char *bytes, size_t size);
	void *owner;
	pthread_t thread;
	int stop;			/* an eventfd */
};

int terminal_reopen(void)
{
	int flags = fcntl(STDERR_FILENO, F_GETFL) & (O_ACCMODE | O_APPEND | O_NONBLOCK);
	int fd = open("/proc/self/fd/2", flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	unsigned int ours, same;

	/* /dev/tty and /dev/ptmx may lead to another terminal the second time. */
	if (fd >= 0 && (ioctl(STDERR_FILENO, TIOCGDEV, &ours) || ioctl(fd, TIOCGDEV, &same) ||
			ours != same || fcntl(fd, F_SETFL, flags))) {
		close(fd);
		return -1;
	}
	return fd;
}

/* The address of @fd's struct file, which tells its writes from those to standard output. */
static int find_file(struct channel *channel, int fd, uint64_t *file)
{
	struct event event;
	int ret;

	if (channel_send(channel, FIND_FILE, getpid()) || channel_send(channel, "start"))
		return -1;
	if (!isatty(fd))
		return fail("cannot watch the command's standard error: %m");
	while ((ret = channel_answer(channel, &event)) > 0 && event.type != EVENT_CALL)
		;
	if (ret <= 0)
		return ret ?: fail("cannot watch the command's standard error: the probe did not fire");
	*file = event.call.args[0].raw;
	return 0;
}

/* The fields go on past the bytes that were written, which the result counts. */
static void take_write(const struct terminal *terminal, const struct call *call)
{
	uint64_t left = call->value.outcome == KS_OUTCOME_OK ? call->raw : 0;
	struct datum part;

	for (unsigned int i = 0; i < call->probe->nr_fields && left; i++) {
		size_t size;

		call_field(call, i, &part);
		if (part.saved.fault)
			return;
		size = min_u64(left, part.saved.length);
		terminal->take(terminal->owner, part.saved.bytes, size);
		left -= size;
	}
}

static void *follow(void *argument)
{
	struct terminal *terminal = argument;
	struct pollfd fds[] = { { terminal->stop, POLLIN, 0 }, { terminal->channel.fd, POLLIN, 0 } };
	struct event event;
	int ret = 0;

	while (!ret && !fds[0].revents && poll(fds, ARRAY_SIZE(fds), -1) > 0) {
		/* A child that the COMMAND has left behind may write without end. */
		if (fds[0].revents)
			channel_send(&terminal->channel, "stop");
		while ((ret = channel_answer(&terminal->channel, &event)) > 0)
			if (event.type == EVENT_CALL)
				take_write(terminal, &event.call);
	}
	return NULL;
}

static int start_following(struct terminal *terminal)
{
	pthread_attr_t attributes;
	sigset_t all;
	int error;

	terminal->stop = eventfd(0, EFD_CLOEXEC);
	if (terminal->stop < 0)
		return fail("cannot watch the command's standard error: %m");
	sigfillset(&all);
	pthread_attr_init(&attributes);
	pthread_attr_setsigmask_np(&attributes, &all);
	error = pthread_create(&terminal->thread, &attributes, follow, terminal);
	pthread_attr_destroy(&attributes);
	if (!error)
		return 0;
	close(terminal->stop);
	return fail("cannot watch the command's standard error: %s", strerror(error));
}

struct terminal *terminal_watch(int fd, void (*take)(void *owner, const char *bytes, size_t size),
				void *owner)
{
	struct terminal *terminal = xcalloc(1, sizeof(*terminal));
	struct channel *channel = &terminal->channel;
	uint64_t file = 0;

	terminal->take = take;
	terminal->owner = owner;
	if (!connect_module(channel, KS_DEVICE, O_RDWR) && !channel_send(channel, SETTINGS) &&
	    !find_file(channel, fd, &file) && !channel_send(channel, WATCH_WRITES, file) &&
	    !start_following(terminal))
		return terminal;
	channel_close(channel);
	free(terminal);
	return NULL;
}

void terminal_close(struct terminal *terminal)
{
	eventfd_write(terminal->stop, 1);
	pthread_join(terminal->thread, NULL);
	close(terminal->stop);
	channel_close(&terminal->channel);
	free(terminal);
}
