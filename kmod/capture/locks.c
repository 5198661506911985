// SPDX-License-Identifier: GPL-2.0
/*
 * A lock knows its owner only by a task_struct, which another task gets once that one has ended.
 * So who left it held, and where, is noted as the call returns.
 */

#include "link.h"
#include "locks.h"
#include "peek.h"
#include "tree.h"

#define OWNER_FLAGS	7UL

/* For a call that asks for @lock, and may not get it. Beyond a few at once it is not noted. */
void ks_locks_hold(struct ks_stash *call, enum ks_link_kind kind, unsigned long lock)
{
	struct ks_tree *tree = call->branch.tree;

	ks_locks_release(tree, lock);
	for (struct ks_hold *hold = tree->holds; call->branch.node && hold < tree->holds + KS_NR_HOLDS; hold++) {
		if (!hold->lock) {
			*hold = (struct ks_hold){ lock, call->branch.node->stack, kind };
			return;
		}
	}
}

void ks_locks_release(struct ks_tree *tree, unsigned long lock)
{
	for (struct ks_hold *hold = tree->holds; hold < tree->holds + KS_NR_HOLDS; hold++)
		if (hold->lock == lock)
			hold->lock = 0;
}

/* The lock may have been freed. */
static bool is_owned(const struct ks_hold *hold)
{
	size_t offset = hold->kind == KS_LINK_MUTEX ? KS_MUTEX_OWNER : KS_RWSEM_OWNER;
	unsigned long owner, count;

	/* Both begin with a word that is 0 while they are free. A reader stays an rwsem's owner. */
	return !ks_peek(&count, hold->lock, sizeof(count)) && (count || IS_ENABLED(CONFIG_PREEMPT_RT)) &&
	       !ks_peek(&owner, hold->lock + offset, sizeof(owner)) &&
	       (owner & ~OWNER_FLAGS) == (unsigned long)current;
}

/* For a root that is returning, and should hold none. Each counts as a failure. */
void ks_locks_note_held(struct ks_stash *root)
{
	struct ks_tree *tree = &root->tree;
	struct ks_ticket ticket;

	for (const struct ks_hold *hold = tree->holds; hold < tree->holds + KS_NR_HOLDS; hold++) {
		if (likely(!hold->lock) || !is_owned(hold))
			continue;
		ks_link_make_ticket(&ticket, tree, hold->kind, hold->lock);
		ticket.link.subject = (unsigned long)current;
		ticket.link.task = root->who;
		ticket.stack = hold->stack;
		ks_link_note(root, KS_NODE_LINK, &ticket);
		ks_tree_note_failure(root, hold->lock);
		tree->kept = true;
	}
}
