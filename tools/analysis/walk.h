/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The walker. It takes an abstract state along all the paths through a function that its
 * constraints allow, until nothing changes, and leaves a graph of those paths.
 */
#ifndef KRETSTACK_ANALYSIS_WALK_H
#define KRETSTACK_ANALYSIS_WALK_H

#include "evidence.h"
#include "state.h"

enum route {
	ROUTE_EXACT,		/* the steps in order, and no other call that a probe would have seen */
	ROUTE_LOOSE,		/* the steps in order, and any other calls */
	ROUTE_ANY,		/* whatever the code allows, with a blind state */
};

/* A conditional instruction has both. Any other has only the first. */
enum arm { ARM_FAILS, ARM_HOLDS, NR_ARMS };

struct edge {
	struct block *to;		/* NULL if no path goes this way */
	const struct term *condition;	/* what holds on it; NULL if that is not known */
	bool open;			/* the code before it would have allowed the other arm too */
	bool bounds;			/* it would not, but this is a test of a limit and not of a flag */
};

/*
 * A basic block. It is walked apart for each number of steps behind it, and for each set of
 * registers that hold the goal, so that the path that loads an errno stays apart from others.
 */
struct block {
	uint64_t address;
	size_t done;			/* steps that lie behind it */
	struct state state;		/* at its start */

	/* What its latest run found. */
	const struct instruction *last;	/* NULL if it is a tail call */
	struct edge edges[NR_ARMS];
	const struct step *step;	/* that its end was; or NULL */
	const struct term *saved[MAX_ARGUMENT_REGS];	/* whose values that step has; or NULL */
	bool returns;
	struct value result;
	bool may_store;
	bool must_store;

	/* For the walker. */
	const struct edge *only_entry;	/* NULL once a second edge has led here */
	struct block *next_pending;
	bool pending;

	/* graph.c sets these. */
	bool live;			/* it is on a path that fits all the evidence */
	size_t order;			/* a successor's is lower, except around a loop */
	size_t nr_entries;		/* live edges that lead here */
	struct block *dominator;
};

enum visit {
	VISIT_RUN,		/* the walk runs the instruction */
	VISIT_SKIP,		/* the visitor has done that */
	VISIT_STOP,		/* this path ends here */
};

/* Functions that are called directly and were not traced. */
struct untraced {
	uint64_t functions[MAX_UNTRACED];
	size_t count;
	uint64_t entered;	/* the sources of those whose code the walk goes into */
};

/* Fill in the first members of a zeroed one. */
struct walk {
	struct analysis *analysis;
	enum route route;
	const struct evidence *evidence;	/* may be NULL with ROUTE_ANY */
	struct untraced untraced;		/* the walk adds to it */
	bool ignores_arguments;			/* those that the steps have */
	bool passes_warnings;			/* with ROUTE_ANY */
	/* The only arm + 1 that a branch may take, by its address; or its relation + 1, by term_memory_test(). */
	const struct map *pinned;
	/* It sees each instruction before that runs, and may run it in the walk's place. */
	enum visit (*visit)(struct walk *walk, const struct instruction *instruction,
			    struct state *state);
	/* It sees each return from the function. If it gives true, the whole walk is over. */
	bool (*returned)(struct walk *walk, const struct state *state);

	bool unsure;		/* some path could not be followed */
	bool lacks_code;	/* for one, that was because its code is missing */
	bool over;
	uint64_t kept;		/* as in struct state, on any path */
	struct block **blocks;	/* the first is where it began */
	size_t nr_blocks;

	/* The rest is private. */
	struct map by_key;
	struct block *pending;
	struct block *current;
	struct state *captured;
	size_t budget;
};

/* The state in which @walk's call began, and the address. That is 0 if there is no code. */
uint64_t walk_entry(const struct walk *walk, struct terms *terms, struct state *state);

void walk_run(struct walk *walk, uint64_t address, const struct state *state);
/* The same, beginning with one arm of the @conditional that @state is about to run. */
void walk_run_arm(struct walk *walk, const struct instruction *conditional, enum arm arm,
		  const struct state *state);
void walk_free(struct walk *walk);

/* The state in @block just before the instruction at @address. False if that is not in it. */
bool block_state_at(const struct walk *walk, const struct block *block, uint64_t address,
		    struct state *state);
/* The state on one of its edges. */
void block_state_after(struct walk *walk, const struct block *block, enum arm arm, struct state *state);

/* For transfer.c, which runs the instructions that end a block. */
void walk_reach(struct walk *walk, enum arm arm, uint64_t address, size_t done, const struct state *state);

static inline bool block_has(const struct block *block, uint64_t address)
{
	return block->last && address - block->address <= block->last->address - block->address;
}

#endif
