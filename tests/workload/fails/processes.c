// SPDX-License-Identifier: GPL-2.0
/* Bad requests about limits, scheduling, time and signals. */
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/timex.h>
#include <time.h>
#include <unistd.h>

#include "fails.h"

FAILURE(limit_soft_over_hard, "prlimit64")
{
	struct rlimit limit = { .rlim_cur = 200, .rlim_max = 100 };

	return prlimit(0, RLIMIT_NOFILE, &limit, NULL);
}

FAILURE(limit_over_nr_open, "prlimit64")
{
	struct rlimit limit = { .rlim_cur = 100, .rlim_max = 2000000 };

	return prlimit(0, RLIMIT_NOFILE, &limit, NULL);
}

FAILURE(priority_without_policy, "sched_setscheduler")
{
	struct sched_param param = { .sched_priority = 5 };

	return sched_setscheduler(0, SCHED_OTHER, &param);
}

FAILURE(affinity_odd_size, "sched_getaffinity")
{
	cpu_set_t cpus;

	return syscall(SYS_sched_getaffinity, 0, 100, &cpus);
}

FAILURE(timerfd_bad_clock, "timerfd_create")
{
	return timerfd_create(CLOCK_MONOTONIC_RAW, 0);
}

FAILURE(sleep_nanoseconds, "clock_nanosleep")
{
	struct timespec time = { .tv_nsec = 1500000000 };

	return syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &time, NULL);
}

FAILURE(clock_bad_tick, "adjtimex")
{
	struct timex change = { .modes = ADJ_TICK, .tick = 20000 };

	return adjtimex(&change);
}

FAILURE(futex_unaligned, "futex")
{
	static uint32_t words[2];

	return syscall(SYS_futex, (char *)words + 1, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

FAILURE(catch_sigkill, "rt_sigaction")
{
	struct sigaction action = { .sa_handler = SIG_IGN };

	return sigaction(SIGKILL, &action, NULL);
}

FAILURE(session_of_leader, "setsid")
{
	must(setpgid(0, 0));
	return setsid();
}
