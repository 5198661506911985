// SPDX-License-Identifier: GPL-2.0
/*
 * arm64: decoding, what the kernel and its compiler put around functions, and the calling convention.
 *
 * The fields are taken from the encoding, by its groups in Arm's manual. Debian 12's Capstone knows neither
 * the atomics nor the pointer authentication that every such kernel has.
 */
#include <elf.h>
#include <endian.h>
#include <string.h>

#include "code.h"
#include "lib/util.h"

enum { X9 = 9, X16 = 16, X17, X18, LR = 30, SP, ZR = SP };

#define LENGTH		4
#define CALLER_SAVED	((REG_BIT(X18) - 1) | REG_BIT(LR))

#define NOP		0xd503201f
#define PACIASP		0xd503233f
#define BTI_C		0xd503245f
#define MOV_X9_LR	0xaa1e03e9	/* it comes just before ftrace's site */
#define BRK_KPROBE	0xd4200080
#define BRK_BUG		0xd4210000

/* System registers, as mrs has them. */
#define SP_EL0		0x4208		/* the kernel keeps current there */
#define TPIDR_EL1	0x4684		/* and this CPU's offset in one of these */
#define TPIDR_EL2	0x6682

/* In instructions. */
#define LONGEST_PADDING	16
#define LONGEST_PANIC	32

static uint32_t field(uint32_t word, unsigned int high, unsigned int low)
{
	return word << (31 - high) >> (31 - high + low);
}

static int64_t signed_field(uint32_t word, unsigned int high, unsigned int low)
{
	return (int32_t)(word << (31 - high)) >> (31 - high + low);
}

static bool bit(uint32_t word, unsigned int index)
{
	return word >> index & 1;
}

static bool matches(uint32_t word, uint32_t mask, uint32_t pattern)
{
	return (word & mask) == pattern;
}

static uint64_t ones(unsigned int count)
{
	return count < 64 ? (1ULL << count) - 1 : UINT64_MAX;
}

static uint32_t word_at(struct code *code, uint64_t address)
{
	uint32_t word;

	code_read(code, address, (uint8_t *)&word, sizeof(word));
	return le32toh(word);
}

/* Operands. Register 31 is the stack pointer in some places, and a zero in all others. */

#define RD(word)	field(word, 4, 0)
#define RN(word)	field(word, 9, 5)
#define RA(word)	field(word, 14, 10)
#define RM(word)	field(word, 20, 16)

static uint8_t size_of(uint32_t word)
{
	return bit(word, 31) ? WORD : WORD / 2;
}

static struct operand source(unsigned int reg, uint8_t size)
{
	return reg == ZR ? number_operand(0, size) : register_operand(reg, size);
}

static struct operand destination(unsigned int reg, uint8_t size)
{
	return reg == ZR ? NO_OPERAND : register_operand(reg, size);
}

static struct operand extended(unsigned int reg, uint8_t from, uint8_t to, bool is_signed)
{
	struct operand operand = source(reg, reg == ZR ? to : min_u64(from, to));

	operand.width = to;
	operand.is_signed = is_signed;
	return operand;
}

static struct operand shifted(struct operand operand, enum operation shifter, unsigned int amount)
{
	if (operand.kind == OPERAND_REGISTER) {
		operand.shifter = shifter;
		operand.amount = amount;
	}
	return operand;
}

static struct operand adjusted(struct operand operand, enum adjustment adjustment)
{
	if (operand.kind == OPERAND_REGISTER)
		operand.adjustment = adjustment;
	else if (adjustment == INVERTED)
		operand.number = -1;
	else
		operand.number = adjustment == INCREMENTED;
	return operand;
}

static struct operand memory(unsigned int base, int64_t offset, uint8_t size)
{
	return (struct operand){ .kind = OPERAND_MEMORY, .size = size, .reg = base, .index = NO_REG,
				 .number = offset };
}

static void set(struct instruction *instruction, enum operation operation, struct operand to,
		struct operand left, struct operand right)
{
	instruction->operation = operation;
	instruction->to = to;
	instruction->left = left;
	instruction->right = right;
}

