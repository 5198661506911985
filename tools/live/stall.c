// SPDX-License-Identifier: GPL-2.0
/* Keeps signals and --duration working while the consumer is blocked on its output. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "live.h"

/* How long after a signal a reader has to take some more. */
#define GIVE_UP_NS (5 * NS_PER_S)

bool stderr_is_blocked(void)
{
	return !poll(&(struct pollfd){ .fd = STDERR_FILENO, .events = POLLOUT }, 1, 0);
}

/* Not through stdio, whose lock the main thread may hold. */
static void say(const char *text)
{
	if (!stderr_is_blocked())
		dprintf(STDERR_FILENO, "kretstack: %s\n", text);
}

/* Not through channel_send(), which may move the records that the consumer is using. */
static void disarm(struct live *live)
{
	char *commands = NULL;
	size_t size = 0;
	FILE *file = open_memstream(&commands, &size);

	if (!file)
		return;
	/* In one write, the module removes the probes in one batch. */
	fputs("stop\n", file);
	for (size_t i = 0; i < live->specs.count; i++)
		fprintf(file, "disable %s\n", live->specs.items[i]);
	if (!fclose(file) && live->private)
		dprintf(live->channel.fd, "%s", commands);
	free(commands);
	live->disarmed = true;
	say("tracing has ended, and the rest of the output waits to be read; Ctrl-C gives it up");
}

static void handle_stall(void *owner, uint64_t stalled_ns)
{
	struct live *live = owner;

	live_poll(live);
	if (live->phase <= LIVE_RUNNING)
		return;
	if (!live->disarmed)
		disarm(live);
	if (!live->interrupted_ns || stalled_ns < GIVE_UP_NS ||
	    monotonic_ns() - live->interrupted_ns < GIVE_UP_NS)
		return;
	say("the output is not being read, so the rest of it is lost");
	if (live->child.pid)
		kill(live->child.pid, SIGTERM);
	_exit(live->child.gate ? EXIT_OWN_FAILURE : EXIT_FAILURE);
}

int live_guard(struct live *live)
{
	return watchdog_start(&live->watchdog, handle_stall, live);
}
