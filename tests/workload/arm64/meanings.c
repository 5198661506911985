// SPDX-License-Identifier: GPL-2.0
/*
 * Random arm64 instructions run on this CPU and on the analyser's abstract state. What that knows
 * must be true. It prints how many programs ran, and of how many the state knew the whole result.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "analysis/execute.h"
#include "analysis/facts.h"
#include "analysis/transfer.h"
#include "lib/util.h"

#define PROGRAMS	30000
#define LENGTH		5
#define NR_USED		4	/* x0 to x3 */
#define PAGE		4096

/* An encoding: the bits of @free are random, and each of @registers is the lowest bit of a register's field. */
struct form {
	uint32_t bits;
	uint32_t free;
	uint32_t registers;
	bool has_zero;		/* register 31 is no stack pointer in it */
};

#define RD	(1 << 0)
#define RN	(1 << 5)
#define RA	(1 << 10)
#define RM	(1 << 16)

static const struct form forms[] = {
	{ 0x11000000, 0xe07ffc00, RD | RN, false },		/* add and sub, with a constant */
	{ 0x31000000, 0xc0000c00, RD | RN, false },		/* those that set flags, with a small one */
	{ 0x12000000, 0xe07ffc00, RD | RN, false },		/* and, orr, eor */
	{ 0x12001c00, 0x60000000, RD | RN, false },		/* those, with 0xff */
	{ 0x12800000, 0xe07fffe0, RD, true },		/* movn, movz, movk */
	{ 0x13000000, 0x601f7c00, RD | RN, true },	/* bit fields */
	{ 0x93400000, 0x603ffc00, RD | RN, true },
	{ 0x0a000000, 0xe1c0fc00, RD | RN | RM, true },	/* with a shifted register */
	{ 0x0a000000, 0xe1000000, RD | RN | RM, true },
	{ 0x0a200000, 0xe0c0fc00, RD | RN | RM, true },	/* bic, orn, eon */
	{ 0x0a200000, 0xe0000000, RD | RN | RM, true },
	{ 0x0a807c00, 0x00200000, RD | RN | RM, true },
	{ 0x0b200000, 0xe000ec00, RD | RN | RM, false },	/* with an extended one */
	{ 0x3a400000, 0xc000f80f, RN | RM, true },	/* ccmp, ccmn */
	{ 0x1a800000, 0xc000f400, RD | RN | RM, true },	/* csel, csinc, csinv, csneg */
	{ 0x1ac02000, 0x80000c00, RD | RN | RM, true },	/* shifts by a register */
	{ 0x1b000000, 0x80a08000, RD | RN | RA | RM, true },	/* products */
	{ 0x54000040, 0x0000000f, 0, false },		/* jumps over the next instruction */
	{ 0x34000040, 0x81000000, RD, false },
	{ 0x36000040, 0x81f80000, RD, false },
	{ 0x380003e0, 0xc0c0f000, RD, true },		/* a load or a store, up to 15 bytes above sp */
	{ 0x390003e0, 0xc0c00c00, RD, true },
	{ 0x290003e0, 0x80418000, RD | RA, true },	/* those of a pair */
};

static const uint32_t prologue[] = {
	0xa9bd07e0,	/* stp x0, x1, [sp, #-48]! */
	0xa9010fe2,	/* stp x2, x3, [sp, #16] */
	0xa90203e3,	/* stp x3, x0, [sp, #32] */
	0xeb01001f,	/* cmp x0, x1 */
};

#define NOP		0xd503201f
#define MOVE_TO_X0	0xaa0003e0
#define POP_FRAME	0xf84307e9	/* ldr x9, [sp], #48 */
#define RET		0xd65f03c0

static unsigned int seed = 1;
static sigjmp_buf refused;

static uint32_t pick(uint64_t count)
{
	return map_mix(rand_r(&seed), 1) % count;
}

static uint32_t pick_instruction(void)
{
	const struct form *form = &forms[pick(ARRAY_SIZE(forms))];
	uint32_t word = form->bits | (pick(1ULL << 32) & form->free);

	for (uint32_t left = form->registers; left; left &= left - 1)
		word |= (form->has_zero && !pick(6) ? 31 : pick(NR_USED)) * (left & -left);
	/* A load of one register twice has no defined result. */
	return form->registers == (RD | RA) && word % 32 == word / RA % 32 ? NOP : word;
}

