/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A private channel from start to end: open it, add groups of functions, start it,
 * consume its source, and close it. cmd/run.c does that for every command.
 *
 * Tracing ends on SIGINT, SIGTERM or SIGHUP, after the duration, when the COMMAND
 * exits, or on source_stop(). Functions that return a number give -1 after
 * reporting a failure.
 */
#ifndef KRETSTACK_LIVE_SESSION_H
#define KRETSTACK_LIVE_SESSION_H

#include "arm.h"
#include "live.h"
#include "sites.h"

struct session;

struct session_settings {
	struct live_settings live;
	struct channel_settings channel;
	const struct probe_settings *probe;
	const struct module_files *modules;
	struct child_settings command;
	struct withholder *withholder;	/* if arguments are saved that were not asked for */
	bool system_wide;		/* trace other tasks than the COMMAND's too */
	/* The consumer runs a command again and again: a module that comes again is the same build. */
	bool is_repeated;
};

/* Loads the module if need be. Returns NULL after saying why it cannot work. */
struct session *session_open(const struct session_settings *settings);

/* Chooses the group's functions and arms nothing. Returns how many. */
int session_add(struct session *session, const struct group *group);

enum { TAG_ROOT, TAG_CALLEE, TAG_WRITE };

/* A minimum time of over an hour keeps a group's calls out of the buffer. */
#define NO_RETURNS "min_us=4000000000"

/* What to gather call trees of. What is not given is 0 or NULL. */
struct tree_settings {
	/* Patterns, or names of system calls. None means all system calls that return. */
	const struct strings *entries;
	const struct strings *inside;	/* none means all functions, in later modules too */
	bool inside_is_optional;	/* the tool has named them, so the user needs no advice on them */
	bool failures;			/* tree=failures */
	bool processes;			/* also say how processes begin and end, and what they print */
	bool clues;			/* as in struct probe_settings */
	bool links;			/* likewise */
	bool callee_args;		/* the roots' arguments follow the session's settings */
	bool all_calls;			/* roots ignore --errors, --errno and --min-time */
	const char *root_settings;	/* as in struct group */
	struct sites *sites;		/* instructions to probe; it must outlast the session */
	uint32_t tree_kb;
	uint32_t tree_max_kb;
};

/*
 * Adds a group of roots and one of callees, with those tags. Returns how many functions.
 * It arms the sites, so sites_state() can be asked before the COMMAND is let run.
 */
int session_add_trees(struct session *session, const struct tree_settings *trees);

/* For sites_add(). Only a session with trees knows them all. */
const struct loads *session_loads(const struct session *session);

/* Has @watch called for each module with chosen functions, before its init runs. */
void session_watch_modules(struct session *session,
			   void (*watch)(void *watcher, const struct symbols *symbols), void *watcher);

/* Has @armed called before tracing starts. It can add specs that are in no group, then or later. */
void session_when_armed(struct session *session,
			void (*armed)(void *owner, const struct arming *arming), void *owner);

/* Arms all groups, says "tracing N functions", and lets the COMMAND run. */
int session_start(struct session *session);

struct source *session_source(struct session *session);

/* Sends "VERB OPERANDS" while the source is being read. Returns 0 or -1. */
int session_send(struct session *session, const char *verb, const char *operands);
/* Has the source read what the kernel has, and then give an EVENT_TICK. */
void session_tick_now(struct session *session);

/* As a shell gives it; or -1 if there is no COMMAND, or while it runs. */
int session_command_status(struct session *session);

/* 0 if there is no COMMAND, or once it has ended. */
pid_t session_command_pid(const struct session *session);

/* When a signal ended the tracing, or 0. */
uint64_t session_interrupted_at(const struct session *session);

/* For what the session cannot see. Otherwise source_stop() is taken to be --limit's. */
void session_set_ending(struct session *session, enum live_ending ending);

/* These two are for a source that has been read, and free nothing. */
void session_end_command(struct session *session);
int session_disarm(struct session *session);

/* With --lines, gives its source lines to a stack that did not come from the source. */
void session_add_lines(struct session *session, struct stack *stack);

/*
 * Removes the probes, and frees the session with its probes and stacks. A COMMAND
 * that is still running gets SIGTERM. Returns the exit status: that of a COMMAND
 * that could not be run, else -1 if the run @failed or stopped itself, else the COMMAND's or 0.
 */
int session_close(struct session *session, bool failed);

#endif
