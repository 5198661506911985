// SPDX-License-Identifier: GPL-2.0
/*
 * A call in a tree gives an object by leaving a ticket under its address. The call that takes
 * it copies the ticket into its own tree, and begins one if it is in none:
 *
 *	__queue_work		link=give.work=$arg3
 *	process_one_work	link=run.work=$arg2
 *
 * Addresses are reused. But every use of an object starts with the function that gives it, and
 * outside of a tree that function removes the ticket.
 */

#include "clock.h"
#include "link.h"
#include "locks.h"
#include "packet.h"
#include "read.h"
#include "tree.h"

/* One pass over a function's steps. */
struct pass {
	const struct ks_function *function;
	struct pt_regs *regs;
	struct ks_stash *call;		/* NULL outside of trees */
	struct ks_links *links;
	struct ks_ticket *taken;	/* its kinds are 0 until a step has taken one */
};

/* Any context. @link may be NULL. */
bool ks_link_acts_outside(const struct ks_plan *link)
{
	for (unsigned int i = 0; link && i < link->nr; i++)
		if (link->steps[i].verb >= KS_DO_WATCH && link->steps[i].verb <= KS_DO_RUN &&
		    link->steps[i].verb != KS_DO_CLAIM)
			return true;
	return false;
}

/* Makes @ticket that of one more hand-over, by @tree. */
static void pass_on(struct ks_ticket *ticket, struct ks_tree *tree, unsigned int kind, u64 object)
{
	ticket->link.kinds = ticket->link.kinds << KS_LINK_KIND_BITS | kind;
	ticket->link.object = object;
	ticket->link.from = tree->link ? tree->link->value : ks_tree_root(tree)->id;
	ticket->link.from_ns = ks_clock_ns();
	ticket->link.call_ns = ticket->link.call_ns ?: ticket->link.from_ns;
}

/* Fills @ticket in for an object that @tree hands over now. */
void ks_link_make_ticket(struct ks_ticket *ticket, struct ks_tree *tree, unsigned int kind, u64 object)
{
	const struct ks_stash *root = ks_tree_root(tree);

	*ticket = (struct ks_ticket){ .host_pid = root->host_pid };
	if (tree->link) {
		ticket->link = *ks_tree_link(tree);
		ticket->probe = tree->link->probe;
	} else {
		ticket->link.call = root->id;
		ticket->link.task = root->who;
		ticket->probe = root->function->site->id;
	}
	pass_on(ticket, tree, kind, object);
}

static void put(struct ks_stash *call, struct ks_ticket *ticket)
{
	struct ks_links *links = ks_links_of(call->sink);
	struct ks_tree *tree = call->branch.tree;

	/* A timer that arms itself would be the call's for ever. */
	if (ticket->link.kinds >> (64 - KS_LINK_KIND_BITS) &&
	    !ks_links_get(links, KS_LINK_OPEN, ticket->link.call, NULL)) {
		ks_links_remove(links, ks_link_kind(&ticket->link), ticket->link.object);
		return;
	}
	ks_links_put(links, ticket);
	if (!tree->link && !(tree->flags & KS_TREE_GAVE)) {
		ks_link_make_ticket(ticket, tree, KS_LINK_OPEN, ks_tree_root(tree)->id);
		ks_links_put(links, ticket);
	}
	tree->flags |= KS_TREE_GAVE;
}

/* @call is in a tree. */
void ks_link_give(struct ks_stash *call, enum ks_link_kind kind, u64 object)
{
	struct ks_ticket ticket;

	ks_link_make_ticket(&ticket, call->branch.tree, kind, object);
	put(call, &ticket);
}

/* As ks_tree_note(), for a node that @ticket's link follows. */
struct ks_rec_node *ks_link_note(struct ks_stash *call, enum ks_node_kind kind,
				 const struct ks_ticket *ticket)
{
	struct ks_rec_node *node = ks_tree_note(call, kind, sizeof(ticket->link));

	if (node) {
		node->probe = ticket->probe;
		node->stack = ticket->stack;
		*(struct ks_rec_link *)(node + 1) = ticket->link;
	}
	return node;
}

