/* SPDX-License-Identifier: GPL-2.0 */
/* An x86-64 instruction, reduced to what it does to integers and to the flow of control. */
#ifndef KRETSTACK_ANALYSIS_INSTRUCTION_H
#define KRETSTACK_ANALYSIS_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first six hold a function's arguments, in order. */
enum reg {
	RDI, RSI, RDX, RCX, R8, R9, RAX, RBX, RBP, RSP, R10, R11, R12, R13, R14, R15,
	NR_REGS,
	NO_REG = NR_REGS,
};

#define NR_ARGUMENT_REGS 6

enum operation {
	OP_OTHER,		/* it spoils what it writes */
	OP_NOTHING,
	OP_TRAP,
	OP_RETURN,
	OP_CALL,
	OP_JUMP,
	OP_JUMP_IF,
	OP_MOVE,		/* extends with zeroes */
	OP_MOVE_SIGNED,
	OP_MOVE_IF,
	OP_SET_IF,
	OP_ADDRESS,
	OP_PUSH,
	OP_POP,
	OP_LEAVE,
	OP_COMPARE,
	OP_TEST,
	OP_ADD,
	OP_SUBTRACT,
	OP_SUBTRACT_BORROW,
	OP_AND,
	OP_OR,
	OP_XOR,
	OP_NEGATE,
	OP_NOT,
	OP_SHIFT_LEFT,
	OP_SHIFT_RIGHT,
	OP_SHIFT_SIGNED,
};

/* As the opcodes number them, but for the lowest bit, which negates. */
enum condition {
	IF_OVERFLOW, IF_BELOW, IF_EQUAL, IF_BELOW_OR_EQUAL,
	IF_SIGN, IF_PARITY, IF_LESS, IF_LESS_OR_EQUAL,
};

enum operand_kind {
	OPERAND_NONE,
	OPERAND_NUMBER,
	OPERAND_REGISTER,
	OPERAND_MEMORY,
};

struct operand {
	enum operand_kind kind;
	enum reg reg;		/* or the base of an address; NO_REG if it is not followed */
	uint8_t size;		/* in bytes */
	bool indexed;		/* the address has a second register */
	bool per_cpu;
	int64_t number;		/* or the displacement */
};

struct instruction {
	enum operation operation;
	enum condition condition;
	bool negated;
	bool writes_flags;
	uint8_t length;
	uint16_t writes;	/* a bit for each register */
	struct operand to;
	struct operand from;
};

/* Where a jump or call goes; 0 if it is indirect. */
static inline uint64_t jump_target(const struct instruction *jump)
{
	return jump->to.kind == OPERAND_NUMBER ? (uint64_t)jump->to.number : 0;
}

struct disassembler *disassembler_open(void);
bool disassemble(struct disassembler *disassembler, uint64_t address, const uint8_t *bytes,
		 size_t size, struct instruction *instruction);
void disassembler_close(struct disassembler *disassembler);

#endif
