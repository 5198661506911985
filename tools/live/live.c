// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "diagnose.h"
#include "lib/system.h"
#include "live.h"

/* The kernel wakes a reader at the first record. A nap lets a batch gather instead. */
#define NAP_NS		(2 * NS_PER_MS)
/* How many records are handed on between looks at the kernel's buffer and at signals. */
#define POLL_EVERY	1024
/* timeout and sudo may deliver one interrupt twice. */
#define SAME_SIGNAL_NS	NS_PER_S
#define NEVER		UINT64_MAX

void live_stop(struct live *live)
{
	if (live->phase > LIVE_RUNNING)
		return;
	live->stopped_ns = monotonic_ns();
	if (live->phase == LIVE_RUNNING)
		live->phase = LIVE_STOPPING;
}

static uint64_t earlier(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static void watch_child(struct live *live)
{
	if (!child_reap(&live->child))
		return;
	if (live->linger_ns)
		live->deadline_ns = earlier(live->deadline_ns, monotonic_ns() + live->linger_ns);
	else
		live_stop(live);
}

static void take_signals(struct live *live)
{
	struct signalfd_siginfo info;

	while (read(live->signals, &info, sizeof(info)) == sizeof(info)) {
		if (info.ssi_signo == SIGCHLD) {
			watch_child(live);
		} else if (!live->interrupted_ns) {
			live->interrupted_ns = monotonic_ns();
			live_stop(live);
		} else if (info.ssi_signo == SIGINT &&
			   monotonic_ns() - live->interrupted_ns > SAME_SIGNAL_NS) {
			live->hurried = true;
		}
	}
}

/* Waits @most_ns at most, and for records only if that is NEVER. */
static int wait_for_news(struct live *live, uint64_t most_ns)
{
	struct pollfd fds[] = {
		{ .fd = live->signals, .events = POLLIN },
		{ .fd = live->watch_output ? STDOUT_FILENO : -1 },
		{ .fd = most_ns == NEVER ? live->channel.fd : -1, .events = POLLIN },
	};
	uint64_t now = monotonic_ns(), until = earlier(live->deadline_ns, live->tick_ns);
	uint64_t ns = earlier(earlier(most_ns, 3600 * NS_PER_S), until > now ? until - now : 0);
	struct timespec timeout = { (time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S) };

	if (ppoll(fds, ARRAY_SIZE(fds), &timeout, NULL) < 0 && errno != EINTR)
		return fail("cannot wait for records: %m");
	if (fds[0].revents)
		take_signals(live);
	if (fds[1].revents || monotonic_ns() >= live->deadline_ns)
		live_stop(live);
	return 0;
}

static int give(struct event *event, enum event_type type)
{
	event->type = type;
	event->record = NULL;
	return 1;
}

/* The steps below return 1 with an event, 0 to be called again, or -1. */
static int step_running(struct live *live, struct event *event)
{
	uint64_t wait_ns = 0;
	int result;

	if (++live->since_poll < POLL_EVERY) {
		result = channel_next(&live->channel, event);
		if (result) {
			live->idle = false;
			live->busy = true;
			return result;
		}
		if (!live->idle) {
			live->idle = true;
			return give(event, EVENT_IDLE);
		}
		wait_ns = live->busy ? NAP_NS : NEVER;
		live->busy = false;
	}
	live->since_poll = 0;
	if (wait_for_news(live, wait_ns) || channel_fill(&live->channel) < 0)
		return -1;
	if (live->phase != LIVE_RUNNING || monotonic_ns() < live->tick_ns)
		return 0;
	live->tick_ns = monotonic_ns() + live->interval_ns;
	live->idle = false;
	return give(event, EVENT_TICK);
}

static int step_stopping(struct live *live)
{
	live->phase = LIVE_DRAINING;
	return live->private ? channel_send(&live->channel, "stop") : 0;
}

static int step_draining(struct live *live, struct event *event)
{
	/* The default channel cannot be stopped, so it might never be empty. */
	int result = live->overtaken ? channel_next(&live->channel, event) :
				       channel_answer(&live->channel, event);

	if (!result) {
		live->phase = LIVE_DUMPING;
		return give(event, EVENT_STOPPED);
	}
	if (result < 0 || event->type != EVENT_CALL)
		return result;
	if (!(++live->since_poll % POLL_EVERY))
		take_signals(live);
	live->overtaken |= !live->private && event->call.return_ns > live->stopped_ns;
	live->skipped += live->hurried;
	return !live->hurried;
}

static int step_dumping(struct live *live, struct event *event)
{
	int result = live->private ? channel_answer(&live->channel, event) : 0;

	if (result)
		return result;
	live->phase = LIVE_SUMMING;
	if (live->private)
		return channel_send(&live->channel, "dump stats");
	result = channel_open(&live->stats, DEBUGFS_DIR "/stats_raw", O_RDONLY);
	if (result < 0)
		fail("cannot open " DEBUGFS_DIR "/stats_raw: %m");
	return result ? -1 : 0;
}

static int step_summing(struct live *live, struct event *event)
{
	int result = channel_answer(live->private ? &live->channel : &live->stats, event);

	if (!result)
		live->phase = LIVE_DONE;
	return result;
}

static int step(struct live *live, struct event *event)
{
	switch (live->phase) {
	case LIVE_HELLO:
		live->phase = live->stopped_ns ? LIVE_STOPPING : LIVE_RUNNING;
		event->type = EVENT_HELLO;
		event->hello = &live->channel.hello;
		event->record = &live->channel.hello.rec;
		return 1;
	case LIVE_RUNNING:
		return step_running(live, event);
	case LIVE_STOPPING:
		return step_stopping(live);
	case LIVE_DRAINING:
		return step_draining(live, event);
	case LIVE_DUMPING:
		return step_dumping(live, event);
	default:
		return step_summing(live, event);
	}
}

static int live_next(struct source *source, struct event *event)
{
	struct live *live = container_of(source, struct live, source);
	int result = 0;

	while (!result && !live->failed && live->phase != LIVE_DONE) {
		result = step(live, event);
		/* Whoever sent the command has dealt with it. */
		if (result > 0 && event->type == EVENT_REFUSAL)
			result = 0;
	}
	live->failed |= result < 0;
	if (result <= 0 || event->type == EVENT_CALL)
		return live->failed ? -1 : result;
	live->annotate(live, event);
	if (event->type == EVENT_STACK && live->lines)
		lines_annotate(live->lines, &live->builds, &source->host, event->stack);
	if (live->phase == LIVE_SUMMING)
		summary_add(&live->summary, event);
	return 1;
}

int live_open(struct live *live, const struct options *options, bool private)
{
	*live = (struct live){
		.source.next = live_next,
		.stats.fd = -1,
		.summary.default_channel = !private,
		.private = private,
		.signals = -1,
		.deadline_ns = NEVER,
		.tick_ns = NEVER,
	};
	host_describe(&live->source.host);
	if (options->lines) {
		live->lines = lines_open(options);
		if (!live->lines)
			return -1;
	}
	if (private ? connect_module(&live->channel, KS_DEVICE, O_RDWR) :
		      connect_module(&live->channel, DEBUGFS_DIR "/trace_raw", O_RDONLY)) {
		lines_close(live->lines);
		return -1;
	}
	if (live->lines) {
		builds_watch(&live->builds, options);
		lines_prepare(live->lines, &live->builds, &live->source.host);
	}
	return 0;
}

int live_begin(struct live *live, const struct options *options)
{
	struct sigaction hangup;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	sigaddset(&set, SIGCHLD);
	/* Under nohup it is ignored, and should stay so. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	live->signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
	if (live->signals < 0)
		return fail("cannot wait for signals: %m");
	sigprocmask(SIG_BLOCK, &set, NULL);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	live->watch_output = !options->output;
	if (options->duration_ns)
		live->deadline_ns = monotonic_ns() + options->duration_ns;
	if (live->interval_ns)
		live->tick_ns = monotonic_ns() + live->interval_ns;
	if (child_reap(&live->child))
		live_stop(live);
	return 0;
}

int live_close(struct live *live)
{
	channel_close(&live->channel);
	channel_close(&live->stats);
	if (live->signals >= 0)
		close(live->signals);
	if (live->phase == LIVE_DONE)
		summary_print(&live->summary);
	if (live->skipped)
		warning("%" PRIu64 " recorded calls were left out after the second interrupt",
			live->skipped);
	summary_free(&live->summary);
	lines_close(live->lines);
	builds_free(&live->builds);
	return live->failed ? -1 : 0;
}
