// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "forms.h"
#include "live/session.h"
#include "scan.h"
#include "sense.h"
#include "stream/identity.h"
#include "stream/link.h"
#include "stream/message.h"

#define MAX_MODELS	65536
#define MAX_MODEL_KEYS	300000
/* Of the failures in one tree that look alike, the rest are counted with the last of these. */
#define MAX_ALIKE	64
/* So many calls after a failure may be what reports it. */
#define REPORTERS	3

/* The keys of the failures in the last tree with some signature. */
struct model {
	bool has_root;
	uint64_t root;
	uint64_t *inner;
	size_t nr_inner;
};

/* Then what it says is about that. */
static bool fails_before_speaking(const struct node *call)
{
	for (const struct node *node = call + 1; node < node_end(call) && node->kind != KS_NODE_MESSAGE; node++)
		if (node_has_errno(node) && !node_returns_as(node, call))
			return true;
	return false;
}

static void find_messages(struct failure *failure)
{
	const struct node *node = failure->cause.failed;

	node_messages(node, &failure->messages);
	for (size_t i = 0; failure->hidden && i < REPORTERS; i++) {
		node = node_next_sibling(node);
		if (!node || (node_has_errno(node) && !node_returns_as(node, failure->cause.failed)))
			break;
		if (!fails_before_speaking(node))
			node_messages(node, &failure->messages);
	}
}

static bool is_asked_about(const struct scanner *scanner, const struct node *node)
{
	return node_failed(node) && node_duration(node) >= scanner->filter->min_ns &&
	       filter_keeps_outcome(scanner->filter, node_value(node).outcome) &&
	       !scanner_is_at_limit(scanner);
}

static void repeat_root(struct scanner *scanner, struct tree *tree, struct model *model)
{
	const struct failure *like = map_get(&scanner->failures.by_key, model->root);
	struct failure new = { .tree = tree };

	if (!model->has_root || !like) {
		scanner->unexplained++;
		return;
	}
	new.form = like->form;
	new.error = like->error;
	memcpy(new.call, like->call, sizeof(new.call));
	new.cause = like->cause;
	for (size_t i = 0; i < like->messages.count; i++)
		strings_add(&new.messages, like->messages.items[i]);
	model->root = failures_fold(&scanner->failures, &new);
}

/* A tree without nodes had the failures of the last one with its signature. */
static void add_repeat(struct scanner *scanner, struct tree *tree)
{
	struct model *model = map_get(&scanner->by_signature, tree->signature);
	const struct node *root = tree_root(tree);

	if (scanner_is_at_limit(scanner) || node_duration(root) < scanner->filter->min_ns)
		return;
	if (!model) {
		scanner->unexplained += !node_failed(root) || is_asked_about(scanner, root);
		return;
	}
	if (model->has_root || is_asked_about(scanner, root))
		repeat_root(scanner, tree, model);
	for (size_t i = 0; i < model->nr_inner && !scanner_is_at_limit(scanner); i++)
		failures_count_again(&scanner->failures, model->inner[i], tree);
}

static void model_free(void *value)
{
	struct model *model = value;

	if (model)
		free(model->inner);
	free(model);
}

static void keep_model(struct scanner *scanner, uint32_t signature, const struct model *model)
{
	struct model *old;

	if (scanner->by_signature.count == MAX_MODELS || scanner->nr_model_keys > MAX_MODEL_KEYS) {
		map_free(&scanner->by_signature, model_free);
		scanner->nr_model_keys = 0;
	}
	old = map_put(&scanner->by_signature, signature, xmemdup(model, sizeof(*model)));
	scanner->nr_model_keys += model->nr_inner - (old ? old->nr_inner : 0);
	model_free(old);
}