static void set_move(struct instruction *instruction, struct operand to, struct operand from)
{
	set(instruction, OP_MOVE, to, from, NO_OPERAND);
}

/* Gives false for "always". The carry is the opposite of a borrow here. */
static bool set_condition(struct instruction *instruction, unsigned int code)
{
	static const enum relation relations[] = {
		REL_EQUAL, REL_ABOVE_OR_EQUAL, REL_NEGATIVE, REL_OVERFLOW, REL_ABOVE,
		REL_GREATER_OR_EQUAL, REL_GREATER,
	};

	if (code / 2 >= ARRAY_SIZE(relations))
		return false;
	instruction->condition = relations[code / 2] ^ (code & 1);
	return true;
}

/* Data processing with a constant. */

/* "cmn x, #22" sets the flags as "cmp x, #-22" would. */
static void add_constant(struct instruction *instruction, bool subtracts, int64_t value)
{
	uint8_t size = instruction->left.size;

	if (!subtracts && value && instruction->writes_flags) {
		subtracts = true;
		value = -value;
	}
	instruction->operation = subtracts ? OP_SUBTRACT : OP_ADD;
	instruction->right = number_operand(value, size);
}

static void add_immediate(uint32_t word, struct instruction *instruction)
{
	int64_t value = (int64_t)field(word, 21, 10) << (bit(word, 22) ? 12 : 0);
	uint8_t size = size_of(word);

	instruction->writes_flags = bit(word, 29);
	set_move(instruction, bit(word, 29) ? destination(RD(word), size) : register_operand(RD(word), size),
		 register_operand(RN(word), size));
	if (value || instruction->writes_flags)
		add_constant(instruction, bit(word, 30), value);
}

/* A run of ones, rotated and then repeated. 0 if the fields are those of no constant. */
static uint64_t bit_pattern(uint32_t word)
{
	unsigned int sizes = bit(word, 22) << 6 | (~field(word, 15, 10) & 0x3f);
	unsigned int period = sizes > 1 ? 1U << (31 - __builtin_clz(sizes)) : 0, turn;
	uint64_t pattern;

	if (!period)
		return 0;
	pattern = ones(field(word, 15, 10) % period + 1);
	turn = field(word, 21, 16) % period;
	if (turn)
		pattern = (pattern >> turn | pattern << (period - turn)) & ones(period);
	for (; period < 64; period *= 2)
		pattern |= pattern << period;
	return pattern & ones(8 * size_of(word));
}

static const enum operation logical_operations[] = { OP_AND, OP_OR, OP_XOR, OP_AND };

static void logical_immediate(uint32_t word, struct instruction *instruction)
{
	uint64_t pattern = bit_pattern(word);
	uint8_t size = size_of(word);

	instruction->writes_flags = field(word, 30, 29) == 3;
	set(instruction, logical_operations[field(word, 30, 29)],
	    instruction->writes_flags ? destination(RD(word), size) : register_operand(RD(word), size),
	    source(RN(word), size), number_operand((int64_t)pattern, size));
	if (instruction->operation == OP_OR && RN(word) == ZR)
		set_move(instruction, instruction->to, instruction->right);
	if (instruction->operation != OP_AND || RN(word) == ZR ||
	    (pattern != UINT8_MAX && pattern != UINT16_MAX && pattern != UINT32_MAX))
		return;

	/* This is how a narrow variable is taken from its register, such as the result of a bool. */
	instruction->left.size = __builtin_popcountll(pattern) / 8;
	instruction->right = instruction->left;
	if (!instruction->writes_flags)
		set_move(instruction, instruction->to, instruction->left);
}

static void move_wide(uint32_t word, struct instruction *instruction)
{
	unsigned int place = 16 * field(word, 22, 21), size = size_of(word);
	uint64_t value = (uint64_t)field(word, 20, 5) << place;

	set_move(instruction, destination(RD(word), size),
		 number_operand((int64_t)((field(word, 30, 29) ? value : ~value) & ones(8 * size)), size));
	if (field(word, 30, 29) == 3) {
		set(instruction, OP_INSERT_BITS, instruction->to, instruction->left, source(RD(word), size));
		instruction->mask = ones(16) << place;
	}
}