static uint64_t pick_value(void)
{
	static const uint64_t edges[] = { 0, 1, 2, 0x7f, 0x80, 0xffff, INT32_MAX, 1ULL << 31, UINT32_MAX,
					  INT64_MAX, (uint64_t)-22, UINT64_MAX };

	return pick(3) ? edges[pick(ARRAY_SIZE(edges))] : map_mix(seed, 2);
}

/*
 * The state takes a logical operation for a comparison with 0, of a byte if the mask is 0xff. After one,
 * compilers test only whether it gave 0, or the sign of a whole register.
 */
static bool is_never_tested(const struct instruction *user, const struct flags *flags)
{
	uint32_t group = flags->address ? *(const uint32_t *)flags->address & 0x1f800000 : 0;
	enum relation even = user->condition & ~1;

	if (group != 0x12000000 && (group & 0x1f000000) != 0x0a000000)
		return false;
	if (user->tested.kind != OPERAND_NONE || even == REL_EQUAL)
		return false;
	return even == REL_BELOW || even == REL_BELOW_OR_EQUAL || group == 0x12000000;
}

/* Returns the next address, or 0 if the state cannot tell. */
static uint64_t step(struct state *state, const struct instruction *instruction)
{
	struct flags flags = flags_tested(state, instruction);
	const struct term *condition = condition_of(state, &flags, instruction->condition);

	if ((is_conditional(instruction) || instruction->operation == OP_SET_IF) && is_never_tested(instruction, &flags))
		return 0;
	if (is_conditional(instruction))
		return condition && condition->known ? take_arm(state, instruction, condition->bits) : 0;
	if (instruction->operation == OP_JUMP)
		return jump_target(instruction);
	execute(state, instruction);
	return next_address(instruction);
}

/* Returns true if the state knew the whole result. With @fixed, the arguments are constants. */
static bool check(const uint32_t *start, const uint32_t *end, const uint64_t *args, uint64_t real, bool fixed)
{
	uint64_t at = (uintptr_t)start;
	struct terms terms = {};
	struct code code = {};
	const struct term *result;
	struct state state;
	bool known;

	code_add(&code, at, start, (end - start) * sizeof(*start));
	state_init(&state, &arch_arm64, &terms, -22, 4, true);
	for (size_t i = 0; i < NR_USED; i++)
		state.regs[i].term = fixed ? term_constant(&terms, args[i]) :
			term_intern(&terms, &(struct term){ TERM_ARGUMENT, .size = WORD, .number = i,
							    .bits = args[i], .known = WORD });
	while (at && at < (uintptr_t)end)
		at = step(&state, code_at(&code, at));

	result = state_result(&state)->term;
	if (at && (low_bytes(result->bits ^ real, result->known) || state_has_frame(&state))) {
		for (const uint32_t *word = start + ARRAY_SIZE(prologue); word < end; word++)
			printf("%08x ", *word);
		printf("gives %#lx, and not %#lx, for %#lx %#lx %#lx %#lx\n", real, result->bits, args[0], args[1],
		       args[2], args[3]);
	}
	known = at && result->known == WORD;
	terms_free(&terms);
	code_free(&code);
	return known;
}

static void on_undefined(int signal UNUSED)
{
	siglongjmp(refused, 1);
}

int main(void)
{
	static size_t tried, ran, known;
	uint32_t *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (page == MAP_FAILED)
		return 1;
	signal(SIGILL, on_undefined);
	sigsetjmp(refused, 1);
	while (tried++ < PROGRAMS) {
		uint32_t *end = mempcpy(page, prologue, sizeof(prologue));
		uint64_t args[NR_USED], real;

		for (size_t i = 0; i < LENGTH; i++)
			*end++ = pick_instruction();
		*end++ = NOP;
		*end++ = MOVE_TO_X0 | pick(NR_USED) * RM;
		*end++ = POP_FRAME;
		*end = RET;
		__builtin___clear_cache((char *)page, (char *)(end + 1));
		for (size_t i = 0; i < NR_USED; i++)
			args[i] = pick_value();
		real = ((uint64_t (*)(uint64_t, uint64_t, uint64_t, uint64_t))page)(args[0], args[1], args[2], args[3]);
		known += check(page, end, args, real, ran++ % 2);
	}
	printf("ran=%zu known=%zu\n", ran, known);
	return 0;
}
