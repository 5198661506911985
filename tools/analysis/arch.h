/* SPDX-License-Identifier: GPL-2.0 */
/* What the analyser needs to know of an architecture: its instructions and its calling convention. */
#ifndef KRETSTACK_ANALYSIS_ARCH_H
#define KRETSTACK_ANALYSIS_ARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Registers go by their DWARF numbers. An architecture may have fewer. */
#define NR_REGS			32
#define NO_REG			NR_REGS
#define REG_BIT(reg)		(1ULL << (reg))
#define MAX_ARGUMENT_REGS	8
#define MAX_SYSCALL_ARGUMENTS	6
/* In bytes. */
#define WORD			8

enum operation {
	OP_OTHER,		/* all that it writes becomes unknown */
	OP_NOTHING,
	OP_TRAP,		/* nothing runs after it */
	OP_WARN,		/* a trap after which the code may go on, as that of WARN() */
	OP_RETURN,
	OP_CALL,
	OP_JUMP,
	OP_JUMP_IF,
	OP_COMPARE_IF,		/* if the condition holds, the flags of left - right; or else those in mask */
	OP_SWITCH,		/* a jump to right + step * the signed entry of a table, which is left */

	OP_MOVE,		/* to = left, extended with zeroes */
	OP_MOVE_SIGNED,
	OP_MOVE_IF,		/* to = left if the condition holds, or else right */
	OP_SET_IF,		/* to = 1 if it holds, or else 0 */
	OP_EXCHANGE,		/* of to and left */
	OP_INSERT_BITS,		/* to = the bits of left that are in mask, and the others of right */
	OP_ADDRESS,		/* to = the address of left */
	OP_PUSH,		/* of left */
	OP_POP,
	OP_LEAVE,		/* the stack pointer = left, and then a pop */

	/* to = left OP right. A comparison is one of these with no "to". */
	OP_ADD,
	OP_SUBTRACT,
	OP_ADD_CARRY,
	OP_SUBTRACT_BORROW,
	OP_MULTIPLY,
	OP_AND,
	OP_OR,
	OP_XOR,
	OP_SHIFT_LEFT,
	OP_SHIFT_RIGHT,
	OP_SHIFT_SIGNED,
	OP_TEST_BIT,		/* the carry = bit number right of left */
};

/* What the flags say of "left - right". Each has its opposite next to it: see negation(). */
enum relation {
	REL_OVERFLOW,		REL_NO_OVERFLOW,
	REL_BELOW,		REL_ABOVE_OR_EQUAL,	/* unsigned */
	REL_EQUAL,		REL_NOT_EQUAL,
	REL_BELOW_OR_EQUAL,	REL_ABOVE,
	REL_NEGATIVE,		REL_NOT_NEGATIVE,
	REL_PARITY,		REL_NO_PARITY,
	REL_LESS,		REL_GREATER_OR_EQUAL,	/* signed */
	REL_LESS_OR_EQUAL,	REL_GREATER,
};

static inline enum relation negation(enum relation relation)
{
	return relation ^ 1;
}

struct condition_flags {
	bool sign, zero, borrow, overflow, parity;
};

static inline bool relation_of_flags(enum relation relation, struct condition_flags flags)
{
	bool less = flags.sign != flags.overflow;
	const bool positive[] = {
		[REL_OVERFLOW] = flags.overflow,	[REL_BELOW] = flags.borrow,
		[REL_EQUAL] = flags.zero,		[REL_BELOW_OR_EQUAL] = flags.borrow || flags.zero,
		[REL_NEGATIVE] = flags.sign,		[REL_PARITY] = flags.parity,
		[REL_LESS] = less,			[REL_LESS_OR_EQUAL] = less || flags.zero,
	};

	return positive[relation & ~1] ^ (relation & 1);
}

enum adjustment { UNADJUSTED, INCREMENTED, INVERTED, NEGATED };

/* Where current is in a register, it is taken for a word at this offset in the CPU's data. */
#define PER_CPU_CURRENT		(-WORD)

enum operand_kind {
	OPERAND_NONE,
	OPERAND_NUMBER,
	OPERAND_REGISTER,
	OPERAND_MEMORY,		/* at reg + index * scale + number */
};

struct operand {
	enum operand_kind kind;
	uint8_t size;		/* in bytes */
	uint8_t reg;		/* NO_REG: an address has no base, or it is no general register */
	uint8_t index;		/* or NO_REG */
	uint8_t scale;
	uint8_t shift;		/* in bits, from the register's lowest: 8 for %ah */
	bool per_cpu;		/* the address is an offset in this CPU's data */
	int64_t number;		/* an address that the code gives relative to itself is absolute here */

	/* What is done to a register's value before it is used, in this order. */
	uint8_t width;		/* it is extended to so many bytes, unless that is 0. Of memory: the index's size. */
	bool is_signed;		/* for either */
	uint8_t amount;		/* of a shift, or 0 */
	enum operation shifter;
	enum adjustment adjustment;
};

#define NO_OPERAND ((struct operand){ .reg = NO_REG, .index = NO_REG })