static bool is_whole_bytes(unsigned int bits)
{
	return bits == 8 || bits == 16 || bits == 32;
}

/* The shifts by a constant and the extensions are such moves too. */
static void move_bits(uint32_t word, struct instruction *instruction)
{
	unsigned int size = size_of(word), all = 8 * size, turn = field(word, 21, 16) % all;
	unsigned int top = field(word, 15, 10) % all;
	/* So many bits go from one place in the source to another in the result. */
	unsigned int from = top >= turn ? turn : 0, to = top >= turn ? 0 : all - turn, count = top + 1 - from;
	struct operand result = destination(RD(word), size), value = source(RN(word), size);
	struct operand moved = shifted(value, to ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT, to + from);
	bool is_signed = field(word, 30, 29) == 0;

	if (field(word, 30, 29) == 1) {
		set(instruction, OP_INSERT_BITS, result, moved, source(RD(word), size));
		instruction->mask = ones(count) << to;
	} else if (!from && !to && is_whole_bytes(count)) {
		set(instruction, is_signed ? OP_MOVE_SIGNED : OP_MOVE, result, source(RN(word), count / 8), NO_OPERAND);
	} else if (to + count == all) {
		set(instruction, OP_SHIFT_LEFT, result, value, number_operand(to, size));
	} else if (!from && is_whole_bytes(count)) {
		set(instruction, OP_SHIFT_LEFT, result, extended(RN(word), count / 8, size, is_signed),
		    number_operand(to, size));
	} else if (is_signed) {
		if (!to)
			set(instruction, OP_SHIFT_SIGNED, result, shifted(value, OP_SHIFT_LEFT, all - 1 - top),
			    number_operand(all - count, size));
	} else if (from + count == all) {
		set(instruction, OP_SHIFT_RIGHT, result, value, number_operand(from, size));
	} else {
		set(instruction, OP_AND, result, moved, number_operand((int64_t)(ones(count) << to), size));
	}
}

/* That of an adr or an adrp. */
static uint64_t address_given(uint32_t word, uint64_t address)
{
	uint64_t offset = (uint64_t)signed_field(word, 23, 5) * 4 + field(word, 30, 29);

	return bit(word, 31) ? (address & ~0xfffULL) + (offset << 12) : address + offset;
}

static void with_constant(uint32_t word, struct instruction *instruction)
{
	instruction->to = destination(RD(word), size_of(word));
	switch (field(word, 25, 23)) {
	case 0:
	case 1:
		set_move(instruction, destination(RD(word), WORD),
			 number_operand((int64_t)address_given(word, instruction->address), WORD));
		break;
	case 2:
		add_immediate(word, instruction);
		break;
	case 4:
		logical_immediate(word, instruction);
		break;
	case 5:
		move_wide(word, instruction);
		break;
	case 6:
		move_bits(word, instruction);
		break;
	}
}

/* Data processing with registers. A rotation is not followed. */

static const enum operation shifters[] = { OP_SHIFT_LEFT, OP_SHIFT_RIGHT, OP_SHIFT_SIGNED, OP_OTHER };

/* "x & (x >> 31)" is "x < 0 ? x : 0", and with the mask inverted it is the opposite. */
static void choose_by_sign(uint32_t word, struct instruction *instruction)
{
	instruction->tested = instruction->left;
	instruction->condition = bit(word, 21) ? REL_GREATER_OR_EQUAL : REL_LESS;
	set(instruction, OP_MOVE_IF, instruction->to, instruction->left, number_operand(0, size_of(word)));
}

