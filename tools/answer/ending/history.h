/* SPDX-License-Identifier: GPL-2.0 */
/* What the processes of a run did, as far as it bears on how they ended. Its memory is bounded. */
#ifndef KRETSTACK_ANSWER_ENDING_HISTORY_H
#define KRETSTACK_ANSWER_ENDING_HISTORY_H

#include "answer/blockers/blockers.h"
#include "answer/failures/sense.h"
#include "errno_texts.h"

#define MAX_ATTEMPTS	1024
#define MAX_SIGNALS	8
#define MAX_STRAYS_KEPT	4
#define NO_STATUS	(-1)

/* One call that failed. All zeroes is none. */
struct attempt {
	uint64_t key;			/* of its failure, which may have given way since */
	uint64_t time_ns;
	uint64_t begun_ns;		/* when its call was made */
	uint64_t operation;		/* a hash of the system call, and of a write's descriptor */
	uint32_t pid;
	int32_t error;			/* as the program got it */
	enum sense sense;
	bool hidden;			/* as in struct failure */
	bool replied;			/* hidden, but its errno went into the reply to a request */
	bool survived;			/* the process had failed in this way before, and had gone on */
	bool in_search;			/* the call before it looked for that name in another directory */
};

/* What ties an attempt to the end of its process. */
enum tie {
	TIE_NONE,
	TIE_LAST_REFUSAL,		/* it was refused, and only looked around afterwards */
	TIE_WAIT,			/* it then waited for the answer, and got nothing else */
	TIE_LAST_ACT,			/* it did nothing afterwards but complain and tidy up */
	TIE_BASE_NAME,			/* it printed the last part of the path */
	TIE_NAME,			/* it printed the path */
	TIE_ERRNO,			/* it printed the errno */
	TIE_REPORT,			/* it printed both, or what the kernel had said */
	NR_TIES,
};

/* The last line in which a process spoke of a failure. */
struct complaint {
	struct attempt attempt;
	enum tie tie;
	uint64_t time_ns;
	bool doubtful;			/* the line may be about something else */
	bool visible;			/* it went to the command's own standard error */
	bool superseded;		/* the process then said something else */
};

struct signal_sent {
	struct ks_rec_signal about;
	struct task sender;
	struct stack *stack;		/* the sender's, or NULL */
	uint64_t time_ns;
};

struct process {
	struct task task;		/* of its latest record */
	uint32_t parent;
	bool orphan;			/* its status went to no process of the run */
	size_t nr_ended_children;	/* that are kept */
	uint64_t born_ns;
	uint64_t program_ns;		/* of its last exec */
	uint64_t ended_ns;		/* 0 while it lives */
	int status;			/* as from wait(2) */
	uint64_t blocked;		/* signals, at its end */
	struct task last_run;		/* the last child to start a program */
	uint64_t same_runs_ns;		/* since when all its children have started that one */

	/* When it last did so with success. */
	uint64_t acted_ns;
	uint64_t looked_ns;
	uint64_t forked_ns;
	uint64_t printed_ns;
	uint64_t worked_ns;		/* as @acted_ns, but for sending and asking */
	uint64_t listened_ns;		/* for a socket or a completion; even if that failed */
	uint64_t received_ns;		/* from a socket */
	struct map succeeded;		/* by operation: when last */
	struct map failed;		/* by the failure's likeness: when first */

	struct attempt last;		/* but for replies, and for tidying up after the one before */
	bool last_is_followed_by_line;
	bool looked_before_line;
	struct attempt last_refusal;
	struct attempt last_fatal;	/* a fault, or a call in which the kernel signalled it */
	struct attempt strays[MAX_STRAYS_KEPT];	/* what failed after the call had returned */
	struct errnos errnos;		/* in the last line that had any */
	uint64_t errnos_ns;
	bool errnos_are_visible;
	uint64_t other_errno_ns;	/* when it last printed an errno that none of its calls had */
	struct complaint complaint;
	char *line;			/* what it has written of the next one, or NULL */
	bool line_is_visible;
	bool has_just_spoken;		/* it has done nothing since its last line */

	struct signal_sent *signals;	/* the latest, oldest first */
	size_t nr_signals;
	struct call **waits;		/* the calls that signals or the end of tracing found open */
	size_t nr_waits;

	struct strings installers;	/* of its seccomp filters */
	struct ks_rec_seccomp *killed_call;	/* if seccomp has killed it or one of its threads */
};

/* NULL if it has had none. */
static inline const struct signal_sent *last_signal(const struct process *process)
{
	return process->nr_signals ? &process->signals[process->nr_signals - 1] : NULL;
}

/* All zeroes, but for the first members, is an empty one. */
struct history {
	struct failures *failures;
	/* If set, it is given what a replay needs in the place of the output: see transcript.h. */
	void (*save)(void *owner, const char *remark);
	void *owner;

	uint32_t top;			/* the command's process; 0 if there is none */
	bool is_one_process;		/* a recording without records of processes, which has to do as one */
	uint64_t error_file;		/* the command's own standard error; 0 if it is not known */
	uint64_t cut_ns;		/* when the open calls were listed, as tracing stopped */
	uint64_t interrupted_ns;	/* when a signal stopped it, or 0 */

	struct map processes;		/* those that live, and those that ended badly */
	struct attempt attempts[MAX_ATTEMPTS];	/* a ring */
	uint64_t nr_attempts;
	struct map asleep;		/* by thread: its stack when tracing stopped */
	struct blockers blockers;	/* of the call that the command was stuck in */
	struct errno_texts errno_texts;
	struct rendering tail;		/* the end of what went to the command's standard error */
};

/* Takes every event. Give it a call before the scanner has that. */
void history_add(struct history *history, const struct event *event);

/* Finds the process, or adds it. */
struct process *history_process(struct history *history, const struct task *task);
/* NULL if it is not known, or has ended well. */
struct process *history_find(const struct history *history, uint32_t pid);
/* Whether @process is @ancestor, or descends from it. */
bool history_descends(const struct history *history, const struct process *process,
		      const struct process *ancestor);
/* NULL if it has given way. */
struct failure *attempt_failure(const struct history *history, const struct attempt *attempt);
/* For struct attempt. @argument is the call's first. */
uint64_t operation_of(const char *call, uint64_t argument);

/* NOLINTBEGIN(bugprone-macro-parentheses): @name is one that it declares. */
#define for_each_process(name, history) \
	for (size_t slot = 0; slot < (history)->processes.capacity; slot++) \
		for (struct process *name = (history)->processes.slots[slot].value; name; name = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

void history_free(struct history *history);

#endif
