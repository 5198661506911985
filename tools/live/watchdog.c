// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <time.h>

#include "watchdog.h"

#define PERIOD_NS (500 * NS_PER_MS)

static bool wait_for_quit(struct watchdog *watchdog)
{
	uint64_t ns = monotonic_ns() + PERIOD_NS;
	struct timespec until = { (time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S) };

	return !sem_clockwait(&watchdog->quit, CLOCK_MONOTONIC, &until);
}

static void *watch(void *arg)
{
	struct watchdog *watchdog = arg;
	struct timespec last = {}, used;
	uint64_t stalled_ns = 0;

	while (!wait_for_quit(watchdog)) {
		clock_gettime(watchdog->clock, &used);
		if (used.tv_sec == last.tv_sec && used.tv_nsec == last.tv_nsec)
			stalled_ns += PERIOD_NS;
		else
			stalled_ns = 0;
		last = used;
		if (stalled_ns < NS_PER_S || pthread_mutex_trylock(&watchdog->lock))
			continue;
		watchdog->stalled(watchdog->owner, stalled_ns);
		pthread_mutex_unlock(&watchdog->lock);
	}
	return NULL;
}

int watchdog_start(struct watchdog *watchdog, void (*stalled)(void *owner, uint64_t stalled_ns),
		   void *owner)
{
	int error;

	*watchdog = (struct watchdog){ .stalled = stalled, .owner = owner,
				       .lock = PTHREAD_MUTEX_INITIALIZER };
	pthread_getcpuclockid(pthread_self(), &watchdog->clock);
	sem_init(&watchdog->quit, 0, 0);
	error = pthread_create(&watchdog->thread, NULL, watch, watchdog);
	if (error)
		return fail("cannot start a thread: %s", strerror(error));
	watchdog->running = true;
	return 0;
}

void watchdog_stop(struct watchdog *watchdog)
{
	if (!watchdog->running)
		return;
	sem_post(&watchdog->quit);
	pthread_join(watchdog->thread, NULL);
	watchdog->running = false;
}