static void shifted_register(uint32_t word, struct instruction *instruction)
{
	unsigned int size = size_of(word), amount = field(word, 15, 10) % (8 * size);
	enum operation shifter = shifters[field(word, 23, 22)];
	struct operand right = shifted(source(RM(word), size), shifter, amount);
	bool logical = !bit(word, 24), inverts = logical && bit(word, 21);

	instruction->writes_flags = logical ? field(word, 30, 29) == 3 : bit(word, 29);
	if (shifter == OP_OTHER)
		return;
	set(instruction, bit(word, 30) ? OP_SUBTRACT : OP_ADD, instruction->to, source(RN(word), size),
	    inverts ? adjusted(right, INVERTED) : right);
	if (!logical)
		return;

	instruction->operation = logical_operations[field(word, 30, 29)];
	if (instruction->operation == OP_OR && RN(word) == ZR)
		set_move(instruction, instruction->to, instruction->right);
	else if (!field(word, 30, 29) && RN(word) == RM(word) && RN(word) != ZR &&
		 shifter == OP_SHIFT_SIGNED && amount == 8 * size - 1)
		choose_by_sign(word, instruction);
}

static void extended_register(uint32_t word, struct instruction *instruction)
{
	uint8_t size = size_of(word);
	struct operand right = extended(RM(word), 1 << field(word, 14, 13), size, bit(word, 15));

	instruction->writes_flags = bit(word, 29);
	set(instruction, bit(word, 30) ? OP_SUBTRACT : OP_ADD,
	    bit(word, 29) ? instruction->to : register_operand(RD(word), size),
	    register_operand(RN(word), size), shifted(right, OP_SHIFT_LEFT, field(word, 12, 10)));
}

static void compare_if(uint32_t word, struct instruction *instruction)
{
	uint8_t size = size_of(word);

	instruction->writes_flags = true;
	set(instruction, bit(word, 30) ? OP_SUBTRACT : OP_ADD, NO_OPERAND, source(RN(word), size),
	    source(RM(word), size));
	if (bit(word, 11))
		add_constant(instruction, bit(word, 30), RM(word));
	if (instruction->operation != OP_SUBTRACT || !set_condition(instruction, field(word, 15, 12))) {
		instruction->operation = OP_OTHER;
		return;
	}
	instruction->operation = OP_COMPARE_IF;
	instruction->mask = field(word, 3, 0) << 28;
}

static void move_if(uint32_t word, struct instruction *instruction)
{
	static const enum adjustment adjustments[] = { UNADJUSTED, INCREMENTED, INVERTED, NEGATED };
	enum adjustment adjustment = adjustments[bit(word, 30) << 1 | bit(word, 10)];
	uint8_t size = size_of(word);

	set(instruction, OP_MOVE_IF, instruction->to, source(RN(word), size),
	    adjusted(source(RM(word), size), adjustment));
	if (!set_condition(instruction, field(word, 15, 12))) {
		set_move(instruction, instruction->to, instruction->left);
	} else if (adjustment == INCREMENTED && RN(word) == ZR && RM(word) == ZR) {
		instruction->condition = negation(instruction->condition);
		set(instruction, OP_SET_IF, instruction->to, NO_OPERAND, NO_OPERAND);
	}
}

static void multiply(uint32_t word, struct instruction *instruction)
{
	uint8_t size = size_of(word), from = bit(word, 21) ? WORD / 2 : size;
	struct operand right = extended(RM(word), from, size, !bit(word, 23));

	/* The upper half of a product. */
	if (bit(word, 22))
		return;
	set(instruction, OP_MULTIPLY, instruction->to, extended(RN(word), from, size, !bit(word, 23)),
	    bit(word, 15) ? adjusted(right, NEGATED) : right);
	if (RA(word) != ZR)
		instruction->second = register_operand(RA(word), size);
}

static void with_registers(uint32_t word, struct instruction *instruction)
{
	uint8_t size = size_of(word);

	instruction->to = destination(RD(word), size);
	if (matches(word, 0x1f200000, 0x0b200000))
		extended_register(word, instruction);
	else if (!bit(word, 28))
		shifted_register(word, instruction);
	else if (bit(word, 24))
		multiply(word, instruction);
	else if (field(word, 23, 21) == 2)
		compare_if(word, instruction);
	else if (field(word, 23, 21) == 4)
		move_if(word, instruction);
	else if (matches(word, 0x7fe0f000, 0x1ac02000))
		set(instruction, shifters[field(word, 11, 10)], instruction->to, source(RN(word), size),
		    source(RM(word), size));
	else
		instruction->writes_flags = bit(word, 29);
}

