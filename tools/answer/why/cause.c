// SPDX-License-Identifier: GPL-2.0
/*
 * Only return values are known, not what a function did with them. So a call's
 * failed children are ranked by how well each explains its own failure.
 */
#include <errno.h>
#include <string.h>

#include "cause.h"
#include "lib/util.h"

enum rank {
	RANK_HANDLED,		/* the caller carried on: it is not worth a word */
	RANK_DOUBTFUL,		/* it is named, but never chosen */
	RANK_NULL_THEN_MORE,	/* NULL for ENOMEM or NULL, though later calls succeeded */
	RANK_CHANGED,		/* another error, and nothing succeeded after it */
	RANK_SAME_IN_CLEANUP,
	RANK_SAME,
	RANK_TAIL_CALL,
};

/* Whether @inner, from frame @at on, has the callers of @outer, as far as both were kept. */
static bool callers_match(const struct stack *inner, size_t at, const struct stack *outer)
{
	for (size_t i = 1; i < outer->nr_frames && at < inner->nr_frames; i++, at++)
		if (inner->frames[at].address != outer->frames[i].address)
			return false;
	return true;
}

static bool is_whole(const struct stack *stack)
{
	return stack->nr_frames && !stack->truncated && !stack->incomplete;
}

static bool frame_is_in(const struct frame *frame, const struct call *call)
{
	/* Of several names for one address, the stack has the one that its frames use. */
	const char *name = call->stack->frames[0].function;
	size_t length = name ? strlen(name) : 0;

	return name && frame->function && !strncmp(frame->function, name, length) &&
	       (!frame->function[length] || !strncmp(frame->function + length, ".cold", 5));
}

/* Where the callers of @call start in @inner, or 0. */
static size_t find_callers(const struct stack *inner, const struct call *call)
{
	const struct stack *outer = call->stack;
	size_t first = 0;

	if (is_whole(inner) && is_whole(outer) && inner->nr_frames >= outer->nr_frames)
		return inner->nr_frames - outer->nr_frames + 1;
	/* Recursion matches in many places. Take the first that follows a frame of @call's. */
	for (size_t at = 1; outer->nr_frames > 1 && at < inner->nr_frames; at++) {
		if (!callers_match(inner, at, outer))
			continue;
		if (at > 1 && frame_is_in(&inner->frames[at - 1], call))
			return at;
		first = first ?: at;
	}
	return first;
}

struct link link_between(const struct call *inner, const struct call *outer)
{
	const struct stack *stack = inner->stack;
	size_t end = find_callers(stack, outer);
	struct link link = { .unprobed = stack->frames + !!stack->nr_frames, .broken = !end };

	if (link.broken)
		end = stack->nr_frames;
	else if (end > 1 && frame_is_in(&stack->frames[end - 1], outer))
		link.site = &stack->frames[--end];
	link.nr_unprobed = end ? end - 1 : 0;
	return link;
}

static bool is_cleanup_word(const char *word, size_t length)
{
	static const char *const words[] = {
		"abort", "cancel", "clean", "cleanup", "close", "deinit", "del", "destroy",
		"disable", "drop", "exit", "fini", "free", "release", "remove", "rollback", "stop",
		"teardown", "undo", "uninit", "unlock", "unmap", "unregister", "unwind",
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

/* Names say nothing inside a function whose own job is to take things down. */
static bool is_cleanup(const struct call *child, const struct call *parent, const struct link *link)
{
	if (is_cleanup_name(parent->probe->function))
		return false;
	for (size_t i = 0; !link->broken && i < link->nr_unprobed; i++)
		if (is_cleanup_name(link->unprobed[i].function))
			return true;
	return is_cleanup_name(child->probe->function);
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

static enum rank rank_child(const struct call *child, const struct call *parent, bool carried_on)
{
	int32_t from = child->value.outcome, to = parent->value.outcome;
	struct link link = link_between(child, parent);
	bool cleanup = is_cleanup(child, parent, &link);

	if (link_is_tail_call(&link) && !link.nr_unprobed)
		return RANK_TAIL_CALL;
	/* Every look-up that finds nothing gives NULL, so two NULLs are no evidence. */
	if (from == to && to != KS_OUTCOME_NULL)
		return cleanup ? RANK_SAME_IN_CLEANUP : RANK_SAME;
	if (cleanup)
		return RANK_HANDLED;
	if (!carried_on)
		return from != KS_OUTCOME_NULL || can_stand_for_null(to) ? RANK_CHANGED :
									   RANK_DOUBTFUL;
	if (from != KS_OUTCOME_NULL)
		return RANK_DOUBTFUL;
	return to == ENOMEM || to == KS_OUTCOME_NULL ? RANK_NULL_THEN_MORE : RANK_HANDLED;
}

struct ranking {
	struct cause cause;
	enum rank chosen;
	enum rank rival;
};

/* Of two that rank alike the one offered first wins. */
static void offer(struct ranking *ranking, size_t index, enum rank rank)
{
	if (rank > RANK_DOUBTFUL && rank > ranking->chosen) {
		if (ranking->chosen > ranking->rival) {
			ranking->cause.rival = ranking->cause.chosen;
			ranking->rival = ranking->chosen;
		}
		ranking->cause.chosen = index;
		ranking->chosen = rank;
	} else if (rank > ranking->rival) {
		ranking->cause.rival = index;
		ranking->rival = rank;
	}
}

static struct cause settle(struct ranking *ranking)
{
	bool certain = ranking->chosen == RANK_TAIL_CALL;
	bool outclassed = ranking->chosen >= RANK_SAME && ranking->rival < RANK_SAME_IN_CLEANUP;

	if (certain || outclassed)
		ranking->cause.rival = NO_FAILURE;
	return ranking->cause;
}

struct cause cause_find(struct call *const *failures, size_t at)
{
	struct ranking ranking = { .cause = { NO_FAILURE, NO_FAILURE } };
	const struct call *parent = failures[at];
	uint32_t later_failures = 0;

	/* Latest first: after a retry or a fallback, it is the last attempt that counts. */
	while (at-- && failures[at]->return_ns >= parent->entry_ns) {
		const struct call *call = failures[at];

		if (call->nesting.parent_id == parent->id) {
			bool carried_on = call->nesting.ordinal + later_failures++ <
					  parent->nesting.children;

			offer(&ranking, at, rank_child(call, parent, carried_on));
		} else if (ranking.chosen == RANK_HANDLED &&
			   call->value.outcome == parent->value.outcome &&
			   call->value.outcome != KS_OUTCOME_NULL) {
			/* It may have come out of a void or bool function by way of memory. */
			offer(&ranking, at, RANK_DOUBTFUL);
		}
	}
	return settle(&ranking);
}
