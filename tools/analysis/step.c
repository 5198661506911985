// SPDX-License-Identifier: GPL-2.0
/* What each instruction does to a machine. */
#include "state.h"

static bool is_on_stack(const struct machine *machine, const struct operand *operand, int64_t *offset)
{
	if (operand->reg == NO_REG || operand->indexed || !machine->regs[operand->reg].on_stack)
		return false;
	*offset = (int64_t)(machine->regs[operand->reg].bits + operand->number);
	return true;
}

static struct value get(const struct machine *machine, const struct operand *operand)
{
	int64_t offset;

	if (operand->kind == OPERAND_NUMBER)
		return machine_number(machine, operand->number, machine->matched ?: FROM_ITSELF);
	if (operand->kind == OPERAND_REGISTER && operand->reg != NO_REG)
		return machine->regs[operand->reg];
	if (operand->kind != OPERAND_MEMORY)
		return value_unknown(FROM_ITSELF);
	return is_on_stack(machine, operand, &offset) ? machine_load(machine, offset) :
							value_unknown(FROM_MEMORY);
}

static void set_register(struct machine *machine, enum reg reg, struct value value)
{
	machine->regs[reg] = value;
	if (machine->flags.reg == reg)
		machine->flags.reg = NO_REG;
}

static void spoil_writes(struct machine *machine, const struct instruction *instruction)
{
	for (enum reg reg = 0; reg < NR_REGS; reg++)
		if (instruction->writes & 1 << reg && reg != RSP)
			set_register(machine, reg, value_unknown(FROM_ITSELF));
}

static void publish(struct machine *machine, struct value value)
{
	machine->kept |= value.sources;
	if (machine_has_errno(machine, value) && value.sources & FROM_ITSELF) {
		machine->may_store = true;
		machine->must_store = true;
	}
}

static void put(struct machine *machine, const struct instruction *instruction, struct value value)
{
	const struct operand *to = &instruction->to;
	int64_t offset;

	if (value.known > to->size)
		value.known = to->size;
	if (to->kind == OPERAND_MEMORY) {
		machine_share(machine, value);
		if (is_on_stack(machine, to, &offset))
			machine_store(machine, offset, value);
		else
			publish(machine, value);
	} else if (to->kind != OPERAND_REGISTER || to->reg == NO_REG) {
		spoil_writes(machine, instruction);
	} else {
		/* Writing half of a register clears the other half. */
		if (to->size == sizeof(uint32_t) && value.known == to->size)
			value = machine_number(machine, (uint32_t)value.bits, value.sources);
		set_register(machine, to->reg, value);
	}
}

static struct value extend(const struct machine *machine, const struct instruction *instruction)
{
	struct value value = get(machine, &instruction->from);
	unsigned int size = instruction->from.size;

	if (instruction->from.kind == OPERAND_NUMBER || size >= instruction->to.size)
		return value;
	if (value.known < size && size < sizeof(uint32_t) && instruction->operation == OP_MOVE)
		return value_unknown(machine->wanted ? 0 : value.sources);
	if (value.known < size)
		return value_unknown(value.sources);
	return machine_number(machine, instruction->operation == OP_MOVE ?
			      low_bytes(value.bits, size) : (uint64_t)extend_sign(value.bits, size),
			      value.sources ?: FROM_ITSELF);
}

static bool is_one_register(const struct instruction *instruction)
{
	return instruction->to.kind == OPERAND_REGISTER && instruction->to.reg != NO_REG &&
	       instruction->from.kind == OPERAND_REGISTER &&
	       instruction->to.reg == instruction->from.reg;
}

static void set_flags(struct machine *machine, enum operation operation, const struct operand *to,
		      struct value left, struct value right)
{
	enum reg reg = to->kind == OPERAND_REGISTER ? to->reg : NO_REG;

	machine->flags = unknown_flags;
	if (right.known >= to->size)
		machine->flags = (struct flags){ operation, reg, to->size, left, right.bits };
}

/* Returns false if the result is not known. */
static bool calculate(const struct machine *machine, const struct instruction *instruction,
		      uint64_t left, uint64_t right, uint64_t *result)
{
	unsigned int size = instruction->to.size, shift = right % (size == WORD ? 64 : 32);
	const struct flags *flags = &machine->flags;
	bool has_borrow = flags->operation != OP_OTHER && flags->left.known >= flags->size;
	const uint64_t results[] = {
		[OP_ADD] = left + right,
		[OP_SUBTRACT] = left - right,
		[OP_SUBTRACT_BORROW] = left - right - flags_hold(flags, flags->left.bits, IF_BELOW),
		[OP_AND] = left & right,
		[OP_OR] = left | right,
		[OP_XOR] = left ^ right,
		[OP_NEGATE] = -left,
		[OP_NOT] = ~left,
		[OP_SHIFT_LEFT] = left << shift,
		[OP_SHIFT_RIGHT] = low_bytes(left, size) >> shift,
		[OP_SHIFT_SIGNED] = extend_sign(left, size) >> shift,
	};

	*result = results[instruction->operation];
	return instruction->operation != OP_SUBTRACT_BORROW || has_borrow;
}