/* Loads and stores. */

/* @kind is 0 for a store, 1 for a load, and 2 and 3 for one with a sign, into 8 and 4 bytes. */
static void transfer(struct instruction *instruction, unsigned int kind, unsigned int reg, struct operand at)
{
	uint8_t size = kind == 2 || at.size == WORD ? WORD : WORD / 2;

	if (kind)
		set(instruction, kind == 1 ? OP_MOVE : OP_MOVE_SIGNED, destination(reg, size), at, NO_OPERAND);
	else
		set_move(instruction, at, source(reg, at.size));
}

/* @mode is 1 if the base moves after the access, and 3 if before it. */
static struct operand stepping(struct instruction *instruction, uint32_t word, unsigned int mode,
			       int64_t offset, uint8_t size)
{
	instruction->step = mode & 1 ? (int16_t)offset : 0;
	return memory(RN(word), mode == 1 ? 0 : offset, size);
}

/* It may change the memory and any of @registers. */
static void set_unknown_access(struct instruction *instruction, uint32_t word, uint8_t size, uint64_t registers)
{
	set(instruction, OP_OTHER, memory(RN(word), 0, size), NO_OPERAND, NO_OPERAND);
	instruction->writes = registers & ~REG_BIT(ZR);
}

static void single_register(uint32_t word, struct instruction *instruction)
{
	unsigned int size = 1 << field(word, 31, 30), kind = field(word, 23, 22);
	struct operand at = memory(RN(word), 0, size);

	if (bit(word, 24)) {
		at.number = (int64_t)field(word, 21, 10) * size;
	} else if (!bit(word, 21)) {
		at = stepping(instruction, word, field(word, 11, 10), signed_field(word, 20, 12), size);
	} else if (field(word, 11, 10) == 2) {
		at.index = RM(word) == ZR ? NO_REG : RM(word);
		at.scale = bit(word, 12) ? size : 1;
		at.width = bit(word, 13) ? WORD : WORD / 2;
		at.is_signed = bit(word, 15);
	} else if (matches(word, 0x00e0fc00, 0x00a0c000)) {
		kind = 1;	/* ldapr */
	} else {
		/* The atomics, of which swp stores its register as it is. */
		set_unknown_access(instruction, word, size, REG_BIT(RD(word)));
		instruction->left = source(RM(word), size);
		return;
	}
	if (size == WORD && kind >= 2)
		instruction->operation = OP_NOTHING;	/* a prefetch */
	else
		transfer(instruction, kind, RD(word), at);
}

static void pair_of_registers(uint32_t word, struct instruction *instruction)
{
	unsigned int size = size_of(word), kind = bit(word, 22) << bit(word, 30);

	transfer(instruction, kind, RD(word),
		 stepping(instruction, word, field(word, 24, 23), signed_field(word, 21, 15) * size, size));
	instruction->second = kind ? destination(RA(word), kind == 2 ? WORD : size) : source(RA(word), size);
}

static void ordered_access(uint32_t word, struct instruction *instruction)
{
	unsigned int size = 1 << field(word, 31, 30);
	uint64_t compared = REG_BIT(RM(word));

	if (!bit(word, 21) && (bit(word, 22) || bit(word, 23))) {
		transfer(instruction, bit(word, 22), RD(word), memory(RN(word), 0, size));
		return;
	}
	/* A compare-and-swap, a store that may fail, or one of those or a load for two registers. */
	if (bit(word, 21) && !bit(word, 23))
		compared = !bit(word, 31) ? 3 * compared : bit(word, 22) ? REG_BIT(RD(word)) | REG_BIT(RA(word)) : compared;
	set_unknown_access(instruction, word, size, compared & (REG_BIT(NR_REGS) - 1));
	instruction->left = source(RD(word), size);
}

