// SPDX-License-Identifier: GPL-2.0
/* x86-64: decoding, the kernel's thunks and the calling convention. */
#include <capstone.h>
#include <elf.h>
#include <string.h>

#include "arch.h"
#include "code.h"
#include "lib/kcore.h"
#include "lib/util.h"

enum { RAX, RDX, RCX, RBX, RSI, RDI, RBP, RSP, R8, R9, R10, R11, R12, R13, R14, R15, NR_GENERAL };

#define CALLER_SAVED	(REG_BIT(RAX) | REG_BIT(RDX) | REG_BIT(RCX) | REG_BIT(RSI) | REG_BIT(RDI) | REG_BIT(R8) | REG_BIT(R9) | \
			 REG_BIT(R10) | REG_BIT(R11))

#define LONGEST_INSTRUCTION	15
#define TWO_BYTE_OPCODE		0x0f
#define INT3			0xcc
#define CALL_REL32		0xe8
#define JUMP_REL32		0xe9
/* The lowest address that the area of modules and generated code can have. */
#define MODULES_START		0xffffffffa0000000
#define ENDBR_LENGTH		4
#define FENTRY_LENGTH		5
/* No thunk has more instructions before the one that matters. */
#define LONGEST_THUNK		12
#define LONGEST_PANIC		32

#define LETTERED(l)	{ X86_REG_R##l##X, X86_REG_E##l##X, X86_REG_##l##X, X86_REG_##l##L, \
			  X86_REG_##l##H }
#define NAMED(name)	{ X86_REG_R##name, X86_REG_E##name, X86_REG_##name, X86_REG_##name##L }
#define NUMBERED(n)	{ X86_REG_R##n, X86_REG_R##n##D, X86_REG_R##n##W, X86_REG_R##n##B }
#define HIGH_BYTE	4

static const x86_reg register_names[NR_GENERAL][HIGH_BYTE + 1] = {
	[RAX] = LETTERED(A), [RBX] = LETTERED(B), [RCX] = LETTERED(C), [RDX] = LETTERED(D),
	[RDI] = NAMED(DI), [RSI] = NAMED(SI), [RBP] = NAMED(BP), [RSP] = NAMED(SP),
	[R8] = NUMBERED(8), [R9] = NUMBERED(9), [R10] = NUMBERED(10), [R11] = NUMBERED(11),
	[R12] = NUMBERED(12), [R13] = NUMBERED(13), [R14] = NUMBERED(14), [R15] = NUMBERED(15),
};

/* How Capstone's operands, a and b, become "to", "left" and "right". */
enum shape {
	SHAPE_MOVE,		/* a = b */
	SHAPE_READ,		/* it only reads a and b */
	SHAPE_UPDATE,		/* a = a OP b, and b is 1 if there is none */
};

/*
 * Capstone's account of what writes the flags has gaps, such as "test %reg,(mem)". So all
 * instructions are taken to write them, but for those that are said here to keep them.
 */
