/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that one call of a tree made, as a walk takes them. */
#ifndef KRETSTACK_ANALYSIS_SCRIPT_H
#define KRETSTACK_ANALYSIS_SCRIPT_H

#include "flow.h"
#include "walk.h"

/* So many of the callees that returned the errno get a bit of enum provenance. */
#define MAX_SUSPECTS 24

struct script {
	const struct node *call;
	const struct node *failed;	/* its result is the errno to follow */
	struct step *steps;
	const struct node **nodes;	/* of each step */
	size_t nr_steps;
	bool from_start;		/* no earlier callee is missing */
	enum reg handed;		/* the argument of @call that was the errno, or NO_REG */
};

/* Fills in all but the first two members. Returns false if a call's site is not known. */
bool script_write(struct analysis *analysis, struct script *script);
/* Two scripts with one identity are replayed alike. */
uint64_t script_identity(const struct script *script);
void script_free(struct script *script);

/* That of the function, or 0 if it is not known. */
uint64_t node_address(const struct node *node);
/* The argument in which @node was given the errno of @failed, or NO_REG. */
enum reg node_handed(const struct node *node, const struct node *failed);

#endif
