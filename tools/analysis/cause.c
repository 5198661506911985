// SPDX-License-Identifier: GPL-2.0
#include "cause.h"
#include "stream/identity.h"

/* How many earlier failures are examined for the one that stored an errno. */
#define MAX_WRITERS 8
/* And how many calls that returned none. */
#define MAX_MAKERS 64

static void descend(struct analysis *analysis, struct cause *cause, bool notes_doubts);

static const struct node *origin_of(struct analysis *analysis, const struct node *failed)
{
	struct cause cause = { .origin = failed };

	descend(analysis, &cause, false);
	return cause.origin;
}

static void add_alternative(struct cause *cause, const struct node *origin, const struct node *fork)
{
	for (size_t i = 0; i < cause->nr_alternatives; i++)
		if (cause->alternatives[i].origin == origin)
			return;
	if (cause->nr_alternatives < MAX_ALTERNATIVES)
		cause->alternatives[cause->nr_alternatives++] = (struct alternative){ origin, fork };
}

/*
 * The call that last returned @reader's errno before @reader did, to a caller that did not
 * return it but may have stored it. Those within a caller that did return it are passed over.
 */
static const struct node *find_writer(struct analysis *analysis, const struct node *reader,
				      enum fate *fate)
{
	size_t tries = 0;

	for (const struct node *node = node_end(reader) - 1; node->parent && !node->joined; node--) {
		if (node_contains(node, reader) || !node_returns_as(node, reader) ||
		    (node_returns_as(node->parent, reader) && !node_contains(node->parent, reader)) ||
		    !node_runs_in_task(node) || flow_echoes(analysis, node))
			continue;
		*fate = flow_fate(analysis, node);
		if (*fate != FATE_DROPPED)
			return node;
		if (++tries == MAX_WRITERS)
			break;
	}
	return NULL;
}

static bool has_echo(struct analysis *analysis, const struct node *call)
{
	for_each_child(child, call)
		if (node_is_callee(child) && node_returns_as(child, call) && flow_echoes(analysis, child))
			return true;
	return false;
}

const struct node *cause_find_maker(struct analysis *analysis, const struct node *within,
				    const struct node *reader, enum storing *storing)
{
	size_t tries = 0;

	for (const struct node *node = node_end(within); node-- != within && tries < MAX_MAKERS;) {
		if (node == reader || (node != within && !node_is_callee(node)) || !node->returned ||
		    node_has_errno(node) || !node_runs_in_task(node) || node->entry_ns > reader->return_ns)
			continue;
		*storing = flow_storing(analysis, node, reader);
		if (*storing != STORES_NOT)
			return node;
		tries++;
	}
	return NULL;
}

/* A signed 0 is success. */
static bool gives_up(const struct node *node)
{
	struct ks_value value = node_value(node);

	return !value.bits && value.form != KS_FORM_NONE && value.form != KS_FORM_SIGNED;
}

/* A maker that also gives up is the origin. Any other is at most an alternative. */
static const struct node *follow_maker(struct analysis *analysis, struct cause *cause,
				       const struct verdict *verdict, bool notes_doubts)
{
	const struct node *reader = cause->origin, *maker;
	enum storing storing;

	maker = verdict->proved || verdict->handed ? NULL :
		cause_find_maker(analysis, reader, reader, &storing);
	if (!maker)
		return NULL;
	if (!gives_up(maker)) {
		if (notes_doubts && !verdict->own)
			add_alternative(cause, maker, NULL);
		return NULL;
	}
	if (notes_doubts && (verdict->own || storing != STORES_SURELY))
		add_alternative(cause, reader, NULL);
	if (!cause->reader)
		cause->reader = reader;
	return maker;
}

