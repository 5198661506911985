// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "failures.h"
#include "live/session.h"
#include "stream/identity.h"
#include "stream/message.h"
#include "stream/withhold.h"

/* A command dies of one of its last failures, so the oldest give way. */
#define MAX_FAILURES	2048
#define MAX_NODES	300000
#define MAX_KINDS	65536
/* Of the failures inside one call that succeeds. */
#define MAX_HIDDEN	64
/* So many calls after a failure may be what reports it. */
#define REPORTERS	3

/* Failures that differ only in their strings. */
struct kind {
	uint64_t forgotten;
};

const char *syscall_name(const struct probe *probe)
{
	static const char *const prefixes[] = { "__x64_sys_", "__arm64_sys_" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (!strncmp(probe->function, prefixes[i], strlen(prefixes[i])))
			return probe->function + strlen(prefixes[i]);
	return NULL;
}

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
static uint64_t find_names(const struct failures *failures, struct failure *failure)
{
	uint64_t key = failure->identity;

	strings_free(&failure->names);
	if (failures->chosen_callees)
		return key;
	key = add_names_of(failure, tree_root(failure->tree), key);
	for (const struct node *node = failure->cause.origin;
	     failure->tree == failure->cause.tree && node->parent; node = node->parent)
		key = add_names_of(failure, node, key);
	return add_strings(key, &failure->names);
}

static void find_messages(struct failure *failure)
{
	const struct node *node = failure->cause.failed;

	node_messages(node, &failure->messages);
	for (size_t i = 0; failure->hidden && i < REPORTERS; i++) {
		node = node_next_sibling(node);
		if (!node || (node_has_errno(node) && !node_returns_as(node, failure->cause.failed)))
			break;
		node_messages(node, &failure->messages);
	}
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
	free(failure);
}

static bool is_on_command_line(const struct failures *failures, const struct failure *failure)
{
	for (size_t i = 0; failures->words && i < failure->names.count; i++)
		if (strings_contain(failures->words, failure->names.items[i]))
			return true;
	return false;
}

static void forget_one(struct failures *failures)
{
	struct failure *victim = failures->oldest;
	struct kind *kind;

	for (size_t i = 0; i < MAX_HIDDEN && victim->newer != failures->newest &&
	     is_on_command_line(failures, victim); i++)
		victim = victim->newer;
	kind = map_get(&failures->kinds, victim->identity);
	if (!kind && failures->kinds.count < MAX_KINDS) {
		kind = xcalloc(1, sizeof(*kind));
		map_put(&failures->kinds, victim->identity, kind);
	}
	if (!victim->hidden) {
		failures->forgotten += victim->count;
		if (kind)
			kind->forgotten += victim->count;
	}
	drop(failures, victim);
}

/* Takes over @new's strings. Returns its key. */
static uint64_t fold(struct failures *failures, struct failure *new)
{
	struct failure *failure;

	new->identity = add_strings(cause_identity(&new->cause), &new->messages);
	new->key = find_names(failures, new);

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
	failure->count++;
	failure->last_ns = (new->tree == new->cause.tree ? new->cause.failed :
			    tree_root(new->tree))->return_ns;
	failures->count += !failure->hidden;
	while (failures->oldest != failure &&
	       (failures->by_key.count > MAX_FAILURES || failures->nr_nodes > MAX_NODES))
		forget_one(failures);
	return new->key;
}

static bool is_asked_about(const struct failures *failures, const struct node *node)
{
	return node_failed(node) && node_duration(node) >= failures->filter->min_ns &&
	       filter_keeps_outcome(failures->filter, node_value(node).outcome) &&
	       (!failures->limit || failures->count < failures->limit);
}

static struct failure explain(struct failures *failures, struct tree *tree, const struct node *node,
			      bool hidden)
{
	return (struct failure){
		.cause = cause_find(failures->flows, tree, node, failures->chosen_callees),
		.tree = tree,
		.hidden = hidden,
		.handed_on = hidden && flow_fate(failures->flows, node) == FATE_KEPT,
	};
}

/* A tree without nodes failed as the last one with its signature did. */
static void add_repeat(struct failures *failures, struct tree *tree)
{
	const uint64_t *key = map_get(&failures->by_signature, tree->signature);
	const struct failure *model = key ? map_get(&failures->by_key, *key) : NULL;
	struct failure new = { .tree = tree };

	if (!model) {
		failures->unexplained++;
		return;
	}
	new.cause = model->cause;
	for (size_t i = 0; i < model->messages.count; i++)
		strings_add(&new.messages, model->messages.items[i]);
	*(uint64_t *)map_get(&failures->by_signature, tree->signature) = fold(failures, &new);
}

static const struct node *add_root(struct failures *failures, struct tree *tree)
{
	struct failure new = explain(failures, tree, tree_root(tree), false);
	uint64_t key;

	find_messages(&new);
	key = fold(failures, &new);
	if (failures->by_signature.count == MAX_KINDS)
		map_free(&failures->by_signature, free);
	free(map_put(&failures->by_signature, tree->signature, xmemdup(&key, sizeof(key))));
	return new.cause.origin;
}

static bool is_explained(const struct node *node, const struct node *const *origins, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (node_contains(node, origins[i]))
			return true;
	return false;
}

static bool is_hidden_failure(const struct tree *tree, const struct node *node)
{
	return node_has_errno(node) && !node_has_errno(node->parent) &&
	       !node_returns_as(node->parent, node) && node_runs_in_task(node) &&
	       !node_failed(tree_root(tree));
}

static bool is_entry(const struct failures *failures, const struct node *node)
{
	return failures->named_entries && node_is_call(node) && node->probe->tag == TAG_ROOT;
}

/* Outermost and latest first, so that a call on the way of another's error gets no answer. */
static void add_inner(struct failures *failures, struct tree *tree, const struct node *parent,
		      const struct node **origins, size_t *count)
{
	const struct node **children = NULL;
	size_t nr_children = 0;

	for_each_child(child, parent) {
		if (!child->descendants && !node_failed(child))
			continue;
		children = xgrow(children, nr_children, sizeof(const struct node *));
		children[nr_children++] = child;
	}
	while (nr_children-- && *count < MAX_HIDDEN) {
		const struct node *node = children[nr_children];
		bool entry = is_entry(failures, node);

		if ((entry || is_hidden_failure(tree, node)) && is_asked_about(failures, node) &&
		    !is_explained(node, origins, *count)) {
			struct failure new = explain(failures, tree, node, !entry);

			origins[(*count)++] = new.cause.origin;
			find_messages(&new);
			fold(failures, &new);
		}
		add_inner(failures, tree, node, origins, count);
	}
	free(children);
}

void failures_add(struct failures *failures, struct tree *tree)
{
	const struct node *root = tree_root(tree), *origins[MAX_HIDDEN];
	size_t count = 0;

	if (is_asked_about(failures, root) && tree->flags & KS_TREE_REPEAT)
		add_repeat(failures, tree);
	else if (is_asked_about(failures, root))
		origins[count++] = add_root(failures, tree);
	if (failures->named_entries || !node_failed(root))
		add_inner(failures, tree, root, origins, &count);
}

void failures_finish(struct failures *failures)
{
	/* The command's output, which comes last, may have revealed more strings. */
	for (size_t i = 0; failures->revealed && i < failures->held.capacity; i++)
		if (failures->held.slots[i].value)
			tree_reveal((struct tree *)failures->held.slots[i].key, failures->revealed);

	for (struct failure *failure = failures->oldest; failure; failure = failure->newer) {
		struct kind *kind = NULL;

		find_names(failures, failure);
		if (!is_on_command_line(failures, failure))
			kind = map_remove(&failures->kinds, failure->identity);
		if (kind) {
			failure->count += kind->forgotten;
			failures->forgotten -= kind->forgotten;
			free(kind);
		}
	}
}

void failures_free(struct failures *failures)
{
	while (failures->oldest)
		drop(failures, failures->oldest);
	map_free(&failures->by_key, NULL);
	map_free(&failures->by_signature, free);
	map_free(&failures->kinds, free);
	map_free(&failures->held, NULL);
}
