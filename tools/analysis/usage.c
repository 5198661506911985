// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "execute.h"
#include "lib/util.h"
#include "stream/identity.h"
#include "usage.h"
#include "transfer.h"

/* The value that a walk follows. */
#define FROM_FOLLOWED	FROM_CALLEE
/* How many levels of callees are asked for their results. */
#define MAX_LEVELS	3
#define MAX_USAGES	65536
/* No answer is 0 in the map. */
#define ANSWERED	(1U << 31)

static void remember(struct analysis *analysis, uint64_t key, unsigned int answer)
{
	if (analysis->usages.count == MAX_USAGES)
		map_free(&analysis->usages, NULL);
	map_put(&analysis->usages, key, (void *)(uintptr_t)(answer | ANSWERED));
}

static bool recall(const struct analysis *analysis, uint64_t key, unsigned int *answer)
{
	uintptr_t known = (uintptr_t)map_get(&analysis->usages, key);

	*answer = known & ~ANSWERED;
	return known;
}

/* These walks know nothing of the frame's size, so they follow a tail call. */
static void walk_from(struct walk *walk, struct analysis *analysis, uint64_t address, struct state *state)
{
	walk->analysis = analysis;
	walk->route = ROUTE_ANY;
	walk_run(walk, address, state);
	walk_free(walk);
	terms_free(state->terms);
}

/* -1 is left out: it is EPERM, but more often "none", "less" or a mask. */
static bool is_errno_constant(uint64_t bits, unsigned int size)
{
	int64_t number = extend_sign(bits, size);

	return size >= sizeof(uint32_t) && ks_is_errno(number) && number != -1;
}

struct usage_walk {
	struct walk walk;
	unsigned int usage;
};

static bool is_followed(const struct state *state, struct value value)
{
	return value.sources & FROM_FOLLOWED && state_has_goal(state, value);
}

static bool holds_followed(const struct state *state, unsigned int reg)
{
	return reg != NO_REG && is_followed(state, state->regs[reg]);
}

static bool is_followed_operand(const struct state *state, const struct operand *operand)
{
	return operand->kind == OPERAND_REGISTER && holds_followed(state, operand->reg);
}

static bool is_live(const struct state *state)
{
	for (unsigned int reg = 0; reg < state->arch->nr_regs; reg++)
		if (holds_followed(state, reg))
			return true;
	for (size_t i = 0; i < state->nr_slots; i++)
		if (is_followed(state, state->slots[i].value))
			return true;
	return state->matched ||
	       (state->flags.kind != FLAGS_UNKNOWN && is_followed(state, state->flags.left));
}

static unsigned int usage_of_test(const struct state *state, const struct instruction *test)
{
	const struct flags tested = flags_tested(state, test), *flags = &tested;
	bool for_equality = test->condition == REL_EQUAL || test->condition == REL_NOT_EQUAL;
	int64_t right;

	if (flags->kind != FLAGS_DIFFERENCE || !flags->right->fixed || !is_followed(state, flags->left))
		return 0;
	right = extend_sign(flags->right->bits, flags->size);
	if (!right)
		return for_equality ? USE_ZERO_TEST : USE_SIGN_TEST;
	if (for_equality && is_errno_constant(right, flags->size))
		return USE_ERRNO_TEST;
	if (right == -KS_MAX_ERRNO || right == -KS_MAX_ERRNO - 1)
		return USE_ERRNO_TEST;
	return USE_OTHER_TEST;
}

/* Registers that a call may change no longer hold the value afterwards. */
static unsigned int usage_of_call(struct state *state, const struct instruction *call)
{
	const struct arch *arch = state->arch;
	unsigned int usage = 0;

	for (unsigned int i = 0; i < arch->nr_arguments; i++)
		if (holds_followed(state, arch->arguments[i]))
			usage = USE_HANDED;
	for (unsigned int reg = 0; reg < state->arch->nr_regs; reg++)
		if (arch->caller_saved & REG_BIT(reg) && holds_followed(state, reg))
			state->regs[reg] = (struct value){
				.term = state_unknown(state, call->address, reg),
			};
	return usage;
}

static unsigned int usage_of(const struct instruction *instruction, struct state *state)
{
	const struct operand *to = &instruction->to, *left = &instruction->left;
	const struct operand *right = &instruction->right;

	switch (instruction->operation) {
	case OP_JUMP_IF:
	case OP_COMPARE_IF:
	case OP_MOVE_IF:
	case OP_SET_IF:
		return usage_of_test(state, instruction);
	case OP_CALL:
		return usage_of_call(state, instruction);
	case OP_MOVE:
		if (to->kind != OPERAND_MEMORY ||
		    !(is_followed_operand(state, left) || is_followed_operand(state, &instruction->second)))
			return 0;
		if (to->reg != NO_REG && state->regs[to->reg].term->kind == TERM_STACK)
			return 0;
		return USE_STORED;
	case OP_ADD:
	case OP_SUBTRACT:
		/* With a constant, it may be a switch that looks for errnos. */
		if (to->kind == OPERAND_NONE || left->kind == OPERAND_NUMBER ||
		    right->kind == OPERAND_NUMBER)
			return 0;
		return is_followed_operand(state, left) || is_followed_operand(state, right) ?
		       USE_COMPUTED : 0;
	case OP_ADDRESS:
		return left->index != NO_REG && holds_followed(state, left->reg) ? USE_COMPUTED : 0;
	default:
		return 0;
	}
}

static enum visit note_usage(struct walk *walk, const struct instruction *instruction,
			     struct state *state)
{
	unsigned int *all = &container_of(walk, struct usage_walk, walk)->usage, usage;

