// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "failures.h"
#include "habits.h"
#include "stream/identity.h"
#include "stream/withhold.h"

#define MAX_FAILURES	2048
#define MAX_NODES	300000
#define MAX_KINDS	65536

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
	WORTH_MOST,		/* the command line names it */
};

static uint64_t add_strings(uint64_t hash, const struct strings *strings)
{
	for (size_t i = 0; i < strings->count; i++) {
		for (const char *at = strings->items[i]; *at; at++)
			hash = identity_add(hash, *at);
		hash = identity_add(hash, 0);
	}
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

/* Finds the strings of the root and on the error's way. Returns the failure's key. */
static uint64_t find_names(struct failure *failure)
{
	uint64_t key = failure->identity;

	strings_free(&failure->names);
	key = add_names_of(failure, tree_root(failure->tree), key);
	for (const struct node *node = failure->cause.origin;
	     failure->tree == failure->cause.tree && node->parent; node = node->parent)
		key = add_names_of(failure, node, key);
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

static void drop(struct failures *failures, struct failure *failure)
{
	unlink_failure(failures, failure);
	map_remove(&failures->by_key, failure->key);
	release(failures, failure->cause.tree);
	release(failures, failure->tree);
	strings_free(&failure->messages);
	strings_free(&failure->names);
	decision_free(failure->decision);
	explanation_free(&failure->explanation);
	strings_free(&failure->source);
	free(failure->second_run);
	free(failure);
}

static bool is_on_command_line(const struct failures *failures, const struct failure *failure)
{
	for (size_t i = 0; failures->words && i < failure->names.count; i++)
		if (strings_contain(failures->words, failure->names.items[i]))
			return true;
	return false;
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
	if (is_on_command_line(failures, failure))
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

uint64_t failures_fold(struct failures *failures, struct failure *new)
{
	struct failure *failure;

	new->identity = add_strings(cause_identity(&new->cause), &new->messages);
	new->key = find_names(new);

	failure = map_get(&failures->by_key, new->key);
	if (failure) {
		strings_free(&new->messages);
		strings_free(&new->names);
		unlink_failure(failures, failure);
	} else {
		failure = xmemdup(new, sizeof(*new));
		hold(failures, failure->cause.tree);
		hold(failures, failure->tree);
		map_put(&failures->by_key, failure->key, failure);
	}
	link_newest(failures, failure);
	count_call(failures, failure);
	failure->last_ns = (new->tree == new->cause.tree ? new->cause.failed :
			    tree_root(new->tree))->return_ns;
	return new->key;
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
		if (!is_on_command_line(failures, failure))
			kind = map_remove(&failures->kinds, failure->identity);
		if (kind) {
			failure->count += kind->forgotten;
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
