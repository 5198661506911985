/* SPDX-License-Identifier: GPL-2.0 */
/* Probes the functions of fallible.h that a module can reach. */
#ifndef KRETSTACK_ANSWER_FAIL_PROBES_H
#define KRETSTACK_ANSWER_FAIL_PROBES_H

#include "fallible.h"
#include "live/session.h"

/* It gives 0 if a driver has taken a device. */
#define DRIVER_PROBE "really_probe"

enum watched {
	WATCHED_OTHERWISE,
	WATCHED_FALLIBLE,
	WATCHED_FREE,
	WATCHED_REGISTRATION,	/* one that cannot fail; those that can are of the first kind */
	WATCHED_UNDOING,
	WATCHED_BINDING,
};

/* All zeroes, but for the first, is a new one. */
struct fail_probes {
	struct types *types;
	struct strings seen;		/* as MODULE:FUNCTION */
	struct strings fallible;	/* the names of those that can be made to fail */
	unsigned int batches;
	bool failed;			/* that has been reported */
};

/* Adds the system calls, and the hand-overs that tell which work is the command's. Returns -1 on failure. */
int fail_probes_choose(struct session *session);

/* For a module's imports. It leaves out those that it has had before. */
void fail_probes_add(struct fail_probes *probes, struct channel *channel, const struct symbols *imports);
void fail_probes_free(struct fail_probes *probes);

/* When a call can truly fail, with @argument before each one's number; "" for always. To be freed. */
char *fallible_condition(struct types *types, const struct fallible *row, const struct prototype *prototype,
			 const char *argument);

enum watched watched_as(const struct probe *probe);

#endif
