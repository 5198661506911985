/* SPDX-License-Identifier: GPL-2.0 */
/* The answers of "why", as text and as JSON. */
#ifndef KRETSTACK_ANSWER_WHY_PRINT_H
#define KRETSTACK_ANSWER_WHY_PRINT_H

#include "answer/failures/failures.h"
#include "losses.h"
#include "page.h"
#include "story.h"

struct why_view {
	struct output *out;		/* for JSON */
	struct page *page;		/* for text */
	const struct losses *losses;
	const struct story *story;	/* of the ending that is being told; or NULL */
	bool args;			/* show those of every call on the way */
	bool brief;
};

/* With a story, @failure is the one that the command ended of. */
void failure_print_text(const struct why_view *view, const struct failure *failure);
void failure_print_path(const struct why_view *view, const struct failure *failure);
void failure_print_line(const struct why_view *view, const struct failure *failure, bool with_test);
void failure_print_json(const struct why_view *view, const struct failure *failure);

/* For an ending that has no failure. */
void story_print_text(const struct why_view *view);
/* @candidates end with NULL. */
void story_print_json(const struct why_view *view, const char *first_line, struct failure **candidates);

/* Parts that a failure and a story share. Either list may be NULL. */
void failure_print_heading(struct output *out, const struct failure *failure);
void failure_print_json_brief(FILE *file, const struct failure *failure);
/* The first line, after any doubt about losses. @failure may be NULL. */
void story_print_cause(const struct why_view *view, const struct failure *failure);
void story_print_course(const struct why_view *view);
void obstacles_print_text(const struct why_view *view, const struct obstacles *first,
			  const struct obstacles *second);
void obstacles_print_json(FILE *file, const struct obstacles *first, const struct obstacles *second);
void messages_print_text(const struct why_view *view, const struct strings *own, const struct strings *log);
void strings_print_json(FILE *file, const char *key, const struct strings *strings);

/* In print_passage.c: how an error came from another task. */
bool failure_is_tied_by_time(const struct failure *failure);
/* Its origin did not make the error, and whatever did was not seen. */
bool failure_was_only_found(const struct failure *failure);
/* For such a failure, the link of whoever woke its call; or NULL. */
const struct node *failure_waker(const struct failure *failure);
void passage_print_text(struct output *out, const struct failure *failure);
void passage_print_json(FILE *file, const struct failure *failure);
/* For a node that is joined: a line of the stack, and a member of its step. */
void joint_print_text(struct output *out, const struct joint *joint);
void joint_print_json(FILE *file, const struct joint *joint);

/* Parts of those, in print_tests.c: the lines that begin "because", and those of the place. */
void tests_print_statements(struct output *out, const struct explanation *explanation);
void tests_print_place(struct output *out, const struct failure *failure);
/* The end of a line. */
void tests_print_brief(struct output *out, const struct explanation *explanation);
/* Whether each candidate speaks of what a call of @function returned. */
bool tests_mention(const struct explanation *explanation, const char *function);

/* A node of the failure's cause as a call. The root is the failure's own. */
static inline struct call failure_call(const struct failure *failure, const struct node *node)
{
	const struct tree *tree = node->parent ? failure->cause.tree : failure->tree;
	struct call call;

	node_call(tree, node->parent ? node : tree_root(tree), &call);
	return call;
}

/* Whether @node, on the error's way up, returned something else than @below did. */
static inline bool outcome_changes(const struct node *below, const struct node *node)
{
	return below && node_value(below).outcome != node_value(node).outcome;
}

#endif
