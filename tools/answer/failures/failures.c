// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "failures.h"
#include "lib/words.h"
#include "sense.h"
#include "stream/datum.h"
#include "stream/identity.h"
#include "stream/message.h"
#include "stream/withhold.h"

#define MAX_FAILURES	2048
#define MAX_NODES	300000
#define MAX_KINDS	65536
/* So many calls that look alike, but may each have another origin elsewhere, are kept apart. */
#define MAX_APART	256

/* Failures that differ only in their strings. */
struct kind {
	uint64_t forgotten;
};

/* In this order failures give way, and among equals the oldest does. */
enum worth {
	WORTH_ROUTINE_PATH,	/* a newer one is of its kind, so only its strings go */
	WORTH_PATH,
	WORTH_ROUTINE,
	WORTH_MUCH,
	WORTH_MOST,		/* the command line names it, or the command has reported it */
};

static uint64_t add_string(uint64_t hash, const char *string)
{
	while (*string)
		hash = identity_add(hash, *string++);
	return identity_add(hash, 0);
}

static uint64_t add_strings(uint64_t hash, const struct strings *strings)
{
	for (size_t i = 0; i < strings->count; i++)
		hash = add_string(hash, strings->items[i]);
	return hash;
}

/* Returns @key with the strings added, those that are withheld too. */
static uint64_t add_names_of(struct failure *failure, const struct node *node, uint64_t key)
{
	struct call call;

	node_call(failure->tree, node, &call);
	for (unsigned int i = 0; i < node->probe->nr_args; i++) {
		char *name;

		if (call.args[i].withheld)
			key = identity_add(key, call.args[i].withheld);
		if (!call.args[i].bytes || !call.args[i].length || call.args[i].withheld)
			continue;
		name = xstrndup(call.args[i].bytes, call.args[i].length);
		strings_add_once(&failure->names, name);
		free(name);
	}
	return key;
}

/* For a system call whose own arguments are not known, as those of some 32-bit ones are not. */
static void add_paths_of(struct failure *failure, const struct node *node)
{
	struct datum path;
	struct call call;

	node_call(failure->tree, node, &call);
	for (unsigned int i = 0; i < node->probe->nr_args; i++) {
		const struct parameter *parameter = probe_parameter(node->probe, i);

		if (parameter && parameter->declared && !strcmp(parameter->declared, "struct filename *") &&
		    call_meaning(&call, i, &path) && path.saved.length && !failure->names.count)
			strings_take(&failure->names, xstrndup(path.saved.bytes, path.saved.length));
	}
}

/* Finds the strings of the root and on the error's way. Returns the failure's likeness. */
static uint64_t find_names(struct failure *failure)
{
	uint64_t key = failure->identity;

	strings_free(&failure->names);
	key = add_names_of(failure, tree_root(failure->tree), key);
	for (const struct node *node = failure->cause.origin;
	     failure->tree == failure->cause.tree && node->parent; node = node->parent) {
		key = add_names_of(failure, node, key);
		if (!tree_root(failure->tree)->probe->nr_args)
			add_paths_of(failure, node);
	}
	return add_strings(key, &failure->names);
}

static void hold(struct failures *failures, struct tree *tree)
{
	uintptr_t holders = (uintptr_t)map_get(&failures->held, (uintptr_t)tree);

	if (!holders)
		failures->nr_nodes += tree_hold(tree)->nr_nodes;
	map_put(&failures->held, (uintptr_t)tree, (void *)(holders + 1));
}

static void release(struct failures *failures, struct tree *tree)
{
	uintptr_t holders = (uintptr_t)map_remove(&failures->held, (uintptr_t)tree);

	if (holders > 1) {
		map_put(&failures->held, (uintptr_t)tree, (void *)(holders - 1));
		return;
	}
	failures->nr_nodes -= tree->nr_nodes;
	tree_release(tree);
}

static void link_newest(struct failures *failures, struct failure *failure)
{
	failure->older = failures->newest;
	failure->newer = NULL;
	*(failures->newest ? &failures->newest->newer : &failures->oldest) = failure;
	failures->newest = failure;
}

