// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

#include "diagnose.h"
#include "lib/system.h"
#include "live.h"
#include "stream/host.h"

/* The kernel wakes a reader at the first record. A nap lets a batch gather instead. */
#define NAP_NS		(2 * NS_PER_MS)
/* How many records are handed on between looks at the kernel's buffer and at signals. */
#define POLL_EVERY	1024
/* timeout and sudo may deliver one interrupt twice. */
#define SAME_SIGNAL_NS	NS_PER_S
#define NEVER		UINT64_MAX

static void live_stop(struct live *live)
{
	if (live->phase > LIVE_RUNNING)
		return;
	live->stopped_ns = monotonic_ns();
	if (live->phase == LIVE_RUNNING)
		live->phase = LIVE_STOPPING;
}

static void watch_child(struct live *live)
{
	/* The child is the consumer's own, which looks at it on a tick. */
	if (!live->child.gate && live->settings.tick_ns)
		live->next_tick_ns = 0;
	if (!child_reap(&live->child))
		return;
	if (live->settings.linger_ns)
		live->deadline_ns = min_u64(live->deadline_ns,
					    monotonic_ns() + live->settings.linger_ns);
	else
		live_stop(live);
}

static void read_signals(struct live *live)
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
			live->skipping = true;
		}
	}
}

/* Waits up to @most_ns for a signal or a timer. With NEVER, a record ends the wait too. */
static int wait_for_input(struct live *live, uint64_t most_ns)
{
	struct pollfd fds[] = {
		{ .fd = live->signals, .events = POLLIN },
		{ .fd = live->settings.uses_stdout ? STDOUT_FILENO : -1 },
		{ .fd = most_ns == NEVER ? live->channel.fd : -1, .events = POLLIN },
	};
	uint64_t now = monotonic_ns(), until = min_u64(live->deadline_ns, live->next_tick_ns);
	uint64_t ns = min_u64(min_u64(most_ns, 3600 * NS_PER_S), until > now ? until - now : 0);
	struct timespec timeout = { (time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S) };

	if (ppoll(fds, ARRAY_SIZE(fds), &timeout, NULL) < 0 && errno != EINTR)
		return fail("cannot wait for records: %m");
	if (fds[0].revents)
		read_signals(live);
	if (!fds[1].revents && monotonic_ns() < live->deadline_ns)
		return 0;
	if (!live->stopped_ns)
		live->ending = fds[1].revents ? END_OUTPUT_CLOSED : END_DURATION;
	live_stop(live);
	return 0;
}

void live_poll(struct live *live)
{
	wait_for_input(live, 0);
}

static int bare_event(struct event *event, enum event_type type)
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
			return bare_event(event, EVENT_IDLE);
		}
		wait_ns = live->busy ? NAP_NS : NEVER;
		live->busy = false;
	}
	live->since_poll = 0;
	if (wait_for_input(live, wait_ns) || channel_fill(&live->channel) < 0)
		return -1;
	if (live->phase != LIVE_RUNNING || monotonic_ns() < live->next_tick_ns)
		return 0;
	live->next_tick_ns = monotonic_ns() + live->settings.tick_ns;
	live->idle = false;
	return bare_event(event, EVENT_TICK);
}

static int announce_stop(struct live *live, struct event *event)
{
	live->phase = LIVE_LAST_LOOK;
	return bare_event(event, EVENT_STOPPING);
}

/* Calls keep coming, so it is the dump's last record that ends this. */
static int step_last_look(struct live *live, struct event *event)
{
	int result = live->dumps_due ? channel_answer(&live->channel, event) : 0;

	if (result > 0 && event->type == EVENT_END)
		live->dumps_due--;
	if (result)
		return result;
	live->phase = LIVE_DRAINING;
	return live->private ? channel_send(&live->channel, "stop") : 0;
}

static int step_draining(struct live *live, struct event *event)
{
	/* The default channel cannot be stopped, so it might never be empty. */
	int result = live->past_stop ? channel_next(&live->channel, event) :
				       channel_answer(&live->channel, event);

	if (!result) {
		live->phase = LIVE_DUMPING;
		return bare_event(event, EVENT_STOPPED);
	}
	if (result < 0 || event->type != EVENT_CALL)
		return result;
	if (!(++live->since_poll % POLL_EVERY))
		read_signals(live);
	live->past_stop |= !live->private && event->call.return_ns > live->stopped_ns;
	live->skipped += live->skipping;
	return !live->skipping;
}

static int step_dumping(struct live *live, struct event *event)
{
	int result = live->private ? channel_answer(&live->channel, event) : 0;

	if (result)
		return result;
	live->phase = LIVE_STATS;
	if (live->private)
		return channel_send(&live->channel, "dump functions\ndump stats");
	result = channel_open(&live->stats, DEBUGFS_DIR "/stats_raw", O_RDONLY);
	if (result < 0)
		fail("cannot open " DEBUGFS_DIR "/stats_raw: %m");
	return result ? -1 : 0;
}

