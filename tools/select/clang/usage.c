// SPDX-License-Identifier: GPL-2.0
/*
 * Both questions are one of liveness: is a register read, on some path, before it is written?
 * For an argument the paths start at the function's entry, and for the result after each call
 * of the function. A path that cannot be followed proves nothing, and is left.
 */
#include <capstone.h>
#include <stdlib.h>
#include <string.h>

#include "lib/map.h"
#include "select/pattern.h"
#include "usage.h"

#define OPCODE_CALL	0xe8
#define OPCODE_JUMP	0xe9
#define OPCODE_JUMP8	0xeb
#define ENDBR_SIZE	4
/* With retbleed=stuff, the kernel points calls at the padding before a function. */
#define PADDING_MOST	16
/* Instructions, for one question. A register is seldom left alone for long. */
#define WALK_MOST	1024

/* The arguments' come first, in order. */
enum { NR_ARGUMENTS = 6, RESULT = NR_ARGUMENTS, NR_REGISTERS };

static const x86_reg register_names[NR_REGISTERS][5] = {
	{ X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL },
	{ X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL },
	{ X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH },
	{ X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH },
	{ X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B },
	{ X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B },
	{ X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH },
};

/* A direct call of a static function, or a jump to it. */
struct site {
	struct site *next;
	uint64_t end;			/* of the instruction */
	bool jumps;
};

struct usage {
	const struct object_code *object;
	declare_fn declare;
	void *owner;
	csh capstone;
	cs_insn *decoded;
	struct map sites;		/* lists, by the address of the function that they call */
	struct map asked;		/* by question(); also while the answer is being sought */
	struct map proved;
};

/* The paths of one register through one function. */
struct walk {
	const struct symbol *function;
	unsigned int reg;
	struct map seen;
	uint64_t pending[WALK_MOST];
	size_t nr_pending;
};

static bool decode(struct usage *usage, uint64_t address)
{
	size_t size;
	const uint8_t *bytes = object_bytes(usage->object, address, &size);

	return bytes && cs_disasm_iter(usage->capstone, &bytes, &size, &address, usage->decoded);
}

/* The function that a call or jump in @caller enters, if it goes to @target; or NULL. */
static const struct symbol *entered_at(const struct object_code *object,
				       const struct symbol *caller, uint64_t target)
{
	const struct symbol *symbol = object_symbol_at(object, target);

	if (!symbol || symbol->address == target)
		return symbol;
	if (symbol == caller || symbol + 1 == object->symbols.items + object->symbols.count ||
	    symbol[1].address - target > PADDING_MOST)
		return NULL;
	return object_symbol_at(object, symbol[1].address);
}

static bool begins_instruction(struct usage *usage, const struct symbol *function, uint64_t address)
{
	uint64_t at = function->address;

	while (at < address)
		/* What cannot be decoded may hide a real call, which must not be overlooked. */
		at = decode(usage, at) ? at + usage->decoded->size : address;
	return at == address;
}

/* Gives the length of the call or jump that may begin at @bytes, or 0. */
static size_t branch_at(const uint8_t *bytes, size_t size, int32_t *distance)
{
	size_t length = 0;

	if (size >= 2 && (*bytes == OPCODE_JUMP8 || (*bytes & 0xf0) == 0x70)) {
		*distance = bytes[1] - (bytes[1] & 0x80 ? 0x100 : 0);
		return 2;
	}
	if (size >= 5 && (*bytes == OPCODE_CALL || *bytes == OPCODE_JUMP))
		length = 5;
	else if (size >= 6 && *bytes == 0x0f && (bytes[1] & 0xf0) == 0x80)
		length = 6;
	if (length)
		memcpy(distance, bytes + length - sizeof(*distance), sizeof(*distance));
	return length;
}

/*
 * Decoding the whole kernel would take seconds, so every byte is tried. Four bytes do not
 * lead to a function by chance, but one does, so short jumps are confirmed by decoding.
 */
static void find_sites(struct usage *usage, const struct code_range *range)
{
	for (size_t at = 0; at < range->size; at++) {
		const struct symbol *caller, *callee;
		uint64_t address = range->address + at, target;
		struct site site;
		int32_t distance;
		size_t length = branch_at(range->bytes + at, range->size - at, &distance);

		if (!length)
			continue;
		target = address + length + distance;
		caller = object_symbol_at(usage->object, address);
		callee = caller ? entered_at(usage->object, caller, target) : NULL;
		if (!callee || !object_owns(usage->object, callee))
			continue;
		if (length == 2 &&
		    (callee->address != target || !begins_instruction(usage, caller, address)))
			continue;
		site = (struct site){ map_get(&usage->sites, callee->address), address + length,
				      range->bytes[at] != OPCODE_CALL };
		map_put(&usage->sites, callee->address, xmemdup(&site, sizeof(site)));
	}
}

