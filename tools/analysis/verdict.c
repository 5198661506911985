// SPDX-License-Identifier: GPL-2.0
/*
 * The function's code decides where it can be read. Without it, the callees are judged by
 * their values, by what ran after them and, last of all, by their names.
 */
#include <errno.h>
#include <string.h>

#include "lib/util.h"
#include "verdict.h"

static bool is_cleanup_word(const char *word, size_t length)
{
	static const char *const words[] = {
		"abort", "cancel", "clean", "cleanup", "close", "deinit", "del", "destroy",
		"disable", "drop", "exit", "fini", "free", "put", "release", "remove", "rollback",
		"stop", "teardown", "undo", "uninit", "unlock", "unmap", "unregister", "unwind",
	};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (strlen(words[i]) == length && !strncmp(words[i], word, length))
			return true;
	return false;
}

static bool is_cleanup_name(const char *name)
{
	while (name && *name) {
		size_t length = strcspn(name, "_.");

		if (is_cleanup_word(name, length))
			return true;
		name += length + !!name[length];
	}
	return false;
}

static bool logs(const struct node *node)
{
	for (const struct node *below = node + 1; below < node_end(node); below++)
		if (below->kind == KS_NODE_MESSAGE)
			return true;
	return false;
}

/* Names count only where there is no code, and not in a function whose job is to take things down. */
static bool is_cleanup(struct analysis *analysis, const struct node *node)
{
	struct link link = link_of(node);

	if (node_value(node).form == KS_FORM_NONE || (!node_failed(node) && logs(node)))
		return true;
	if (code_at(&analysis->code, node_address(node->parent)) ||
	    is_cleanup_name(node->parent->probe->function))
		return false;
	for (size_t i = 0; !link.broken && i < link.nr_unprobed; i++)
		if (is_cleanup_name(link.unprobed[i].function))
			return true;
	return is_cleanup_name(node->probe->function);
}

/* NULL is often no failure at all, so it explains only what it is usually turned into. */
static bool can_stand_for_null(int32_t outcome)
{
	static const int32_t outcomes[] = {
		KS_OUTCOME_NULL, EAFNOSUPPORT, EBADF, EINVAL, EIO, EMSGSIZE, ENOBUFS, ENODATA, ENODEV,
		ENOENT, ENOMEM, ENOSPC, ENXIO, EOPNOTSUPP, EPROTONOSUPPORT, ESRCH,
	};

	for (size_t i = 0; i < ARRAY_SIZE(outcomes); i++)
		if (outcomes[i] == outcome)
			return true;
	return false;
}

static const struct node *last_work(struct analysis *analysis, const struct node *call)
{
	const struct node *last = NULL;

	for_each_child(child, call)
		if (node_is_callee(child) && !is_cleanup(analysis, child))
			last = child;
	return last;
}

static bool may_be_reason(const struct node *node)
{
	struct ks_value value = node_value(node);

	if (value.outcome == KS_OUTCOME_NULL)
		return can_stand_for_null(node_value(node->parent).outcome);
	return value.outcome != KS_OUTCOME_OK || value.form == KS_FORM_BOOL;
}

static struct verdict guess(struct analysis *analysis, const struct node *call)
{
	struct verdict verdict = { .after = last_work(analysis, call), .guessed = true };

	for_each_child(child, call) {
		if (!node_is_callee(child) || !node_has_errno(call) || !node_returns_as(child, call))
			continue;
		if (flow_echoes(analysis, child)) {
			verdict.stored = true;
		} else if (verdict.passed && is_cleanup(analysis, child) &&
			   !is_cleanup(analysis, verdict.passed)) {
			verdict.rival = child;
		} else {
			verdict.rival = verdict.passed;
			verdict.passed = child;
		}
	}
	/* Going on with normal work suggests that a failure was ignored. */
	verdict.own = !verdict.passed || (verdict.after && verdict.after > verdict.passed &&
					  !node_returns_as(verdict.after, call));
	verdict.stored = !verdict.passed && (verdict.stored || node_has_errno(call));
	if (!verdict.passed && verdict.after && may_be_reason(verdict.after) &&
	    !flow_echoes(analysis, verdict.after))
		verdict.reason = verdict.after;
	verdict.after = NULL;
	verdict.unseen = !verdict.passed && analysis->some_probed;
	verdict.below = verdict.unseen;
	return verdict;
}

static const struct node *tail_call_of(struct analysis *analysis, const struct node *call)
{
	const struct node *last = NULL;

	for_each_child(child, call)
		if (node_is_callee(child))
			last = child;
	if (!last || last->stack->nr_frames != 1 || link_of(last).broken ||
	    !node_returns_as(last, call) || flow_echoes(analysis, last))
		return NULL;
	return last;
}

/* The last callee whose status code stands for @call's errno, which the code only computes from that. */
static const struct node *status_behind(const struct node *call)
{
	const struct node *last = NULL;

	for_each_child(child, call)
		if (node_is_callee(child) && ks_type_is_status(child->probe->ret))
			last = child;
	return last && node_has_errno(last) && !ks_type_is_status(call->probe->ret) &&
	       node_returns_as(last, call) ? last : NULL;
}

struct verdict verdict_of(struct analysis *analysis, const struct node *call)
{
	struct verdict verdict = { .passed = tail_call_of(analysis, call) ?: status_behind(call) };
	struct flow flow;

	if (verdict.passed)
		return verdict;
	if (!flow_of(analysis, call, &flow))
		return guess(analysis, call);
	verdict = (struct verdict){
		.passed = flow.passed,
		.rival = flow.rival,
		.reason = flow.reason,
		.tests = flow.tests,
		.proved = flow.reason,
		.own = flow.own,
		.stored = flow.stored || flow.handed,
		.handed = flow.handed,
		.unseen = flow.unseen,
		.below = flow.below,
	};
	/* "if (f()) return -EINVAL" after an EINVAL from f() is as good as passing that on. */
	if (!verdict.passed && verdict.proved && node_has_errno(call) &&
	    node_returns_as(verdict.reason, call))
		verdict.passed = verdict.reason;
	if (!verdict.reason)
		verdict.after = flow.suspect;
	return verdict;
}
