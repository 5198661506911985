// SPDX-License-Identifier: GPL-2.0
#include "machine.h"

#define WORD 8

static const struct flags unknown_flags = { .operation = OP_OTHER, .reg = NO_REG };

static uint64_t low_bytes(uint64_t bits, unsigned int size)
{
	return size < WORD ? bits & ((1ULL << 8 * size) - 1) : bits;
}

static int64_t extend_sign(uint64_t bits, unsigned int size)
{
	unsigned int unused = size && size < WORD ? 64 - 8 * size : 0;

	return (int64_t)(bits << unused) >> unused;
}

void machine_init(struct machine *machine, uint32_t wanted)
{
	*machine = (struct machine){ .wanted = wanted, .shared_from = INT64_MAX,
				     .flags = unknown_flags };
	for (enum reg reg = 0; reg < NR_REGS; reg++)
		machine->regs[reg] = value_unknown(FROM_ITSELF);
	machine->regs[RSP] = (struct value){ .on_stack = true };
}

struct value machine_number(const struct machine *machine, uint64_t bits, uint32_t sources)
{
	return (struct value){ bits, (uint32_t)bits == machine->wanted ? sources : 0, .known = WORD };
}

bool machine_has_errno(const struct machine *machine, struct value value)
{
	return value.known >= sizeof(uint32_t) && (uint32_t)value.bits == machine->wanted;
}

static struct value join_values(struct value a, struct value b)
{
	struct value joined = value_unknown(a.sources | b.sources);

	if (a.on_stack && b.on_stack && a.bits == b.bits)
		return a;
	joined.known = a.known < b.known ? a.known : b.known;
	while (joined.known && low_bytes(a.bits ^ b.bits, joined.known))
		joined.known /= 2;
	joined.bits = low_bytes(a.bits, joined.known);
	return joined;
}

static bool same_values(struct value a, struct value b)
{
	return a.sources == b.sources && a.known == b.known && a.on_stack == b.on_stack &&
	       !low_bytes(a.bits ^ b.bits, a.on_stack ? WORD : a.known);
}

static bool is_on_stack(const struct machine *machine, const struct operand *operand, int64_t *offset)
{
	if (operand->reg == NO_REG || operand->indexed || !machine->regs[operand->reg].on_stack)
		return false;
	*offset = (int64_t)(machine->regs[operand->reg].bits + operand->number);
	return true;
}

static size_t find_slot(const struct machine *machine, int64_t offset)
{
	size_t at = 0;

	while (at < machine->nr_slots && machine->slots[at].offset != offset)
		at++;
	return at;
}

static struct value load(const struct machine *machine, int64_t offset)
{
	size_t at = find_slot(machine, offset);

	return at < machine->nr_slots ? machine->slots[at].value : value_unknown(FROM_MEMORY);
}

/* When there is no room, a value that may be the errno takes the place of one that is not. */
static void store(struct machine *machine, int64_t offset, struct value value)
{
	size_t at = find_slot(machine, offset);

	if (at == machine->nr_slots && value.sources == FROM_MEMORY && !value.known)
		return;
	for (size_t i = 0; at == MAX_SLOTS && value.sources && i < MAX_SLOTS; i++)
		if (!machine->slots[i].value.sources || machine->slots[i].value.sources == FROM_MEMORY)
			at = i;
	if (at == MAX_SLOTS)
		return;
	machine->slots[at] = (struct slot){ offset, value };
	machine->nr_slots += at == machine->nr_slots;
}