static const struct {
	enum operation operation;
	enum shape shape;
	bool keeps_flags;
} meanings[X86_INS_ENDING] = {
	[X86_INS_NOP]		= { OP_NOTHING, SHAPE_READ, true },
	[X86_INS_ENDBR64]	= { OP_NOTHING, SHAPE_READ, true },
	[X86_INS_LFENCE]	= { OP_NOTHING, SHAPE_READ, true },
	[X86_INS_STAC]		= { OP_NOTHING, SHAPE_READ, true },
	[X86_INS_CLAC]		= { OP_NOTHING, SHAPE_READ, true },
	[X86_INS_PREFETCHT0]	= { OP_NOTHING, SHAPE_READ, true },
	[X86_INS_PREFETCHW]	= { OP_NOTHING, SHAPE_READ, true },
	[X86_INS_INT3]		= { OP_TRAP, SHAPE_READ, true },
	[X86_INS_UD2]		= { OP_WARN, SHAPE_READ, true },
	[X86_INS_RET]		= { OP_RETURN, SHAPE_READ, true },
	[X86_INS_CALL]		= { OP_CALL, SHAPE_READ, false },
	[X86_INS_JMP]		= { OP_JUMP, SHAPE_READ, true },
	[X86_INS_LEA]		= { OP_ADDRESS, SHAPE_MOVE, true },
	[X86_INS_MOV]		= { OP_MOVE, SHAPE_MOVE, true },
	[X86_INS_MOVABS]	= { OP_MOVE, SHAPE_MOVE, true },
	[X86_INS_MOVZX]		= { OP_MOVE, SHAPE_MOVE, true },
	[X86_INS_MOVSX]		= { OP_MOVE_SIGNED, SHAPE_MOVE, true },
	[X86_INS_MOVSXD]	= { OP_MOVE_SIGNED, SHAPE_MOVE, true },
	[X86_INS_CDQE]		= { OP_MOVE_SIGNED, SHAPE_MOVE, true },
	[X86_INS_CWDE]		= { OP_MOVE_SIGNED, SHAPE_MOVE, true },
	[X86_INS_PUSH]		= { OP_PUSH, SHAPE_READ, true },
	[X86_INS_PUSHFQ]	= { OP_PUSH, SHAPE_READ, true },
	[X86_INS_POP]		= { OP_POP, SHAPE_MOVE, true },
	[X86_INS_POPFQ]		= { OP_POP, SHAPE_MOVE, false },
	[X86_INS_LEAVE]		= { OP_LEAVE, SHAPE_MOVE, true },
	[X86_INS_CMP]		= { OP_SUBTRACT, SHAPE_READ, false },
	[X86_INS_TEST]		= { OP_AND, SHAPE_READ, false },
	[X86_INS_BT]		= { OP_TEST_BIT, SHAPE_READ, false },
	[X86_INS_BTS]		= { OP_TEST_BIT, SHAPE_UPDATE, false },
	[X86_INS_BTR]		= { OP_TEST_BIT, SHAPE_UPDATE, false },
	[X86_INS_ADD]		= { OP_ADD, SHAPE_UPDATE, false },
	[X86_INS_INC]		= { OP_ADD, SHAPE_UPDATE, false },
	[X86_INS_ADC]		= { OP_ADD_CARRY, SHAPE_UPDATE, false },
	[X86_INS_SUB]		= { OP_SUBTRACT, SHAPE_UPDATE, false },
	[X86_INS_DEC]		= { OP_SUBTRACT, SHAPE_UPDATE, false },
	[X86_INS_NEG]		= { OP_SUBTRACT, SHAPE_UPDATE, false },
	[X86_INS_SBB]		= { OP_SUBTRACT_BORROW, SHAPE_UPDATE, false },
	[X86_INS_IMUL]		= { OP_MULTIPLY, SHAPE_UPDATE, false },
	[X86_INS_AND]		= { OP_AND, SHAPE_UPDATE, false },
	[X86_INS_OR]		= { OP_OR, SHAPE_UPDATE, false },
	[X86_INS_XOR]		= { OP_XOR, SHAPE_UPDATE, false },
	[X86_INS_NOT]		= { OP_XOR, SHAPE_UPDATE, true },
	[X86_INS_SHL]		= { OP_SHIFT_LEFT, SHAPE_UPDATE, false },
	[X86_INS_SAL]		= { OP_SHIFT_LEFT, SHAPE_UPDATE, false },
	[X86_INS_SHR]		= { OP_SHIFT_RIGHT, SHAPE_UPDATE, false },
	[X86_INS_SAR]		= { OP_SHIFT_SIGNED, SHAPE_UPDATE, false },
	[X86_INS_BSWAP]		= { OP_OTHER, SHAPE_MOVE, true },
	[X86_INS_XCHG]		= { OP_EXCHANGE, SHAPE_MOVE, true },
	[X86_INS_STOSQ]		= { OP_OTHER, SHAPE_MOVE, true },
	[X86_INS_MOVSQ]		= { OP_OTHER, SHAPE_MOVE, true },
};

/* Capstone, which lasts as long as the process. */
static csh handle;
static cs_insn *decoded;

static void open_capstone(void)
{
	if (cs_open(CS_ARCH_X86, CS_MODE_64, &handle))
		out_of_memory();
	cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	decoded = cs_malloc(handle);
	if (!decoded)
		out_of_memory();
}

static uint8_t register_of(unsigned int name)
{
	for (unsigned int reg = 0; name != X86_REG_INVALID && reg < NR_GENERAL; reg++)
		for (size_t i = 0; i <= HIGH_BYTE; i++)
			if (register_names[reg][i] == name)
				return reg;
	return NO_REG;
}

static struct operand operand_of(unsigned int index)
{
	const cs_x86_op *from = &decoded->detail->x86.operands[index];
	struct operand operand = register_operand(NO_REG, from->size);

