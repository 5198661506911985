// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <stdlib.h>

#include "lib/util.h"
#include "step.h"

#define OPERANDS_MAX	8

#ifdef __aarch64__
/* Pointer authentication keeps a signature in the bits above an address. */
#define ADDRESS_MASK	((1ULL << 48) - 1)
#else
#define ADDRESS_MASK	UINT64_MAX
#endif

struct expression {
	Dwarf_Op *ops;
	size_t count;
};

/* Where the caller's value of a register is. One without a rule is unchanged. */
struct rule {
	unsigned int number;
	bool is_value;			/* the expression gives the value, and not its address */
	struct expression expression;
};

struct step {
	struct expression cfa;		/* gives the caller's stack pointer */
	unsigned int return_register;
	bool signal;
	bool outermost;
	struct rule *rules;
	size_t nr_rules;
};

struct machine {
	const struct registers *registers;
	const struct copy *copy;
	uint64_t cfa;
	bool past_copy;
	size_t depth;
	uint64_t operands[OPERANDS_MAX];
};

static struct expression keep_expression(const Dwarf_Op *ops, size_t count)
{
	return (struct expression){ xmemdup(ops, count * sizeof(*ops)), count };
}

static void add_rule(struct step *step, unsigned int number, const Dwarf_Op *ops, size_t count)
{
	uint8_t last = ops[count - 1].atom;

	step->rules = xgrow(step->rules, step->nr_rules, sizeof(*step->rules));
	step->rules[step->nr_rules++] = (struct rule){
		.number = number,
		.is_value = last == DW_OP_stack_value || last == DW_OP_regx,
		.expression = keep_expression(ops, count - (last == DW_OP_stack_value)),
	};
}

static bool read_step(struct step *step, Dwarf_Frame *frame)
{
	Dwarf_Op storage[3], *ops;
	size_t count;

	step->return_register = dwarf_frame_info(frame, NULL, NULL, &step->signal);
	if (step->return_register >= NR_REGISTERS || dwarf_frame_cfa(frame, &ops, &count) || !count)
		return false;
	step->cfa = keep_expression(ops, count);

	for (unsigned int number = 0; number < NR_REGISTERS; number++) {
		if (dwarf_frame_register(frame, (int)number, storage, &ops, &count))
			return false;
		/* libdw's "undefined" also stands for a register that the tables never mention. */
		if (count)
			add_rule(step, number, ops, count);
		else if (ops && number == step->return_register)
			step->outermost = true;
	}
	return true;
}

struct step *step_find(Dwarf_CFI *cfi, uint64_t address)
{
	Dwarf_Frame *frame;
	struct step *step;

	if (!cfi || dwarf_cfi_addrframe(cfi, address, &frame))
		return NULL;
	step = xcalloc(1, sizeof(*step));
	if (!read_step(step, frame)) {
		step_free(step);
		step = NULL;
	}
	free(frame);
	return step;
}

void step_free(struct step *step)
{
	if (!step)
		return;
	for (size_t i = 0; i < step->nr_rules; i++)
		free(step->rules[i].expression.ops);
	free(step->rules);
	free(step->cfa.ops);
	free(step);
}

bool step_leaves_signal(const struct step *step)
{
	return step->signal;
}

static bool push(struct machine *machine, uint64_t value)
{
	if (machine->depth == OPERANDS_MAX)
		return false;
	machine->operands[machine->depth++] = value;
	return true;
}

static bool push_register(struct machine *machine, uint64_t number, uint64_t offset)
{
	return number < NR_REGISTERS && machine->registers->known >> number & 1 &&
	       push(machine, machine->registers->values[number] + offset);
}

static bool dereference(struct machine *machine, uint64_t *value)
{
	if (copy_read(machine->copy, *value, value))
		return true;
	machine->past_copy |= *value >= machine->copy->span.end;
	return false;
}

static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
	if (atom == DW_OP_plus)
		*left += right;
	else if (atom == DW_OP_minus)
		*left -= right;
	else if (atom == DW_OP_mul)
		*left *= right;
	else if (atom == DW_OP_and)
		*left &= right;
	else if (atom == DW_OP_shl && right < 64)
		*left <<= right;
	else if (atom == DW_OP_ge)
		*left = (int64_t)*left >= (int64_t)right;
	else
		return false;
	return true;
}

/* Knows the operations that compilers, linkers and C libraries use to describe frames. */
static bool execute(struct machine *machine, const Dwarf_Op *op)
{
	uint64_t *top;

	switch (op->atom) {
	case DW_OP_call_frame_cfa:
		return push(machine, machine->cfa);
	case DW_OP_bregx:
		return push_register(machine, op->number, op->number2);
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(machine, op->atom - DW_OP_breg0, op->number);
	case DW_OP_regx:
		return push_register(machine, op->number, 0);
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(machine, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push(machine, op->number);
	}

	if (!machine->depth)
		return false;
	top = &machine->operands[machine->depth - 1];
	switch (op->atom) {
	case DW_OP_plus_uconst:
		*top += op->number;
		return true;
	case DW_OP_deref:
		return dereference(machine, top);
	case DW_OP_drop:
		machine->depth--;
		return true;
	default:
		return --machine->depth && combine(op->atom, top - 1, *top);
	}
}

static bool evaluate(struct machine *machine, const struct expression *expression, uint64_t *result)
{
	machine->depth = 0;
	for (size_t i = 0; i < expression->count; i++)
		if (!execute(machine, &expression->ops[i]))
			return false;
	if (!machine->depth)
		return false;
	*result = machine->operands[machine->depth - 1];
	return true;
}

/* A register that cannot be restored matters only if a later step needs it. */
static void restore(struct machine *machine, const struct rule *rule, struct registers *caller)
{
	uint64_t *value = &caller->values[rule->number];

	if (evaluate(machine, &rule->expression, value) &&
	    (rule->is_value || dereference(machine, value)))
		caller->known |= 1ULL << rule->number;
	else
		caller->known &= ~(1ULL << rule->number);
}

enum step_result step_take(const struct step *step, const struct copy *copy,
			   struct registers *registers)
{
	struct machine machine = { .registers = registers, .copy = copy };
	struct registers caller;

	if (step->outermost)
		return STEP_OUTERMOST;
#ifdef __x86_64__
	/* The entries of a procedure linkage table tell their own place from it. */
	registers->values[NR_REGISTERS - 1] = registers->ip;
	registers->known |= 1ULL << (NR_REGISTERS - 1);
#endif
	if (!evaluate(&machine, &step->cfa, &machine.cfa))
		return machine.past_copy ? STEP_PAST_COPY : STEP_FAILED;

	caller = *registers;
	caller.values[REGISTER_SP] = machine.cfa;
	for (size_t i = 0; i < step->nr_rules; i++)
		restore(&machine, &step->rules[i], &caller);
	if (!(caller.known >> step->return_register & 1))
		return machine.past_copy ? STEP_PAST_COPY : STEP_FAILED;

	caller.ip = caller.values[step->return_register] & ADDRESS_MASK;
	if (!caller.ip)
		return STEP_OUTERMOST;
	/* Only a signal's handler can have run on another stack. */
	if (!step->signal && (caller.values[REGISTER_SP] < registers->values[REGISTER_SP] ||
			      (caller.values[REGISTER_SP] == registers->values[REGISTER_SP] &&
			       caller.ip == registers->ip)))
		return STEP_FAILED;
	*registers = caller;
	return STEP_TAKEN;
}