/* For a call that may have found its errno in memory: gives the call to go on with, or NULL. */
static const struct node *follow_memory(struct analysis *analysis, struct cause *cause,
					const struct verdict *verdict, bool notes_doubts)
{
	const struct node *reader = cause->origin, *writer;
	enum fate fate = FATE_UNKNOWN;
	bool likely;

	writer = find_writer(analysis, reader, &fate);
	if (!writer)
		return follow_maker(analysis, cause, verdict, notes_doubts);
	if (verdict->guessed)
		likely = has_echo(analysis, reader);
	else
		likely = !verdict->own || (fate == FATE_KEPT && !verdict->reason);
	if (!likely) {
		if (notes_doubts && (!verdict->guessed || cause->reader || node_contains(reader, writer)))
			add_alternative(cause, origin_of(analysis, writer), writer);
		return NULL;
	}
	if (notes_doubts && (fate != FATE_KEPT || verdict->own))
		add_alternative(cause, reader, NULL);
	if (!cause->reader)
		cause->reader = reader;
	return writer;
}

static void note_doubts(struct analysis *analysis, struct cause *cause, const struct verdict *verdict)
{
	const struct node *call = cause->origin, *reason = verdict->reason;

	if (verdict->rival)
		add_alternative(cause, origin_of(analysis, verdict->rival), verdict->rival);
	if (verdict->passed && verdict->own)
		add_alternative(cause, call, NULL);
	if (!verdict->passed && reason && node_has_errno(call) && node_returns_as(reason, call))
		add_alternative(cause, origin_of(analysis, reason), reason);
}

/* Each step goes to a call that returned earlier, so this ends. */
static void descend(struct analysis *analysis, struct cause *cause, bool notes_doubts)
{
	struct verdict verdict;

	for (;;) {
		const struct node *next;

		verdict = verdict_of(analysis, cause->origin);
		cause->lost += cause->origin->lost;
		cause->guessed |= verdict.guessed;
		next = verdict.passed;
		if (!next && verdict.stored && node_has_errno(cause->origin))
			next = follow_memory(analysis, cause, &verdict, notes_doubts);
		if (notes_doubts)
			note_doubts(analysis, cause, &verdict);
		if (!next)
			break;
		cause->origin = next;
	}
	cause->reason = verdict.reason;
	cause->after = verdict.after;
	cause->proved = verdict.proved;
	cause->tests = verdict.tests;
	cause->may_be_stored = verdict.stored && !verdict.handed;
	cause->stored = verdict.stored && !verdict.handed && !verdict.own && !verdict.unseen;
	cause->unseen = verdict.own ? verdict.below : verdict.unseen;
}

struct cause cause_find(struct analysis *analysis, struct tree *tree, const struct node *failed)
{
	struct cause cause = { .tree = tree, .failed = failed, .origin = failed };
	size_t kept = 0;

	descend(analysis, &cause, true);
	if (cause.reason && node_has_errno(cause.reason))
		cause.reason_origin = origin_of(analysis, cause.reason);
	if (cause.reason_origin == cause.reason)
		cause.reason_origin = NULL;

	/* A function that was called twice is no alternative to itself. */
	for (size_t i = 0; i < cause.nr_alternatives; i++)
		if (cause.alternatives[i].origin->probe != cause.origin->probe)
			cause.alternatives[kept++] = cause.alternatives[i];
	cause.nr_alternatives = kept;
	return cause;
}

const struct node *cause_of_result(struct analysis *analysis, const struct node *callee)
{
	struct ks_value value = callee ? node_value(callee) : (struct ks_value){};
	struct cause cause;

	if (value.outcome == KS_OUTCOME_OK) {
		bool is_truth = value.form != KS_FORM_NONE && value.form != KS_FORM_POINTER &&
				value.bits + 1 <= 2;

		return is_truth ? callee : NULL;
	}
	cause = cause_find(analysis, NULL, callee);
	return cause.nr_alternatives || cause.guessed ? NULL : cause.origin;
}

static uint64_t add_node(uint64_t hash, const struct node *node)
{
	if (!node)
		return identity_add(hash, 0);
	return identity_add(identity_add(hash, path_identity(node->probe, node->stack)),
			    node_value(node).outcome);
}

uint64_t cause_identity(const struct cause *cause)
{
	uint64_t hash = add_node(add_node(cause->failed->depth + cause->tests, cause->reason),
				 cause->after);

	for (const struct node *node = cause->origin; node; node = node->parent)
		hash = add_node(hash, node);
	for (size_t i = 0; i < cause->nr_alternatives; i++)
		hash = add_node(hash, cause->alternatives[i].origin);
	return hash;
}