struct usage *usage_open(const struct object_code *object, declare_fn declare, void *owner)
{
	struct usage *usage = xcalloc(1, sizeof(*usage));

	*usage = (struct usage){ .object = object, .declare = declare, .owner = owner };
	if (cs_open(CS_ARCH_X86, CS_MODE_64, &usage->capstone))
		out_of_memory();
	cs_option(usage->capstone, CS_OPT_DETAIL, CS_OPT_ON);
	usage->decoded = cs_malloc(usage->capstone);
	if (!usage->decoded)
		out_of_memory();
	for (size_t i = 0; i < object->nr_ranges; i++)
		find_sites(usage, &object->ranges[i]);
	return usage;
}

static void free_sites(void *first)
{
	for (struct site *site = first, *next; site; site = next) {
		next = site->next;
		free(site);
	}
}

void usage_close(struct usage *usage)
{
	if (!usage)
		return;
	map_free(&usage->sites, free_sites);
	map_free(&usage->asked, NULL);
	map_free(&usage->proved, NULL);
	cs_free(usage->decoded, 1);
	cs_close(&usage->capstone);
	free(usage);
}

/* The kernel turns an endbr64 that no pointer leads to into one of the other two. */
static bool has_endbr(const struct usage *usage, const struct symbol *function)
{
	static const uint8_t forms[][ENDBR_SIZE] = {
		{ 0xf3, 0x0f, 0x1e, 0xfa }, { 0x66, 0x0f, 0x1f, 0x00 }, { 0x0f, 0x1f, 0x40, 0xd6 },
	};
	size_t size;
	const uint8_t *bytes = object_bytes(usage->object, function->address, &size);

	for (size_t i = 0; bytes && size >= ENDBR_SIZE && i < ARRAY_SIZE(forms); i++)
		if (!memcmp(bytes, forms[i], ENDBR_SIZE))
			return true;
	return false;
}

bool usage_is_exposed(struct usage *usage, const struct symbol *function)
{
	size_t size;

	if (!object_bytes(usage->object, function->address, &size))
		return false;
	/* A function that nothing calls is kept only for a pointer to it. */
	if (!map_get(&usage->sites, function->address))
		return true;
	/* Clang gives endbr64 to global functions, and to those that have their address taken. */
	return !is_promoted(function->name) && (!function->local || has_endbr(usage, function));
}

static bool names_register(const uint16_t *names, size_t count, unsigned int reg)
{
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < ARRAY_SIZE(register_names[reg]); j++)
			if (names[i] != X86_REG_INVALID && names[i] == register_names[reg][j])
				return true;
	return false;
}

/* Some instructions name a register whose value does not matter. */
static bool ignores_operands(const cs_insn *decoded)
{
	const cs_x86_op *to = &decoded->detail->x86.operands[0], *from = to + 1;

	switch (decoded->id) {
	case X86_INS_NOP:		/* nopl 0(%rax) */
		return true;
	case X86_INS_PUSH:		/* push %rax, to align the stack */
		return to->type == X86_OP_REG && to->reg == X86_REG_RAX;
	case X86_INS_XOR:		/* xor %edx, %edx */
	case X86_INS_SUB:
	case X86_INS_SBB:
		return to->type == X86_OP_REG && from->type == X86_OP_REG && to->reg == from->reg;
	case X86_INS_OR:		/* or $-1, %eax */
		return to->type == X86_OP_REG && from->type == X86_OP_IMM && (int32_t)from->imm == -1;
	default:
		return false;
	}
}

/* A function with variable arguments saves all the registers, given or not. So types count too. */
static bool passes_argument(struct usage *usage, const struct symbol *callee, unsigned int index)
{
	struct prototype *prototype = usage->declare(usage->owner, callee);
	bool declared = prototype && index < prototype->nr_args;

	prototype_free(prototype);
	return declared &&
	       (!object_owns(usage->object, callee) || usage_reads_argument(usage, callee, index));
}

