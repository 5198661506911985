// SPDX-License-Identifier: GPL-2.0
#include <capstone.h>
#include <stdlib.h>

#include "instruction.h"
#include "lib/util.h"

#define TWO_BYTE_OPCODE 0x0f

struct disassembler {
	csh handle;
	cs_insn *decoded;
};

#define LETTERED(l)	{ X86_REG_R##l##X, X86_REG_E##l##X, X86_REG_##l##X, X86_REG_##l##L, \
			  X86_REG_##l##H }
#define NAMED(name)	{ X86_REG_R##name, X86_REG_E##name, X86_REG_##name, X86_REG_##name##L }
#define NUMBERED(n)	{ X86_REG_R##n, X86_REG_R##n##D, X86_REG_R##n##W, X86_REG_R##n##B }
#define HIGH_BYTE	4

static const x86_reg register_names[NR_REGS][HIGH_BYTE + 1] = {
	[RAX] = LETTERED(A), [RBX] = LETTERED(B), [RCX] = LETTERED(C), [RDX] = LETTERED(D),
	[RDI] = NAMED(DI), [RSI] = NAMED(SI), [RBP] = NAMED(BP), [RSP] = NAMED(SP),
	[R8] = NUMBERED(8), [R9] = NUMBERED(9), [R10] = NUMBERED(10), [R11] = NUMBERED(11),
	[R12] = NUMBERED(12), [R13] = NUMBERED(13), [R14] = NUMBERED(14), [R15] = NUMBERED(15),
};

static const enum operation operations[X86_INS_ENDING] = {
	[X86_INS_NOP] = OP_NOTHING,		[X86_INS_ENDBR64] = OP_NOTHING,
	[X86_INS_INT3] = OP_TRAP,		[X86_INS_UD2] = OP_TRAP,
	[X86_INS_RET] = OP_RETURN,		[X86_INS_CALL] = OP_CALL,
	[X86_INS_JMP] = OP_JUMP,		[X86_INS_LEA] = OP_ADDRESS,
	[X86_INS_MOV] = OP_MOVE,		[X86_INS_MOVABS] = OP_MOVE,
	[X86_INS_MOVZX] = OP_MOVE,		[X86_INS_MOVSX] = OP_MOVE_SIGNED,
	[X86_INS_MOVSXD] = OP_MOVE_SIGNED,	[X86_INS_CDQE] = OP_MOVE_SIGNED,
	[X86_INS_PUSH] = OP_PUSH,		[X86_INS_PUSHFQ] = OP_PUSH,
	[X86_INS_POP] = OP_POP,			[X86_INS_POPFQ] = OP_POP,
	[X86_INS_LEAVE] = OP_LEAVE,
	[X86_INS_CMP] = OP_COMPARE,		[X86_INS_TEST] = OP_TEST,
	[X86_INS_ADD] = OP_ADD,			[X86_INS_SUB] = OP_SUBTRACT,
	[X86_INS_SBB] = OP_SUBTRACT_BORROW,	[X86_INS_AND] = OP_AND,
	[X86_INS_OR] = OP_OR,			[X86_INS_XOR] = OP_XOR,
	[X86_INS_NEG] = OP_NEGATE,		[X86_INS_NOT] = OP_NOT,
	[X86_INS_SHL] = OP_SHIFT_LEFT,		[X86_INS_SAL] = OP_SHIFT_LEFT,
	[X86_INS_SHR] = OP_SHIFT_RIGHT,		[X86_INS_SAR] = OP_SHIFT_SIGNED,
};

struct disassembler *disassembler_open(void)
{
	struct disassembler *disassembler = xcalloc(1, sizeof(*disassembler));

	if (cs_open(CS_ARCH_X86, CS_MODE_64, &disassembler->handle))
		out_of_memory();
	cs_option(disassembler->handle, CS_OPT_DETAIL, CS_OPT_ON);
	disassembler->decoded = cs_malloc(disassembler->handle);
	if (!disassembler->decoded)
		out_of_memory();
	return disassembler;
}

void disassembler_close(struct disassembler *disassembler)
{
	if (!disassembler)
		return;
	cs_free(disassembler->decoded, 1);
	cs_close(&disassembler->handle);
	free(disassembler);
}