static void load_or_store(uint32_t word, struct instruction *instruction)
{
	if (bit(word, 26)) {
		/* Of a vector register. */
		if (bit(word, 29) && !bit(word, 22))
			set_unknown_access(instruction, word, WORD, 0);
	} else if (matches(word, 0x38000000, 0x38000000)) {
		single_register(word, instruction);
	} else if (matches(word, 0x38000000, 0x28000000)) {
		pair_of_registers(word, instruction);
	} else if (matches(word, 0x3f000000, 0x08000000)) {
		ordered_access(word, instruction);
	} else if (matches(word, 0x3b000000, 0x18000000)) {
		if (field(word, 31, 30) < 3)
			transfer(instruction, bit(word, 31) + 1, RD(word),
				 memory(NO_REG, (int64_t)instruction->address + signed_field(word, 23, 5) * LENGTH,
					bit(word, 30) ? WORD : WORD / 2));
	} else {
		/* Tags, and copying and filling, which move all three of their registers. */
		set_unknown_access(instruction, word, WORD, REG_BIT(RD(word)) | REG_BIT(RN(word)) | REG_BIT(RM(word)));
	}
}

/* Jumps and system instructions. */

static void set_jump(struct instruction *instruction, enum operation operation, int64_t distance)
{
	set(instruction, operation, NO_OPERAND,
	    number_operand((int64_t)(instruction->address + distance * LENGTH), WORD), NO_OPERAND);
}

static void jump_on_register(uint32_t word, struct instruction *instruction)
{
	unsigned int index = bit(word, 31) << 5 | field(word, 23, 19), size = size_of(word);
	bool on_bit = bit(word, 25);

	set_jump(instruction, OP_JUMP_IF, signed_field(word, on_bit ? 18 : 23, 5));
	instruction->tested = source(RD(word), size);
	instruction->condition = bit(word, 24) ? REL_NOT_EQUAL : REL_EQUAL;
	if (on_bit && index == 8 * size - 1)
		instruction->condition = bit(word, 24) ? REL_LESS : REL_GREATER_OR_EQUAL;
	else if (on_bit)
		instruction->mask = 1ULL << index;
}

static void jump_to_register(uint32_t word, struct instruction *instruction)
{
	static const enum operation operations[] = { OP_JUMP, OP_CALL, OP_RETURN, OP_TRAP };

	set(instruction, operations[min_u64(field(word, 23, 21), 3)], NO_OPERAND,
	    register_operand(RN(word), WORD), NO_OPERAND);
	/* A tail call goes through one of these two, so any other is a table's that is not known. */
	if (instruction->operation == OP_JUMP && RN(word) != X16 && RN(word) != X17)
		instruction->left.index = RN(word);
}

static void read_system_register(uint32_t word, struct instruction *instruction)
{
	unsigned int name = field(word, 19, 5);
	struct operand per_cpu = memory(NO_REG, name == SP_EL0 ? PER_CPU_CURRENT : 0, WORD);

	per_cpu.per_cpu = true;
	instruction->to = destination(RD(word), WORD);
	if (name == SP_EL0 || name == TPIDR_EL1 || name == TPIDR_EL2)
		set(instruction, name == SP_EL0 ? OP_MOVE : OP_ADDRESS, instruction->to, per_cpu, NO_OPERAND);
}

static void jump_or_system(uint32_t word, struct instruction *instruction)
{
	if (matches(word, 0x7c000000, 0x14000000))
		set_jump(instruction, bit(word, 31) ? OP_CALL : OP_JUMP, signed_field(word, 25, 0));
	else if (matches(word, 0x7c000000, 0x34000000))
		jump_on_register(word, instruction);
	else if (matches(word, 0xff000000, 0x54000000))
		set_jump(instruction, set_condition(instruction, field(word, 3, 0)) ? OP_JUMP_IF : OP_JUMP,
			 signed_field(word, 23, 5));
	else if (matches(word, 0xfe000000, 0xd6000000))
		jump_to_register(word, instruction);
	else if (matches(word, 0xffe0001f, 0xd4200000))
		instruction->operation = word == BRK_BUG ? OP_WARN : OP_TRAP;
	else if (matches(word, 0xff000000, 0xd4000000))
		instruction->writes = CALLER_SAVED;	/* a call to firmware */
	else if (matches(word, 0xffe00000, 0xd5200000))
		read_system_register(word, instruction);
	else
		instruction->operation = OP_NOTHING;
	instruction->may_be_key = word == NOP;
}

