// SPDX-License-Identifier: GPL-2.0
/*
 * A callee's node is written at its entry and completed at its return, so a tree is
 * a list of nodes in the order of their entries, and all that a call has called lies
 * at the list's end when it returns. Nothing reaches the reader until the root has
 * returned and passed its filters.
 */

#include <linux/jhash.h>

#include "counters.h"
#include "guard.h"
#include "link.h"
#include "stack.h"
#include "stash.h"
#include "tree.h"

/* With tree=failures, so many trees or failed calls of one signature are news. */
#define NOVEL_TREES	8

/*
 * Work can store an errno that no function returns. A reader finds that in the code, given the
 * calls that it made. So those down to this depth keep theirs, while the tree is this small.
 */
#define WORK_DEPTH	2
#define WORK_CHUNKS	4

static struct ks_chunks *chunks_of(const struct ks_stash *stash)
{
	return &stash->sink->store->chunks;
}

static __always_inline struct ks_tree_mark end_of(const struct ks_tree *tree)
{
	return (struct ks_tree_mark){ tree->last, tree->nr_chunks, tree->last ? tree->last->used : 0 };
}

/* Forgets the nodes after @mark, all of whose calls have returned. */
static void cut_back(struct ks_chunks *chunks, struct ks_tree *tree, const struct ks_tree_mark *mark)
{
	struct ks_chunk *chunk = mark->chunk;

	if (tree->last != chunk)
		ks_chunks_put(chunks, chunk ? chunk->next : tree->first, tree->last,
			      tree->nr_chunks - mark->nr_chunks);

	tree->last = chunk;
	tree->nr_chunks = mark->nr_chunks;
	if (chunk) {
		chunk->next = NULL;
		chunk->used = mark->offset;
	} else {
		tree->first = NULL;
	}
}

/* All that lies below @branch so far is worth more than what may follow. */
static void note_news(struct ks_branch *branch)
{
	branch->holds_news = true;
	branch->news_end = end_of(branch->tree);
	branch->news_children = branch->children;
}

/* Drops and counts the callees that came after @branch's last news, or all if it has none. */
static void give_way(struct ks_chunks *chunks, struct ks_branch *branch)
{
	u32 kept = branch->holds_news ? branch->news_children : 0;

	cut_back(chunks, branch->tree, branch->holds_news ? &branch->news_end : &branch->start);
	branch->lost += branch->children - kept;
	branch->children = kept;
}

static bool grow(struct ks_chunks *chunks, struct ks_tree *tree)
{
	struct ks_chunk *chunk;

	if (tree->nr_chunks >= tree->max_chunks) {
		tree->flags |= KS_TREE_TOO_BIG;
		return false;
	}
	chunk = ks_chunks_get(chunks);
	if (!chunk) {
		tree->flags |= KS_TREE_NO_ROOM;
		return false;
	}

	if (tree->last)
		tree->last->next = chunk;
	else
		tree->first = chunk;
	tree->last = chunk;
	tree->nr_chunks++;
	return true;
}

static __always_inline bool has_room(const struct ks_tree *tree, size_t size)
{
	return tree->last && tree->last->used + size <= KS_CHUNK_ROOM;
}

static noinline bool make_room(struct ks_chunks *chunks, struct ks_branch *parent, size_t size)
{
	struct ks_tree *tree = parent->tree;

	if (grow(chunks, tree))
		return true;
	if (!tree->failures_only)
		return false;

	/* A call fails for what it did last, so its earlier callees give way, and news last. */
	give_way(chunks, parent);
	if (has_room(tree, max_t(size_t, size, KS_CHUNK_ROOM / 2)) || grow(chunks, tree))
		return true;
	parent->holds_news = false;
	give_way(chunks, parent);
	return has_room(tree, size) || grow(chunks, tree);
}

/* Gives room for a node of up to @size bytes below @parent, or NULL. */
static __always_inline struct ks_rec_node *reserve(struct ks_chunks *chunks,
						   struct ks_branch *parent, size_t size)
{
	struct ks_tree *tree = parent->tree;

