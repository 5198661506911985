/* SPDX-License-Identifier: GPL-2.0 */
/* A task that is being examined, and the finders that each know one thing that it can wait for. */
#ifndef KRETSTACK_ANSWER_BLOCKERS_SUSPECT_H
#define KRETSTACK_ANSWER_BLOCKERS_SUSPECT_H

#include "blockers.h"
#include "expr/objects.h"
#include "lib/util.h"

struct suspect {
	struct inquest *inquest;
	struct task task;
	char state;			/* as ps shows it; 0 if it has gone */
	struct stack *stack;		/* never NULL */
	const char *call;		/* its system call's name, or NULL */
	int fd;				/* that call's first argument */
};

/* Reads what /proc has of a thread. Call suspect_free() even if it has gone. */
struct suspect suspect_read(struct inquest *inquest, uint32_t pid, uint32_t tid);
void suspect_free(struct suspect *suspect);
bool suspect_is_in(const struct suspect *suspect, const char *part_of_name);
/* Such as "is stopped" or "sleeps in read(2), in pipe_read". To be freed. */
char *suspect_activity(const struct suspect *suspect);

/*
 * A sleeper has its entry in a list of waiters on its own stack, where that points to its
 * task_struct. Calls @visit with the head of each such list, until that returns true. @list and
 * @task are the members of the entry's struct.
 */
bool suspect_visit_queues(const struct suspect *suspect, const char *list, const char *task,
			  bool (*visit)(const struct suspect *suspect, uint64_t head, struct blocker *blocker),
			  struct blocker *blocker);

/* Each fills in @blocker, but for its waiter, and returns true if that is what @suspect waits for. */
bool find_lock_owner(const struct suspect *suspect, struct blocker *blocker);
bool find_frozen_mount(const struct suspect *suspect, struct blocker *blocker);
bool find_file_lock(const struct suspect *suspect, struct blocker *blocker);
bool find_pipe_end(const struct suspect *suspect, struct blocker *blocker);
bool find_socket_peer(const struct suspect *suspect, struct blocker *blocker);
bool find_fuse_server(const struct suspect *suspect, struct blocker *blocker);
bool find_child(const struct suspect *suspect, struct blocker *blocker);

/* Such as `"/mnt" (loop0)`, for a struct super_block. To be freed. */
char *mount_in_words(const struct suspect *suspect, uint64_t super_block);

#endif
