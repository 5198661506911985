// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "failures.h"
#include "habits.h"
#include "live/session.h"
#include "stream/identity.h"
#include "stream/message.h"
#include "stream/withhold.h"

#define MAX_FAILURES	2048
#define MAX_NODES	300000
#define MAX_KINDS	65536
/* Of the failures in one tree that look alike, the rest are counted with the last of these. */
#define MAX_ALIKE	64
/* So many calls after a failure may be what reports it. */
#define REPORTERS	3

/* Failures that differ only in their strings. */
struct kind {
	uint64_t forgotten;
};

/* The keys of the failures in the last tree with some signature. */
struct model {
	bool has_root;
	uint64_t root;
	uint64_t *inner;
	size_t nr_inner;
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
static void make_room(struct failures *failures)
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
	count_call(failures, failure);
	failure->last_ns = (new->tree == new->cause.tree ? new->cause.failed :
			    tree_root(new->tree))->return_ns;
	return new->key;
}

static bool is_at_limit(const struct failures *failures)
{
	return failures->limit && failures->count >= failures->limit;
}

static bool is_asked_about(const struct failures *failures, const struct node *node)
{
	return node_failed(node) && node_duration(node) >= failures->filter->min_ns &&
	       filter_keeps_outcome(failures->filter, node_value(node).outcome) &&
	       !is_at_limit(failures);
}

static struct failure explain(struct failures *failures, struct tree *tree, const struct node *node,
			      bool hidden)
{
	return (struct failure){
		.cause = cause_find(failures->analysis, tree, node, failures->chosen_callees),
		.tree = tree,
		.hidden = hidden,
		.handed_on = hidden && flow_fate(failures->analysis, node) == FATE_KEPT,
	};
}

/* Counts one more call of the failure that has @key, in @tree. */
static void count_again(struct failures *failures, uint64_t key, const struct tree *tree)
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

static void repeat_root(struct failures *failures, struct tree *tree, struct model *model)
{
	const struct failure *like = model->has_root ? map_get(&failures->by_key, model->root) : NULL;
	struct failure new = { .tree = tree };

	if (!like) {
		failures->unexplained++;
		return;
	}
	new.cause = like->cause;
	for (size_t i = 0; i < like->messages.count; i++)
		strings_add(&new.messages, like->messages.items[i]);
	model->root = fold(failures, &new);
}

/* A tree without nodes had the failures of the last one with its signature. */
static void add_repeat(struct failures *failures, struct tree *tree)
{
	struct model *model = map_get(&failures->by_signature, tree->signature);
	const struct node *root = tree_root(tree);

	if (is_at_limit(failures) || node_duration(root) < failures->filter->min_ns)
		return;
	if (!model) {
		failures->unexplained += !node_failed(root) || is_asked_about(failures, root);
		return;
	}
	if (model->has_root || is_asked_about(failures, root))
		repeat_root(failures, tree, model);
	for (size_t i = 0; i < model->nr_inner && !is_at_limit(failures); i++)
		count_again(failures, model->inner[i], tree);
}

static void model_free(void *value)
{
	struct model *model = value;

	if (model)
		free(model->inner);
	free(model);
}

static void keep_model(struct failures *failures, uint32_t signature, const struct model *model)
{
	struct model *old;

	if (failures->by_signature.count == MAX_KINDS || failures->nr_model_keys > MAX_NODES) {
		map_free(&failures->by_signature, model_free);
		failures->nr_model_keys = 0;
	}
	old = map_put(&failures->by_signature, signature, xmemdup(model, sizeof(*model)));
	failures->nr_model_keys += model->nr_inner - (old ? old->nr_inner : 0);
	model_free(old);
}

/* The scan of one tree for its failures. */
struct scan {
	struct failures *failures;
	struct tree *tree;
	bool *explained;	/* for each node: it needs no answer, or is on the way of one */
	struct map alike;	/* by shape_of() */
	struct model model;
};

struct alike {
	size_t count;
	uint64_t key;		/* of the last that was explained */
	ptrdiff_t origin;	/* how far its origin came after it in the tree */
};

static void mark_explained(struct scan *scan, const struct node *origin)
{
	for (const struct node *node = origin; node; node = node->parent)
		scan->explained[node - scan->tree->nodes] = true;
}

/*
 * What fails while the kernel logs a message is the log's own business. Like printf(), the calls
 * that do that return the message's length.
 */
