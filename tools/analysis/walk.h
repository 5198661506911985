/* SPDX-License-Identifier: GPL-2.0 */
/* Takes a machine along all the ways through a function's code that fit the calls it made. */
#ifndef KRETSTACK_ANALYSIS_WALK_H
#define KRETSTACK_ANALYSIS_WALK_H

#include "code.h"
#include "machine.h"

/* A call instruction that is known to have run. */
struct step {
	uint64_t site;		/* its return address; 0 for a tail call */
	uint64_t callee;
	struct value result;
	enum reg handed;	/* the argument that was the errno, or NO_REG */
	bool may_echo;		/* it returned the errno, and its arguments were not saved */
	bool echoes;		/* the callee only returned that argument */
};

enum route {
	ROUTE_EXACT,		/* the steps in order, and no other call that a probe would see */
	ROUTE_LOOSE,		/* the steps in order, and any other calls */
	ROUTE_ANY,		/* whatever it could have called; stops at the first other result */
};

enum visit {
	VISIT_RUN,		/* the walk runs the instruction */
	VISIT_SKIP,		/* the visitor has done that */
	VISIT_STOP,		/* this way ends here */
};

struct walk {
	struct code *code;
	enum route route;
	const struct step *steps;
	size_t nr_steps;
	uint64_t function;	/* its address and size, without its cold part */
	uint32_t size;
	struct value returned;	/* what the function did return */
	uint32_t ignored;	/* with ROUTE_ANY, a result from this source is no other result */
	bool any_errno;		/* nor is another errno */
	/* If set, it sees each instruction before that runs, and may run it in the walk's place. */
	enum visit (*visit)(struct walk *walk, const struct instruction *instruction, uint64_t next,
			    struct machine *machine);

	/* The findings. */
	bool returns;		/* some way leads to a return */
	bool unsure;		/* some way could not be followed */
	bool lacks_code;	/* for one, that was because its code is missing */
	bool other_result;	/* some way may return something else than the errno */
	uint32_t sources;	/* of the errno, where it is returned */
	uint32_t kept;		/* as in struct machine */
	bool may_store;		/* some way to a return stores the errno, which it has made */
	bool may_not_store;	/* some way does not */

	struct map places;
	struct place *pending;
	struct place *current;
	struct edge *edges;
	size_t nr_edges;
	size_t budget;
};

/* Fill in the first members of a zeroed @walk. It starts with @done steps behind it. */
void walk_run(struct walk *walk, uint64_t address, size_t done, const struct machine *machine);

/* The machine just after step @index, on the ways that return the errno. False if none do. */
bool walk_after(const struct walk *walk, size_t index, struct machine *machine);
void walk_free(struct walk *walk);

/* The first instruction after ftrace's call or no-op, or 0 if the function has neither. */
uint64_t function_body(struct code *code, uint64_t function, bool *probed);

#endif