/* What the kernel and gcc make of several instructions. */

/* ftrace's call or no-op; or 0. */
static uint64_t site_of(struct code *code, uint64_t function)
{
	if (word_at(code, function) == BTI_C)
		function += LENGTH;
	return word_at(code, function) == MOV_X9_LR ? function + LENGTH : 0;
}

/* Whether only padding lies between @address and the next function, or the pointer that ftrace keeps before that. */
static bool is_past_end(struct code *code, uint64_t address)
{
	for (size_t i = 0; i < LONGEST_PADDING; i++, address += LENGTH) {
		uint32_t word = word_at(code, address);

		if (word == PACIASP || site_of(code, address) ||
		    (address % WORD == 0 && word_at(code, address + LENGTH) >> 24 == UINT8_MAX))
			return true;
		if (word != NOP)
			break;
	}
	return false;
}

/* A module reaches a function that is far away by "adrp x16; add x16, x16; br x16". */
static uint64_t past_veneer(struct code *code, uint64_t target)
{
	uint32_t page = word_at(code, target), offset;

	if (!matches(page, 0x9f00001f, 0x90000010))
		return target;
	offset = word_at(code, target + LENGTH);
	if (!matches(offset, 0xffc003ff, 0x91000210) || word_at(code, target + 2 * LENGTH) != 0xd61f0200)
		return target;
	return address_given(page, target) + field(offset, 21, 10);
}

/* "ldrb w0, [table, index]; adr x1, base; add x0, x1, w0, sxtb #2; br x0" */
static void find_switch(struct code *code, struct instruction *load)
{
	uint64_t address = load->address;
	uint32_t base = word_at(code, address + LENGTH), sum;

	if (!matches(base, 0x9f000000, 0x10000000))
		return;
	sum = word_at(code, address + 2 * LENGTH);
	if (!matches(sum, 0xffe09c00, 0x8b208800) || RN(sum) != RD(base) || RM(sum) != load->to.reg ||
	    word_at(code, address + 3 * LENGTH) != (0xd61f0000 | RD(sum) << 5))
		return;
	set(load, OP_SWITCH, NO_OPERAND, load->left,
	    number_operand((int64_t)address_given(base, address + LENGTH), WORD));
	load->step = LENGTH;
	load->length = 4 * LENGTH;
}

/* The stack protector has "ldr a; ldr b; subs a, a, b; mov b, #0", and its canary is taken to be intact. */
static void find_canary(struct code *code, uint32_t word, struct instruction *check)
{
	if (RD(word) == RN(word) && word_at(code, check->address + LENGTH) == (0xd2800000 | RM(word)) &&
	    matches(word_at(code, check->address - LENGTH), 0xffc0001f, 0xf9400000 | RM(word)) &&
	    matches(word_at(code, check->address - 2 * LENGTH), 0xfec0001f, 0xf8400000 | RN(word)))
		check->left = check->right;
}

static void find_idiom(struct code *code, uint32_t word, struct instruction *instruction)
{
	enum operation operation = instruction->operation;

	if (matches(word, 0xffe0fc00, 0xeb000000)) {
		find_canary(code, word, instruction);
	} else if (operation == OP_MOVE && instruction->left.kind == OPERAND_MEMORY && instruction->left.index != NO_REG) {
		find_switch(code, instruction);
	} else if ((operation == OP_CALL || word == NOP) && word_at(code, instruction->address - LENGTH) == MOV_X9_LR) {
		set(instruction, OP_NOTHING, NO_OPERAND, NO_OPERAND, NO_OPERAND);
		instruction->may_be_key = false;
	} else if ((operation == OP_CALL || operation == OP_WARN) && is_past_end(code, next_address(instruction))) {
		instruction->operation = OP_TRAP;
	} else if ((operation == OP_CALL || operation == OP_JUMP) && jump_target(instruction)) {
		instruction->left.number = (int64_t)past_veneer(code, jump_target(instruction));
	}
}