/* For "return helper();" in @caller. */
static bool passes_result(struct usage *usage, const struct symbol *caller)
{
	struct prototype *prototype = usage->declare(usage->owner, caller);
	bool declared = prototype && prototype->ret.type != KS_TYPE_VOID;

	prototype_free(prototype);
	return declared && usage_returns_result(usage, caller);
}

static bool is_return_thunk(const struct symbol *symbol)
{
	const char *last = strstr(symbol->name, "_return_thunk");

	return last && !last[strlen("_return_thunk")];
}

static void follow(struct walk *walk, uint64_t address)
{
	if (walk->seen.count < WALK_MOST && !map_put(&walk->seen, address, walk))
		walk->pending[walk->nr_pending++] = address;
}

/* A call or a jump, which may leave the function. Returns whether that reads the register. */
static bool step_branch(struct usage *usage, struct walk *walk, uint64_t target, bool calls)
{
	const struct symbol *callee = entered_at(usage->object, walk->function, target);

	if (!callee) {
		if (!calls)
			follow(walk, target);
		return false;
	}
	if (walk->reg == RESULT)
		return is_return_thunk(callee) && passes_result(usage, walk->function);
	return passes_argument(usage, callee, walk->reg);
}

/* Returns whether the instruction reads the register; if not, it adds those that come next. */
static bool step(struct usage *usage, struct walk *walk, uint64_t address)
{
	const cs_insn *decoded = usage->decoded;
	const cs_x86_op *operand = &decoded->detail->x86.operands[0];
	uint8_t nr_read = 0, nr_written = 0;
	cs_regs read, written;
	bool calls;

	if (object_symbol_at(usage->object, address) != walk->function || !decode(usage, address))
		return false;
	cs_regs_access(usage->capstone, decoded, read, &nr_read, written, &nr_written);
	if (!ignores_operands(decoded) && names_register(read, nr_read, walk->reg))
		return true;
	if (names_register(written, nr_written, walk->reg) || decoded->id == X86_INS_INT3 ||
	    decoded->id == X86_INS_UD2)
		return false;
	if (decoded->id == X86_INS_RET)
		return walk->reg == RESULT && passes_result(usage, walk->function);

	calls = decoded->id == X86_INS_CALL;
	/* The call of ftrace that begins a function keeps all the registers. */
	if (calls && address - walk->function->address <= ENDBR_SIZE)
		follow(walk, address + decoded->size);
	if (!calls && decoded->id != X86_INS_JMP)
		follow(walk, address + decoded->size);
	if (!calls && !cs_insn_group(usage->capstone, decoded, CS_GRP_JUMP))
		return false;
	return operand->type == X86_OP_IMM && step_branch(usage, walk, operand->imm, calls);
}

static bool is_live(struct usage *usage, const struct symbol *function, uint64_t address,
		    unsigned int reg)
{
	struct walk *walk = xcalloc(1, sizeof(*walk));
	bool live = false;

	walk->function = function;
	walk->reg = reg;
	follow(walk, address);
	while (!live && walk->nr_pending)
		live = step(usage, walk, walk->pending[--walk->nr_pending]);
	map_free(&walk->seen, NULL);
	free(walk);
	return live;
}

static bool is_result_used(struct usage *usage, const struct symbol *function)
{
	for (const struct site *site = map_get(&usage->sites, function->address); site;
	     site = site->next) {
		const struct symbol *caller = object_symbol_at(usage->object, site->end - 1);

		if (site->jumps ? passes_result(usage, caller) :
				  is_live(usage, caller, site->end, RESULT))
			return true;
	}
	return false;
}

/* Each is answered once. One that comes up again in its own proof is false there. */
static bool question(struct usage *usage, const struct symbol *function, unsigned int reg)
{
	uint64_t key = function->address * NR_REGISTERS + reg;

	if (map_put(&usage->asked, key, usage))
		return map_get(&usage->proved, key);
	if (reg == RESULT ? !is_result_used(usage, function) :
			    !is_live(usage, function, function->address, reg))
		return false;
	map_put(&usage->proved, key, usage);
	return true;
}

bool usage_reads_argument(struct usage *usage, const struct symbol *function, unsigned int index)
{
	return index < NR_ARGUMENTS && question(usage, function, index);
}

bool usage_returns_result(struct usage *usage, const struct symbol *function)
{
	return usage_is_exposed(usage, function) || question(usage, function, RESULT);
}
