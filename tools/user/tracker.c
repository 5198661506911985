// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/memory.h"
#include "lib/util.h"
#include "scan.h"
#include "tracker.h"

#define SWEEP_NS	(200 * NS_PER_MS)
#define CHECK_CPUS_NS	NS_PER_S

struct tracker {
	struct lines *lines;
	struct map processes;		/* only the thread that reads calls uses them */
	uint64_t swept_ns;
	pthread_t thread;
	int quit;

	pthread_mutex_t lock;		/* guards @changes, with its files */
	struct changes changes;
};

static void *collect(void *arg)
{
	struct tracker *tracker = arg;
	struct changes *changes = &tracker->changes;
	struct pollfd fds[] = { { tracker->quit, POLLIN, 0 }, { changes->epoll, POLLIN, 0 } };

	while (!fds[0].revents) {
		poll(fds, ARRAY_SIZE(fds), CHECK_CPUS_NS / NS_PER_MS);
		pthread_mutex_lock(&tracker->lock);
		changes_collect(changes);
		if (changes->collected_ns - changes->checked_ns >= CHECK_CPUS_NS)
			changes_check_cpus(changes);
		pthread_mutex_unlock(&tracker->lock);
	}
	return NULL;
}

/* With all signals blocked, as they are the main thread's to read. */
static int start_thread(struct tracker *tracker)
{
	sigset_t all, old;
	int error;

	tracker->quit = eventfd(0, EFD_CLOEXEC);
	if (tracker->quit < 0)
		return fail("cannot start a thread: %m");
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	error = pthread_create(&tracker->thread, NULL, collect, tracker);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (!error)
		return 0;
	close(tracker->quit);
	return fail("cannot start a thread: %s", strerror(error));
}

/* There is a descriptor for each CPU, and for each file that containers are running. */
static void allow_many_files(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

struct tracker *tracker_open(struct lines *lines)
{
	struct tracker *tracker = xcalloc(1, sizeof(*tracker));

	tracker->lines = lines;
	pthread_mutex_init(&tracker->lock, NULL);
	allow_many_files();
	if (!changes_open(&tracker->changes) && !start_thread(tracker))
		return tracker;
	changes_close(&tracker->changes);
	free(tracker);
	return NULL;
}

void tracker_close(struct tracker *tracker)
{
	eventfd_write(tracker->quit, 1);
	pthread_join(tracker->thread, NULL);
	close(tracker->quit);
	processes_free(&tracker->processes);
	changes_close(&tracker->changes);
	free(tracker);
}

void tracker_scan(struct tracker *tracker, pid_t pid)
{
	pthread_mutex_lock(&tracker->lock);
	scan_processes(&tracker->changes, pid);
	pthread_mutex_unlock(&tracker->lock);
}

uint64_t tracker_now(const struct tracker *tracker)
{
	return changes_now(&tracker->changes);
}

/* No record tells that a thread was the last. A process that is gone may have calls yet unread. */
static void sweep(struct tracker *tracker)
{
	for (size_t i = 0; i < tracker->processes.capacity; i++) {
		struct process *process = tracker->processes.slots[i].value;
		struct change gone = { .type = CHANGE_CLEAR };

		if (!process || !process->exiting || !kill(process->pid, 0) || errno != ESRCH)
			continue;
		process->exiting = false;
		gone.pid = process->pid;
		gone.time_ns = tracker_now(tracker);
		changes_add(&tracker->changes, &gone);
	}
}

static void advance(struct tracker *tracker, uint64_t time_ns)
{
	struct changes *changes = &tracker->changes;
	struct change *change;

	if (time_ns >= changes->collected_ns)
		changes_collect(changes);
	while ((change = TAILQ_FIRST(&changes->queue)) && change->time_ns <= time_ns) {
		processes_apply(&tracker->processes, change);
		TAILQ_REMOVE(&changes->queue, change, link);
		free(change);
		changes->backlog -= !!changes->backlog;
	}
	if (time_ns > tracker->swept_ns + SWEEP_NS) {
		tracker->swept_ns = time_ns;
		sweep(tracker);
	}
}

void tracker_advance(struct tracker *tracker, uint64_t time_ns)
{
	pthread_mutex_lock(&tracker->lock);
	advance(tracker, time_ns);
	pthread_mutex_unlock(&tracker->lock);
}

struct process *tracker_process(struct tracker *tracker, const struct call *call)
{
	struct changes *changes = &tracker->changes;

	pthread_mutex_lock(&tracker->lock);
	/* The process may have changed on any CPU. One check serves a whole batch of calls. */
	if (call->return_ns > changes->checked_ns)
		changes_check_cpus(changes);
	advance(tracker, call->return_ns);
	pthread_mutex_unlock(&tracker->lock);
	return map_get(&tracker->processes, call->task.pid);
}

/* Not under the lock, as a large file takes long. Only this thread sets a file's program. */
static struct binary *read_binary(struct tracker *tracker, const struct file *file, int fd)
{
	struct binary *binary = files_read(&tracker->changes.files, file, fd);

	if (binary && fd >= 0 && tracker->lines)
		lines_offer(tracker->lines, file->path, binary_build_id(binary), fd);
	if (fd >= 0)
		close(fd);
	return binary;
}

struct binary *tracker_binary(struct tracker *tracker, const struct process *process,
				struct mapping *mapping)
{
	struct file *file = mapping->file;
	struct binary *binary;
	int fd;

	/* The call will be dropped, or in a recording be marked incomplete. */
	if (file->binary || mapping->tried || memory_level() == MEMORY_EXHAUSTED)
		return file->binary;
	mapping->tried = true;

	pthread_mutex_lock(&tracker->lock);
	fd = file_open(file, process->pid, mapping->extent);
	pthread_mutex_unlock(&tracker->lock);

	binary = read_binary(tracker, file, fd);

	pthread_mutex_lock(&tracker->lock);
	file->binary = binary;
	pthread_mutex_unlock(&tracker->lock);
	return binary;
}

uint64_t tracker_gaps(struct tracker *tracker)
{
	uint64_t gaps;

	pthread_mutex_lock(&tracker->lock);
	gaps = tracker->changes.gaps;
	pthread_mutex_unlock(&tracker->lock);
	return gaps;
}