static void mark_logging(struct scan *scan, const struct node *message)
{
	uint64_t length = strnlen(message->bytes, message->size);
	const struct node *logger = message;

	while (length && logger->parent->parent && node_value(logger->parent).bits == length)
		logger = logger->parent;
	for (const struct node *node = logger; node < node_end(logger); node++)
		scan->explained[node - scan->tree->nodes] = true;
}

/* Two calls of one shape came from the same place, and all in them ended in the same way. */
static uint64_t shape_of(const struct node *call)
{
	uint64_t hash = 0;

	for (const struct node *node = call; node; node = node->parent)
		hash = identity_add(hash, path_identity(node->probe, node->stack));
	for (const struct node *node = call; node < node_end(call); node++) {
		if (node_is_call(node))
			hash = identity_add(hash, path_identity(node->probe, node->stack));
		hash = identity_add(hash, node_value(node).outcome);
	}
	return hash;
}

/* Returns the failure's key. */
static uint64_t add_failure(struct scan *scan, const struct node *node, bool hidden,
			    const struct node **origin)
{
	struct failure new = explain(scan->failures, scan->tree, node, hidden);

	*origin = new.cause.origin;
	find_messages(&new);
	return fold(scan->failures, &new);
}

/* Explaining a call takes a look at all its siblings, so a loop must not cost that each time. */
static void add_inner_failure(struct scan *scan, const struct node *node, bool hidden)
{
	struct model *model = &scan->model;
	uint64_t shape = shape_of(node);
	struct alike *alike = map_get(&scan->alike, shape);
	const struct node *origin;

	if (!alike) {
		alike = xcalloc(1, sizeof(*alike));
		map_put(&scan->alike, shape, alike);
	}
	if (alike->count++ < MAX_ALIKE) {
		alike->key = add_failure(scan, node, hidden, &origin);
		alike->origin = origin - node;
	} else {
		count_again(scan->failures, alike->key, scan->tree);
		origin = alike->origin > 0 && alike->origin <= node->descendants ?
			 node + alike->origin : node;
	}
	mark_explained(scan, origin);
	model->inner = xgrow(model->inner, model->nr_inner, sizeof(*model->inner));
	model->inner[model->nr_inner++] = alike->key;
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
static void add_inner(struct scan *scan, const struct node *parent)
{
	struct failures *failures = scan->failures;
	const struct node **children = NULL;
	size_t nr_children = 0;

	for_each_child(child, parent) {
		if (!child->descendants && !node_failed(child))
			continue;
		children = xgrow(children, nr_children, sizeof(const struct node *));
		children[nr_children++] = child;
	}
	while (nr_children--) {
		const struct node *node = children[nr_children];
		bool entry = is_entry(failures, node);

		if ((entry || is_hidden_failure(scan->tree, node)) &&
		    is_asked_about(failures, node) && !scan->explained[node - scan->tree->nodes])
			add_inner_failure(scan, node, !entry);
		add_inner(scan, node);
	}
	free(children);
}

static void scan_tree(struct failures *failures, struct tree *tree)
{
	struct scan scan = { failures, tree, .explained = xcalloc(tree->nr_nodes, sizeof(bool)) };
	const struct node *root = tree_root(tree), *origin;

	if (is_asked_about(failures, root)) {
		scan.model.root = add_failure(&scan, root, false, &origin);
		scan.model.has_root = true;
		mark_explained(&scan, origin);
	}
	for (const struct node *node = root; node < node_end(root); node++)
		if (node->kind == KS_NODE_MESSAGE && !scan.explained[node - root])
			mark_logging(&scan, node);
	if (failures->named_entries || !node_failed(root))
		add_inner(&scan, root);
	/* One that is only too quick for --min-time must not replace the model of slower ones. */
	if (scan.model.has_root || !node_failed(root) ||
	    !map_get(&failures->by_signature, tree->signature))
		keep_model(failures, tree->signature, &scan.model);
	else
		free(scan.model.inner);
	map_free(&scan.alike, free);
	free(scan.explained);
}

void failures_add(struct failures *failures, struct tree *tree)
{
	if (tree->flags & KS_TREE_REPEAT)
		add_repeat(failures, tree);
	else
		scan_tree(failures, tree);
	make_room(failures);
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
			free(kind);
		}
	}
}

void failures_free(struct failures *failures)
{
	while (failures->oldest)
		drop(failures, failures->oldest);
	map_free(&failures->by_key, NULL);
	map_free(&failures->by_signature, model_free);
	map_free(&failures->kinds, free);
	map_free(&failures->held, NULL);
}
