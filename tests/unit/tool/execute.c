// SPDX-License-Identifier: GPL-2.0
/* Random instructions run on this CPU and on an abstract state. What that knows must be true. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "analysis/execute.h"
#include "lib/util.h"

#include <cmocka.h>

#ifdef __x86_64__
#define PROGRAMS	20000
#define LENGTH		6
#define PAGE		4096
/* A sanitizer reads the bytes before a function that is called through a pointer. */
#define START		64

struct program {
	uint8_t *end;
	unsigned int seed;
};

static unsigned int pick(struct program *program, unsigned int count)
{
	return (unsigned int)rand_r(&program->seed) / 16 % count;
}

static void emit(struct program *program, uint8_t byte)
{
	*program->end++ = byte;
}

/* In the encoding's numbers: ax, cx, dx, si and di. As bytes, the last two are dh and bh. */
static uint8_t pick_register(struct program *program, bool is_byte)
{
	static const uint8_t regs[] = { 0, 1, 2, 6, 7 };

	return regs[pick(program, ARRAY_SIZE(regs) - is_byte)];
}

static uint8_t emit_prefix(struct program *program, bool may_be_byte)
{
	unsigned int width = pick(program, may_be_byte ? 4 : 3);

	if (width < 2)
		emit(program, width ? 0x48 : 0x66);
	return width != 3;
}

static void emit_registers(struct program *program, int reg, bool is_byte)
{
	emit(program, 0xc0 | (reg < 0 ? pick_register(program, is_byte) : reg) << 3 |
		      pick_register(program, is_byte));
}

/* add, or, adc, sbb, and, sub, xor or cmp. They define all flags. */
static void emit_arithmetic(struct program *program)
{
	static const uint8_t immediates[] = { 0, 1, 2, 0x7f, 0x80, 0xea, 0xff };
	unsigned int operation = pick(program, 8);
	uint8_t wide = emit_prefix(program, true);

	if (pick(program, 2)) {
		emit(program, operation << 3 | wide);
		emit_registers(program, -1, !wide);
	} else {
		emit(program, wide ? 0x83 : 0x80);
		emit_registers(program, (int)operation, !wide);
		emit(program, immediates[pick(program, ARRAY_SIZE(immediates))]);
	}
}

static void emit_instruction(struct program *program)
{
	static const uint8_t pairs[] = { 0x84, 0x86, 0x88 };	/* test, xchg, mov */
	static const uint8_t shifts[] = { 4, 5, 7 };
	uint8_t wide;

	switch (pick(program, 8)) {
	case 0:
		wide = emit_prefix(program, true);
		emit(program, pairs[pick(program, ARRAY_SIZE(pairs))] | wide);
		emit_registers(program, -1, !wide);
		break;
	case 1:		/* not, neg */
		wide = emit_prefix(program, true);
		emit(program, 0xf6 | wide);
		emit_registers(program, 2 + (int)pick(program, 2), !wide);
		break;
	case 2:
		wide = emit_prefix(program, true);
		emit(program, 0xc0 | wide);
		emit_registers(program, shifts[pick(program, ARRAY_SIZE(shifts))], !wide);
		emit(program, 1 + pick(program, 7));
		break;
	case 3:		/* movzx, movsx */
		emit(program, 0x48);
		emit(program, 0x0f);
		emit(program, 0xb6 | pick(program, 2) << 3 | pick(program, 2));
		emit_registers(program, -1, false);
		break;
	case 4:		/* lea */
		emit_prefix(program, false);
		emit(program, 0x8d);
		emit(program, 0x44 | pick_register(program, false) << 3);
		emit(program, pick(program, 4) << 6 | pick_register(program, false) << 3 |
			      pick_register(program, false));
		emit(program, pick(program, 256));
		break;
	case 5:		/* setcc */
		emit(program, 0x0f);
		emit(program, 0x90 | pick(program, 16));
		emit_registers(program, 0, true);
		break;
	default:
		emit_arithmetic(program);
	}
}

static uint64_t pick_value(struct program *program)
{
	static const uint64_t edges[] = { 0, 1, 0x7f, 0x80, 0xffff, INT32_MAX, 1ULL << 31, UINT32_MAX,
					  INT64_MAX, (uint64_t)-22, UINT64_MAX };

	if (pick(program, 3))
		return edges[pick(program, ARRAY_SIZE(edges))];
	return map_mix(program->seed, 1);
}

/* Returns true if the state knew the whole result. With @fixed, the arguments are constants. */
static bool agrees(const uint8_t *start, const uint8_t *end, const uint64_t *args, bool fixed)
{
	uint64_t real = ((uint64_t (*)(uint64_t, uint64_t, uint64_t, uint64_t))start)(args[0], args[1],
										      args[2], args[3]);
	struct terms terms = {};
	struct code code = {};
	const struct term *result;
	struct state state;
	bool known;

	code_add(&code, (uintptr_t)start, start, end - start);
	state_init(&state, &arch_x86, &terms, -22, 4, true);
	for (size_t i = 0; i < 4; i++)
		state.regs[arch_x86.arguments[i]].term = fixed ? term_constant(&terms, args[i]) :
			term_intern(&terms, &(struct term){ TERM_ARGUMENT, .size = WORD, .number = i,
							    .bits = args[i], .known = WORD });
	for (uint64_t at = (uintptr_t)start; at < (uintptr_t)end; at = next_address(code_at(&code, at)))
		execute(&state, code_at(&code, at));

	result = state_result(&state)->term;
	if (low_bytes(result->bits ^ real, result->known)) {
		for (const uint8_t *byte = start; byte < end; byte++)
			print_error("%02x ", *byte);
		fail_msg("gives %#lx, and not %#lx, for %#lx %#lx %#lx %#lx", real, result->bits, args[0],
			 args[1], args[2], args[3]);
	}
	known = result->known == WORD;
	terms_free(&terms);
	code_free(&code);
	return known;
}

static void test_against_the_cpu(void **state UNUSED)
{
	static const uint8_t first[] = { 0x48, 0x89, 0xf8 };	/* mov %rdi,%rax */
	uint8_t *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS,
			     -1, 0);
	struct program program = { .seed = 1 };
	size_t known = 0;

	assert_ptr_not_equal(page, MAP_FAILED);
	for (size_t i = 0; i < PROGRAMS; i++) {
		uint64_t args[4];

		program.end = mempcpy(page + START, first, sizeof(first));
		for (size_t n = 0; n < LENGTH; n++)
			emit_instruction(&program);
		*program.end = 0xc3;
		for (size_t n = 0; n < ARRAY_SIZE(args); n++)
			args[n] = pick_value(&program);
		known += agrees(page + START, program.end, args, i % 2);
	}
	/* A state that knew nothing would agree too. */
	assert_in_range(known, PROGRAMS * 2 / 3, PROGRAMS);
	munmap(page, PAGE);
}
#endif

int main(void)
{
	const struct CMUnitTest all[] = {
#ifdef __x86_64__
		cmocka_unit_test(test_against_the_cpu),
#endif
	};

	return cmocka_run_group_tests(all, NULL, NULL);
}