/* A constant stands for the current task, or after a take for the socket that is concerned. */
static u64 object_of(const struct pass *pass, const struct ks_link_step *step)
{
	const struct ks_origin origin = { .regs = pass->regs, .user_args = pass->function->plan.user_args };
	u64 value;

	if (step->kind && step->fetch.source == KS_SOURCE_CONSTANT)
		return pass->taken->link.kinds ? pass->taken->link.subject : in_task() ? (u64)current : 0;
	return ks_read_number(&step->fetch, ks_read_place(&step->fetch, &origin), &value) ? value : 0;
}

/*
 * Only a program's own call claims a flow, since a timer or a worker sends for others too. A
 * tree that has seen the packet before claims the flow that NAT or a tunnel has given it.
 */
static void claim_packet(const struct pass *pass, unsigned long skb)
{
	struct ks_tree *tree = pass->call->branch.tree;
	struct ks_packet packet;
	struct ks_ticket ticket;

	if (!ks_packet_read(&packet, skb) || packet.is_error)
		return;
	if (!tree->link && ks_packet_is_of_program(&packet)) {
		if (skb == tree->packet && packet.flow == tree->flow)
			return;
		ks_link_make_ticket(&ticket, tree, KS_LINK_SOCKET, packet.sock);
		ticket.link.subject = packet.sock;
		ks_links_put(pass->links, &ticket);
		ticket.link.kinds = KS_LINK_PACKET;
	} else if (skb != tree->packet || packet.flow == tree->flow || packet.reverse == tree->flow ||
		   !ks_links_get(pass->links, KS_LINK_PACKET, tree->flow, &ticket)) {
		return;
	}

	if (!READ_ONCE(pass->links->has_packets))
		WRITE_ONCE(pass->links->has_packets, true);
	tree->packet = skb;
	tree->flow = packet.flow;
	ticket.link.object = packet.flow;
	put(pass->call, &ticket);
}

static void give(const struct pass *pass, const struct ks_link_step *step, u64 object)
{
	struct ks_ticket ticket;

	if (step->kind == KS_LINK_PACKET) {
		claim_packet(pass, object);
	} else if (pass->taken->link.kinds) {
		/* The next packet may get the address of one that is lost. */
		if (step->kind == KS_LINK_LOSS)
			pass->call->branch.tree->packet = 0;
		ticket = *pass->taken;
		pass_on(&ticket, pass->call->branch.tree, step->kind, object);
		put(pass->call, &ticket);
	} else {
		ks_link_give(pass->call, step->kind, object);
	}
}

static bool find_packet(const struct pass *pass, unsigned long skb)
{
	struct ks_tree *tree = pass->call ? pass->call->branch.tree : NULL;
	struct ks_packet packet;

	if (!READ_ONCE(pass->links->has_packets) || !ks_packet_read(&packet, skb))
		return false;
	/* NAT and a filter can share one hook, with no call between them that claims. */
	if (!ks_links_get(pass->links, KS_LINK_PACKET, packet.flow, pass->taken) &&
	    !ks_links_get(pass->links, KS_LINK_PACKET, packet.reverse, pass->taken) &&
	    !(tree && skb == tree->packet && ks_links_get(pass->links, KS_LINK_PACKET, tree->flow, pass->taken)))
		return false;
	/* A flow ends with its socket. */
	if (!ks_links_get(pass->links, KS_LINK_SOCKET, pass->taken->link.subject, NULL))
		return false;
	if (tree) {
		tree->packet = skb;
		tree->flow = pass->taken->link.object;
	}
	return true;
}

static bool take(const struct pass *pass, const struct ks_link_step *step, u64 object)
{
	if (step->kind == KS_LINK_PACKET)
		return find_packet(pass, object);
	return ks_links_get(pass->links, step->kind, object, pass->taken);
}

