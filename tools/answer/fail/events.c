// SPDX-License-Identifier: GPL-2.0
/* Hands each record of a run to the check that needs it. */
#include <stdlib.h>

#include "answer/leaks/allocators.h"
#include "fallible.h"
#include "rig.h"
#include "stream/identity.h"
#include "stream/link.h"
#include "stream/syscall.h"

static void take_fault(struct rig *rig, const struct call *call)
{
	struct outcome *outcome = rig->outcome;

	if (++outcome->faults == rig->nr_steps)
		outcome->failed = stack_copy(call->stack);
	if (outcome->faults <= rig->nr_steps)
		places_free(&outcome->places);
}

static void take_fallible(struct rig *rig, const struct call *call)
{
	const struct fallible *row = fallible_named(call->probe->function);

	if (call->flags & KS_CALL_DIRECT) {
		map_put(&rig->reached, site_identity(&rig->subject, call->stack), rig);
		/* For a call by a jump, which leaves no frame. */
		map_put(&rig->reached, identity_of_name(0, call->probe->function), rig);
	}
	if (call->flags & KS_CALL_FAULT)
		return;
	if (call->flags & KS_CALL_FALLIBLE)
		places_add(&rig->outcome->places, &rig->subject, call);
	if (row->undone_by)
		holdings_register(&rig->holdings, call);
	else if (call->probe->ret == KS_TYPE_PTR)
		holdings_allocate(&rig->holdings, call->raw);
}

static void take_lock(struct rig *rig, const struct tree *tree, const struct node *node)
{
	const char *call = wrapped_syscall(tree_root(tree)->probe->function);
	struct stack *stack = stack_copy(node->stack);
	char *site;

	site_add_lines(&rig->subject, stack);
	site = site_words(&rig->subject, stack);
	findings_add(&rig->outcome->findings, (struct finding){
		.kind = FINDING_LOCK, .identity = site_identity(&rig->subject, stack), .stack = stack,
		.text = xasprintf("%s%s returned holding the mutex that %s took", call ?: "a work item",
				  call ? "(2)" : "", site),
	});
	free(site);
}

static void take_tree(struct rig *rig, const struct tree *tree)
{
	for_each_child(node, tree_root(tree))
		if (node->kind == KS_NODE_LINK && node_link(node) && ks_link_kind(node_link(node)) == KS_LINK_MUTEX)
			take_lock(rig, tree, node);
}

static void take_call(struct rig *rig, const struct event *event)
{
	const struct call *call = &event->call;
	enum watched watched = watched_as(call->probe);

	if (call->flags & KS_CALL_FAULT)
		take_fault(rig, call);
	if (!rig->subject.module)
		return;

	if (call->tree) {
		take_tree(rig, call->tree);
	} else if (watched == WATCHED_FALLIBLE) {
		take_fallible(rig, call);
	} else if (watched == WATCHED_FREE) {
		holdings_take_free(&rig->holdings, call, &rig->outcome->findings);
	} else if (watched == WATCHED_REGISTRATION) {
		holdings_register(&rig->holdings, call);
	} else if (watched == WATCHED_UNDOING) {
		holdings_undo(&rig->holdings, call);
	} else if (watched == WATCHED_BINDING) {
		rig->outcome->bound += !call->value.bits;
		rig->outcome->refused += !!call->value.bits;
	} else {
		if (call->probe->tag == GROUP_ALLOCATE)
			holdings_allocate(&rig->holdings, call->raw);
		module_leaks_take(&rig->leaks, event);
	}
}

void rig_take_event(struct rig *rig, const struct event *event)
{
	if (event->type == EVENT_CALL)
		take_call(rig, event);
	else if (event->type == EVENT_LOSS)
		rig->outcome->lost_calls = true;
	else if (rig->subject.module)
		module_leaks_take(&rig->leaks, event);

	/* Of a bulk allocator. */
	if (event->type == EVENT_ADDRESS && !event->address->rec.flags)
		holdings_allocate(&rig->holdings, event->address->address);
}
