// SPDX-License-Identifier: GPL-2.0
#include "state.h"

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

static size_t find_slot(const struct machine *machine, int64_t offset)
{
	size_t at = 0;

	while (at < machine->nr_slots && machine->slots[at].offset != offset)
		at++;
	return at;
}

struct value machine_load(const struct machine *machine, int64_t offset)
{
	size_t at = find_slot(machine, offset);

	return at < machine->nr_slots ? machine->slots[at].value : value_unknown(FROM_MEMORY);
}

/* When there is no room, a value that may be the errno takes the place of one that is not. */
void machine_store(struct machine *machine, int64_t offset, struct value value)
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

void machine_share(struct machine *machine, struct value value)
{
	if (value.on_stack && (int64_t)value.bits < machine->shared_from)
		machine->shared_from = (int64_t)value.bits;
}

bool flags_hold(const struct flags *flags, uint64_t left, enum condition condition)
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
		return flags_hold(flags, flags->left.bits, condition) == holds;
	if (flags->reg == NO_REG || flags->size < sizeof(uint32_t))
		return true;

	if (equal) {
		machine->regs[flags->reg] = machine_number(machine, flags->right, flags->left.sources);
		machine->regs[flags->reg].known = flags->size;
	} else if (flags_hold(flags, extend_sign(machine->wanted, sizeof(uint32_t)), condition) != holds) {
		machine->regs[flags->reg].sources = 0;
	}
	return true;
}

/* Other registers are either kept or dead. The helpers of get_user() return two values. */
void machine_call(struct machine *machine, struct value result)
{
	for (enum reg reg = 0; reg < NR_ARGUMENT_REGS; reg++)
		machine_share(machine, machine->regs[reg]);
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
	/* After other work, the same constant may just as well be a new error. */
	if (machine->matched)
		machine->matched |= FROM_ITSELF;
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
		changed |= join_into(&machine->slots[i].value, machine_load(other, machine->slots[i].offset));

	changed |= other->shared_from < machine->shared_from || machine->matched & ~other->matched ||
		   other->kept & ~machine->kept || other->may_store > machine->may_store ||
		   other->must_store < machine->must_store;
	if (other->shared_from < machine->shared_from)
		machine->shared_from = other->shared_from;
	machine->matched &= other->matched;
	machine->kept |= other->kept;
	machine->may_store |= other->may_store;
	machine->must_store &= other->must_store;
	return changed;
}
