// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "cases.h"
#include "execute.h"
#include "facts.h"
#include "lib/util.h"
#include "transfer.h"

static const struct step *step_at(const struct walk *walk, size_t done)
{
	if (walk->route == ROUTE_ANY || done >= walk->evidence->nr_steps)
		return NULL;
	return &walk->evidence->steps[done];
}

/* Returns. */

static bool can_be(const struct term *term, uint64_t bits, unsigned int size)
{
	return !low_bytes(term->bits ^ bits, min_u64(term->known, size));
}

static void leave(struct walk *walk, size_t done, struct state *state)
{
	struct block *block = walk->current;

	if (state->depth) {
		uint64_t function = state->frames[state->depth].call->function;
		uint64_t address = execute_return(state);

		if (state_result(state)->sources)
			state_result(state)->sources |= untraced_source(&walk->untraced, function);
		walk_reach(walk, ARM_FAILS, address, done, state);
		return;
	}
	block->result = *state_result(state);
	if (walk->route != ROUTE_ANY) {
		const struct node *call = walk->evidence->call;

		if (step_at(walk, done) || !can_be(block->result.term, call->raw, node_result_size(call)))
			return;
	}
	block->returns = true;
	block->may_store = state->may_store;
	block->must_store = state->must_store;
	walk->kept |= state->kept;
	if (walk->returned && walk->returned(walk, state))
		walk->over = true;
}

/* Calls. */

uint64_t untraced_source(struct untraced *untraced, uint64_t function)
{
	size_t at = 0;

	while (at < untraced->count && untraced->functions[at] != function)
		at++;
	if (!function || at == MAX_UNTRACED)
		return FROM_UNSEEN;
	untraced->functions[at] = function;
	untraced->count += at == untraced->count;
	return FROM_UNTRACED << at;
}

/* Whether a call of @callee would be in the tree. */
static bool would_be_seen(const struct walk *walk, const struct callee *callee)
{
	struct code *code = &walk->analysis->code;

	if (callee->site == ENTRY_PROBED)
		return true;
	if (walk->analysis->some_probed)
		return false;
	/* What is called through a pointer can nearly always be probed. */
	if (!callee->function)
		return true;
	/* A module's code is copied while it loads, before any of it has probes. */
	return callee->site == ENTRY_IDLE &&
	       code_callee(code, node_address(walk->evidence->call)).site == ENTRY_IDLE;
}

/* Whether @step was called from the innermost frame of @state, or from below it. */
static bool is_in_frame(const struct step *step, const struct state *state)
{
	if (!step || step->kind != STEP_CALL || step_nr_returns(step) < state->depth)
		return false;
	for (unsigned int depth = 0; depth < state->depth; depth++)
		if (step_return(step, depth) != state->frames[depth + 1].return_address)
			return false;
	return true;
}

static bool returns_to(const struct step *step, const struct state *state, uint64_t address)
{
	return is_in_frame(step, state) && step_nr_returns(step) > state->depth &&
	       step_return(step, state->depth) == address;
}

static const struct term *argument_of(const struct state *state, unsigned int index)
{
	return state->regs[state->arch->arguments[index]].term;
}

/* @node may be NULL. Another function has the arguments if a tail call came in between. */
static const struct term *result_of(const struct state *state, uint64_t address, uint64_t function,
				    const struct node *node)
{
	struct invocation call = { .function = node ? node_address(node) : function, .node = node };
	struct term result = { .kind = TERM_RESULT, .size = WORD, .number = state->identity,
			       .address = address, .call = &call };

	for (unsigned int i = 0; i < MAX_ARGUMENT_REGS; i++)
		call.arguments[i] = i < state->arch->nr_arguments && (!function || function == call.function) ?
				    argument_of(state, i) : state_unknown(state, address, 2 * NR_REGS + i);
	if (node && node_value(node).form != KS_FORM_NONE) {
		result.bits = node->raw;
		result.known = WORD;
	}
	return term_intern(state->terms, &result);
}

/* Notes which terms @step has the values of. Returns false if it contradicts one. */
static bool match_arguments(struct walk *walk, const struct step *step, const struct state *state)
{
	const uint64_t *saved = step->node->bytes;
	struct block *block = walk->current;

	memset(block->saved, 0, sizeof(block->saved));
	block->step = step;
	for (unsigned int i = 0; i < min_u64(step->node->probe->nr_args, state->arch->nr_arguments); i++) {
		block->saved[i] = argument_of(state, i);
		if (!can_be(block->saved[i], saved[i], WORD))
			return false;
	}
	return true;
}

