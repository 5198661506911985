/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A private channel from start to end:
 *
 *	session = session_open(options, MODE_STREAM);
 *	session_add(session, &(struct group){ .patterns = &options->operands });
 *	session_start(session);
 *	while (source_next(session_source(session), &event) > 0)
 *		...
 *	return session_close(session);
 *
 * Tracing ends on SIGINT, SIGTERM or SIGHUP, after --duration, when the COMMAND
 * exits, or on session_stop(). The source then gives the calls that are left,
 * EVENT_STOPPED, the dumps asked for at that event, and a dump of the stats.
 *
 * Functions that return a number give 0, or -1 after reporting a failure.
 */
#ifndef KRETSTACK_SESSION_H
#define KRETSTACK_SESSION_H

#include "cmd/options.h"
#include "stream/source.h"

struct session;

enum session_mode { MODE_STREAM, MODE_COUNT };

/* Functions that are probed alike. One that an earlier group has stays in that group. */
struct group {
	const struct strings *patterns;
	/* Such as "scope=inner errors=all". A key here replaces the one from options or BTF. */
	const char *settings;
	int tag;		/* comes back in struct probe and struct stats */
	bool all_tasks;		/* ignore --pid, --comm, --cgroup and the COMMAND */
	bool all_calls;		/* ignore --errors, --errno and --min-time */
	bool own_types;		/* ignore --ret, --args, --arg-types and --exclude */
	bool optional;		/* quietly skip what is unknown or cannot be probed */
};

/* Loads the module if need be. Returns NULL after saying why it cannot work. */
struct session *session_open(const struct options *options, enum session_mode mode);

/* Chooses the group's functions and arms nothing. Returns how many, or -1. */
int session_add(struct session *session, const struct group *group);

/* Arms all groups, says "tracing N functions", and lets the COMMAND run. */
int session_start(struct session *session);

struct source *session_source(struct session *session);

/* The dump's events and its EVENT_END come from the source. */
int session_dump(struct session *session, enum ks_dump dump);

/* Asks for an EVENT_TICK this often. */
void session_tick(struct session *session, uint64_t interval_ns);

/* Goes on tracing for this long after the COMMAND has exited. */
void session_linger(struct session *session, uint64_t ns);

/* Ends tracing, as for --limit, which is the command's to apply. Go on reading to the end. */
void session_stop(struct session *session);

/*
 * Removes the probes, frees the session with its probes and stacks, and prints
 * the summary if the source was read to its end. A COMMAND that is still running
 * gets SIGTERM. Returns what a command's run() should: the COMMAND's status, 0,
 * or -1 if any call on the session failed.
 */
int session_close(struct session *session);

#endif