static inline struct operand number_operand(int64_t value, uint8_t size)
{
	return (struct operand){ .kind = OPERAND_NUMBER, .size = size, .reg = NO_REG, .index = NO_REG,
				 .number = value };
}

static inline struct operand register_operand(uint8_t reg, uint8_t size)
{
	return (struct operand){ .kind = OPERAND_REGISTER, .size = size, .reg = reg, .index = NO_REG };
}

/* An instruction, reduced to what it does to integers and to the flow of control. */
struct instruction {
	uint64_t address;
	enum operation operation;
	enum relation condition;
	uint8_t length;
	bool writes_flags;
	bool may_be_key;	/* a no-op that may be the jump of a static key which is off */
	uint64_t writes;	/* a bit for each register */
	struct operand to;
	struct operand left;	/* also where a jump or a call goes */
	struct operand right;
	/* What a product is added to; or a second register that is moved, to or from the memory that follows. */
	struct operand second;
	int16_t step;		/* a move adds it to the base register of its memory, afterwards */
	uint64_t mask;

	/* If it has this, its condition is not of the flags, but of "(tested & mask) - against". No mask is all. */
	struct operand tested;
	uint16_t against;

	uint64_t stands_for;	/* if cases.c has made it up: the address of the real one */
};

static inline bool is_conditional(const struct instruction *instruction)
{
	return instruction && (instruction->operation == OP_JUMP_IF || instruction->operation == OP_COMPARE_IF ||
			       instruction->operation == OP_MOVE_IF);
}

/* An OP_COMPARE_IF is the first jump of "a && b", which lands on the second. */
static inline bool is_conditional_jump(const struct instruction *instruction)
{
	return is_conditional(instruction) && instruction->operation != OP_MOVE_IF;
}

/* The two that a second run reads at @instruction, if it compares or computes. */
static inline const struct operand *compared_operand(const struct instruction *instruction, size_t index)
{
	if (instruction->tested.kind != OPERAND_NONE)
		return index ? NULL : &instruction->tested;
	if (instruction->operation != OP_COMPARE_IF && instruction->operation < OP_ADD)
		return NULL;
	return index ? &instruction->right : &instruction->left;
}

static inline uint64_t next_address(const struct instruction *instruction)
{
	return instruction->address + instruction->length;
}

/* Where a jump or a call goes; 0 if it is indirect. */
static inline uint64_t jump_target(const struct instruction *jump)
{
	return jump->left.kind == OPERAND_NUMBER ? (uint64_t)jump->left.number : 0;
}

enum entry_site {
	ENTRY_NONE,		/* the function cannot be probed */
	ENTRY_IDLE,
	ENTRY_PROBED,
};

/* What a call instruction leads to. */
struct callee {
	uint64_t function;	/* past thunks and padding; 0 if the call is indirect */
	uint64_t body;		/* its first instruction after ftrace's site */
	enum entry_site site;
	uint64_t clobbers;	/* a bit for each register that it may change */
	bool never_returns;
};

enum kprobe_shape {
	KPROBE_NONE,
	KPROBE_BREAKPOINT,
	KPROBE_JUMP,		/* of KPROBE_SIZE_MAX bytes: one that the kernel has optimized */
};

#define KPROBE_SIZE_MAX 5

struct code;
struct kcore;

struct arch {
	const char *machine;	/* as uname() has it */
	uint8_t nr_regs;
	uint8_t nr_arguments;	/* in registers */
	uint8_t arguments[MAX_ARGUMENT_REGS];
	uint8_t result;
	uint8_t stack_pointer;
	uint8_t call_pushes;	/* bytes of a return address. If none, a callee saves registers by moves. */
	uint64_t caller_saved;	/* a bit for each register */
	bool carry_is_no_borrow;
	/* Where the pt_regs that a system call's wrapper is given has each argument. */
	uint8_t syscall_offsets[MAX_SYSCALL_ARGUMENTS];
	uint8_t syscall32_offsets[MAX_SYSCALL_ARGUMENTS];
	uint8_t breakpoint[KPROBE_SIZE_MAX];	/* a kprobe's */
	uint8_t breakpoint_size;

	/* Returns false if no instruction is there. Thunks are decoded as what they stand for. */
	bool (*decode)(struct code *code, uint64_t address, struct instruction *instruction);
	/* @target may be 0. */
	struct callee (*callee)(struct code *code, uint64_t target);
	/* @flags is the register that has them. */
	bool (*holds)(enum relation condition, uint64_t flags);
	/* In the running kernel, which has KPROBE_SIZE_MAX @bytes there, and may list a kprobe. @kcore may be NULL. */
	enum kprobe_shape (*kprobe_at)(const struct kcore *kcore, uint64_t address, const uint8_t *bytes, bool listed);
	/* In a module's file: the offset after the call or jump that a relocation is for, or 0 if it is for none. */
	uint64_t (*after_relocated_call)(uint32_t type, const uint8_t *section, uint64_t offset, bool *is_jump);
};

extern const struct arch arch_x86, arch_arm64;

#ifdef __aarch64__
#define ARCH_NATIVE (&arch_arm64)
#else
#define ARCH_NATIVE (&arch_x86)
#endif

#endif
