/* SPDX-License-Identifier: GPL-2.0 */
/* What the analyser needs to know of an architecture: its instructions and its calling convention. */
#ifndef KRETSTACK_ANALYSIS_ARCH_H
#define KRETSTACK_ANALYSIS_ARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Registers go by their DWARF numbers. */
#define NR_REGS			16
#define NO_REG			NR_REGS
#define MAX_ARGUMENT_REGS	6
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

	OP_MOVE,		/* to = left, extended with zeroes */
	OP_MOVE_SIGNED,
	OP_MOVE_IF,		/* to = left, if the condition holds */
	OP_SET_IF,		/* to = 1 if it holds, or else 0 */
	OP_EXCHANGE,		/* of to and left */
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
};

/* An instruction, reduced to what it does to integers and to the flow of control. */
struct instruction {
	uint64_t address;
	enum operation operation;
	enum relation condition;
	uint8_t length;
	bool writes_flags;
	bool may_be_key;	/* a no-op that may be the jump of a static key which is off */
	uint32_t writes;	/* a bit for each register */
	struct operand to;
	struct operand left;	/* also where a jump or a call goes */
	struct operand right;
};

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
	uint32_t clobbers;	/* a bit for each register that it may change */
	bool never_returns;
};

struct code;

struct arch {
	const char *machine;	/* as uname() has it */
	uint8_t arguments[MAX_ARGUMENT_REGS];
	uint8_t result;
	uint8_t stack_pointer;
	uint32_t caller_saved;	/* a bit for each register */
	/* Where the pt_regs that a system call's wrapper is given has each argument. */
	uint8_t syscall_offsets[MAX_ARGUMENT_REGS];
	uint8_t syscall32_offsets[MAX_ARGUMENT_REGS];

	/* Returns false if no instruction is there. Thunks are decoded as what they stand for. */
	bool (*decode)(struct code *code, uint64_t address, struct instruction *instruction);
	/* @target may be 0. */
	struct callee (*callee)(struct code *code, uint64_t target);
	/* @flags is the register of that name. */
	bool (*holds)(enum relation condition, uint64_t flags);
};

extern const struct arch arch_x86;

#endif