/* Gives a NULL term if the step cannot be this call of @function, which may be 0. */
static struct value traced_result(struct walk *walk, const struct step *step, uint64_t address,
				  uint64_t function, struct state *state)
{
	const uint8_t *regs = state->arch->arguments;
	struct value result;

	if (!walk->ignores_arguments && !step->node->probe->syscall &&
	    (!function || function == step->address) && !match_arguments(walk, step, state))
		return (struct value){};
	result = state_value(state, result_of(state, address, function, step->node),
			     step->source ? step->source : FROM_UNSEEN);

	if (step->handed != NO_ARGUMENT)
		state->kept |= state->regs[regs[step->handed]].sources;
	for (unsigned int i = 0; step->may_echo && i < state->arch->nr_arguments; i++)
		state->kept |= state->regs[regs[i]].sources;
	if (step->echoes && state->regs[regs[step->handed]].sources)
		return state->regs[regs[step->handed]];
	if (step->echoes)
		result.sources = FROM_MEMORY;
	return result;
}

/* All that is known of a call that is no step is whether it returns its argument. */
static struct value untraced_result(struct walk *walk, uint64_t address, uint64_t return_address,
				    const struct callee *callee, const struct state *state)
{
	const struct evidence *evidence = walk->evidence;
	uint64_t source = FROM_UNSEEN;

	for (size_t i = 0; walk->route == ROUTE_ANY && evidence && i < evidence->nr_steps; i++) {
		const struct step *step = &evidence->steps[i];

		if (step->echoes && (step->address == callee->function ||
				     returns_to(step, state, return_address)))
			return state->regs[state->arch->arguments[step->handed]];
	}
	if (walk->route == ROUTE_ANY)
		return (struct value){ .term = state_unknown(state, address, 0), .sources = source };
	if (callee->site != ENTRY_PROBED && !node_faulted_below(evidence->call, return_address, callee->function))
		source = untraced_source(&walk->untraced, callee->function);
	return (struct value){ .term = result_of(state, address, callee->function, NULL),
			       .sources = source };
}

/*
 * Passes the steps inside an untraced callee that is not entered. It may have handed on the
 * errno of one, so that one's source is added to @sources.
 */
static size_t pass_nested(const struct walk *walk, size_t done, const struct state *state,
			  uint64_t return_address, uint64_t *sources)
{
	for (const struct step *step; (step = step_at(walk, done)); done++) {
		if (!returns_to(step, state, return_address) || step_nr_returns(step) == state->depth + 1)
			break;
		*sources = step->source ? step->source : *sources;
	}
	return done;
}

static bool is_entered(const struct walk *walk, const struct callee *callee, const struct state *state)
{
	for (size_t i = 0; state->depth + 1 < MAX_FRAMES && i < walk->untraced.count; i++)
		if (walk->untraced.functions[i] == callee->function)
			return walk->untraced.entered & FROM_UNTRACED << i;
	return false;
}

static void call(struct walk *walk, const struct instruction *instruction, struct state *state)
{
	struct callee callee = code_callee(&walk->analysis->code, jump_target(instruction));
	uint64_t next = next_address(instruction), nested = 0;
	size_t first = walk->current->done, done;
	struct value result;

	if (callee.never_returns)
		return;
	if (is_entered(walk, &callee, state)) {
		execute_enter(state, instruction,
			      result_of(state, instruction->address, callee.function, NULL)->call);
		walk_reach(walk, ARM_FAILS, callee.body, first, state);
		return;
	}
	done = pass_nested(walk, first, state, next, &nested);
	if (returns_to(step_at(walk, done), state, next)) {
		result = traced_result(walk, step_at(walk, done++), instruction->address, callee.function,
				       state);
	} else if (walk->route != ROUTE_EXACT || done > first || !would_be_seen(walk, &callee)) {
		result = untraced_result(walk, instruction->address, next, &callee, state);
		result.sources |= nested;
	} else {
		return;
	}
	if (!result.term)
		return;
	execute_call(state, instruction, callee.clobbers, result);
	walk_reach(walk, ARM_FAILS, next, done, state);
}

size_t transfer_resume(struct walk *walk, struct state *state)
{
	const struct step *first = walk->evidence->steps;
	uint64_t address = step_return(first, 0), sources = FROM_UNSEEN;
	size_t done = pass_nested(walk, 0, state, address, &sources);

	if (!done) {
		*state_result(state) = state_value(state, result_of(state, address, 0, first->node),
						   first->source ? first->source : FROM_UNSEEN);
		return 1;
	}
	state_result(state)->sources = sources;
	return done;
}

static bool is_tail_step(const struct step *step, const struct state *state)
{
	return is_in_frame(step, state) && step_nr_returns(step) == state->depth;
}

static void tail_call(struct walk *walk, uint64_t address, const struct callee *callee,
		      struct state *state)
{
	size_t done = walk->current->done;
	const struct step *step = step_at(walk, done);
	struct value result = {};