static bool is_condition(const struct ks_link_step *step)
{
	return step->verb <= KS_DO_INTERRUPT;
}

static bool holds(const struct ks_link_step *step, u64 value)
{
	return step->verb == KS_DO_IF ? value : !in_task();
}

/**
 * ks_link_run_outside() - run the steps of a call that is in no tree
 * @function: one that has a link
 * @regs: at its entry
 * @ticket: what it takes; all zeroes for "watch"
 *
 * Running them twice does no harm.
 *
 * Context: inside the guard.
 * Return: the step by which the call begins a tree, or NULL.
 */
const struct ks_link_step *ks_link_run_outside(const struct ks_function *function, struct pt_regs *regs,
					  struct ks_ticket *ticket)
{
	const struct pass pass = { function, regs, NULL, ks_links_of(function->sink), ticket };
	const struct ks_plan *link = function->link;

	ticket->link.kinds = 0;
	for (const struct ks_link_step *step = link->steps; step < link->steps + link->nr; step++) {
		u64 object = object_of(&pass, step);

		if (is_condition(step) && !holds(step, object))
			return NULL;
		if (step->verb == KS_DO_TAKE || step->verb == KS_DO_RUN)
			return object && take(&pass, step, object) ? step : NULL;
		if (step->verb == KS_DO_GIVE || step->verb == KS_DO_FREE)
			ks_links_remove(pass.links, step->kind, object);
		if (step->verb == KS_DO_WATCH) {
			*ticket = (struct ks_ticket){};
			return step;
		}
	}
	return NULL;
}

/* For a call in a tree that has got no node: its object must not keep an older ticket. */
void ks_link_skip(const struct ks_function *function, struct pt_regs *regs)
{
	struct ks_ticket unused;

	if (function->links_outside)
		ks_link_run_outside(function, regs, &unused);
}

static void keep(const struct pass *pass, u64 detail)
{
	struct ks_tree *tree = pass->call->branch.tree;
	struct ks_rec_node *node = pass->call->branch.node ?: tree->link;
	struct ks_seen *seen = READ_ONCE(pass->call->sink->seen);

	node->flags |= KS_NODE_KEPT;
	tree->kept = true;
	ks_tree_note_failure(pass->call, pass->function->site->id + (u32)detail);
	/* What the process does next shows whether it has waited for this in vain. */
	if (seen && pass->taken->link.kinds)
		ks_seen_forget(seen, pass->taken->host_pid);
}

/* Gives false if the steps after this one are not to run. */
static bool run_step(const struct pass *pass, const struct ks_link_step *step)
{
	u64 object = object_of(pass, step);

	if (is_condition(step))
		return holds(step, object);
	if (step->kind && !object)
		return false;

	switch (step->verb) {
	case KS_DO_KEEP:
		keep(pass, object);
		break;
	case KS_DO_GIVE:
	case KS_DO_CLAIM:
		give(pass, step, object);
		break;
	case KS_DO_FREE:
		ks_links_remove(pass->links, step->kind, object);
		break;
	case KS_DO_TAKE:
	case KS_DO_RUN:
		if (!take(pass, step, object))
			return false;
		ks_link_note(pass->call, KS_NODE_LINK, pass->taken);
		break;
	case KS_DO_HOLD:
		ks_locks_hold(pass->call, step->kind, object);
		break;
	case KS_DO_RELEASE:
		ks_locks_release(pass->call->branch.tree, object);
		break;
	}
	return true;
}

/* For a call that has just got its place in a tree, and whose function has a link. */
void ks_link_run(struct ks_stash *call, struct pt_regs *regs)
{
	const struct ks_plan *link = call->function->link;
	struct ks_ticket taken = {};
	const struct pass pass = { call->function, regs, call, ks_links_of(call->sink), &taken };

	for (unsigned int i = 0; i < link->nr && run_step(&pass, &link->steps[i]); i++)
		;
}