static void unlink_failure(struct failures *failures, const struct failure *failure)
{
	*(failure->older ? &failure->older->newer : &failures->oldest) = failure->newer;
	*(failure->newer ? &failure->newer->older : &failures->newest) = failure->older;
}

/* Frees all that is about its first call. */
static void empty(struct failures *failures, struct failure *failure)
{
	release(failures, failure->cause.tree);
	release(failures, failure->tree);
	strings_free(&failure->messages);
	strings_free(&failure->names);
	decision_free(failure->decision);
	explanation_free(&failure->explanation);
	obstacles_free(&failure->obstacles);
	strings_free(&failure->source);
	free(failure->second_run);
}

static void drop(struct failures *failures, struct failure *failure)
{
	unlink_failure(failures, failure);
	map_remove(&failures->by_key, failure->key);
	empty(failures, failure);
	free(failure);
}

bool failure_is_on_command_line(const struct failures *failures, const struct failure *failure)
{
	for (size_t word = 1; failures->words && word < failures->words->count; word++)
		for (size_t i = 0; i < failure->names.count; i++)
			if (text_has_name(failures->words->items[word], failure->names.items[i]))
				return true;
	return false;
}

static bool stands_apart(const struct failures *failures, const struct failure *failure)
{
	return failure->reported || failure_is_on_command_line(failures, failure);
}

static void forget(struct failures *failures, struct failure *failure)
{
	struct kind *kind = map_get(&failures->kinds, failure->identity);

	if (!kind && failures->kinds.count < MAX_KINDS) {
		kind = xcalloc(1, sizeof(*kind));
		map_put(&failures->kinds, failure->identity, kind);
	}
	if (kind)
		kind->forgotten += failure->count;
	failures->forgotten += failure->count;
	drop(failures, failure);
}

static enum worth worth_of(const struct failures *failures, const struct failure *failure,
			   bool is_newest_of_kind)
{
	if (stands_apart(failures, failure))
		return WORTH_MOST;
	if (failure_is_routine(failure))
		return is_newest_of_kind ? WORTH_ROUTINE : WORTH_ROUTINE_PATH;
	return is_newest_of_kind ? WORTH_MUCH : WORTH_PATH;
}

static bool holds_more_than(const struct failures *failures, unsigned int eighths)
{
	return failures->by_key.count > 1 && (failures->by_key.count > MAX_FAILURES / 8 * eighths ||
					      failures->nr_nodes > MAX_NODES / 8 * eighths);
}

/* If only the trees are too large, small ones must not go for the sake of a huge one. */
static bool is_in_the_way(const struct failures *failures, const struct failure *failure)
{
	return failures->by_key.count > MAX_FAILURES / 8 * 7 ||
	       failure->cause.tree->nr_nodes >= failures->nr_nodes / failures->held.count;
}

/* It frees an eighth of the room at once, since it has to look at every failure. */
void failures_make_room(struct failures *failures)
{
	struct map newest = {};

	if (!holds_more_than(failures, 8))
		return;
	for (struct failure *failure = failures->oldest; failure; failure = failure->newer)
		map_put(&newest, failure->identity, failure);
	for (enum worth worth = 0; worth <= WORTH_MOST; worth++) {
		struct failure *failure = failures->oldest;

		while (failure && holds_more_than(failures, 7)) {
			struct failure *next = failure->newer;
			bool is_newest = map_get(&newest, failure->identity) == failure;

			if (is_in_the_way(failures, failure) &&
			    worth_of(failures, failure, is_newest) <= worth)
				forget(failures, failure);
			failure = next;
		}
	}
	map_free(&newest, NULL);
}

static void count_call(struct failures *failures, struct failure *failure)
{
	failure->count++;
	failures->count += !failure->hidden;
}

static bool takes_over(const struct failures *failures, const struct failure *old,
		       const struct failure *new)
{
	/* It is the last fault, with its address, that kills, and the last links that are kept. */
	if (new->form == FAILED_FAULT || new->may_be_remote)
		return true;
	return failures->latest_process && new->tree == new->cause.tree &&
	       new->tree->task.pid != old->tree->task.pid;
}