static bool decode(struct code *code, uint64_t address, struct instruction *instruction)
{
	uint32_t word = word_at(code, address);

	*instruction = (struct instruction){ .address = address, .length = LENGTH, .to = NO_OPERAND,
					     .left = NO_OPERAND, .right = NO_OPERAND };
	/* Memory that is gone reads as zeroes, which are in no group. */
	if (address % LENGTH || !field(word, 28, 27) || word == BRK_KPROBE)
		return false;

	if (matches(word, 0x1c000000, 0x10000000))
		with_constant(word, instruction);
	else if (matches(word, 0x1c000000, 0x14000000))
		jump_or_system(word, instruction);
	else if (matches(word, 0x0a000000, 0x08000000))
		load_or_store(word, instruction);
	else if (matches(word, 0x0e000000, 0x0a000000))
		with_registers(word, instruction);
	else
		*instruction = (struct instruction){ .address = address, .length = LENGTH, .writes_flags = true,
						     .to = destination(RD(word), WORD) };	/* with vectors */

	find_idiom(code, word, instruction);
	if (instruction->to.kind == OPERAND_REGISTER)
		instruction->writes |= REG_BIT(instruction->to.reg);
	return true;
}

/* Only what runs straight to its end is known for this, such as __stack_chk_fail(). */
static bool never_returns(struct code *code, uint64_t body)
{
	const struct instruction *instruction = code_at(code, body);

	for (size_t i = 0; instruction && i < LONGEST_PANIC; i++) {
		if (instruction->operation >= OP_WARN && instruction->operation <= OP_SWITCH &&
		    instruction->operation != OP_CALL)
			break;
		if (instruction->operation == OP_TRAP)
			return true;
		instruction = code_at(code, next_address(instruction));
	}
	return false;
}

static struct callee callee_at(struct code *code, uint64_t target)
{
	struct callee callee = { .function = target, .body = target, .clobbers = CALLER_SAVED };
	uint64_t site = target && !code_is_empty(code) ? site_of(code, target) : 0;

	if (site) {
		callee.site = word_at(code, site) == NOP ? ENTRY_IDLE : ENTRY_PROBED;
		callee.body = site + LENGTH;
	}
	callee.never_returns = target && never_returns(code, callee.body);
	return callee;
}

static bool holds(enum relation condition, uint64_t flags)
{
	return relation_of_flags(condition, (struct condition_flags){
		.sign = bit(flags, 31), .zero = bit(flags, 30), .borrow = !bit(flags, 29), .overflow = bit(flags, 28),
	});
}

static enum kprobe_shape kprobe_at(const struct kcore *kcore UNUSED, uint64_t address, const uint8_t *bytes,
				   bool listed UNUSED)
{
	return address % LENGTH == 0 && !memcmp(bytes, &(uint32_t){ htole32(BRK_KPROBE) }, LENGTH) ?
	       KPROBE_BREAKPOINT : KPROBE_NONE;
}

static uint64_t after_relocated_call(uint32_t type, const uint8_t *section UNUSED, uint64_t offset, bool *is_jump)
{
	*is_jump = type == R_AARCH64_JUMP26;
	return type == R_AARCH64_CALL26 || *is_jump ? offset + LENGTH : 0;
}

const struct arch arch_arm64 = {
	.machine = "aarch64",
	.nr_regs = NR_REGS,
	.nr_arguments = 8,
	.arguments = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.result = 0,
	.stack_pointer = SP,
	.caller_saved = CALLER_SAVED,
	.carry_is_no_borrow = true,
	.syscall_offsets = { 0, 8, 16, 24, 32, 40 },
	.syscall32_offsets = { 0, 8, 16, 24, 32, 40 },
	.breakpoint = { 0x80, 0x00, 0x20, 0xd4 },
	.breakpoint_size = LENGTH,
	.decode = decode,
	.callee = callee_at,
	.holds = holds,
	.kprobe_at = kprobe_at,
	.after_relocated_call = after_relocated_call,
};