static void share(struct machine *machine, struct value value)
{
	if (value.on_stack && (int64_t)value.bits < machine->shared_from)
		machine->shared_from = (int64_t)value.bits;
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
	return is_on_stack(machine, operand, &offset) ? load(machine, offset) :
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

static void put(struct machine *machine, const struct instruction *instruction, struct value value)
{
	const struct operand *to = &instruction->to;
	int64_t offset;

	if (value.known > to->size)
		value.known = to->size;
	if (to->kind == OPERAND_MEMORY) {
		share(machine, value);
		if (is_on_stack(machine, to, &offset))
			store(machine, offset, value);
		else
			machine->kept |= value.sources;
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

static bool evaluate(const struct flags *flags, uint64_t left, enum condition condition)
{
	bool compares = flags->operation == OP_COMPARE;
	uint64_t right = flags->right, result = compares ? left - right : left & right;
	bool zero = !low_bytes(result, flags->size), sign = extend_sign(result, flags->size) < 0;
	bool below = compares && low_bytes(left, flags->size) < low_bytes(right, flags->size);
	bool less = compares ? extend_sign(left, flags->size) < extend_sign(right, flags->size) : sign;
	const bool holds[] = {
		[IF_OVERFLOW] = less != sign,	[IF_BELOW] = below,
		[IF_EQUAL] = zero,		[IF_BELOW_OR_EQUAL] = below || zero,
		[IF_SIGN] = sign,		[IF_LESS] = less,
		[IF_LESS_OR_EQUAL] = less || zero,
	};

	return holds[condition];
}

bool machine_assume(struct machine *machine, const struct instruction *instruction, bool holds)
{
	const struct flags *flags = &machine->flags;
	enum condition condition = instruction->condition;
	bool equal;

	holds ^= instruction->negated;
	equal = condition == IF_EQUAL && holds && flags->operation == OP_COMPARE;
	if (flags->operation == OP_OTHER || condition == IF_PARITY)
		return true;
	/* After "if (err == -EIO)" the compiler may write -EIO for err. */
	if (equal && flags->right && (uint32_t)flags->right == machine->wanted)
		machine->matched = flags->left.sources & FROM_CALLEES;
	if (flags->left.known >= flags->size)
		return evaluate(flags, flags->left.bits, condition) == holds;
	if (flags->reg == NO_REG || flags->size < sizeof(uint32_t))
		return true;

	if (equal) {
		machine->regs[flags->reg] = machine_number(machine, flags->right, flags->left.sources);
		machine->regs[flags->reg].known = flags->size;
	} else if (evaluate(flags, extend_sign(machine->wanted, sizeof(uint32_t)), condition) != holds) {
		machine->regs[flags->reg].sources = 0;
	}
	return true;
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
		[OP_SUBTRACT_BORROW] = left - right - evaluate(flags, flags->left.bits, IF_BELOW),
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
		share(machine, get(machine, &instruction->to));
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

/* Other registers are either kept or dead. The helpers of get_user() return two values. */
void machine_call(struct machine *machine, struct value result)
{
	for (enum reg reg = 0; reg < NR_ARGUMENT_REGS; reg++)
		share(machine, machine->regs[reg]);
	for (size_t i = 0; i < machine->nr_slots; i++) {
		struct slot *slot = &machine->slots[i];

		if (slot->offset < machine->shared_from)
			continue;
		machine->kept |= slot->value.sources;
		slot->value = value_unknown(slot->value.sources | FROM_MEMORY);
	}
	machine->regs[RAX] = result;
	machine->regs[RDX] = value_unknown(FROM_UNSEEN);
	machine->regs[RCX] = value_unknown(FROM_UNSEEN);
	machine->flags = unknown_flags;
	machine->matched = 0;
}

static bool join_into(struct value *value, struct value other)
{
	struct value old = *value;

	*value = join_values(old, other);
	return !same_values(old, *value);
}

static bool join_flags(struct flags *flags, const struct flags *other)
{
	if (flags->operation == OP_OTHER)
		return false;
	if (flags->operation == other->operation && flags->reg == other->reg &&
	    flags->size == other->size && flags->right == other->right)
		return join_into(&flags->left, other->left);
	*flags = unknown_flags;
	return true;
}

bool machine_join(struct machine *machine, const struct machine *other)
{
	bool changed = join_flags(&machine->flags, &other->flags);

	for (enum reg reg = 0; reg < NR_REGS; reg++)
		changed |= join_into(&machine->regs[reg], other->regs[reg]);
	for (size_t i = 0; i < other->nr_slots && machine->nr_slots < MAX_SLOTS; i++)
		if (find_slot(machine, other->slots[i].offset) == machine->nr_slots)
			machine->slots[machine->nr_slots++] =
				(struct slot){ other->slots[i].offset, value_unknown(FROM_MEMORY) };
	for (size_t i = 0; i < machine->nr_slots; i++)
		changed |= join_into(&machine->slots[i].value, load(other, machine->slots[i].offset));

	changed |= other->shared_from < machine->shared_from || machine->matched & ~other->matched ||
		   other->kept & ~machine->kept;
	if (other->shared_from < machine->shared_from)
		machine->shared_from = other->shared_from;
	machine->matched &= other->matched;
	machine->kept |= other->kept;
	return changed;
}