/* Gives @failure, which may be empty, the call of @new. */
static void take_call(struct failures *failures, struct failure *failure, struct failure *new)
{
	hold(failures, new->cause.tree);
	hold(failures, new->tree);
	new->count = failure->count;
	new->reported = failure->reported;
	new->suspect |= failure->suspect;
	if (failure->tree)
		empty(failures, failure);
	*failure = *new;
}

static void identify(struct failure *failure)
{
	failure->identity = add_strings(cause_identity(&failure->cause), &failure->messages);
	if (failure->form != FAILED_CALL)
		failure->identity = identity_add(add_string(failure->identity, failure->call), failure->error);
	if (failure->tree->nr_joints)
		failure->identity = add_string(failure->identity, failure->passage.device);
	failure->likeness = find_names(failure);
}

uint64_t failures_fold(struct failures *failures, struct failure *new)
{
	struct failure *failure;
	bool is_first;

	identify(new);
	new->key = new->likeness;
	if (new->form == FAILED_UNBOUND || (new->may_be_remote && failures->nr_apart < MAX_APART))
		new->key = identity_add(new->key, ++failures->nr_apart);

	failure = map_get(&failures->by_key, new->key);
	is_first = !failure || takes_over(failures, failure, new);
	if (failure) {
		unlink_failure(failures, failure);
	} else {
		failure = xcalloc(1, sizeof(*failure));
		map_put(&failures->by_key, new->key, failure);
	}
	if (is_first) {
		take_call(failures, failure, new);
	} else {
		strings_free(&new->messages);
		strings_free(&new->names);
		obstacles_free(&new->obstacles);
	}
	link_newest(failures, failure);
	count_call(failures, failure);
	failure->last_ns = (new->tree == new->cause.tree ? new->cause.failed :
			    tree_root(new->tree))->return_ns;
	if (failures->counted)
		failures->counted(failures->owner, failure, new->tree, is_first);
	return new->key;
}

void failures_move(struct failures *failures, struct failure *failure, const struct cause *cause,
		   const struct passage *passage)
{
	struct strings messages = {};

	hold(failures, cause->tree);
	hold(failures, cause->tree);
	release(failures, failure->cause.tree);
	release(failures, failure->tree);
	decision_free(failure->decision);
	failure->decision = NULL;
	failure->tree = cause->tree;
	failure->cause = *cause;
	failure->passage = *passage;

	for (size_t i = 0; i < cause->tree->nr_joints; i++)
		node_messages(cause->tree->nodes + cause->tree->joints[i].index, &messages);
	for (size_t i = 0; i < messages.count; i++)
		strings_add_once(&failure->messages, messages.items[i]);
	strings_free(&messages);
	identify(failure);
}

void failures_count_again(struct failures *failures, uint64_t key, const struct tree *tree)
{
	struct failure *failure = map_get(&failures->by_key, key);

	if (!failure) {
		failures->forgotten++;
		return;
	}
	count_call(failures, failure);
	if (failure->last_ns < tree_root(tree)->entry_ns) {
		failure->last_ns = tree_root(tree)->return_ns;
		unlink_failure(failures, failure);
		link_newest(failures, failure);
		if (failures->counted)
			failures->counted(failures->owner, failure, tree, false);
	}
}

void failures_finish(struct failures *failures)
{
	/* The command's output, which comes last, may have revealed more strings. */
	for (size_t i = 0; failures->revealed && i < failures->held.capacity; i++)
		if (failures->held.slots[i].value)
			tree_reveal((struct tree *)failures->held.slots[i].key, failures->revealed);

	for (struct failure *failure = failures->oldest; failure; failure = failure->newer) {
		struct kind *kind = NULL;

		find_names(failure);
		if (!stands_apart(failures, failure))
			kind = map_remove(&failures->kinds, failure->identity);
		if (kind) {
			failure->count += kind->forgotten;
			failure->mixed = true;
			free(kind);
		}
	}
}

void failures_free(struct failures *failures)
{
	while (failures->oldest)
		drop(failures, failures->oldest);
	map_free(&failures->by_key, NULL);
	map_free(&failures->kinds, free);
	map_free(&failures->held, NULL);
}