static void do_arithmetic(struct machine *machine, const struct instruction *instruction)
{
	struct value left = get(machine, &instruction->to), right = get(machine, &instruction->from);
	struct value zero = machine_number(machine, 0, 0), result;
	enum operation operation = instruction->operation;
	unsigned int size = instruction->to.size;
	bool subtracts = operation == OP_SUBTRACT || operation == OP_XOR;
	uint32_t sources = (left.sources | right.sources) & FROM_CALLEES;
	uint64_t bits;

	if (instruction->from.kind == OPERAND_NONE)
		right = zero;
	/* The stack protector's canary is taken to be intact. */
	if (subtracts && instruction->from.per_cpu && size == WORD)
		left = right = zero;
	if ((subtracts || operation == OP_SUBTRACT_BORROW) && is_one_register(instruction)) {
		left = right = zero;
		sources = 0;
	}

	result = value_unknown(sources | FROM_ITSELF);
	if (left.on_stack && right.known && operation != OP_AND &&
	    calculate(machine, instruction, left.bits, right.bits, &bits))
		result = (struct value){ bits, .on_stack = true };
	else if (left.on_stack && operation == OP_AND)
		result = left;
	else if (left.known >= size && right.known &&
		 (right.known >= size || operation >= OP_SHIFT_LEFT) &&
		 calculate(machine, instruction, left.bits, right.bits, &bits))
		result = machine_number(machine, bits, sources ?: FROM_ITSELF);

	if (operation == OP_SUBTRACT)
		set_flags(machine, OP_COMPARE, &instruction->to, left, right);
	else if (operation == OP_NEGATE)
		set_flags(machine, OP_COMPARE, &instruction->to, zero, left);
	else if (operation == OP_AND || operation == OP_OR || operation == OP_XOR)
		set_flags(machine, OP_COMPARE, &instruction->to, result, zero);
	else if (operation != OP_NOT)
		machine->flags = unknown_flags;
	put(machine, instruction, result);
}

static struct value address_of(const struct machine *machine, const struct operand *operand)
{
	struct value base = value_unknown(0);

	if (operand->reg != NO_REG && !operand->indexed)
		base = machine->regs[operand->reg];
	base.bits += operand->number;
	if (base.on_stack)
		return base;
	if (base.known < sizeof(uint32_t))
		return value_unknown(FROM_ITSELF);
	base.sources = (uint32_t)base.bits == machine->wanted ? FROM_ITSELF : 0;
	return base;
}

static void do_conditional(struct machine *machine, const struct instruction *instruction)
{
	struct machine yes = *machine;
	bool may_hold = machine_assume(&yes, instruction, true);
	bool may_fail = machine_assume(machine, instruction, false);

	if (instruction->operation == OP_SET_IF) {
		struct value old = get(machine, &instruction->to);
		bool whole = instruction->to.kind == OPERAND_REGISTER && old.known > 1;
		struct instruction wide = *instruction;

		/* The register was often cleared for the sake of this one byte. */
		wide.to.size = whole ? old.known : 1;
		old.bits = whole ? old.bits & ~0xffULL : 0;
		put(machine, &wide, machine_number(machine, old.bits, 0));
		put(&yes, &wide, machine_number(machine, old.bits | 1, 0));
	} else {
		put(&yes, instruction, get(&yes, &instruction->from));
	}
	if (!may_fail)
		*machine = yes;
	else if (may_hold)
		machine_join(machine, &yes);
}

void machine_step(struct machine *machine, const struct instruction *instruction)
{
	struct value *sp = &machine->regs[RSP];

	switch (instruction->operation) {
	case OP_NOTHING:
		break;
	case OP_MOVE:
	case OP_MOVE_SIGNED:
		put(machine, instruction, extend(machine, instruction));
		break;
	case OP_MOVE_IF:
	case OP_SET_IF:
		do_conditional(machine, instruction);
		break;
	case OP_ADDRESS:
		put(machine, instruction, address_of(machine, &instruction->from));
		break;
	case OP_PUSH:
		machine_share(machine, get(machine, &instruction->to));
		sp->bits -= WORD;
		break;
	case OP_LEAVE:
		*sp = machine->regs[RBP];
		/* fallthrough */
	case OP_POP:
		spoil_writes(machine, instruction);
		sp->bits += WORD;
		break;
	case OP_COMPARE:
	case OP_TEST:
		if (is_one_register(instruction))
			set_flags(machine, OP_COMPARE, &instruction->to, get(machine, &instruction->to),
				  machine_number(machine, 0, 0));
		else
			set_flags(machine, instruction->operation, &instruction->to,
				  get(machine, &instruction->to), get(machine, &instruction->from));
		break;
	case OP_ADD ... OP_SHIFT_SIGNED:
		do_arithmetic(machine, instruction);
		break;
	default:
		if (instruction->to.kind == OPERAND_MEMORY && instruction->from.kind == OPERAND_REGISTER)
			put(machine, instruction,
			    value_unknown(get(machine, &instruction->from).sources | FROM_MEMORY));
		spoil_writes(machine, instruction);
		if (instruction->writes_flags)
			machine->flags = unknown_flags;
	}
}
