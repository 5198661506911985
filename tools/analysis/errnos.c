// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "errnos.h"
#include "lib/util.h"
#include "stream/syscall.h"
#include "usage.h"

#define ANY_TEST (USE_ZERO_TEST | USE_SIGN_TEST | USE_ERRNO_TEST | USE_OTHER_TEST)

enum reading { READS_AS_NUMBER, READS_AS_UNKNOWN, READS_AS_ERRNO };

/* The errno that @node's result would be, or 0. */
static int32_t errno_of(const struct node *node)
{
	int32_t outcome = node_value(node).outcome;

	return outcome == KS_OUTCOME_NULL ? 0 : outcome;
}

static bool is_enumerator(const struct node *node)
{
	const struct probe *probe = node->probe;

	return probe->prototype && enumerator_name(&probe->prototype->ret, probe->ret, node->raw);
}

/* What has been found while following one result up the stack. */
struct trail {
	struct analysis *analysis;
	int32_t result;
	bool among_errnos;	/* a function that returns it can also return errnos */
	bool is_result;		/* it is not just what a void function left in the register */
	bool relayed;		/* a caller has "if (err) return err" */
	bool unknown;		/* some code or frame is missing */
	bool is_errno;
};

static void add_function(struct trail *trail, uint64_t address, unsigned int telling)
{
	unsigned int results = trail->among_errnos ? 0 : results_of(trail->analysis, address);

	trail->among_errnos |= !!(results & telling);
	trail->unknown |= !!(results & RETURNS_UNKNOWN);
}

/* For a caller that tests the result against 0, and so takes it for a status or an order. */
static bool tests_as_errno(const struct trail *trail, unsigned int usage)
{
	/* "if (index < 0)" is how -1 for "none" is tested, and how an order is. */
	bool as_status = (usage & ANY_TEST) == USE_ZERO_TEST;

	if (usage & USE_REPORTED)
		return as_status || trail->result != -EPERM;
	return as_status && trail->relayed && !(usage & USE_RETURNED);
}

/* Returns true if the search goes on, as the caller at @site may return the result. */
static bool add_caller(struct trail *trail, const struct frame *site, bool has_result)
{
	unsigned int usage = usage_at(trail->analysis, site->address, trail->result);

	if (!has_result)
		usage &= ~USE_RETURNED;
	trail->unknown |= !!(usage & USE_UNKNOWN);
	/* Nothing computes with an errno that it has not even tested. */
	if (usage & USE_COMPUTED && !(usage & ANY_TEST)) {
		*trail = (struct trail){};
		return false;
	}
	trail->is_result |= !!(usage & ~(USE_RETURNED | USE_UNKNOWN));
	trail->is_errno = usage & USE_ERRNO_TEST || tests_as_errno(trail, usage) ||
			  (trail->among_errnos && trail->is_result) ||
			  (usage & USE_RETURNED && wrapped_syscall(site->function));
	trail->relayed |= usage & USE_RETURNED && (usage & ANY_TEST) == USE_ZERO_TEST;
	return !trail->is_errno && usage & USE_RETURNED;
}

static bool has_result(const struct node *call)
{
	return call->probe->ret != KS_TYPE_VOID && call->probe->ret != KS_TYPE_BOOL;
}

/* Goes through the frames between @call and its parent. Returns true if the search goes on. */
static bool add_callers(struct trail *trail, const struct node *call)
{
	const struct stack *stack = call->stack;

	for (size_t i = 1; i < stack->nr_frames; i++) {
		const struct frame *site = &stack->frames[i];
		bool in_parent = call->parent && i == stack->nr_frames - 1;

		if (site->exact || site->user ||
		    !add_caller(trail, site, !in_parent || has_result(call->parent)))
			return false;
		if (!in_parent && site->function)
			add_function(trail, site->address - site->offset, RETURNS_ERRNO);
	}
	if (!stack->nr_frames || stack->truncated || stack->incomplete) {
		trail->unknown = true;
		return false;
	}
	return call->parent && has_result(call->parent);
}

/* Follows @node's result for as long as callers could return it, whether or not they did. */
static enum reading reading_by_code(struct analysis *analysis, const struct node *node)
{
	struct trail trail = { .analysis = analysis, .result = -errno_of(node) };
	unsigned int telling = RETURNS_ERRNO;

	/*
	 * dev_err_probe() and its like return the errno that they are given. And whoever names a
	 * function as an entry asks about its errors, even if its caller ignores them.
	 */
	if (trail.result != -EPERM)
		telling |= RETURNS_ARGUMENT | (node->parent ? 0 : RETURNS_OPAQUE);
	for (const struct node *call = node; call; call = call->parent, telling = RETURNS_ERRNO) {
		if (wrapped_syscall(call->probe->function))
			return READS_AS_ERRNO;
		trail.is_result |= call->probe->ret != KS_TYPE_AUTO;
		add_function(&trail, node_address(call), telling);
		if (!add_callers(&trail, call))
			break;
	}
	if (trail.is_errno || (trail.among_errnos && trail.is_result))
		return READS_AS_ERRNO;
	return trail.unknown ? READS_AS_UNKNOWN : READS_AS_NUMBER;
}