	if (is_tail_step(step, state) && (!callee->function || callee->function == step->address)) {
		result = traced_result(walk, step, address, callee->function, state);
		done++;
	} else if (walk->route != ROUTE_EXACT || !would_be_seen(walk, callee)) {
		result = untraced_result(walk, address, 0, callee, state);
	}
	if (!result.term)
		return;
	execute_call(state, &(struct instruction){ .address = address }, callee->clobbers, result);
	leave(walk, done, state);
}

/* Other jumps are followed, be they to a cold part, a thunk or a function that has no probe. */
bool transfer_tail_call(struct walk *walk, struct state *state)
{
	const struct block *block = walk->current;
	const struct step *step = step_at(walk, block->done);
	const struct node *own = walk->evidence ? walk->evidence->call : NULL;
	struct callee callee;

	if (state_has_frame(state) || code_real_address(&walk->analysis->code, block->address) != block->address ||
	    (own && block->address - node_address(own) - 1 < own->stack->frames[0].size - 1))
		return false;
	callee = code_callee(&walk->analysis->code, block->address);
	if (callee.site != ENTRY_PROBED &&
	    !(is_tail_step(step, state) && step->address == callee.function))
		return false;
	tail_call(walk, block->address, &callee, state);
	return true;
}

static void jump(struct walk *walk, const struct instruction *instruction, struct state *state)
{
	if (jump_target(instruction)) {
		walk_reach(walk, ARM_FAILS, jump_target(instruction), walk->current->done, state);
	} else if (state_has_frame(state) || instruction->left.index != NO_REG) {
		/* A jump table. */
		walk->unsure = true;
	} else {
		struct callee callee = code_callee(&walk->analysis->code, 0);

		tail_call(walk, instruction->address, &callee, state);
	}
}

static void dispatch(struct walk *walk, const struct instruction *instruction, const struct state *state)
{
	uint64_t cases = cases_of(&walk->analysis->code, state, instruction);

	if (cases)
		walk_reach(walk, ARM_FAILS, cases, walk->current->done, state);
	else
		walk->unsure = true;
}

/* Branches. */

static enum relation relation_on(const struct instruction *conditional, enum arm arm)
{
	return arm == ARM_HOLDS ? conditional->condition : negation(conditional->condition);
}

uint64_t take_arm(struct state *state, const struct instruction *conditional, enum arm arm)
{
	struct flags flags = flags_tested(state, conditional);
	const struct term *condition = condition_of(state, &flags, relation_on(conditional, arm));

	if (condition)
		facts_assume(state, &flags, condition);
	if (conditional->operation == OP_JUMP_IF)
		return arm == ARM_HOLDS ? jump_target(conditional) : next_address(conditional);
	if (arm == ARM_HOLDS)
		execute(state, conditional);
	else
		execute_otherwise(state, conditional);
	return next_address(conditional);
}

static bool site_allows(const struct walk *walk, const struct instruction *conditional, const struct step *site,
			enum arm arm)
{
	const struct ks_rec_branch *hit = step_site(site);

	if (conditional->tested.kind == OPERAND_NONE)
		return code_arch(&walk->analysis->code)->holds(conditional->condition, hit->flags) == arm;
	return conditional->operation != OP_JUMP_IF ||
	       hit->to == (arm == ARM_HOLDS ? jump_target(conditional) : next_address(conditional));
}

static bool pins_allow(const struct map *pinned, const struct instruction *conditional,
		       const struct term *condition, enum arm arm)
{
	uintptr_t pin = (uintptr_t)map_get(pinned, conditional->address);
	uint64_t test = term_memory_test(condition);

	if (pin)
		return pin == arm + 1;
	if (!condition || !test)
		return true;
	pin = (uintptr_t)map_get(pinned, test);
	return !pin || pin == condition->relation + 1;
}

/* @site is this instruction's step, or NULL. */
static bool evidence_allows(const struct walk *walk, const struct instruction *conditional,
			    const struct step *site, const struct term *condition, enum arm arm)
{
	if (walk->route == ROUTE_ANY)
		return !walk->pinned || !walk->current->edges[arm].open ||
		       pins_allow(walk->pinned, conditional, condition, arm);
	if (site && !site_allows(walk, conditional, site, arm))
		return false;
	return !condition || !condition->known || condition->bits;
}

/*
 * "if (failed)" after "failed = true" only repeats an earlier test. "if (n > 8)" after "n = 100"
 * or after "if (n > 100)" is one in its own right, though its arm follows from the path.
 */