	if (unlikely(!has_room(tree, size)) && !make_room(chunks, parent, size))
		return NULL;
	return (struct ks_rec_node *)(tree->last->nodes + tree->last->used);
}

static __always_inline void open_branch(struct ks_stash *stash, struct ks_tree *tree,
					struct pt_regs *regs)
{
	const struct ks_stack *stack = ks_stash_stack(stash);
	struct ks_branch *branch = &stash->branch;

	branch->tree = tree;
	branch->slot = ks_return_slot(regs);
	branch->caller = stack->nr > 1 ? stack->frames[1] : 0;
	branch->start = end_of(tree);
	branch->children = 0;
	branch->lost = 0;
	branch->last_child = 0;
	branch->holds_failure = false;
	branch->holds_news = false;
	branch->holds_hits = false;
}

/* @root has its stack. */
void ks_tree_open(struct ks_stash *root, struct pt_regs *regs)
{
	const struct ks_settings *settings = &root->function->policy->settings;

	root->tree = (struct ks_tree){
		.max_chunks = settings->tree_max_kb / (KS_CHUNK_SIZE / SZ_1K),
		.failures_only = settings->tree == KS_TREE_FAILURES,
	};
	open_branch(root, &root->tree, regs);
	root->branch.parent = NULL;
	root->branch.node = NULL;
	root->branch.depth = 0;
}

/* @callee has its stack. Gives false if the tree has no room for it. */
static __always_inline bool add_callee(struct ks_stash *callee, struct ks_branch *parent,
				       struct pt_regs *regs)
{
	const struct ks_function *function = callee->function;
	bool tail_call = ks_return_slot(regs) == parent->slot;
	size_t size = sizeof(struct ks_rec_node);
	struct ks_stack_entry *stack;
	struct ks_rec_node *node;

	node = reserve(chunks_of(callee), parent, size + function->args_room);
	if (unlikely(!node)) {
		parent->lost++;
		return false;
	}

	stack = ks_stash_intern(callee);
	if (function->args_room)
		size += ks_args_save(callee, regs, node + 1);
	*node = (struct ks_rec_node){
		.size = size,
		.kind = KS_NODE_CALL,
		.depth = parent->depth + 1,
		.probe = function->site->id,
		.stack = stack ? stack->id : 0,
	};
	parent->tree->last->used += size;
	parent->children++;

	open_branch(callee, parent->tree, regs);
	callee->branch.parent = parent;
	callee->branch.node = node;
	callee->branch.depth = node->depth;
	if (tail_call)
		callee->branch.caller = parent->caller;

	node->entry_ns = ks_clock_ns();
	return true;
}

/* ks_capture_entry() for a callee. It needs no id or task, and only the frames up to its parent's. */
enum ks_hooking ks_tree_enter(struct ks_stash *callee, struct pt_regs *regs,
			      struct ks_arrival arrival)
{
	struct ks_branch *parent = &arrival.parent->branch;

	/* The last call may have been a root that ended where no handler could run. */
	if (unlikely(callee->tree.first))
		ks_tree_discard(callee);

	ks_stash_claim(callee, arrival.function, arrival.parent->who.context);
	ks_count(arrival.function, KS_CALLS_ENTERED);
	ks_stash_save_stack(callee, regs, parent);
	if (likely(add_callee(callee, parent, regs))) {
		if (unlikely(arrival.function->link))
			ks_link_run(callee, regs);
		return KS_HOOK_RETURN;
	}

	ks_link_skip(arrival.function, regs);
	smp_wmb(); /* pairs with ks_function_stats() */
	ks_count(callee->function, KS_CALLS_DROPPED);
	return KS_SKIP_RETURN;
}

/**
 * ks_tree_innermost() - find the call to which an event of the current task belongs
 * @sink: the channel's
 * @context: that of the code which caused the event
 *
 * Context: inside the guard.
 * Return: the innermost open call of a tree, for ks_tree_note(); or NULL.
 */
struct ks_stash *ks_tree_innermost(const struct ks_sink *sink, enum ks_context context)
{
	/* Pairs with ks_channel_run(). */
	if (!smp_load_acquire(&sink->running))
		return NULL;
	return ks_nesting_in_tree(sink, context, current_stack_pointer);
}

