/* SPDX-License-Identifier: GPL-2.0 */
/* The tests that decided what a call returned. */
#ifndef KRETSTACK_ANALYSIS_DECISION_H
#define KRETSTACK_ANALYSIS_DECISION_H

#include "analysis.h"
#include "term.h"

#define MAX_TOGETHER	4
#define MAX_CANDIDATES	6

enum test_kind {
	TEST_JUMP,	/* a conditional jump */
	TEST_NO_JUMP,	/* a comparison that chose the result with a cmov or with arithmetic */
	TEST_CALL,	/* no test: it returned the result of the call at this address */
	TEST_LOAD,	/* no test: it returned what it read here, or an argument */
	TEST_ALWAYS,	/* no test: it could only return the constant that it loads here */
};

struct decision;

struct test {
	enum test_kind kind;
	uint64_t address;
	/*
	 * A TERM_COMPARE that held. With TEST_CALL and TEST_LOAD it says that what was returned
	 * was equal to the result. It is NULL with TEST_ALWAYS, or if the operands are not known.
	 */
	const struct term *condition;
	bool ends_switch;		/* its left side had been compared with other constants too */

	/* What each register held at the instruction that compared; NULL where that is not known. */
	const struct term *registers[NR_REGS];
	/* The walk went into this untraced callee to find the test. Otherwise it is NULL. */
	const struct invocation *inside;
	/*
	 * The last place before the test where other code joins this call's path, and the
	 * instruction from which this call came there; or zeroes. A compiler that merges the
	 * equal ends of two paths keeps the source lines of only one.
	 */
	uint64_t joined_at;
	uint64_t came_from;

	/* Why the callee whose result it compared returned that; or NULL. */
	struct decision *callee;
};

/* Tests that all had to go as they did, in the order in which they ran. The last one decided. */
struct conjunction {
	struct test tests[MAX_TOGETHER];
	size_t count;
};

struct decision {
	const struct arch *arch;
	const struct node *call;	/* or, for an untraced callee, the call that it ran in */
	/* The evidence allows each of these, and no other. There are none if too many remain. */
	struct conjunction candidates[MAX_CANDIDATES];
	size_t nr_candidates;
	bool lost;			/* no path through the code fits the evidence */
	bool observed;			/* the evidence has a second run's jumps */
	struct terms terms;		/* it has a TERM_RESULT for every call that was walked */
};

/* Never NULL. It points into @call's tree. */
struct decision *decision_of(struct analysis *analysis, const struct node *call);
void decision_free(struct decision *decision);

/* An instruction at which a second run is to note the flags, and these operands if it has any. */
struct site {
	const struct node *call;	/* of the first run. It runs there, or in an untraced callee. */
	uint64_t address;
	struct operand operands[2];
};

/* Gives each site that bears on @call's decision, and on those of the callees that it may test. */
void decision_sites(struct analysis *analysis, const struct node *call,
		    void (*add)(void *owner, const struct site *site), void *owner);

#endif