	if (index >= decoded->detail->x86.op_count)
		return NO_OPERAND;
	if (from->type == X86_OP_IMM)
		return number_operand(from->imm, from->size);
	if (from->type == X86_OP_REG) {
		operand.reg = register_of(from->reg);
		if (operand.reg != NO_REG && register_names[operand.reg][HIGH_BYTE] == from->reg)
			operand.shift = 8;
		return operand;
	}
	operand.kind = OPERAND_MEMORY;
	operand.reg = register_of(from->mem.base);
	operand.index = register_of(from->mem.index);
	operand.scale = from->mem.scale;
	operand.per_cpu = from->mem.segment == X86_REG_GS;
	operand.number = from->mem.disp;
	if (from->mem.base == X86_REG_RIP)
		operand.number = (int64_t)(decoded->address + decoded->size + from->mem.disp);
	return operand;
}

static void set_operands(struct instruction *instruction, enum shape shape)
{
	struct operand first = operand_of(0), second = operand_of(1);

	instruction->to = shape == SHAPE_READ ? NO_OPERAND : first;
	instruction->left = shape == SHAPE_MOVE ? second : first;
	instruction->right = shape == SHAPE_MOVE ? NO_OPERAND : second;
	if (shape == SHAPE_UPDATE && second.kind == OPERAND_NONE)
		instruction->right = number_operand(1, first.size);
}

/* Each of these has sixteen opcodes in a row, in the order of enum relation. */
static void find_condition(struct instruction *instruction)
{
	const uint8_t *opcodes = decoded->detail->x86.opcode;
	bool two_bytes = opcodes[0] == TWO_BYTE_OPCODE;
	uint8_t opcode = opcodes[two_bytes];

	if (opcode >> 4 == (two_bytes ? 0x8 : 0x7))
		instruction->operation = OP_JUMP_IF;
	else if (two_bytes && opcode >> 4 == 0x4)
		instruction->operation = OP_MOVE_IF;
	else if (two_bytes && opcode >> 4 == 0x9)
		instruction->operation = OP_SET_IF;
	else
		return;
	instruction->condition = opcode & 0xf;
	instruction->writes_flags = false;
	set_operands(instruction, instruction->operation == OP_JUMP_IF ? SHAPE_READ : SHAPE_MOVE);
	/* One that moves nothing still clears the upper half of its register. */
	if (instruction->operation == OP_MOVE_IF)
		instruction->right = instruction->to;
}

static void find_writes(struct instruction *instruction)
{
	uint8_t nr_read = 0, nr_written = 0;
	cs_regs read, written;

	cs_regs_access(handle, decoded, read, &nr_read, written, &nr_written);
	for (size_t i = 0; i < nr_written; i++)
		instruction->writes |= REG_BIT(register_of(written[i]));
	if (instruction->to.kind == OPERAND_REGISTER)
		instruction->writes |= REG_BIT(instruction->to.reg);
	/* Capstone leaves these out. */
	if (decoded->id == X86_INS_CMPXCHG || decoded->id == X86_INS_CMPXCHG16B)
		instruction->writes |= REG_BIT(RAX) | REG_BIT(RDX) * (decoded->id == X86_INS_CMPXCHG16B);
	if (decoded->id == X86_INS_XADD)
		instruction->writes |= REG_BIT(instruction->left.reg);
	instruction->writes &= ~REG_BIT(NO_REG);
}

/* Operands that the opcode implies, and idioms. */
static void reduce(struct instruction *instruction)
{
	uint8_t size = instruction->to.size;

	switch (decoded->id) {
	case X86_INS_CDQE:
	case X86_INS_CWDE:
		size = decoded->id == X86_INS_CDQE ? 8 : 4;
		instruction->to = register_operand(RAX, size);
		instruction->left = register_operand(RAX, size / 2);
		break;
	case X86_INS_LEAVE:
		instruction->to = register_operand(RBP, WORD);
		instruction->left = instruction->to;
		break;
	case X86_INS_NEG:
		instruction->right = instruction->left;
		instruction->left = number_operand(0, size);
		break;
	case X86_INS_NOT:
		instruction->right = number_operand(-1, size);
		break;
	case X86_INS_IMUL:
		if (decoded->detail->x86.op_count == 1)
			instruction->operation = OP_OTHER;
		if (decoded->detail->x86.op_count == 3) {
			instruction->left = operand_of(1);
			instruction->right = operand_of(2);
		}
		break;
	case X86_INS_OR:
		/* Code that is made small loads -1, which is -EPERM, with "or $-1,%eax". */
		if (instruction->right.kind == OPERAND_NUMBER && size >= 4 &&
		    (int32_t)instruction->right.number == -1) {
			instruction->operation = OP_MOVE;
			instruction->left = number_operand(-1, size);
		}
		break;
	default:
		break;
	}
}

