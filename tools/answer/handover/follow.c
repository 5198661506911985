// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "answer/failures/forms.h"
#include "answer/failures/sense.h"
#include "follow.h"
#include "probes.h"
#include "remote.h"
#include "stream/identity.h"
#include "stream/message.h"

/* Of one error. */
#define MAX_HOPS	4
/* Of the failures that no call has had, so many of the latest are kept. */
#define MAX_STRAYS	16

/* A program's own call is shown once, so of its tree only the part that handles the object is grafted. */
static const struct node *top_of(struct spot spot)
{
	const struct node *top = spot.node;

	if (spot.tree->linked || spot.tree->is_implied)
		return tree_root(spot.tree);
	for (const struct node *node = spot.node; node->parent; node = node->parent)
		if (parameter_of_type(node->probe->prototype, "bio") >= 0 ||
		    parameter_of_type(node->probe->prototype, "sk_buff") >= 0)
			top = node;
	return top;
}

/* Grafts @remote on the origin of @cause, and moves that. Its new tree is for tree_release(). */
static void cross(struct analysis *analysis, struct cause *cause, struct passage *passage, struct remote *remote)
{
	const struct node *top = top_of((struct spot){ remote->spot.tree, remote->passage.dropper ?: remote->spot.node });
	struct tree *tree = tree_graft((struct spot){ cause->tree, cause->origin },
				       (struct spot){ remote->spot.tree, top }, &remote->joint);
	const struct node *reader = tree->nodes + (cause->origin - cause->tree->nodes);
	const struct node *start = reader + 1 + (remote->spot.node - top);
	const struct node *failed = tree->nodes + (cause->failed - cause->tree->nodes);

	if (cause->failed > cause->origin)
		failed += 1 + top->descendants;
	*cause = remote->has_failed ? cause_find(analysis, tree, start) :
				      (struct cause){ .tree = tree, .origin = start };
	cause->failed = failed;
	cause->unseen |= remote->passage.may_be_below;

	if (remote->passage.dropper)
		remote->passage.dropper = reader + 1 + (remote->passage.dropper - top);
	if (!*remote->passage.device)
		memcpy(remote->passage.device, passage->device, sizeof(passage->device));
	*passage = remote->passage;
	tree_release(remote->spot.tree);
}

static bool find_remote(const struct question *question, struct remote *remote)
{
	bool is_first = question->cause->tree == question->own;

	/* The first bio to fail is the lowest, so there is none below it. */
	return remote_of_socket(question, remote) || remote_of_file(question, remote) ||
	       ((is_first || !question->cause->tree->joints[question->cause->tree->nr_joints - 1].back) &&
		remote_of_io(question, remote)) ||
	       remote_of_work(question, remote) || remote_of_waker(question, remote);
}

static void follow(struct follower *follower, struct failure *failure)
{
	struct cause cause = failure->cause;
	struct question question = { &follower->sightings, follower->scanner->analysis, failure->tree, &cause,
				     node_value(cause.origin).outcome };
	struct passage passage = {};

	for (int hops = 0; hops < MAX_HOPS && ks_outcome_is_errno(question.error); hops++) {
		struct tree *before = cause.tree;
		struct remote remote = {};

		if (!find_remote(&question, &remote))
			break;
		cross(question.analysis, &cause, &passage, &remote);
		if (before != failure->tree)
			tree_release(before);
		/* What a device or the network has done to an object is the end of its way. */
		question.error = passage.kind || *passage.device ? 0 : node_value(cause.origin).outcome;
	}
	if (cause.tree != failure->tree) {
		failures_move(&follower->scanner->failures, failure, &cause, &passage);
		tree_release(cause.tree);
	}
}

void follower_catch_up(struct follower *follower)
{
	for (struct failure *failure = follower->scanner->failures.oldest; failure; failure = failure->newer)
		if (failure->tree == failure->cause.tree && !failure->tree->nr_joints && failure->error &&
		    failure->form != FAILED_SECCOMP && (!failure->hidden || !failure_is_routine(failure)))
			follow(follower, failure);
}

/*
 * A worker that serves a queue also fails at other people's requests. So only that of io_uring, a probe,
 * and what the load of a module or an ioctl has started itself, count when no call has waited for them.
 */
static bool is_own_work(const struct tree *tree)
{
	const struct node *first = tree_link(tree);
	const struct ks_rec_link *link = node_link(first);
	const char *call = first && first->probe ? wrapped_syscall(first->probe->function) : NULL;

	if (!call || ks_link_kind(link) == KS_LINK_RING)
		return call;
	if (ks_link_kind(link) == KS_LINK_WORK && tree_has_probe(tree))
		return true;
	return ks_link_kind(link) >= KS_LINK_WORK && ks_link_kind(link) <= KS_LINK_THREAD &&
	       !link_kind_at(link, 1) && (strstr(call, "init_module") || !strcmp(call, "ioctl"));
}

/* The scanner takes it for a part of the call that caused it. */
static void scan_work(struct follower *follower, struct tree *work)
{
	const struct node *link = tree_link(work);
	struct tree *giver = tree_of_giver(link, work->id, tree_root(work)->entry_ns), *tree;

	tree = tree_graft((struct spot){ giver, tree_root(giver) }, (struct spot){ work, tree_root(work) },
			  &(struct joint){ .kinds = node_link(link)->kinds });
	scanner_add(follower->scanner, tree);
	tree_release(tree);
	tree_release(giver);
}