/* The results of one function in a tree. */
struct spread {
	int32_t errors[3];		/* the first few that differ */
	size_t nr_errors;
	bool positive;
};

static struct map spreads_of(const struct tree *tree)
{
	struct map spreads = {};

	for (const struct node *node = tree->nodes; node < node_end(tree->nodes); node++) {
		struct ks_value value = node_value(node);
		struct spread *spread;
		size_t at = 0;

		if (value.form != KS_FORM_SIGNED)
			continue;
		spread = map_get(&spreads, node->probe->id);
		if (!spread) {
			spread = xcalloc(1, sizeof(*spread));
			map_put(&spreads, node->probe->id, spread);
		}
		spread->positive |= (int64_t)value.bits > 0;
		while (at < spread->nr_errors && spread->errors[at] != value.outcome)
			at++;
		if (value.outcome && at == spread->nr_errors && at < ARRAY_SIZE(spread->errors))
			spread->errors[spread->nr_errors++] = value.outcome;
	}
	return spreads;
}

/* The state of mark_plain_numbers(). */
struct marking {
	struct analysis *analysis;
	const struct tree *tree;
	bool *errnos;			/* for each node */
	struct map spreads;		/* by the probe's id, once they are needed */
};

static bool *is_errno(const struct marking *marking, const struct node *node)
{
	return &marking->errnos[node - marking->tree->nodes];
}

/* Without code, -1 must have been passed on, and another number must not be one of a spread. */
static bool is_errno_by_values(struct marking *marking, const struct node *node)
{
	const struct spread *spread;

	if (!node->parent || errno_of(node->parent) == errno_of(node))
		return true;
	if (errno_of(node) == EPERM) {
		for (const struct node *below = node + 1; below < node_end(node); below++)
			if (*is_errno(marking, below) && errno_of(below) == EPERM)
				return true;
		return false;
	}
	if (!marking->spreads.count)
		marking->spreads = spreads_of(marking->tree);
	spread = map_get(&marking->spreads, node->probe->id);
	return !spread->positive || spread->nr_errors < ARRAY_SIZE(spread->errors);
}

/* The usage of @node's result in its parent, or else in the frame where it ends before that. */
static unsigned int usage_in_parent(struct analysis *analysis, const struct node *node)
{
	unsigned int usage = USE_RETURNED;

	for (size_t i = 1; i < node->stack->nr_frames && usage & USE_RETURNED; i++)
		usage = usage_at(analysis, node->stack->frames[i].address, -errno_of(node));
	return usage;
}

static bool is_passed_up(struct analysis *analysis, const struct node *node)
{
	return node->parent && errno_of(node->parent) == errno_of(node) && node_is_callee(node) &&
	       usage_in_parent(analysis, node) & USE_RETURNED;
}

/* Whether a call around @node, which is known to have failed, has its errno from @node. */
static bool becomes_errno(const struct marking *marking, const struct node *node)
{
	const struct node *failed = node->parent;
	unsigned int usage;
	struct flow flow;

	while (failed && !(*is_errno(marking, failed) && errno_of(failed) == errno_of(node)))
		failed = failed->parent;
	if (!failed || !node_is_callee(node))
		return false;
	usage = usage_in_parent(marking->analysis, node);
	if (usage & USE_STORED || (usage & USE_HANDED && errno_of(node) != EPERM))
		return true;
	if (failed != node->parent)
		return false;
	return usage & USE_RETURNED || (flow_of(marking->analysis, failed, &flow) &&
					(flow.passed == node || flow.rival == node));
}

void mark_plain_numbers(struct analysis *analysis, struct tree *tree)
{
	struct marking marking = { analysis, tree, xcalloc(tree->nr_nodes, sizeof(bool)), {} };
	struct node *first = tree->nodes, *end = first + tree->nr_nodes;

	/* Callees first: what is an errno in one is still one in the caller that returns it. */
	for (const struct node *node = end; node-- != first;) {
		bool *found = is_errno(&marking, node);

		if (!errno_of(node))
			continue;
		*found |= ks_type_is_status(node->probe->ret);
		if (!*found && !is_enumerator(node)) {
			enum reading reading = reading_by_code(analysis, node);

			*found = reading == READS_AS_ERRNO ||
				 (reading == READS_AS_UNKNOWN && is_errno_by_values(&marking, node));
		}
		if (*found && is_passed_up(analysis, node))
			*is_errno(&marking, node->parent) = true;
	}
	for (const struct node *node = first; node < end; node++)
		if (errno_of(node) && !*is_errno(&marking, node))
			*is_errno(&marking, node) = becomes_errno(&marking, node);
	for (struct node *node = first; node < end; node++)
		node->no_errno = errno_of(node) && !*is_errno(&marking, node);
	/* Its -1 says only that the system call is not to run. */
	first->no_errno |= !!tree_note(tree, KS_NODE_SECCOMP, 0);
	map_free(&marking.spreads, free);
	free(marking.errnos);
}