static bool disassemble(struct code *code, uint64_t address, struct instruction *instruction)
{
	/* "ud1 (%edx),%rdi" is WARN() with a format from Linux 6.19. Capstone ends it too soon. */
	static const uint8_t warn[] = { 0x67, 0x48, 0x0f, 0xb9, 0x3a };
	uint8_t bytes[LONGEST_INSTRUCTION];
	const uint8_t *next = bytes;
	size_t size = sizeof(bytes);

	code_read(code, address, bytes, size);
	*instruction = (struct instruction){ .address = address };
	if (!memcmp(bytes, warn, sizeof(warn))) {
		instruction->operation = OP_WARN;
		instruction->length = sizeof(warn);
		instruction->writes = CALLER_SAVED;
		return true;
	}
	if (!decoded)
		open_capstone();
	/* Memory that is gone reads as zeroes. */
	if ((!bytes[0] && !bytes[1]) || !cs_disasm_iter(handle, &next, &size, &address, decoded))
		return false;

	instruction->length = decoded->size;
	instruction->operation = meanings[decoded->id].operation;
	instruction->writes_flags = !meanings[decoded->id].keeps_flags;
	set_operands(instruction, meanings[decoded->id].shape);
	if (instruction->operation == OP_OTHER)
		find_condition(instruction);
	reduce(instruction);
	find_writes(instruction);
	instruction->may_be_key = decoded->id == X86_INS_NOP &&
				  (decoded->size == 2 || decoded->size == 5);
	return true;
}

/* Call depth tracking has "sar $5,%gs:depth" before a function, and "shl" in its return thunk. */
static bool tracks_call_depth(const struct instruction *instruction, enum operation shift)
{
	return instruction->operation == shift && instruction->to.per_cpu &&
	       instruction->to.size == WORD && instruction->right.number == 5;
}

static bool is_on_stack(const struct operand *operand, int64_t offset)
{
	return operand->kind == OPERAND_MEMORY && operand->reg == RSP && operand->index == NO_REG &&
	       operand->number == offset;
}

/* Thunks against speculation call code that replaces the return address, or drops it. */
static void see_through_call(struct code *code, struct instruction *call)
{
	struct instruction first;

	if (!jump_target(call) || !disassemble(code, jump_target(call), &first))
		return;
	if (first.operation == OP_MOVE && is_on_stack(&first.to, 0)) {
		/* mov %reg,(%rsp); ret */
		call->operation = OP_JUMP;
		call->left = first.left;
	} else if (first.operation == OP_ADDRESS && first.to.reg == RSP &&
		   is_on_stack(&first.left, WORD)) {
		/* lea 8(%rsp),%rsp; ret */
		call->operation = OP_RETURN;
	}
}

static bool decode(struct code *code, uint64_t address, struct instruction *instruction)
{
	if (!disassemble(code, address, instruction))
		return false;
	if (tracks_call_depth(instruction, OP_SHIFT_SIGNED))
		instruction->operation = OP_NOTHING;
	else if (tracks_call_depth(instruction, OP_SHIFT_LEFT))
		instruction->operation = OP_RETURN;
	else if (instruction->operation == OP_CALL)
		see_through_call(code, instruction);
	return true;
}

/* ftrace's call or no-op, which follows an endbr64 or the no-op that has replaced that. */
static const struct instruction *entry_site_of(struct code *code, uint64_t function)
{
	const struct instruction *site = code_at(code, function);

	if (site && site->operation == OP_NOTHING && site->length == ENDBR_LENGTH)
		site = code_at(code, next_address(site));
	if (site && site->length == FENTRY_LENGTH &&
	    (site->operation == OP_CALL || site->operation == OP_NOTHING))
		return site;
	return NULL;
}

/* For code with no site for ftrace, which may be a thunk or written in assembly. */
static struct callee plain_callee(struct code *code, uint64_t function)
{
	/* get_user()'s helpers return two values. A compiler uses no other register that is changed. */
	struct callee callee = { .function = function, .body = function, .site = ENTRY_NONE,
				 .clobbers = REG_BIT(RAX) | REG_BIT(RDX) | REG_BIT(RCX) };
	const struct instruction *instruction = code_at(code, function);
	uint64_t pushed = 0;

	for (size_t i = 0; instruction && i < LONGEST_THUNK; i++) {
		if (instruction->operation == OP_JUMP && !jump_target(instruction) && !pushed)
			return (struct callee){ .clobbers = CALLER_SAVED };
		if (instruction->operation == OP_PUSH)
			pushed |= REG_BIT(instruction->left.reg);
		else if (instruction->operation != OP_NOTHING && instruction->to.reg != RBP)
			break;
		instruction = code_at(code, next_address(instruction));
	}
	/* What an unlock calls in order to be preempted keeps every register. */
	if (pushed & REG_BIT(RDI) && pushed & REG_BIT(RAX))
		callee.clobbers = 0;
	return callee;
}