void follower_add(struct follower *follower, struct tree *tree)
{
	sightings_add(&follower->sightings, tree);
	follower->scanner->has_stored_errors = follower->sightings.has_errors;
	if (!tree->linked)
		scanner_add(follower->scanner, tree);
	else if (is_own_work(tree))
		scan_work(follower, tree);
	if (sightings_are_full(&follower->sightings)) {
		follower_catch_up(follower);
		sightings_make_room(&follower->sightings);
	}
}

/* Asynchronous I/O has its errors in a ring, where the program finds them with no system call. */
static bool is_of_request(const struct sighting *error)
{
	return ks_link_kind(error->link) == KS_LINK_BIO &&
	       syscall_purpose(wrapped_syscall(error->link_node->probe->function)) == PURPOSE_REQUEST;
}

static bool has_failed_its_call(const struct sighting *drop)
{
	const struct node *root = tree_root(drop->spot.tree);

	return !drop->spot.tree->linked && node_has_errno(root) && !errno_ends_wait(node_value(root).outcome);
}

/* Gives false unless it is news for the program, which no call of its own has brought. */
static bool find_stray(struct sightings *sightings, struct sighting *sighting, struct failure *failure,
		       struct remote *remote)
{
	*failure = (struct failure){ .form = FAILED_LATER, .hidden = true, .suspect = true };
	if (sighting->role == ROLE_SOCKET_ERROR) {
		failure->error = socket_errno(sighting);
		remote_at_socket_error(sightings, sighting, remote);
	} else if (sighting->role == ROLE_IO_ERROR && is_of_request(sighting) && io_errno(sighting)) {
		failure->error = io_errno(sighting);
		remote_at_io_error(sightings, NULL, sighting, remote);
	} else if (sighting->role == ROLE_DROP && !has_failed_its_call(sighting) &&
		   unanswered_drop(sightings, sighting->link->subject, sighting_time(sighting)) == sighting &&
		   !is_answered_later(sightings, sighting)) {
		failure->form = FAILED_DROP;
		remote_at_drop(sighting, remote);
	}
	return remote->spot.tree;
}

static void add_stray(struct follower *follower, const struct sighting *sighting, struct failure *failure,
		      struct remote *remote)
{
	struct scanner *scanner = follower->scanner;
	struct tree *giver = tree_of_giver(sighting->link_node, sighting->spot.tree->id, sighting_time(sighting));

	failure->cause = (struct cause){ .tree = giver, .failed = tree_root(giver), .origin = tree_root(giver) };
	cross(scanner->analysis, &failure->cause, &failure->passage, remote);
	failure->tree = failure->cause.tree;
	failure_name_call(failure);
	if (!scanner->filter->nr_outcomes || filter_keeps_outcome(scanner->filter, failure->error)) {
		node_messages(tree_root(failure->tree), &failure->messages);
		failures_fold(&scanner->failures, failure);
	}
	tree_release(failure->tree);
	tree_release(giver);
}

/* A socket has one, its last, and so has a call. A drop that an error has followed is a part of that. */
static void add_strays(struct follower *follower)
{
	struct sightings *sightings = &follower->sightings;
	struct map done = {};
	size_t count = 0;

	for_each_sighting(sighting, sightings)
		if (sighting->used && sighting->role == ROLE_IO_ERROR)
			map_put(&done, sighting->link->call, sighting);
	for (int drops = 0; drops < 2; drops++) {
		for (size_t i = sightings->count; i-- && count < MAX_STRAYS;) {
			struct sighting *sighting = &sightings->items[i];
			uint64_t key = sighting->role == ROLE_IO_ERROR ? sighting->link->call :
				       identity_add(sighting->link->subject, sighting->link->task.pid);
			struct remote remote = {};
			struct failure failure;

			if (!sighting->link_node || !sighting->link_node->probe || map_get(&done, key) ||
			    (sighting->role == ROLE_DROP) != drops)
				continue;
			if (sighting->used && (drops || sighting->role == ROLE_SOCKET_ERROR)) {
				map_put(&done, drops ? key : sighting->link->call, sighting);
			} else if (!sighting->used && find_stray(sightings, sighting, &failure, &remote)) {
				map_put(&done, key, sighting);
				add_stray(follower, sighting, &failure, &remote);
				count++;
			}
		}
	}
	map_free(&done, NULL);
}

void follower_finish(struct follower *follower)
{
	struct failures *failures = &follower->scanner->failures;

	follower_catch_up(follower);
	for (struct failure *failure = failures->oldest; failure; failure = failure->newer) {
		struct question question = { &follower->sightings, follower->scanner->analysis, failure->tree,
					     &failure->cause, failure->error };

		if (failure->tree == failure->cause.tree && file_error_is_older(&question))
			obstacles_add(&failure->obstacles, OBSTACLE_EARLIER, "writeback",
				      "no write of this file failed during the run: the error is from before it");
	}
	add_strays(follower);
	probes_judge(&follower->sightings, follower->scanner);
}

void follower_free(struct follower *follower)
{
	sightings_free(&follower->sightings);
}

bool follower_expects_probes(const struct follower *follower)
{
	for_each_sighting(sighting, &follower->sightings)
		if (sighting->role >= ROLE_PROBE)
			return true;
	return false;
}
