// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "lib/util.h"
#include "script.h"
#include "stream/identity.h"

/* Of a call with more callees, only the end is replayed. */
#define MAX_STEPS 400

bool node_is_callee(const struct node *node)
{
	if (!node_is_call(node) || node->interrupt)
		return false;
	for (size_t i = 1; i < node->stack->nr_frames; i++)
		if (node->stack->frames[i].exact)
			return false;
	return true;
}

bool node_returns_as(const struct node *node, const struct node *other)
{
	struct ks_value value = node_value(node), wanted = node_value(other);

	if (value.outcome != KS_OUTCOME_OK && wanted.outcome != KS_OUTCOME_OK)
		return value.outcome == wanted.outcome;
	/* Some functions carry an errno in an unsigned int. */
	return (value.form == KS_FORM_UNSIGNED || value.outcome != KS_OUTCOME_OK) &&
	       ks_is_errno((int32_t)value.bits) && (uint32_t)value.bits == (uint32_t)wanted.bits;
}

enum reg node_handed(const struct node *node, const struct node *failed)
{
	const uint64_t *args = node->bytes;
	int32_t error = (int32_t)failed->raw;

	for (enum reg i = 0; error && i < node->probe->nr_args && i < NR_ARGUMENT_REGS; i++)
		if (!node->probe->syscall &&
		    ks_value_of_argument(node->probe->args[i], args[i]).outcome == -error)
			return i;
	return NO_REG;
}

uint64_t node_address(const struct node *node)
{
	const struct frame *entry = node->stack->frames;

	return node->stack->nr_frames ? entry->address - entry->offset : 0;
}

static struct step step_of(struct analysis *analysis, const struct node *node, const struct node *failed)
{
	const struct stack *stack = node->stack;
	struct step step = { .callee = node_address(node), .result = value_unknown(FROM_UNSEEN),
			     .handed = NO_REG };

	if (stack->nr_frames > 1)
		step.site = stack->frames[stack->nr_frames - 1].address;
	/* With a function in between that has no probe, the caller got that one's result. */
	if (stack->nr_frames > 2 || !node->returned)
		return step;
	step.result = (struct value){ node->raw, .known = sizeof(node->raw) };
	if ((uint32_t)node->raw == (uint32_t)failed->raw)
		step.result.sources = FROM_UNSEEN;
	step.handed = node_handed(node, failed);
	step.may_echo = !node->probe->nr_args && node_returns_as(node, failed);
	step.echoes = step.handed != NO_REG && node_returns_as(node, failed) &&
		      flow_echoes(analysis, node);
	return step;
}

static void add_step(struct script *script, const struct node *node, struct step step)
{
	size_t at = script->nr_steps;

	/* One call of a function without a probe can hold many that have one. */
	if (at && script->steps[at - 1].site == step.site && !script->steps[at - 1].result.known) {
		at--;
		if (!step.result.known && !node_returns_as(node, script->failed) &&
		    node_returns_as(script->nodes[at], script->failed))
			return;
	}
	script->steps[at] = step;
	script->nodes[at] = node;
	script->nr_steps = at + 1;
}

/* The latest has the lowest bit. */
static void mark_suspects(struct script *script)
{
	unsigned int count = 0;

	for (size_t i = script->nr_steps; i-- && count < MAX_SUSPECTS;)
		if (!script->steps[i].echoes && node_returns_as(script->nodes[i], script->failed))
			script->steps[i].result.sources = FROM_CALLEE << count++;
}

bool script_write(struct analysis *analysis, struct script *script)
{
	size_t count = 0, room;

	for_each_child(child, script->call)
		count += node_is_callee(child);
	room = min_u64(count, MAX_STEPS);
	script->from_start = count == room && !script->call->lost;
	script->handed = node_handed(script->call, script->failed);
	script->steps = xcalloc(room + 1, sizeof(*script->steps));
	script->nodes = xcalloc(room + 1, sizeof(const struct node *));
	for_each_child(child, script->call) {
		if (!node_is_callee(child) || count-- > room)
			continue;
		if (!child->stack->nr_frames || child->stack->truncated || child->stack->incomplete)
			return false;
		add_step(script, child, step_of(analysis, child, script->failed));
	}
	mark_suspects(script);
	return node_address(script->call) && (script->from_start || script->steps[0].site);
}

void script_free(struct script *script)
{
	free(script->steps);
	free(script->nodes);
}

/* Addresses differ from call to call, and code seldom cares how. */
static uint64_t kind_of_result(const struct node *node)
{
	struct ks_value value = node_value(node);

	return value.bits + KS_MAX_ERRNO > UINT32_MAX ? UINT32_MAX : value.bits;
}

uint64_t script_identity(const struct script *script)
{
	uint64_t hash = identity_add(node_address(script->call), kind_of_result(script->call));

	hash = identity_add(identity_add(hash, script->failed->raw), script->handed);
	hash = identity_add(hash, (script->call->flags & KS_NODE_PRUNED) << 1 | script->from_start);
	for (size_t i = 0; i < script->nr_steps; i++) {
		const struct step *step = &script->steps[i];

		hash = identity_add(identity_add(hash, step->site), kind_of_result(script->nodes[i]));
		hash = identity_add(hash, (uint64_t)step->result.sources << 1 | script->nodes[i]->no_errno);
		hash = identity_add(hash, step->handed << 2 | step->echoes << 1 | !step->result.known);
	}
	return hash;
}
