// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "lib/util.h"
#include "state.h"
#include "stream/identity.h"
#include "usage.h"
#include "walk.h"

/* The value that a walk follows. */
#define FROM_FOLLOWED	FROM_CALLEE
/* How many callees of a function, and how many levels of them, are asked for their results. */
#define MAX_CALLEES	24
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

/* These walks know nothing of the frame's size. At this depth, they follow a tail call. */
static void walk_from(struct walk *walk, struct analysis *analysis, uint64_t address,
		      struct machine *machine)
{
	walk->code = &analysis->code;
	walk->route = ROUTE_LOOSE;
	machine->regs[RSP].bits = INT32_MIN;
	walk_run(walk, address, 0, machine);
	walk_free(walk);
}

/* A return thunk against speculation calls code that returns for it, and has a trap next. */
static bool returns(struct walk *walk, const struct instruction *instruction, uint64_t next)
{
	const struct instruction *after;

	if (instruction->operation != OP_CALL)
		return instruction->operation == OP_RETURN;
	after = code_at(walk->code, next);
	return after && after->operation == OP_TRAP;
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

static bool is_followed(const struct machine *machine, struct value value)
{
	return value.sources & FROM_FOLLOWED && machine_has_errno(machine, value);
}

static bool holds_followed(const struct machine *machine, enum reg reg)
{
	return reg != NO_REG && is_followed(machine, machine->regs[reg]);
}

static bool is_followed_operand(const struct machine *machine, const struct operand *operand)
{
	return operand->kind == OPERAND_REGISTER && holds_followed(machine, operand->reg);
}

static bool is_live(const struct machine *machine)
{
	for (enum reg reg = 0; reg < NR_REGS; reg++)
		if (holds_followed(machine, reg))
			return true;
	for (size_t i = 0; i < machine->nr_slots; i++)
		if (is_followed(machine, machine->slots[i].value))
			return true;
	return machine->matched ||
	       (machine->flags.operation != OP_OTHER && is_followed(machine, machine->flags.left));
}

static unsigned int usage_of_test(const struct machine *machine, enum condition condition)
{
	const struct flags *flags = &machine->flags;
	int64_t right = extend_sign(flags->right, flags->size);

	if (flags->operation != OP_COMPARE || !is_followed(machine, flags->left))
		return 0;
	if (!right)
		return condition == IF_EQUAL ? USE_ZERO_TEST : USE_SIGN_TEST;
	if (condition == IF_EQUAL && is_errno_constant(flags->right, flags->size))
		return USE_ERRNO_TEST;
	if (right == -KS_MAX_ERRNO || right == -KS_MAX_ERRNO - 1)
		return USE_ERRNO_TEST;
	return USE_OTHER_TEST;
}

/* Registers that a call may change no longer hold the value afterwards. */
static unsigned int usage_of_call(struct machine *machine)
{
	unsigned int usage = 0;

	for (enum reg reg = 0; reg < NR_REGS; reg++) {
		if (!holds_followed(machine, reg) || (reg > RAX && reg != R10 && reg != R11))
			continue;
		if (reg < NR_ARGUMENT_REGS)
			usage = USE_HANDED;
		machine->regs[reg] = value_unknown(0);
	}
	return usage;
}

static unsigned int usage_of(const struct instruction *instruction, struct machine *machine)
{
	const struct operand *to = &instruction->to, *from = &instruction->from;

	switch (instruction->operation) {
	case OP_JUMP_IF:
	case OP_MOVE_IF:
	case OP_SET_IF:
		return usage_of_test(machine, instruction->condition);
	case OP_CALL:
		return usage_of_call(machine);
	case OP_MOVE:
		if (to->kind != OPERAND_MEMORY || !is_followed_operand(machine, from))
			return 0;
		return to->reg != NO_REG && machine->regs[to->reg].on_stack ? 0 : USE_STORED;
	case OP_ADD:
	case OP_SUBTRACT:
		/* With a constant, it may be a switch that looks for errnos. */
		if (from->kind == OPERAND_NUMBER)
			return 0;
		return is_followed_operand(machine, to) || is_followed_operand(machine, from) ?
		       USE_COMPUTED : 0;
	case OP_ADDRESS:
		return from->indexed && holds_followed(machine, from->reg) ? USE_COMPUTED : 0;
	default:
		return 0;
	}
}

static bool is_tail_call(struct walk *walk, const struct instruction *instruction)
{
	bool probed;

	return instruction->operation == OP_JUMP && jump_target(instruction) &&
	       function_body(walk->code, jump_target(instruction), &probed);
}

static enum visit note_usage(struct walk *walk, const struct instruction *instruction,
			     uint64_t next, struct machine *machine)
{
	unsigned int *all = &container_of(walk, struct usage_walk, walk)->usage, usage;

	if (!is_live(machine))
		return VISIT_STOP;
	if (returns(walk, instruction, next)) {
		*all |= holds_followed(machine, RAX) ? USE_RETURNED : 0;
		return VISIT_STOP;
	}
	usage = is_tail_call(walk, instruction) ? usage_of_call(machine) : usage_of(instruction, machine);
	if (usage & (USE_STORED | USE_HANDED) && *all & (USE_ZERO_TEST | USE_SIGN_TEST))
		usage |= USE_REPORTED;
	*all |= usage;
	return VISIT_RUN;
}

unsigned int usage_at(struct analysis *analysis, uint64_t site, int32_t result)
{
	uint64_t key = identity_add(identity_add(0, site), (uint32_t)result);
	struct usage_walk found = { .walk.visit = note_usage };
	struct machine machine;

	if (code_is_empty(&analysis->code))
		return USE_UNKNOWN;
	if (recall(analysis, key, &found.usage))
		return found.usage;
	machine_init(&machine, result);
	machine.regs[RAX] = machine_number(&machine, (int64_t)result, FROM_FOLLOWED);
	walk_from(&found.walk, analysis, site, &machine);
	found.usage |= found.walk.lacks_code ? USE_UNKNOWN : 0;
	remember(analysis, key, found.usage);
	return found.usage;
}

/* A machine follows one number, so -EINVAL stands for every errno here. */
struct results_walk {
	struct walk walk;
	uint32_t sources;		/* of the results; a callee has a bit above FROM_FOLLOWED */
	uint64_t callees[MAX_CALLEES];
	size_t nr_callees;
	bool has_mask;			/* the instruction before this one left 0 or all ones */
};

static uint32_t source_of_callee(size_t index)
{
	return FROM_FOLLOWED << 1 << index;
}

static uint32_t add_callee(struct results_walk *found, uint64_t callee)
{
	size_t at = 0;

	while (at < found->nr_callees && found->callees[at] != callee)
		at++;
	if (!callee || at == MAX_CALLEES)
		return FROM_UNSEEN;
	found->callees[at] = callee;
	found->nr_callees += at == found->nr_callees;
	return source_of_callee(at);
}

static void load_errno(struct machine *machine, struct instruction load)
{
	load.operation = OP_MOVE;
	load.from.number = -EINVAL;
	machine->matched = FROM_FOLLOWED;
	machine_step(machine, &load);
	machine->matched = 0;
}

static enum visit note_result(struct walk *walk, const struct instruction *instruction,
			      uint64_t next, struct machine *machine)
{
	struct results_walk *found = container_of(walk, struct results_walk, walk);
	const struct operand *to = &instruction->to, *from = &instruction->from;
	enum operation operation = instruction->operation;
	bool masked = found->has_mask && operation == OP_AND;

	if (found->sources & FROM_FOLLOWED)
		return VISIT_STOP;
	found->has_mask = operation == OP_SUBTRACT_BORROW || operation == OP_NEGATE ||
			  operation == OP_SHIFT_SIGNED;
	machine->matched = 0;
	if (returns(walk, instruction, next)) {
		found->sources |= machine->regs[RAX].sources;
		return VISIT_STOP;
	}
	if (operation == OP_CALL) {
		machine_call(machine, value_unknown(add_callee(found, jump_target(instruction))));
		return VISIT_SKIP;
	}
	/* "return bad ? -EBUSY : 0" can be "sbb %eax,%eax; and $-16,%eax". */
	if ((operation == OP_MOVE || masked) && from->kind == OPERAND_NUMBER &&
	    is_errno_constant(from->number, to->size)) {
		load_errno(machine, *instruction);
		return VISIT_SKIP;
	}
	if (operation >= OP_ADD && to->kind == OPERAND_REGISTER && to->reg != NO_REG) {
		machine_step(machine, instruction);
		machine->regs[to->reg].sources = 0;
		return VISIT_SKIP;
	}
	return VISIT_RUN;
}

static unsigned int find_results(struct analysis *analysis, uint64_t address, unsigned int levels)
{
	uint64_t key = identity_add(identity_add(levels, address), 0), body;
	struct results_walk found = { .walk.visit = note_result };
	struct machine machine;
	unsigned int results;
	bool probed;

	if (recall(analysis, key, &results))
		return results;
	machine_init(&machine, -EINVAL);
	for (enum reg reg = 0; reg < NR_ARGUMENT_REGS; reg++)
		machine.regs[reg] = value_unknown(FROM_ARGUMENT);
	/* The thunk of an indirect call seems to return without a result. */
	machine.regs[RAX] = value_unknown(FROM_UNSEEN);
	body = function_body(&analysis->code, address, &probed);
	walk_from(&found.walk, analysis, body ?: address, &machine);

	results = (found.sources & FROM_FOLLOWED ? RETURNS_ERRNO : 0) |
		  (found.sources & FROM_ARGUMENT ? RETURNS_ARGUMENT : 0) |
		  (found.walk.lacks_code ? RETURNS_UNKNOWN : 0);
	if (found.sources & (FROM_MEMORY | FROM_UNSEEN) || found.walk.unsure)
		results |= RETURNS_OPAQUE;
	for (size_t i = 0; levels > 1 && i < found.nr_callees && !(results & RETURNS_ERRNO); i++)
		if (found.sources & source_of_callee(i))
			results |= find_results(analysis, found.callees[i], levels - 1) & ~RETURNS_ARGUMENT;
	remember(analysis, key, results);
	return results;
}

unsigned int results_of(struct analysis *analysis, uint64_t address)
{
	return code_is_empty(&analysis->code) ? RETURNS_UNKNOWN : find_results(analysis, address, MAX_LEVELS);
}
