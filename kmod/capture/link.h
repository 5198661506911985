/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the steps of a function's link, by which trees give and take objects. Inside the guard. */
#ifndef _KS_LINK_H
#define _KS_LINK_H

#include "call.h"

bool ks_link_acts_outside(const struct ks_plan *link);
const struct ks_link_step *ks_link_run_outside(const struct ks_function *function, struct pt_regs *regs,
					  struct ks_ticket *ticket);
void ks_link_skip(const struct ks_function *function, struct pt_regs *regs);
void ks_link_run(struct ks_stash *call, struct pt_regs *regs);

void ks_link_make_ticket(struct ks_ticket *ticket, struct ks_tree *tree, unsigned int kind, u64 object);
void ks_link_give(struct ks_stash *call, enum ks_link_kind kind, u64 object);
struct ks_rec_node *ks_link_note(struct ks_stash *call, enum ks_node_kind kind,
				 const struct ks_ticket *ticket);

static inline struct ks_links *ks_links_of(const struct ks_sink *sink)
{
	return sink->store->links;
}

/* Of a tree that a link has begun. */
static inline const struct ks_rec_link *ks_tree_link(const struct ks_tree *tree)
{
	return (const struct ks_rec_link *)(tree->link + 1);
}

/* For a call with scope=root that ends: what it has caused is awaited no longer. */
static inline void ks_link_end_call(struct ks_stash *root)
{
	if (root->tree.flags & KS_TREE_GAVE)
		ks_links_remove(ks_links_of(root->sink), KS_LINK_OPEN, root->id);
}

#endif /* _KS_LINK_H */
