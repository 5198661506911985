// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "evidence.h"
#include "flow.h"
#include "lib/util.h"
#include "state.h"

/* Of a call with more steps, only the end is walked. */
#define MAX_CALLS	400
#define MAX_STEPS	4000

#define WARNING		"WARNING: "

static bool is_site(const struct node *node)
{
	return node->kind == KS_NODE_BRANCH && node->size >= sizeof(struct ks_rec_branch);
}

bool node_has_sites(const struct node *call)
{
	for_each_child(child, call)
		if (is_site(child))
			return true;
	return false;
}

/* For a call that an exception's handler made: the frame of the instruction that raised it. */
static const struct frame *trap_frame(const struct node *node)
{
	if (!node_is_call(node) || node->interrupt)
		return NULL;
	for (size_t i = node->stack->nr_frames; i-- > 1;)
		if (node->stack->frames[i].exact)
			return &node->stack->frames[i];
	return NULL;
}

static const struct frame *last_frame(const struct node *node)
{
	return &node->stack->frames[node->stack->nr_frames - 1];
}

bool node_faulted_below(const struct node *call, uint64_t address, uint64_t function)
{
	for_each_child(child, call) {
		const struct frame *last = trap_frame(child) ? last_frame(child) : NULL;

		/* A callee that has no frame leaves no return address in a chain of them. */
		if (last && (last->address == address || (last->exact && last->address - last->offset == function)))
			return true;
	}
	return false;
}

static struct step call_step(struct analysis *analysis, const struct node *node, const struct node *goal)
{
	struct step step = { .kind = STEP_CALL, .node = node, .address = node_address(node),
			     .handed = node_handed(code_arch(&analysis->code), node, goal) };

	if (node->returned && node_returns_as(node, goal)) {
		step.may_echo = !node->probe->nr_args;
		step.echoes = step.handed != NO_ARGUMENT && flow_echoes(analysis, node);
	}
	return step;
}

static void add_step(struct evidence *evidence, struct step step)
{
	evidence->steps = xgrow(evidence->steps, evidence->nr_steps, sizeof(step));
	evidence->steps[evidence->nr_steps++] = step;
}

static void add_trap(struct analysis *analysis, struct evidence *evidence, const struct node *node)
{
	const struct frame *frame = trap_frame(node);
	const struct step *last = evidence->nr_steps ? &evidence->steps[evidence->nr_steps - 1] : NULL;
	const struct instruction *trap;

	/* Where the trap's own calls cannot be hooked, only its message shows it. */
	if (node->kind == KS_NODE_MESSAGE && node->size > strlen(WARNING) && !memcmp(node->bytes, WARNING, strlen(WARNING)))
		analysis->has_warned = true;
	if (!frame || frame != last_frame(node))
		return;
	trap = code_at(&analysis->code, frame->address);
	if (!trap || trap->operation != OP_WARN) {
		evidence->faulted |= !!link_of(node).site;
		return;
	}
	analysis->has_warned = true;
	if (!last || last->kind != STEP_WARNING || last->address != frame->address)
		add_step(evidence, (struct step){ .kind = STEP_WARNING, .node = node,
						  .address = frame->address });
}

static bool is_nested(const struct step *step)
{
	return step->kind == STEP_CALL && step_nr_returns(step) > 1;
}

/* One call of a function without a probe, such as sort(), can hold any number that have one. */
static void thin_out(struct evidence *evidence)
{
	size_t kept = 0;

	for (size_t i = 0; i < evidence->nr_steps; i++) {
		const struct step *step = &evidence->steps[i];

		if (i + 1 < evidence->nr_steps && is_nested(step) && is_nested(step + 1) &&
		    step_return(step, 0) == step_return(step + 1, 0) &&
		    !node_returns_as(step->node, evidence->goal))
			continue;
		evidence->steps[kept++] = *step;
	}
	evidence->thinned = kept < evidence->nr_steps;
	evidence->nr_steps = kept;
}

static void keep_end(struct evidence *evidence)
{
	size_t first = evidence->nr_steps, calls = 0;

	while (first && evidence->nr_steps - first < MAX_STEPS && calls < MAX_CALLS)
		calls += evidence->steps[--first].kind == STEP_CALL;
	if (!first)
		return;
	evidence->from_start = false;
	evidence->nr_steps -= first;
	memmove(evidence->steps, evidence->steps + first, evidence->nr_steps * sizeof(struct step));
}