static void note_bound(struct edge *edge, const struct instruction *conditional, enum arm arm,
		       const struct state *state, const struct flags *flags)
{
	enum relation relation = relation_on(conditional, arm);
	enum relation even = relation & ~1;

	if (!edge->condition || flags->kind != FLAGS_DIFFERENCE || !flags->right->fixed ||
	    extend_sign(flags->right->bits, flags->size) <= 1 || facts_have(state, edge->condition) ||
	    (even != REL_BELOW && even != REL_BELOW_OR_EQUAL && even < REL_LESS))
		return;
	edge->bounds = true;
	if (edge->condition->kind == TERM_CONSTANT)
		edge->condition = term_intern(state->terms, &(struct term){
			.kind = TERM_COMPARE, .relation = relation, .size = 1, .number = flags->size,
			.address = flags->address,
			.left = flags->left.term, .right = flags->right,
		});
}

/* A second run's probe on a comparison has the values of its operands. */
static void note_operands(struct walk *walk, const struct instruction *instruction, const struct step *site,
			  const struct state *state)
{
	struct block *block = walk->current;

	memset(block->saved, 0, sizeof(block->saved));
	block->step = site;
	for (size_t i = 0; i < ARRAY_SIZE(step_site(site)->operands); i++) {
		const struct operand *operand = compared_operand(instruction, i);

		if (!operand || !(step_site(site)->read & 1 << i))
			continue;
		/* See readable() in sites.c. */
		if (operand->kind == OPERAND_REGISTER && operand->reg != NO_REG)
			block->saved[i] = state->regs[operand->reg].term;
		else
			block->saved[i] = operand_value(state, instruction, operand).term;
	}
}

static void branch(struct walk *walk, const struct instruction *conditional, const struct step *site,
		   const struct state *state)
{
	struct block *block = walk->current;
	struct flags flags = flags_tested(state, conditional);
	bool allowed[NR_ARMS];

	if (site)
		note_operands(walk, conditional, site, state);
	for (enum arm arm = 0; arm < NR_ARMS; arm++) {
		block->edges[arm].condition = condition_of(state, &flags, relation_on(conditional, arm));
		allowed[arm] = !block->edges[arm].condition ||
			       facts_allow(state, block->edges[arm].condition);
	}
	/* The next instruction comes last, so a search tries it first: it is the likely way. */
	for (enum arm arm = NR_ARMS; arm--;) {
		struct edge *edge = &block->edges[arm];
		struct state after;

		edge->open = allowed[!arm];
		if (!allowed[arm] || !evidence_allows(walk, conditional, site, edge->condition, arm))
			continue;
		if (!edge->open)
			note_bound(edge, conditional, arm, state, &flags);
		after = *state;
		walk_reach(walk, arm, take_arm(&after, conditional, arm), block->done + !!site, &after);
	}
}

static void compare(struct walk *walk, const struct instruction *instruction, const struct step *site,
		    struct state *state)
{
	note_operands(walk, instruction, site, state);
	execute(state, instruction);
	walk_reach(walk, ARM_FAILS, next_address(instruction), walk->current->done + 1, state);
}

/*
 * BUG() and WARN() are the same instruction, and after a BUG() comes unrelated code. So a path
 * goes on only if the evidence has the trap, or might not have it.
 */
static bool may_warn_unseen(const struct walk *walk)
{
	if (walk->route == ROUTE_ANY)
		return walk->passes_warnings;
	return walk->route == ROUTE_LOOSE || walk->analysis->some_probed || walk->analysis->has_warned;
}

static void warn(struct walk *walk, const struct instruction *trap, struct state *state)
{
	size_t done = walk->current->done;
	const struct step *step = step_at(walk, done);

	if (step && step->kind == STEP_WARNING && step->address == trap->address)
		done++;
	else if (!may_warn_unseen(walk))
		return;
	execute(state, trap);
	walk_reach(walk, ARM_FAILS, next_address(trap), done, state);
}

bool transfer(struct walk *walk, const struct instruction *instruction, struct state *state)
{
	const struct step *site = NULL;

	/* An instruction that was seen once has a probe, so it cannot run unseen. */
	if (walk->route != ROUTE_ANY && map_get(&walk->evidence->sites, instruction->address)) {
		site = step_at(walk, walk->current->done);
		if (!site || site->kind != STEP_SITE || site->address != instruction->address)
			return true;
	}
	if (is_conditional(instruction))
		branch(walk, instruction, site, state);
	else if (instruction->operation == OP_CALL)
		call(walk, instruction, state);
	else if (instruction->operation == OP_JUMP)
		jump(walk, instruction, state);
	else if (instruction->operation == OP_SWITCH)
		dispatch(walk, instruction, state);
	else if (instruction->operation == OP_RETURN)
		leave(walk, walk->current->done, state);
	else if (instruction->operation == OP_WARN)
		warn(walk, instruction, state);
	else if (site && instruction->operation != OP_TRAP)
		compare(walk, instruction, site, state);
	else
		return instruction->operation == OP_TRAP;
	return true;
}
