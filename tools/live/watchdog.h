/* SPDX-License-Identifier: GPL-2.0 */
/* A thread that acts for the main one while that is blocked, as on a pipe that nobody reads. */
#ifndef KRETSTACK_LIVE_WATCHDOG_H
#define KRETSTACK_LIVE_WATCHDOG_H

#include <pthread.h>
#include <semaphore.h>

#include "lib/util.h"

/* All zeroes is one that is not running. */
struct watchdog {
	/* Called, with @lock held, while the main thread has not run for a second or more. */
	void (*stalled)(void *owner, uint64_t stalled_ns);
	void *owner;
	pthread_mutex_t lock;		/* the main thread holds it while it uses the owner */
	pthread_t thread;
	clockid_t clock;		/* of the main thread's CPU time */
	sem_t quit;
	bool running;
};

/* Call it from the main thread. Returns 0, or -1 after reporting. */
int watchdog_start(struct watchdog *watchdog, void (*stalled)(void *owner, uint64_t stalled_ns),
		   void *owner);
void watchdog_stop(struct watchdog *watchdog);


#endif
