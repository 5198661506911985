/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps failures, and folds those that are alike, in bounded memory. */
#ifndef KRETSTACK_ANSWER_WHY_FAILURES_H
#define KRETSTACK_ANSWER_WHY_FAILURES_H

#include "analysis/cause.h"
#include "analysis/errnos.h"
#include "obstacle/obstacle.h"
#include "second_run.h"
#include "stream/syscall.h"

enum failure_form {
	FAILED_CALL,			/* a call returned an errno */
	FAILED_SECCOMP,			/* a system call was not let run */
	FAILED_FAULT,			/* a page fault could not be served */
	FAILED_SHORT,			/* a write did only a part */
	/* In these the program's call has succeeded. The root of the first two is implied. */
	FAILED_LATER,			/* a socket or a request got an error that no call returned */
	FAILED_DROP,			/* a packet was dropped, and none came back */
	FAILED_UNBOUND,			/* a driver was registered, and no device matched it */
};

/* What is known of an error's way through other tasks, besides the joints of its tree. */
struct passage {
	enum passage_kind {
		PASSAGE_PLAIN,
		PASSAGE_DROP,		/* of a packet */
		PASSAGE_REFUSAL,	/* one was answered with a reset or an ICMP error */
	} kind;
	const struct node *dropper;	/* NULL if that is the origin */
	char reason[48];		/* the kernel's for the drop, or "" */
	char device[32];		/* or "" */
	bool may_be_below;		/* what the origin called was not watched */
};

/* Calls that failed in the same way, and were given the same strings. */
struct failure {
	enum failure_form form;
	int32_t error;			/* 0 if there is no errno, as there need not be in a fault */
	char call[32];			/* the system call's plain name, or "" */
	struct cause cause;		/* of the first; its tree is held */
	struct tree *tree;		/* of the first's root; another if that came without nodes */
	struct passage passage;
	struct strings messages;	/* what the kernel said */
	struct strings names;		/* the strings that the calls on the error's way were given */
	uint64_t identity;		/* of the cause and the messages */
	uint64_t likeness;		/* of those and the strings */
	uint64_t count;
	uint64_t last_ns;
	bool hidden;			/* the root succeeded, and this is no entry function */
	bool handed_on;			/* the caller of a hidden one kept the errno */
	bool may_be_remote;		/* another task may prove to be the origin: see follow.h */
	bool is_moot;			/* what failed was tried again, or was not the run's concern */

	bool mixed;			/* the calls that are counted had different strings */

	/* These are set from what its processes went on to do. */
	bool reported;			/* one printed its errno, its message or its path */
	bool suspect;			/* it may be what the command failed of */

	/* Those that are shown or saved get these. */
	struct decision *decision;	/* if it had to be found before the end; or NULL */
	bool explained;
	struct explanation explanation;	/* of its origin */
	struct obstacles obstacles;
	struct strings source;		/* the text of the deciding test's lines, innermost first */
	struct second_run *second_run;	/* NULL without --rerun */

	/* The rest is private. */
	uint64_t key;
	struct failure *older;
	struct failure *newer;
};

/* All zeroes, but for the first members, is an empty one. */
struct failures {
	const struct map *revealed;	/* see withhold.h; it may be NULL */
	const struct strings *words;	/* of the command: failures that name one are kept longest */
	/* The latest process that has a failure gives it its first call, as that one may die of it. */
	bool latest_process;
	/* If set, it is told of each call. @tree is that call's, and @is_first if the failure now holds it. */
	void (*counted)(void *owner, struct failure *failure, const struct tree *tree, bool is_first);
	void *owner;

	uint64_t count;			/* of calls that were explained, but for hidden ones */
	uint64_t forgotten;		/* calls, hidden ones too, whose failure gave way to others */

	struct map by_key;
	struct map kinds;
	struct map held;		/* how many failures hold each tree */
	struct failure *oldest;
	struct failure *newest;
	size_t nr_nodes;
	size_t nr_apart;
};

/* What seccomp refused, for FAILED_SECCOMP; or NULL. */
static inline const struct ks_rec_seccomp *tree_seccomp(const struct tree *tree)
{
	const struct node *note = tree_note(tree, KS_NODE_SECCOMP, sizeof(struct ks_rec_seccomp));

	return note ? note->bytes : NULL;
}

/* NULL unless exactly one candidate is left. */
static inline const struct statement *deciding_statement(const struct explanation *explanation)
{
	return explanation->nr_candidates == 1 ? account_deciding(explanation->candidates) : NULL;
}

static inline void explanation_clear(struct explanation *explanation)
{
	explanation_free(explanation);
	*explanation = (struct explanation){};
}

/* Keeps @new, or counts it with an equal one. Takes over its strings, and returns its key. */
uint64_t failures_fold(struct failures *failures, struct failure *new);

/* Counts one more call, in @tree, of the failure that has @key. */
void failures_count_again(struct failures *failures, uint64_t key, const struct tree *tree);

/* Gives @failure a @cause in a tree on which others have been grafted, and holds that. */
void failures_move(struct failures *failures, struct failure *failure, const struct cause *cause,
		   const struct passage *passage);

/* Whether one of its strings is a word of the command line, or a whole path in one. */
bool failure_is_on_command_line(const struct failures *failures, const struct failure *failure);

/* Drops the failures that matter least, if there are too many. Call it after each tree. */
void failures_make_room(struct failures *failures);

/* Gives the counts of the failures that gave way to those that are left. Call it last. */
void failures_finish(struct failures *failures);
void failures_free(struct failures *failures);

#endif
