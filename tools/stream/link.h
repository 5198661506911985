/* SPDX-License-Identifier: GPL-2.0 */
/* The links in a tree: what it took from other trees, and who woke its task. */
#ifndef KRETSTACK_STREAM_LINK_H
#define KRETSTACK_STREAM_LINK_H

#include "tree.h"

#include <uapi/kretstack_link.h>

/* NULL unless @node, which may be NULL, is a link or a sleep that has one. */
static inline const struct ks_rec_link *node_link(const struct node *node)
{
	bool may_have = node && (node->kind == KS_NODE_LINK || node->kind == KS_NODE_SLEEP);

	return may_have && node->size >= sizeof(struct ks_rec_link) ? node->bytes : NULL;
}

/* The node of the link that began @tree; NULL if its root has scope=root. */
static inline const struct node *tree_link(const struct tree *tree)
{
	return tree->linked && tree->nr_nodes > 1 && node_link(&tree->nodes[1]) ? &tree->nodes[1] : NULL;
}

/* The last child of @call that is a link of that kind, or NULL. */
const struct node *call_link(const struct node *call, enum ks_link_kind kind);

struct task link_task(const struct ks_rec_link *link);
const char *link_kind_name(enum ks_link_kind kind);

/* The kind of the hand-over @back steps before the link's own; KS_LINK_NONE before the first. */
static inline enum ks_link_kind link_kind_at(const struct ks_rec_link *link, unsigned int back)
{
	return back < sizeof(link->kinds) ? (uint8_t)(link->kinds >> back * KS_LINK_KIND_BITS) : KS_LINK_NONE;
}

/* For a node with a KS_LINK_WAKE: the first frame that is not of the waking itself, or NULL. */
const struct frame *waker_frame(const struct node *node);

/* Such as "kworker/0:1-12" or "an interrupt", to be freed. It needs escaping. */
char *task_in_words(const struct task *task);

#endif
