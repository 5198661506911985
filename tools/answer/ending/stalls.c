// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "answer/blockers/proc.h"
#include "stalls.h"

/* So many threads are looked at in a tick, and remembered in all. */
#define MAX_LOOKS	64
#define MAX_THREADS	1024
/* A chain can grow while its first task sleeps, so that is examined again after 1, 2, 4... ticks. */
#define LONGEST_PAUSE	32

struct snapshot {
	uint64_t time_ns;
	struct blockers blockers;
};

struct thread {
	uint64_t switches;
	unsigned int ticks;		/* for which it has not run */
	struct snapshot latest[2];	/* the last may be from after the signal that ended the wait */
};

static void thread_free(void *value)
{
	struct thread *thread = value;

	for (size_t i = 0; i < ARRAY_SIZE(thread->latest); i++)
		blockers_free(&thread->latest[i].blockers);
	free(thread);
}

/* 0 unless it sleeps. */
static uint64_t count_switches(const struct task *task)
{
	char *status = proc_read(task, "status");
	uint64_t switches = 0;
	char *place = NULL;

	if (status && *proc_field(status, "State:") && strchr("SD", *proc_field(status, "State:"))) {
		place = proc_read(task, "wchan");
		switches = 1 + strtoull(proc_field(status, "voluntary_ctxt_switches:"), NULL, 10);
	}
	/* A reader that waits for a write lease wakes at every tick, and gets nowhere. */
	if (place && !strcmp(place, "__break_lease"))
		switches = 1;
	free(place);
	free(status);
	return switches;
}

static bool is_due(struct thread *thread, uint64_t switches)
{
	thread->ticks = switches && switches == thread->switches ? thread->ticks + 1 : 0;
	thread->switches = switches;
	return thread->ticks && (!(thread->ticks & (thread->ticks - 1)) || !(thread->ticks % LONGEST_PAUSE));
}

static void look_at(struct stalls *stalls, const struct task *task, bool at_once)
{
	struct thread *thread = map_get(&stalls->threads, task->tid);
	struct snapshot new = { monotonic_ns(), {} };
	uint64_t switches = count_switches(task);

	if (!thread) {
		thread = xcalloc(1, sizeof(*thread));
		map_put(&stalls->threads, task->tid, thread);
	}
	if (!is_due(thread, switches) && !(at_once && switches))
		return;
	blockers_find(&new.blockers, &stalls->inquest, task);
	if (!new.blockers.count || count_switches(task) != switches) {
		blockers_free(&new.blockers);
		return;
	}
	blockers_free(&thread->latest[1].blockers);
	thread->latest[1] = thread->latest[0];
	thread->latest[0] = new;
}

void stalls_look(struct stalls *stalls, const struct history *history, bool at_once)
{
	size_t looks = 0;

	if (stalls->threads.count > MAX_THREADS)
		map_free(&stalls->threads, thread_free);
	for_each_process(process, history) {
		char *pattern;
		glob_t threads;

		if (process->ended_ns || !process->task.pid || looks >= MAX_LOOKS)
			continue;
		pattern = xasprintf("/proc/%u/task/[1-9]*", process->task.pid);
		glob(pattern, GLOB_NOSORT, NULL, &threads);
		for (size_t i = 0; i < threads.gl_pathc && looks++ < MAX_LOOKS; i++)
			look_at(stalls, &(struct task){ .pid = process->task.pid,
							.tid = strtoul(basename(threads.gl_pathv[i]), NULL, 10) }, at_once);
		globfree(&threads);
		free(pattern);
	}
}

struct blockers *stalls_find(const struct stalls *stalls, const struct wait *wait)
{
	struct thread *thread = map_get(&stalls->threads, wait->call->task.tid);

	for (size_t i = 0; thread && i < ARRAY_SIZE(thread->latest); i++)
		if (thread->latest[i].time_ns > wait->call->entry_ns &&
		    (thread->latest[i].time_ns <= wait->call->entry_ns + wait->duration_ns || !wait->call->returned))
			return &thread->latest[i].blockers;
	return NULL;
}

void stalls_free(struct stalls *stalls)
{
	map_free(&stalls->threads, thread_free);
	inquest_free(&stalls->inquest);
}
