/* SPDX-License-Identifier: GPL-2.0 */
/* Changes to the code that processes map, in the order of their times. */
#ifndef KRETSTACK_USER_CHANGES_H
#define KRETSTACK_USER_CHANGES_H

#include <sys/queue.h>

#include "files.h"

struct mapping {
	struct extent extent;
	uint64_t offset;
	struct file *file;		/* NULL for generated code; it counts as a user */
	bool tried;			/* its file has been looked for */
};

enum change_type {
	CHANGE_MAP,
	CHANGE_FORK,
	CHANGE_EXIT,			/* of one thread; others may go on */
	CHANGE_CLEAR,			/* the process has called exec, or is gone */
	CHANGE_GAP,			/* changes were lost, so nothing is known of any process */
};

struct change {
	TAILQ_ENTRY(change) link;
	uint64_t time_ns;		/* on the clock of calls */
	enum change_type type;
	pid_t pid;
	pid_t parent;
	struct mapping mapping;
};

struct ring;

struct changes {
	TAILQ_HEAD(change_list, change) queue;	/* by time */
	struct files files;
	struct ring *rings;		/* one for each possible CPU */
	unsigned int nr_rings;
	int epoll;			/* is readable when there is something to collect */
	int64_t clock_shift_ns;
	uint64_t collected_ns;		/* the queue has all changes before this */
	uint64_t checked_ns;
	uint64_t gap_end_ns;		/* records from before this are of no use */
	size_t backlog;			/* the length of @queue, less what starting over has added */
	uint64_t gaps;
};

/* Returns 0, or -1 after reporting. Call changes_close() either way. */
int changes_open(struct changes *changes);
void changes_close(struct changes *changes);

uint64_t changes_now(const struct changes *changes);

/* Queues a copy of @change. */
void changes_add(struct changes *changes, const struct change *change);
/* Queues a mapping. It takes " (deleted)" off @path, and completes @mapped. */
void changes_add_mapping(struct changes *changes, uint64_t time_ns, struct mapped *mapped,
			 char *path);

/* Queues what perf has recorded. */
void changes_collect(struct changes *changes);

/* Starts to follow any CPU that has come online, or has been away and is back. */
void changes_check_cpus(struct changes *changes);

#endif
