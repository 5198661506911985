// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "grounds.h"

bool is_call_of(const struct node *node, const char *function)
{
	size_t length = strlen(function);

	return node_is_call(node) && !strncmp(node->probe->function, function, length) &&
	       strchr(".", node->probe->function[length]);
}

uint64_t call_argument(const struct node *call, unsigned int index)
{
	const uint64_t *arguments = call->bytes;

	if (index >= call->probe->nr_args)
		return 0;
	return argument_value(call->probe->args[index], arguments[index]).bits;
}

static void add(struct grounds *grounds, const struct node *call)
{
	for (size_t i = 0; i < grounds->count; i++)
		if (grounds->calls[i] == call)
			return;
	grounds->calls = xgrow(grounds->calls, grounds->count, sizeof(const struct node *));
	grounds->calls[grounds->count++] = call;
}

static bool says_no(const struct node *call)
{
	struct ks_value value = node_value(call);

	return node_failed(call) || (value.form == KS_FORM_BOOL && !value.bits);
}

/* What has no result, such as an unlock, decides nothing. */
static const struct node *last_callee_with_result(const struct node *call)
{
	const struct node *last = NULL;

	for_each_child(child, call)
		if (node_is_callee(child) && node_value(child).form != KS_FORM_NONE)
			last = child;
	return last;
}

/* A check that says no just after one of its own did has passed that on, as capable() does. */
static void add_last_words(struct grounds *grounds, const struct node *call)
{
	while ((call = last_callee_with_result(call)) && says_no(call))
		add(grounds, call);
}

static void add_tested(struct grounds *grounds, const struct node *callee)
{
	add(grounds, callee);
	if (says_no(callee))
		add_last_words(grounds, callee);
}

static void add_results_in(struct grounds *grounds, const struct term *term)
{
	if (!term || term->kind == TERM_LOAD)
		return;
	if (term->kind == TERM_RESULT && term->call->node)
		add_tested(grounds, term->call->node);
	add_results_in(grounds, term->left);
	add_results_in(grounds, term->right);
}

static void add_decision(struct grounds *grounds, const struct decision *decision)
{
	if (!decision || decision->nr_candidates != 1)
		return;
	for (size_t i = 0; i < decision->candidates->count; i++) {
		add_results_in(grounds, decision->candidates->tests[i].condition);
		add_decision(grounds, decision->candidates->tests[i].callee);
	}
}

void grounds_gather(struct grounds *grounds, const struct inquiry *inquiry)
{
	const struct cause *cause = inquiry->cause;
	const struct node *caller = tree_note(cause->tree, KS_NODE_CALLER, sizeof(*grounds->caller));

	*grounds = (struct grounds){ .inquiry = inquiry };
	/* A call that came without its nodes may be another process's. */
	if (caller && inquiry->root == tree_root(cause->tree))
		grounds->caller = caller->bytes;
	for (const struct node *node = cause->origin; node; node = node->parent)
		add(grounds, node);
	add_decision(grounds, inquiry->decision);
	if (cause->reason && (cause->proved || cause->guessed))
		add_tested(grounds, cause->reason);
}

const struct node *grounds_find(const struct grounds *grounds, const char *function)
{
	for (size_t i = 0; i < grounds->count; i++)
		if (is_call_of(grounds->calls[i], function))
			return grounds->calls[i];
	return NULL;
}
