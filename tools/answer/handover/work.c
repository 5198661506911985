// SPDX-License-Identifier: GPL-2.0
/* Errors that a worker, a thread, a timer or an interrupt has stored for the call that waits for it. */
#include <string.h>

#include "remote.h"

/* How many failures of one tree are examined for the one that was stored. */
#define MAX_WRITERS	8
/* How many of a waker's frames may have made the errno. */
#define WAKER_FRAMES	3
/* No function that only stores a status and wakes a task is longer. */
#define FUNCTION_MOST	4096

/* The outermost call in @tree that gave @reader's errno in time, to a caller that may have stored it. */
static const struct node *find_writer(struct analysis *analysis, const struct tree *tree,
				      const struct node *reader)
{
	size_t tries = 0;

	for (const struct node *node = node_end(tree->nodes); node-- != tree->nodes && tries < MAX_WRITERS;) {
		if (!node_has_errno(node) || !node_returns_as(node, reader) || node->entry_ns > reader->return_ns ||
		    (node->parent && node_returns_as(node->parent, reader)) || !node_runs_in_task(node) ||
		    flow_echoes(analysis, node))
			continue;
		if (!node->parent || !node->parent->returned || flow_fate(analysis, node) != FATE_DROPPED)
			return node;
		tries++;
	}
	return NULL;
}

static bool search(const struct question *question, const struct sighting *work, struct remote *remote)
{
	const struct node *reader = question->cause->origin;
	const struct node *found = find_writer(question->analysis, work->spot.tree, reader);
	enum storing storing;

	if (found) {
		remote_at_failure(remote, work->spot.tree, found);
		return true;
	}
	found = cause_find_maker(question->analysis, work->spot.node, reader, &storing);
	if (found)
		remote->spot = (struct spot){ tree_hold(work->spot.tree), found };
	return found;
}

/* The origin has tested a call that ran a helper, as for a module, and that module's load has failed. */
static bool is_failed_helper(const struct question *question, const struct sighting *work)
{
	const struct node *reason = question->cause->reason;

	return reason && ks_link_kind(work->link) == KS_LINK_TASK && node_has_errno(work->spot.node) &&
	       work->link->call == question->own->id && reason->entry_ns <= work->link->call_ns &&
	       work->spot.node->return_ns <= reason->return_ns;
}

static bool may_store(const struct question *question, const struct sighting *work)
{
	enum ks_link_kind kind = ks_link_kind(work->link);

	return work->role == ROLE_WORK && kind >= KS_LINK_WORK && kind <= KS_LINK_TASK &&
	       work->link->task.pid == question->own->task.pid &&
	       sighting_time(work) < question->cause->origin->return_ns && !work->used;
}

/* The call has caused the work, or was woken by it. */
static bool is_linked(const struct question *question, const struct sighting *work)
{
	const struct ks_rec_link *wake = node_link(call_link(tree_root(question->own), KS_LINK_WAKE));

	return work->link->call == question->own->id || (wake && wake->from == work->spot.tree->id);
}

static bool search_all(const struct question *question, bool linked, struct remote *remote)
{
	const struct cause *cause = question->cause;

	for (size_t i = question->sightings->count; i--;) {
		struct sighting *work = &question->sightings->items[i];

		if (!may_store(question, work) || is_linked(question, work) != linked)
			continue;
		if (linked && is_failed_helper(question, work))
			remote_at_failure(remote, work->spot.tree, work->spot.node);
		else if (!(linked ? cause->may_be_stored : cause->stored) || !search(question, work, remote))
			continue;
		remote->joint = (struct joint){ .kinds = work->link->kinds, .by_time = !linked };
		work->used = true;
		return true;
	}
	return false;
}

/* Work that an earlier call of the process has caused counts too, if nothing else does. */
bool remote_of_work(const struct question *question, struct remote *remote)
{
	return search_all(question, true, remote) || search_all(question, false, remote);
}

static bool has_constant(struct code *code, const struct frame *frame, int32_t number)
{
	uint64_t start = frame->address - frame->offset, end = start + min_u64(frame->size, FUNCTION_MOST);
	const struct instruction *instruction;

	for (uint64_t at = start; at < end && (instruction = code_at(code, at)); at = next_address(instruction))
		if (instruction->operation == OP_MOVE && instruction->left.kind == OPERAND_NUMBER &&
		    (int32_t)instruction->left.number == number)
			return true;
	return false;
}

/*
 * Nothing links a device's interrupt to a call, but that it wakes it. If the code that does so has the
 * errno, it is taken for the origin. A program that wakes another passes on what it is told to.
 */
bool remote_of_waker(const struct question *question, struct remote *remote)
{
	const struct node *wake = call_link(tree_root(question->own), KS_LINK_WAKE);
	const struct frame *first = wake ? waker_frame(wake) : NULL;
	struct task task;

	if (!first || !question->cause->stored || question->cause->tree != question->own ||
	    node_link(wake)->from_ns > question->cause->origin->return_ns || stack_syscall(wake->stack))
		return false;
	task = link_task(node_link(wake));
	for (const struct frame *frame = first;
	     frame < first + WAKER_FRAMES && frame < wake->stack->frames + wake->stack->nr_frames; frame++) {
		if (!frame->function || strcmp(frame->module ?: "", first->module ?: "") != 0)
			break;
		if (!has_constant(&question->analysis->code, frame, -question->error))
			continue;
		remote->spot.tree = tree_of_frame(wake->stack, frame - wake->stack->frames, &task,
						  node_link(wake)->from_ns);
		remote->spot.node = tree_root(remote->spot.tree);
		remote->joint = (struct joint){ .back = "its wake-up", .by_time = true };
		return true;
	}
	return false;
}