static void mark_suspects(struct evidence *evidence)
{
	unsigned int count = 0;

	for (size_t i = evidence->nr_steps; i-- && count < MAX_SUSPECTS;) {
		struct step *step = &evidence->steps[i];

		if (step->kind == STEP_CALL && !step->echoes &&
		    node_returns_as(step->node, evidence->goal))
			step->source = FROM_CALLEE << count++;
	}
}

bool evidence_gather(struct analysis *analysis, struct evidence *evidence, const struct map *reachable)
{
	size_t calls = 0;

	evidence->from_start = !evidence->call->lost;
	for_each_child(child, evidence->call) {
		const struct ks_rec_branch *site = child->bytes;

		if (is_site(child) && reachable && map_get(reachable, site->from)) {
			add_step(evidence, (struct step){ .kind = STEP_SITE, .node = child,
							  .address = site->from });
			map_put(&evidence->sites, site->from, evidence);
		} else if (node_is_callee(child)) {
			if (link_of(child).broken)
				return false;
			add_step(evidence, call_step(analysis, child, evidence->goal));
			calls++;
		} else {
			add_trap(analysis, evidence, child);
		}
	}
	if (calls > MAX_CALLS)
		thin_out(evidence);
	keep_end(evidence);
	mark_suspects(evidence);
	if (!evidence->from_start && (!evidence->nr_steps || (evidence->steps->kind == STEP_CALL &&
							      !step_nr_returns(evidence->steps))))
		return false;
	return node_address(evidence->call);
}

/* Addresses differ from call to call, and code seldom cares how. */
static uint64_t kind_of_value(enum ks_type type, uint64_t raw)
{
	struct ks_value value = ks_value_of(ks_type_is_string(type) ? KS_TYPE_PTR : type, raw);

	if (value.form != KS_FORM_POINTER || value.outcome != KS_OUTCOME_OK)
		return value.bits;
	/* That of a program is checked for its alignment. */
	return (int64_t)raw < 0 ? UINT32_MAX : UINT32_MAX + 1ULL + raw % 4096;
}

static uint64_t add_call(uint64_t hash, const struct node *call)
{
	const uint64_t *args = call->bytes;

	hash = map_mix(hash, kind_of_value(call->probe->ret, call->raw) << 1 | call->no_errno);
	for (unsigned int i = 0; i < call->probe->nr_args; i++) {
		hash = map_mix(hash, kind_of_value(call->probe->args[i], args[i]));
		for (unsigned int earlier = 0; earlier < i; earlier++)
			hash = map_mix(hash, args[earlier] == args[i]);
	}
	return hash;
}

uint64_t evidence_identity(const struct evidence *evidence)
{
	const struct node *call = evidence->call;
	uint64_t hash = add_call(map_mix(map_mix(0, node_address(call)), evidence->goal->raw), call);

	hash = map_mix(hash, (call->flags & KS_NODE_PRUNED) << 3 | (call == evidence->goal) << 2 |
			     evidence->faulted << 1 | evidence->from_start);
	for (size_t i = 0; i < evidence->nr_steps; i++) {
		const struct step *step = &evidence->steps[i];

		hash = map_mix(hash, step->address);
		if (step->kind != STEP_CALL)
			continue;
		for (size_t depth = 0; depth < step_nr_returns(step); depth++)
			hash = map_mix(hash, step_return(step, depth));
		hash = add_call(map_mix(hash, step->source << 1 | step->echoes), step->node);
	}
	/* What the steps do not have, but a walk looks at. */
	for_each_child(child, call) {
		const uint64_t *words = child->bytes;

		for (size_t i = 0; is_site(child) && i < sizeof(struct ks_rec_branch) / WORD; i++)
			hash = map_mix(hash, words[i]);
		if (trap_frame(child))
			hash = map_mix(hash, last_frame(child)->address);
	}
	return evidence->thinned ? map_mix(hash, call->descendants) : hash;
}

void evidence_free(struct evidence *evidence)
{
	free(evidence->steps);
	map_free(&evidence->sites, NULL);
}
