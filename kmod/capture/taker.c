// SPDX-License-Identifier: GPL-2.0
/*
 * A callee's stash has no room for arguments, so such a root keeps them in its first node, after
 * the link. Its stash has no id, which keeps it out of the list of open calls.
 */

#include "emit.h"
#include "guard.h"
#include "link.h"
#include "locks.h"
#include "process.h"
#include "stack.h"
#include "stash.h"
#include "taker.h"
#include "tree.h"

/* So many trees of one signature are sent, even if they hold nothing that somebody waits for. */
#define NOVEL_TREES	32

DEFINE_PER_CPU(const struct task_struct *, ks_woken_thread);

/* @runs tells whether the tree is work that may store its result. */
static bool find_ticket(const struct ks_function *function, struct pt_regs *regs,
			struct ks_ticket *ticket, bool *runs)
{
	const struct ks_links *links = ks_links_of(function->sink);
	const struct ks_link_step *step = NULL;

	if (!links || function->sink->store->counting || in_nmi())
		return false;

	/* What such a thread gives must not be taken for an outsider's. */
	*runs = true;
	if (__this_cpu_read(ks_woken_thread) == current && current->flags & PF_KTHREAD && in_task() &&
	    object_is_on_stack((void *)kernel_stack_pointer(regs)) &&
	    ks_links_get(links, KS_LINK_THREAD, (unsigned long)current, ticket))
		return true;

	if (function->links_outside)
		step = ks_link_run_outside(function, regs, ticket);
	*runs = step && step->verb == KS_DO_RUN;
	return step;
}

/* For a callee that is in no tree: does it begin one? */
bool ks_taker_admit(const struct ks_function *function, struct pt_regs *regs)
{
	struct ks_ticket ticket;
	bool runs;

	return find_ticket(function, regs, &ticket, &runs);
}

static void *args_of(const struct ks_stash *root)
{
	return (void *)(ks_tree_link(&root->tree) + 1);
}

static bool begin_tree(struct ks_stash *root, struct pt_regs *regs, const struct ks_ticket *ticket)
{
	u64 id = ks_stash_start_call(root);
	struct ks_rec_node *node;

	ks_process_describe(&root->who, root->sink, root->who.context);
	root->host_pid = ticket->host_pid;
	root->entry_ns = ks_clock_ns();
	ks_stash_save_stack(root, regs, NULL);
	ks_tree_open(root, regs);
	node = ks_tree_note(root, KS_NODE_LINK, sizeof(ticket->link) + root->function->args_room);
	if (!node)
		return false;

	node->probe = ticket->probe;
	node->value = id;
	*(struct ks_rec_link *)(node + 1) = ticket->link;
	root->tree.link = node;
	ks_tree_pin(root);
	if (root->function->args_room)
		root->args_size = ks_args_save(root, regs, args_of(root));
	return true;
}

/* ks_capture_entry() for a call that ks_taker_admit() has let in. @root has been claimed. */
enum ks_hooking ks_taker_enter(struct ks_stash *root, struct pt_regs *regs)
{
	struct ks_function *function = root->function;
	struct ks_ticket ticket;
	bool runs;

	root->branch.tree = NULL;
	/* Another CPU may have taken the ticket away since. */
	if (!find_ticket(function, regs, &ticket, &runs)) {
		ks_count(function, KS_CALLS_REJECTED);
		return KS_SKIP_RETURN;
	}

	ks_count(function, KS_CALLS_ENTERED);
	if (!begin_tree(root, regs, &ticket)) {
		ks_stash_close(root);
		smp_wmb(); /* pairs with ks_function_stats() */
		ks_count(function, KS_CALLS_DROPPED);
		return KS_SKIP_RETURN;
	}
	root->tree.runs = runs;
	root->tree.awaited = ks_links_get(ks_links_of(root->sink), KS_LINK_OPEN, ticket.link.call, NULL);
	if (function->link)
		ks_link_run(root, regs);
	return KS_HOOK_RETURN;
}

static bool is_worth_sending(struct ks_stash *root, s32 outcome, bool holds_failure)
{
	const struct ks_tree *tree = &root->tree;
	bool failed = holds_failure || ks_outcome_is_errno(outcome);

	if (!tree->failures_only)
		return true;
	if (!failed && !(tree->runs && tree->awaited))
		return false;
	if (ks_tree_sign(root, outcome) < NOVEL_TREES)
		return true;
	/* A flood of one failure leaves room for the one that matters. */
	return failed && (tree->kept || tree->awaited) && !ks_chunks_are_short(&root->sink->store->chunks);
}

static void end_tree(struct ks_stash *root, u64 raw, bool returned, bool holds_failure)
{
	s32 outcome = returned ? ks_value_of(root->function->ret, raw).outcome : KS_OUTCOME_OK;

	if (unlikely(ks_result_is_efault(raw)) && root->args_size)
		root->args_size = ks_args_withdraw(root, args_of(root), root->args_size);
	if (is_worth_sending(root, outcome, holds_failure))
		ks_emit_linked(root, raw, args_of(root), returned);
	else
		ks_count(root->function, KS_CALLS_FILTERED);
	if (root->tree.first)
		ks_tree_discard(root);
	ks_stash_close(root);
}

/* For a current root that a link has made. */
void ks_taker_leave(struct ks_stash *root, u64 raw)
{
	unsigned long flags = ks_guard_take();

	if (ks_link_kind(ks_tree_link(&root->tree)) == KS_LINK_WORK)
		ks_locks_note_held(root);
	end_tree(root, raw, true, root->branch.holds_failure);
	ks_guard_exit(flags);
}

/**
 * ks_taker_cut() - end a tree whose calls are still open, as those of a thread's loop always are
 * @innermost: the current task's innermost call in a tree, or NULL
 *
 * It does nothing unless a link has begun the tree. The calls' returns are then ignored.
 *
 * Context: inside the guard.
 */
void ks_taker_cut(struct ks_stash *innermost)
{
	struct ks_tree *tree = innermost ? innermost->branch.tree : NULL;
	bool holds_failure = false;
	struct ks_stash *call;

	if (!tree || !tree->link)
		return;

	for (struct ks_branch *branch = &innermost->branch; branch; branch = branch->parent) {
		call = container_of(branch, struct ks_stash, branch);
		holds_failure |= branch->holds_failure;
		if (branch->parent) {
			branch->node->lost = min_t(u32, branch->lost, U16_MAX);
			/* Its spec may have been deleted, though the root's has not. */
			if (ks_own_stash(ks_stash_instance(call)))
				ks_count(call->function, KS_CALLS_RECORDED);
			ks_stash_close(call);
		} else {
			end_tree(call, 0, false, holds_failure);
		}
		call->epoch--;
	}
}