static enum reg register_of(unsigned int name)
{
	for (enum reg reg = 0; name != X86_REG_INVALID && reg < NR_REGS; reg++)
		for (size_t i = 0; i <= HIGH_BYTE; i++)
			if (register_names[reg][i] == name)
				return reg;
	return NO_REG;
}

static struct operand operand_of(const cs_x86_op *from)
{
	struct operand operand = { .size = from->size, .reg = NO_REG };

	if (from->type == X86_OP_IMM) {
		operand.kind = OPERAND_NUMBER;
		operand.number = from->imm;
	} else if (from->type == X86_OP_MEM) {
		operand.kind = OPERAND_MEMORY;
		operand.reg = register_of(from->mem.base);
		operand.indexed = from->mem.index != X86_REG_INVALID;
		operand.per_cpu = from->mem.segment == X86_REG_GS;
		operand.number = from->mem.disp;
	} else {
		operand.kind = OPERAND_REGISTER;
		operand.reg = register_of(from->reg);
		if (operand.reg != NO_REG && register_names[operand.reg][HIGH_BYTE] == from->reg)
			operand.reg = NO_REG;
	}
	return operand;
}

/* Each of these has sixteen opcodes in a row, one for each condition. */
static void find_condition(const cs_x86 *x86, struct instruction *instruction)
{
	bool two_bytes = x86->opcode[0] == TWO_BYTE_OPCODE;
	uint8_t opcode = x86->opcode[two_bytes];

	if (opcode >> 4 == (two_bytes ? 0x8 : 0x7))
		instruction->operation = OP_JUMP_IF;
	else if (two_bytes && opcode >> 4 == 0x4)
		instruction->operation = OP_MOVE_IF;
	else if (two_bytes && opcode >> 4 == 0x9)
		instruction->operation = OP_SET_IF;
	instruction->condition = (opcode & 0xf) >> 1;
	instruction->negated = opcode & 1;
}

static void find_writes(const struct disassembler *disassembler, struct instruction *instruction)
{
	uint8_t nr_read = 0, nr_written = 0;
	cs_regs read, written;

	cs_regs_access(disassembler->handle, disassembler->decoded, read, &nr_read, written,
		       &nr_written);
	for (size_t i = 0; i < nr_written; i++) {
		if (register_of(written[i]) != NO_REG)
			instruction->writes |= 1 << register_of(written[i]);
		instruction->writes_flags |= written[i] == X86_REG_EFLAGS;
	}
	/* Capstone leaves the flags out for some, such as cmpxchg and xadd. */
	if (instruction->operation == OP_OTHER && instruction->to.kind == OPERAND_MEMORY)
		instruction->writes_flags = true;
	if (disassembler->decoded->id == X86_INS_CMPXCHG)
		instruction->writes |= 1 << RAX;
}

bool disassemble(struct disassembler *disassembler, uint64_t address, const uint8_t *bytes,
		 size_t size, struct instruction *instruction)
{
	cs_insn *decoded = disassembler->decoded;
	const cs_x86 *x86 = &decoded->detail->x86;

	if (!cs_disasm_iter(disassembler->handle, &bytes, &size, &address, decoded))
		return false;
	*instruction = (struct instruction){
		.operation = operations[decoded->id],
		.length = decoded->size,
	};
	if (x86->op_count > 0)
		instruction->to = operand_of(&x86->operands[0]);
	if (x86->op_count > 1)
		instruction->from = operand_of(&x86->operands[1]);
	if (decoded->id == X86_INS_CDQE) {
		instruction->to = (struct operand){ OPERAND_REGISTER, RAX, .size = 8 };
		instruction->from = (struct operand){ OPERAND_REGISTER, RAX, .size = 4 };
	}
	/* Code that is made small loads -1, which is -EPERM, in this way. */
	if (decoded->id == X86_INS_OR && instruction->from.kind == OPERAND_NUMBER &&
	    instruction->to.size >= 4 && (int32_t)instruction->from.number == -1)
		instruction->operation = OP_MOVE;
	if (instruction->operation == OP_OTHER)
		find_condition(x86, instruction);
	find_writes(disassembler, instruction);
	return true;
}
