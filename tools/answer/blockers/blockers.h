/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a task waits for, who has that, and what that one waits for in turn. It is read from /proc
 * and from the kernel's memory, so it needs no probe and finds waits that began long ago.
 */
#ifndef KRETSTACK_ANSWER_BLOCKERS_BLOCKERS_H
#define KRETSTACK_ANSWER_BLOCKERS_BLOCKERS_H

#include "format/output.h"
#include "stream/tree.h"

struct dictionary;
struct objects;

enum blocker_kind {
	BLOCKER_MUTEX,
	BLOCKER_RWSEM,
	BLOCKER_FILE_LOCK,
	BLOCKER_FROZEN,
	BLOCKER_FUSE,
	BLOCKER_PIPE,
	BLOCKER_CHILD,
	BLOCKER_SOCKET,
	NR_BLOCKER_KINDS,
};

/* It reads "WAITER waits for WHAT, REST". The strings may have any bytes but a newline. */
struct blocker {
	enum blocker_kind kind;
	struct task waiter;
	struct task holder;		/* its tid is 0 if none is known */
	char *what;
	char *rest;
	uint64_t lock;			/* the address of a mutex or an rwsem */
	bool is_sole;			/* nobody but the holder can end the wait */
	bool closes_cycle;		/* the holder is an earlier waiter, and all of the holders are sole */
};

/* All zeroes is none. */
struct blockers {
	struct blocker *items;
	size_t count;
};

/* All zeroes, but for the first member, is a new one. */
struct inquest {
	struct objects *objects;
	struct map left_locks;		/* by address: those that a call was seen to return with */
};

/* Takes every tree of a run. */
void inquest_add_tree(struct inquest *inquest, const struct tree *tree);
void inquest_free(struct inquest *inquest);

/* Of @task only the pid and the tid are used. */
void blockers_find(struct blockers *blockers, struct inquest *inquest, const struct task *task);
/* Gives a lock the name of its variable, if it is one. That reads all of the kernel's symbols. */
void blocker_name_lock(struct blocker *blocker, struct dictionary *dictionary);
void blockers_free(struct blockers *blockers);

/* Lines that begin with two spaces, and a member of an object. Neither is printed if there are none. */
void blockers_print_text(struct output *out, const struct blockers *blockers);
void blockers_print_json(FILE *file, const struct blockers *blockers);

/* For a recording. The first gives a string to free(); the second ignores what is malformed. */
char *blocker_fact(const struct blocker *blocker);
void blockers_add_fact(struct blockers *blockers, const char *fact);

#endif