	if (!is_live(state))
		return VISIT_STOP;
	if (instruction->operation == OP_RETURN) {
		*all |= holds_followed(state, state->arch->result) ? USE_RETURNED : 0;
		return VISIT_STOP;
	}
	usage = usage_of(instruction, state);
	if (is_tail_call(&walk->analysis->code, instruction))
		usage = usage_of_call(state, instruction);
	if (usage & (USE_STORED | USE_HANDED) && *all & (USE_ZERO_TEST | USE_SIGN_TEST))
		usage |= USE_REPORTED;
	*all |= usage;
	return VISIT_RUN;
}

unsigned int usage_at(struct analysis *analysis, uint64_t site, int32_t result)
{
	uint64_t key = identity_add(identity_add(0, site), (uint32_t)result);
	struct usage_walk found = { .walk.visit = note_usage };
	struct terms terms = {};
	struct state state;

	if (code_is_empty(&analysis->code))
		return USE_UNKNOWN;
	if (recall(analysis, key, &found.usage))
		return found.usage;
	state_init(&state, code_arch(&analysis->code), &terms, result, sizeof(result), false);
	*state_result(&state) = state_value(&state, term_constant(&terms, (int64_t)result), FROM_FOLLOWED);
	walk_from(&found.walk, analysis, site, &state);
	found.usage |= found.walk.lacks_code ? USE_UNKNOWN : 0;
	remember(analysis, key, found.usage);
	return found.usage;
}

/* A state follows one number, so -EINVAL stands for every errno here. */
struct results_walk {
	struct walk walk;
	uint64_t sources;		/* of the results */
	struct untraced callees;
	bool has_mask;			/* the instruction before this one left 0 or all ones */
};

static void load_errno(struct state *state, struct instruction load)
{
	load.operation = OP_MOVE;
	load.left = (struct operand){ .kind = OPERAND_NUMBER, .size = load.to.size, .number = -EINVAL };
	state->matched = FROM_FOLLOWED;
	execute(state, &load);
	state->matched = 0;
}

static enum visit note_result(struct walk *walk, const struct instruction *instruction,
			      struct state *state)
{
	struct results_walk *found = container_of(walk, struct results_walk, walk);
	enum operation operation = instruction->operation;
	bool masked = found->has_mask && operation == OP_AND;
	const struct operand *to = &instruction->to;
	const struct operand *from = masked ? &instruction->right : &instruction->left;

	found->has_mask = operation == OP_SUBTRACT_BORROW || operation == OP_SHIFT_SIGNED ||
			  (operation == OP_SUBTRACT && from->kind == OPERAND_NUMBER);
	state->matched = 0;
	if (operation == OP_RETURN) {
		found->sources |= state_result(state)->sources;
		walk->over = found->sources & FROM_FOLLOWED;
		return VISIT_STOP;
	}
	if (operation == OP_CALL) {
		struct callee callee = code_callee(&walk->analysis->code,
							   jump_target(instruction));

		execute_call(state, instruction, callee.clobbers, (struct value){
			.term = state_unknown(state, instruction->address, state->arch->result),
			.sources = untraced_source(&found->callees, callee.function),
		});
		return VISIT_SKIP;
	}
	/* "return bad ? -EBUSY : 0" can be "sbb %eax,%eax; and $-16,%eax". */
	if ((operation == OP_MOVE || masked) && from->kind == OPERAND_NUMBER &&
	    is_errno_constant(from->number, to->size)) {
		load_errno(state, *instruction);
		return VISIT_SKIP;
	}
	if (operation >= OP_ADD && to->kind == OPERAND_REGISTER && to->reg != NO_REG) {
		execute(state, instruction);
		state->regs[to->reg].sources = 0;
		return VISIT_SKIP;
	}
	return VISIT_RUN;
}

static unsigned int find_results(struct analysis *analysis, uint64_t address, unsigned int levels)
{
	uint64_t key = identity_add(identity_add(levels, address), 0);
	struct results_walk found = { .walk.visit = note_result };
	struct terms terms = {};
	unsigned int results;
	struct state state;

	if (recall(analysis, key, &results))
		return results;
	state_init(&state, code_arch(&analysis->code), &terms, -EINVAL, sizeof(int), false);
	for (unsigned int i = 0; i < state.arch->nr_arguments; i++)
		state.regs[state.arch->arguments[i]].sources = FROM_ARGUMENT;
	walk_from(&found.walk, analysis, code_callee(&analysis->code, address).body, &state);

	results = (found.sources & FROM_FOLLOWED ? RETURNS_ERRNO : 0) |
		  (found.sources & FROM_ARGUMENT ? RETURNS_ARGUMENT : 0) |
		  (found.walk.lacks_code ? RETURNS_UNKNOWN : 0);
	if (found.sources & (FROM_MEMORY | FROM_UNSEEN) || found.walk.unsure)
		results |= RETURNS_OPAQUE;
	for (size_t i = 0; levels > 1 && i < found.callees.count && !(results & RETURNS_ERRNO); i++)
		if (found.sources & FROM_UNTRACED << i)
			results |= find_results(analysis, found.callees.functions[i], levels - 1) &
				   ~RETURNS_ARGUMENT;
	remember(analysis, key, results);
	return results;
}

unsigned int results_of(struct analysis *analysis, uint64_t address)
{
	if (code_is_empty(&analysis->code))
		return RETURNS_UNKNOWN;
	return find_results(analysis, address, MAX_LEVELS);
}
