/* SPDX-License-Identifier: GPL-2.0 */
/* A decision in the words of the source. It refers to no tree or code, so it can be saved. */
#ifndef KRETSTACK_EXPLAIN_EXPLANATION_H
#define KRETSTACK_EXPLAIN_EXPLANATION_H

#include "analysis/decision.h"

/* One side of a comparison. */
struct side {
	char *name;		/* such as "val", "file->f_flags & 0x3" or "capable(CAP_NET_ADMIN)"; or NULL */
	uint64_t bits;		/* extended to 64 as @form says */
	enum ks_form form;	/* KS_FORM_NONE if the value is not known */
};

struct statement {
	unsigned int depth;	/* 0 for a test of the call itself, 1 for one inside its callee, ... */
	enum test_kind kind;
	char *text;		/* such as "val (1000) > 127"; NULL if nothing can be said of it */
	char op[3];		/* one of C's, with which the sides make a true statement; or "" */
	struct side left;
	struct side right;
	struct stack *place;	/* one exact frame */
	/* One exact frame each, as in struct test; or both NULL. See statement_may_be_merged(). */
	struct stack *joined_at;
	struct stack *came_from;
};

/*
 * Statements that were all true, in the order in which they ran. After one about a callee's
 * result come those of the next depth that say why it returned that.
 */
struct account {
	struct statement *statements;
	size_t count;
};

/* All zeroes is one that says nothing. */
struct explanation {
	struct account candidates[MAX_CANDIDATES];
	size_t nr_candidates;	/* the deciding test is known if this is 1 */
};

/* Where names come from: BTF, symbols and debug information. See dictionary.h. */
struct dictionary;

/* Without a @dictionary, it has only the names that the tree has. */
void explain(struct explanation *explanation, const struct decision *decision,
	     struct dictionary *dictionary);
void explanation_free(struct explanation *explanation);

/*
 * Whether the compiler may have merged the test with one like it that follows @came_from in the
 * source, so that its line may be the other's. Ask when its three stacks have been given lines.
 */
bool statement_may_be_merged(const struct statement *statement);

/* The last of depth 0. */
const struct statement *account_deciding(const struct account *account);

#endif