/**
 * ks_tree_note() - append a node that is not a call
 * @call: from ks_tree_innermost()
 * @kind: of the node
 * @extra: how many bytes follow it
 *
 * Context: inside the guard.
 * Return: the node, with the present time in both of its times, for the caller to
 * complete; or NULL if the tree is full. It stays in place until the task next adds
 * to the tree or returns from a call, unless the sink's epoch changes.
 */
struct ks_rec_node *ks_tree_note(struct ks_stash *call, enum ks_node_kind kind, size_t extra)
{
	size_t size = sizeof(struct ks_rec_node) + ALIGN(extra, KS_RECORD_ALIGN);
	struct ks_branch *parent = &call->branch;
	struct ks_rec_node *node = reserve(chunks_of(call), parent, size);

	if (!node)
		return NULL;

	memset(node, 0, size);
	node->size = size;
	node->kind = kind;
	node->depth = parent->depth + 1;
	node->entry_ns = ks_clock_ns();
	node->return_ns = node->entry_ns;
	parent->tree->last->used += size;
	return node;
}

/* Keeps the nodes that @root has so far, however full its tree becomes. */
void ks_tree_pin(struct ks_stash *root)
{
	root->branch.start = end_of(&root->tree);
}

/* Whether ks_tree_note() can now add @extra bytes without dropping other nodes. */
bool ks_tree_find_room(struct ks_stash *call, size_t extra)
{
	struct ks_tree *tree = call->branch.tree;
	u16 flags = tree->flags;
	bool found = has_room(tree, sizeof(struct ks_rec_node) + ALIGN(extra, KS_RECORD_ALIGN)) ||
		     grow(chunks_of(call), tree);

	/* No call has been lost. */
	tree->flags = flags;
	return found;
}

/* With tree=failures, keeps @call's nodes as if a callee had failed in a way that has @hash. */
void ks_tree_note_failure(struct ks_stash *call, u32 hash)
{
	struct ks_tree *tree = call->branch.tree;

	if (tree->failures_only) {
		tree->signature = jhash_1word(hash, tree->signature);
		call->branch.holds_failure = true;
		note_news(&call->branch);
	}
}

/* Appends @hit. With tree=failures, @call then keeps its nodes even if it succeeds. */
void ks_tree_note_branch(struct ks_stash *call, const struct ks_rec_branch *hit)
{
	struct ks_rec_node *node = ks_tree_note(call, KS_NODE_BRANCH, sizeof(*hit));

	if (node)
		*(struct ks_rec_branch *)(node + 1) = *hit;
	call->branch.holds_hits = true;
}

/* A NULL, a bool or a status code may be why the caller fails next. */
static bool is_plain_success(struct ks_value value)
{
	if (value.form == KS_FORM_UNSIGNED)
		return !value.bits;
	return value.form != KS_FORM_BOOL && value.outcome == KS_OUTCOME_OK;
}

/* For a callee, whose own node is in its chunk. */
static bool has_nodes(const struct ks_branch *branch)
{
	const struct ks_tree_mark *start = &branch->start;

	return branch->tree->last != start->chunk || start->chunk->used != start->offset;
}

static bool is_nearly_full(const struct ks_tree *tree)
{
	return tree->nr_chunks > tree->max_chunks - tree->max_chunks / 4;
}

/*
 * For a callee that has succeeded. Many results that look like errnos are none, as in a sort, and
 * only a reader can tell. So a tree keeps them all, but not at the cost of its last quarter.
 */
static void trim(struct ks_chunks *chunks, struct ks_branch *branch)
{
	if (!branch->holds_failure && !branch->holds_hits) {
		if (branch->children)
			branch->node->flags |= KS_NODE_PRUNED;
		cut_back(chunks, branch->tree, &branch->start);
	} else if (is_nearly_full(branch->tree)) {
		u32 before = branch->children;

		give_way(chunks, branch);
		if (branch->children < before || branch->holds_hits)
			branch->tree->flags |= KS_TREE_TOO_BIG;
	}
}

