/* SPDX-License-Identifier: GPL-2.0 */
/* The COMMAND after "--". */
#ifndef KRETSTACK_LIVE_CHILD_H
#define KRETSTACK_LIVE_CHILD_H

#include <pwd.h>
#include <semaphore.h>
#include <stdbool.h>
#include <sys/types.h>

/* The exit statuses of a run that has a COMMAND, as env(1) has them. */
#define EXIT_OWN_FAILURE	125
#define EXIT_CANNOT_RUN		126
#define EXIT_NOT_FOUND		127
/* A shell adds this to the number of the signal that killed a command. */
#define SIGNAL_STATUS		128

struct child {
	pid_t pid;			/* 0 if there is none, or once it has been reaped */
	int status;			/* as a shell gives it */
	bool released;
	sem_t *gate;			/* shared with the child, which waits on it */
	int exec_pipe;			/* gets a byte if the exec fails; or -1 */
};

struct child_settings {
	char **argv;			/* NULL if there is no COMMAND */
	const char *user;		/* to run it as, or NULL */
	bool output_to_stderr;		/* keep its output out of the tool's */
	bool is_quiet;			/* throw its output and its errors away */
	bool confirm_exec;		/* costs a pipe, whose closing shows in the trace */
};

/* By name, or else by number. The result lasts until the next look-up. */
const struct passwd *find_user(const char *name);

/* Notes the signals and input that each COMMAND starts with. The first child_prepare() does too. */
void child_save_start(void);

/*
 * Forks and leaves the child waiting just before its exec, so that none of the
 * tool's own work is traced. Returns 0, or -1 with the exit status in child->status.
 */
int child_prepare(struct child *child, const struct child_settings *settings);

/* With confirm_exec it waits for the exec, and returns -1 as above if that failed. */
int child_release(struct child *child);

/* Returns true if it has now ended. */
bool child_reap(struct child *child);

/* Asks it to end, and waits a little for that. */
void child_end(struct child *child);

/* Frees what child_prepare() has made in this process. A child that is still there stays. */
void child_forget(struct child *child);

#endif