/* Only what runs straight into a BUG() is known for this, such as fortify_panic(). */
static bool never_returns(struct code *code, uint64_t body)
{
	const struct instruction *instruction = code_at(code, body);

	for (size_t i = 0; instruction && i < LONGEST_PANIC; i++) {
		enum operation operation = instruction->operation;

		if (operation == OP_RETURN || operation == OP_JUMP || operation == OP_JUMP_IF)
			break;
		instruction = code_at(code, next_address(instruction));
		/* Padding follows it, where a WARN() has more code. */
		if (operation == OP_WARN)
			return instruction && (instruction->operation == OP_NOTHING ||
					       instruction->operation == OP_TRAP);
	}
	return false;
}

static struct callee callee_at(struct code *code, uint64_t target)
{
	const struct instruction *first, *site;
	struct callee callee;

	if (!target)
		return (struct callee){ .clobbers = CALLER_SAVED };
	first = code_at(code, target);
	if (first && first->operation == OP_NOTHING && first->to.per_cpu)
		target = next_address(first);
	site = entry_site_of(code, target);
	/* Other code can begin with a call too, but not with one to ftrace, which has no site. */
	if (!site || (site->operation == OP_CALL && entry_site_of(code, jump_target(site))))
		callee = plain_callee(code, target);
	else
		callee = (struct callee){ .function = target, .body = next_address(site),
					  .site = site->operation == OP_CALL ? ENTRY_PROBED : ENTRY_IDLE,
					  .clobbers = CALLER_SAVED };
	callee.never_returns = callee.function && never_returns(code, callee.body);
	return callee;
}

static bool holds(enum relation condition, uint64_t flags)
{
	return relation_of_flags(condition, (struct condition_flags){
		.borrow = flags & 0x1, .parity = flags & 0x4, .zero = flags & 0x40, .sign = flags & 0x80,
		.overflow = flags & 0x800,
	});
}

/* Such a jump stays for a while after its probe has left the kernel's list. */
static bool leads_to_kprobes(const struct kcore *kcore, uint64_t address, const uint8_t *jump)
{
	/* Where it leads, a struct pt_regs is made: "push $__KERNEL_DS; push %rsp; pushf". */
	static const uint8_t detour[] = { 0x6a, 0x18, 0x54, 0x9c };
	uint8_t found[sizeof(detour)];
	int32_t displacement;
	uint64_t target;

	memcpy(&displacement, jump + 1, sizeof(displacement));
	target = address + KPROBE_SIZE_MAX + displacement;
	return target >= MODULES_START && kcore && kcore_read(kcore, target, found, sizeof(found)) == sizeof(found) &&
	       !memcmp(found, detour, sizeof(detour));
}

static enum kprobe_shape kprobe_at(const struct kcore *kcore, uint64_t address, const uint8_t *bytes, bool listed)
{
	if (*bytes == INT3 && listed)
		return KPROBE_BREAKPOINT;
	return *bytes == JUMP_REL32 && (listed || leads_to_kprobes(kcore, address, bytes)) ? KPROBE_JUMP : KPROBE_NONE;
}

static uint64_t after_relocated_call(uint32_t type, const uint8_t *section, uint64_t offset, bool *is_jump)
{
	if (type != R_X86_64_PLT32 || !offset)
		return 0;
	*is_jump = section[offset - 1] != CALL_REL32;
	return offset + sizeof(int32_t);
}

const struct arch arch_x86 = {
	.machine = "x86_64",
	.nr_regs = NR_GENERAL,
	.nr_arguments = 6,
	.arguments = { RDI, RSI, RDX, RCX, R8, R9 },
	.result = RAX,
	.stack_pointer = RSP,
	.call_pushes = WORD,
	.caller_saved = CALLER_SAVED,
	/* di, si, dx, r10, r8 and r9, as ptrace() has them */
	.syscall_offsets = { 112, 104, 96, 56, 72, 64 },
	.syscall32_offsets = { 40, 88, 96, 104, 112, 32 },
	.breakpoint = { INT3 },
	.breakpoint_size = 1,
	.decode = decode,
	.callee = callee_at,
	.holds = holds,
	.kprobe_at = kprobe_at,
	.after_relocated_call = after_relocated_call,
};