/* The scan of one tree for its failures. */
struct scan {
	struct scanner *scanner;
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

/* Its tree shows only who picked the errno up, and another call's may have come from elsewhere. */
static bool may_be_remote(const struct scanner *scanner, const struct failure *failure)
{
	const struct node *root = tree_root(failure->tree);

	if (failure->hidden || (!(failure->tree->flags & KS_TREE_GAVE) && !scanner->has_stored_errors &&
				!call_link(root, KS_LINK_WAKE)))
		return false;
	if (errno_ends_wait(failure->error))
		return node_duration(root) >= LONG_WAIT_NS && scanner->has_stored_errors;
	return failure->error == EIO || failure->cause.may_be_stored;
}

/* Returns the failure's key. */
static uint64_t add_failure(struct scan *scan, const struct node *node, bool hidden,
			    const struct node **origin)
{
	struct analysis *analysis = scan->scanner->analysis;
	struct failure new = {
		.error = node_value(node).outcome,
		.cause = cause_find(analysis, scan->tree, node),
		.tree = scan->tree,
		.hidden = hidden,
		.handed_on = hidden && !node->joined && flow_fate(analysis, node) == FATE_KEPT,
	};

	*origin = new.cause.origin;
	failure_name_call(&new);
	find_messages(&new);
	new.may_be_remote = may_be_remote(scan->scanner, &new);
	return failures_fold(&scan->scanner->failures, &new);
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
		failures_count_again(&scan->scanner->failures, alike->key, scan->tree);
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

static bool is_entry(const struct scanner *scanner, const struct node *node)
{
	return scanner->named_entries && node_is_call(node) && node->probe->tag == TAG_ROOT;
}

/* Outermost and latest first, so that a call on the way of another's error gets no answer. */
static void add_inner(struct scan *scan, const struct node *parent)
{
	struct scanner *scanner = scan->scanner;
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
		bool entry = is_entry(scanner, node);

		if ((entry || is_hidden_failure(scan->tree, node)) &&
		    is_asked_about(scanner, node) && !scan->explained[node - scan->tree->nodes])
			add_inner_failure(scan, node, !entry);
		add_inner(scan, node);
	}
	free(children);
}

/* Returns true if the root has failed in a way that its result does not show. */
static bool add_other_form(struct scan *scan)
{
	struct scanner *scanner = scan->scanner;
	struct failure new;

	if (!failure_of_other_form(&new, scanner->analysis, scan->tree))
		return false;
	if (scanner_is_at_limit(scanner) || node_duration(tree_root(scan->tree)) < scanner->filter->min_ns ||
	    (scanner->filter->nr_outcomes && !filter_keeps_outcome(scanner->filter, new.error)))
		return true;
	node_messages(tree_root(scan->tree), &new.messages);
	scan->model.root = failures_fold(&scanner->failures, &new);
	scan->model.has_root = true;
	return true;
}

static void scan_tree(struct scanner *scanner, struct tree *tree)
{
	struct scan scan = { scanner, tree, .explained = xcalloc(tree->nr_nodes, sizeof(bool)) };
	const struct node *root = tree_root(tree), *origin;
	bool has_other_form = add_other_form(&scan);

	if (!has_other_form && is_asked_about(scanner, root)) {
		scan.model.root = add_failure(&scan, root, false, &origin);
		scan.model.has_root = true;
		mark_explained(&scan, origin);
	}
	for (const struct node *node = root; node < node_end(root); node++)
		if (node->kind == KS_NODE_MESSAGE && !scan.explained[node - root])
			mark_logging(&scan, node);
	if (!has_other_form && (scanner->named_entries || !node_failed(root)))
		add_inner(&scan, root);
	/* One that is only too quick for --min-time must not replace the model of slower ones. */
	if (!tree->is_implied && (scan.model.has_root || !node_failed(root) ||
				  !map_get(&scanner->by_signature, tree->signature)))
		keep_model(scanner, tree->signature, &scan.model);
	else
		free(scan.model.inner);
	map_free(&scan.alike, free);
	free(scan.explained);
}

void scanner_add(struct scanner *scanner, struct tree *tree)
{
	if (tree->flags & KS_TREE_REPEAT)
		add_repeat(scanner, tree);
	else
		scan_tree(scanner, tree);
	failures_make_room(&scanner->failures);
}

void scanner_free(struct scanner *scanner)
{
	failures_free(&scanner->failures);
	map_free(&scanner->by_signature, model_free);
}