static int step_stats(struct live *live, struct event *event)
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
		return announce_stop(live, event);
	case LIVE_LAST_LOOK:
		return step_last_look(live, event);
	case LIVE_DRAINING:
		return step_draining(live, event);
	case LIVE_DUMPING:
		return step_dumping(live, event);
	default:
		return step_stats(live, event);
	}
}

/* A COMMAND is left to finish, as its user has not asked for its end. */
static void take_throttle(struct live *live, const struct ks_rec_throttle *throttle)
{
	warning("tracing has stopped itself: the probes took over %u%% of a CPU for %d s; probe fewer functions or tasks, or raise %s",
		throttle->max_cpu, KS_THROTTLE_SECONDS, live->private ? "--max-cpu" : "max_cpu=");
	live->throttled = true;
	if (!live->child.pid)
		live_stop(live);
}

static int finish_event(struct live *live, struct event *event)
{
	/* Whoever sent the command has dealt with it. */
	if (event->type == EVENT_REFUSAL)
		return 0;
	if (event->type == EVENT_THROTTLE) {
		take_throttle(live, event->throttle);
		return 0;
	}
	if (event->type == EVENT_STACK && live->lines)
		lines_annotate(live->lines, &live->builds, &live->source.host, event->stack);
	return live->annotate(live->owner, event);
}

static int next_event(struct live *live, struct event *event)
{
	int result = 0;

	while (!result && !live->failed && live->phase != LIVE_DONE) {
		if (live->phase == LIVE_STATS && live->insert && live->insert(live->owner, event))
			return 1;
		result = step(live, event);
		if (result > 0 && event->type != EVENT_CALL)
			result = finish_event(live, event);
	}
	live->failed |= result < 0;
	return live->failed ? -1 : result;
}

static struct live *lock_source(struct source *source)
{
	struct live *live = container_of(source, struct live, source);

	pthread_mutex_lock(&live->watchdog.lock);
	return live;
}

static int live_next(struct source *source, struct event *event)
{
	struct live *live = lock_source(source);
	int ret = next_event(live, event);

	pthread_mutex_unlock(&live->watchdog.lock);
	return ret;
}

static void stop_source(struct source *source)
{
	struct live *live = lock_source(source);

	live_stop(live);
	pthread_mutex_unlock(&live->watchdog.lock);
}

static int dump_source(struct source *source, enum ks_dump dump)
{
	static const char *const names[] = {
		[KS_DUMP_STATS] = "stats",
		[KS_DUMP_COUNTS] = "counts",
		[KS_DUMP_INFLIGHT] = "inflight",
	};
	struct live *live = lock_source(source);
	int ret = channel_send(&live->channel, "dump %s", names[dump]);

	live->dumps_due += !ret && live->phase == LIVE_LAST_LOOK;
	pthread_mutex_unlock(&live->watchdog.lock);
	return ret;
}

int live_open(struct live *live, const struct live_settings *settings, bool private)
{
	*live = (struct live){
		.source = { .next = live_next, .stop = stop_source, .dump = dump_source },
		.settings = *settings,
		.stats.fd = -1,
		.private = private,
		.signals = -1,
		.deadline_ns = NEVER,
		.next_tick_ns = NEVER,
	};
	host_describe(&live->source.host);
	live->source.drops = &live->channel.drops;
	if (settings->lines->enabled) {
		live->lines = lines_open(settings->lines);
		if (!live->lines)
			return -1;
	}
	if (private ? connect_module(&live->channel, KS_DEVICE, O_RDWR) :
		      connect_module(&live->channel, DEBUGFS_DIR "/trace_raw", O_RDONLY)) {
		lines_close(live->lines);
		return -1;
	}
	if (live->lines) {
		builds_watch(&live->builds, settings->lines->modules);
		lines_prepare(live->lines, &live->builds, &live->source.host);
	}
	return 0;
}

int catch_signals(void)
{
	struct sigaction hangup;
	sigset_t set;
	int fd;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	sigaddset(&set, SIGCHLD);
	/* Under nohup it is ignored, and should stay so. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	fd = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
	if (fd < 0)
		return fail("cannot wait for signals: %m");
	sigprocmask(SIG_BLOCK, &set, NULL);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	return fd;
}

int live_begin(struct live *live)
{
	live->signals = catch_signals();
	if (live->signals < 0)
		return -1;
	if (live->settings.duration_ns)
		live->deadline_ns = monotonic_ns() + live->settings.duration_ns;
	if (live->settings.tick_ns)
		live->next_tick_ns = monotonic_ns() + live->settings.tick_ns;
	if (child_reap(&live->child))
		live_stop(live);
	return 0;
}

void live_close(struct live *live)
{
	sigset_t none;

	watchdog_stop(&live->watchdog);
	strings_free(&live->specs);
	channel_close(&live->channel);
	channel_close(&live->stats);
	if (live->signals >= 0)
		close(live->signals);
	/* The last messages will block, so let a signal end the tool. */
	if (stderr_is_blocked() && !sigemptyset(&none))
		sigprocmask(SIG_SETMASK, &none, NULL);
	if (live->skipped)
		warning("%" PRIu64 " recorded calls were left out after the second interrupt",
			live->skipped);
	lines_close(live->lines);
	builds_free(&live->builds);
}