static noinline void keep_if_failed(struct ks_stash *callee, u64 raw)
{
	struct ks_value value = ks_value_of(callee->function->ret, raw);
	struct ks_branch *branch = &callee->branch;
	struct ks_rec_node *node = branch->node;
	struct ks_tree *tree = branch->tree;

	if (ks_outcome_is_errno(value.outcome)) {
		u32 signature = jhash_3words(node->stack, branch->last_child, value.outcome,
					     node->probe);

		tree->signature = jhash_1word(signature, tree->signature);
		branch->holds_failure = true;
		if (ks_chunks_count_signature(chunks_of(callee), signature) < NOVEL_TREES)
			branch->holds_news = true;
	} else if (unlikely(tree->runs) && branch->depth <= WORK_DEPTH && tree->nr_chunks <= WORK_CHUNKS) {
		tree->signature = jhash_1word(node->stack, tree->signature);
	} else if (has_nodes(branch) && is_plain_success(value)) {
		trim(chunks_of(callee), branch);
	}

	if (branch->holds_news)
		note_news(branch->parent);
	branch->parent->holds_failure |= branch->holds_failure;
	branch->parent->holds_hits |= branch->holds_hits;
	branch->parent->last_child = node->stack;
}

/* For a current callee. The guard is open, and it enters that itself. */
void ks_tree_leave(struct ks_stash *callee, u64 raw)
{
	unsigned long flags = ks_guard_take();
	struct ks_branch *branch = &callee->branch;
	struct ks_rec_node *node = branch->node;

	node->return_ns = max(ks_clock_ns(), node->entry_ns);
	node->value = raw;
	if (unlikely(ks_result_is_efault(raw)) && callee->function->args_room)
		ks_args_withdraw(callee, node + 1, node->size - sizeof(*node));
	if (branch->tree->failures_only)
		keep_if_failed(callee, raw);
	node->lost = min_t(u32, branch->lost, U16_MAX);

	ks_count(callee->function, KS_CALLS_RECORDED);
	ks_stash_close(callee);
	ks_guard_exit(flags);
}

/* Completes the signature of a tree that is ending. Gives how many have had it, up to 255. */
unsigned int ks_tree_sign(struct ks_stash *root, s32 outcome)
{
	struct ks_tree *tree = &root->tree;

	tree->signature = jhash_3words(root->function->site->id, root->branch.last_child, outcome,
				       tree->signature);
	return ks_chunks_count_signature(chunks_of(root), tree->signature);
}

/*
 * With tree=failures, is the tree worth sending, given that the errors setting says @wanted of
 * its root? A root that succeeds is, if something has failed inside it.
 */
bool ks_tree_close(struct ks_stash *root, s32 outcome, bool wanted)
{
	struct ks_chunks *chunks = chunks_of(root);
	struct ks_tree *tree = &root->tree;
	bool novel;

	if (!wanted && (outcome != KS_OUTCOME_OK || !root->branch.holds_failure))
		return false;

	novel = ks_tree_sign(root, outcome) < NOVEL_TREES;

	/* A flood of one failure is still counted, but leaves room for the one that matters. */
	if (!novel && (!wanted || ks_chunks_are_short(chunks))) {
		ks_tree_discard(root);
		tree->flags |= KS_TREE_REPEAT;
	}
	return true;
}

/* The chunks then belong to the ring's reader. */
void ks_tree_hand_over(struct ks_stash *root, struct ks_ring_tree *to)
{
	*to = (struct ks_ring_tree){
		.chunks = root->tree.first,
		.signature = root->tree.signature,
		.lost = root->branch.lost,
		.flags = root->tree.flags,
	};
	root->tree.first = NULL;
}

/* Gives back the chunks that @root has, if any. Its channel need not be running. */
void ks_tree_discard(struct ks_stash *root)
{
	struct ks_tree *tree = &root->tree;
	/* The reaper races with the return, or the death, of a root that it has abandoned. */
	struct ks_chunk *first = xchg(&tree->first, NULL);

	/* A clear takes back all chunks: see forget_open_calls(). */
	if (first && root->epoch == READ_ONCE(root->sink->epoch))
		ks_chunks_put(chunks_of(root), first, tree->last, tree->nr_chunks);
}
