// SPDX-License-Identifier: GPL-2.0
/* What debug information adds to a test: locals, and the doubt about a merged test's line. */
#include "explained.h"
#include "lines/image.h"

/* MARK() labels an instruction, at which its operand is surely in use. */
static const char source[] =
	"#define MARK(name, ...) asm volatile(#name \": nop\" :: __VA_ARGS__)\n"
	"struct inner { short a[2][3]; unsigned char on:1, level:3; enum { IDLE, BUSY } state; };\n"
	"struct outer { long first; struct inner inner; struct outer *next; };\n"
	"struct { long used, max; } limits;\n"
	"int f(void *data, int arg) {\n"
	"	register struct outer *outer asm(\"rbx\") = data;\n"
	"	register int size asm(\"r12\") = arg * 77 + limits.max;\n"
	"	struct outer copy = *outer;\n"
	"	MARK(early, \"r\"(outer), \"r\"(size), \"r\"(&copy) : \"memory\");\n"
	"	{\n"
	"		register int once asm(\"r13\") = size * 5;\n"
	"		register int __hidden asm(\"r14\") = size * 9;\n"
	"		MARK(inside, \"r\"(once), \"r\"(__hidden));\n"
	"	}\n"
	"	size = size * 11;\n"
	"	MARK(late, \"r\"(outer), \"r\"(size));\n"
	"	return 0;\n"
	"}\n"
	"int h(struct inner *inner) {\n"
	"	register void *kept asm(\"rbx\") = inner;\n"
	"	MARK(keep, \"r\"(kept));\n"
	"	struct outer *around = kept - 8;\n"
	"	MARK(cast, \"r\"(kept));\n"
	"	return around->first;\n"
	"}\n"
	"#line 1 \"helper.h\"\n"
	"static inline void helper(struct outer *outer) {\n"
	"	asm volatile(\"\" : \"+b\"(outer));\n"
	"	MARK(shadow, \"b\"(outer));\n"
	"}\n"
	"#line 100 \"kernel.c\"\n"
	"int k(struct outer *outer) {\n"
	"	helper(outer->next);\n"
	"	return outer->first;\n"
	"}\n"
	"int round_up(int size) { return 0; }\n"
	"volatile int sink;\n"
	"int g(int dir, int mask) {\n"
	"	if (dir) {\n"
	"		MARK(in_directory, \"i\"(0));\n"
	"		/*\n"
	"		 * As if a test were here,\n"
	"		 * which has no code.\n"
	"		 */\n"
	"	}\n"
	"	sink = 1;\n"
	"	MARK(after_if, \"i\"(0));\n"
	"	if (mask) {\n"
	"		MARK(in_file, \"i\"(0));\n"
	"		sink = 2;\n"
	"		MARK(before_gap, \"i\"(0));\n"
	"		/*\n"
	"		 * Another that has none.\n"
	"		 */\n"
	"	} else {\n"
	"		MARK(in_else, \"i\"(0));\n"
	"	}\n"
	"	MARK(after_else, \"i\"(0));\n"
	"	if (sink) {\n"
	"		MARK(last, \"i\"(0));\n"
	"	}\n"
	"	return 0;\n"
	"}\n";

enum { RBX = 3, RDI = 5, R12 = 12, R13, R14 };

static struct image *image;

static uint64_t mark(const char *name)
{
	size_t count;
	const struct routine *symbol = image_symbols(image, name, &count);

	assert_int_equal(count, 1);
	return symbol->address;
}

static void add_lines(void *owner UNUSED, struct stack *stack)
{
	image_describe(image, stack->frames->address, stack->frames);
}

static int set_up(void **state UNUSED)
{
	int result = build_kernel(source, "ffffffff82000000 b limits\nffffffff82000100 b sink\n");
	char *path = xasprintf("%s/kernel", world.directory);

	image = image_open(path, NULL);
	free(path);
	open_dictionary((struct dictionary_settings){ .add_lines = add_lines });
	return result || !image;
}

static int tear_down(void **state)
{
	image_close(image);
	return remove_kernel(state);
}

static void at(const char *function, const char *name)
{
	in(function);
	world.stack->frames->address = mark(function);
	world.stack->frames->size = 0x1000;
	TEST->address = mark(name);
}

static void a_local_in_a_register_names_its_value_and_its_members(void **state UNUSED)
{
	const struct term *outer, *size;

	at("f", "early");
	TEST->registers[RBX] = outer = arg(0, 8);
	TEST->registers[R12] = size = is(unknown(4), -3);
	assert_says(size, ABOVE, 100, "size (-3) < 0");
	assert_says(load(load(outer, 32, 8), 0, 8), EQUAL, 0, "outer->next->first = 0");
	assert_says(load(outer, 18, 2), EQUAL, 0, "outer->inner.a[1][2] = 0");
	assert_says(with(TERM_AND, load(outer, 20, 1), 0xe), EQUAL, 4, "outer->inner.level = 2");
	assert_says(load(outer, 24, 4), EQUAL, 1, "outer->inner.state = BUSY");
	assert_says(load(number((int64_t)DATA_START), 8, 8), LESS, 0, "limits.max < 0");
}

static void a_local_leads_outside_the_type_of_a_pointer(void **state UNUSED)
{
	at("h", "cast");
	TEST->registers[RBX] = TEST->registers[RDI] = arg(0, 8);
	assert_says(load(arg(0, 8), 24, 8), EQUAL, 0, "around->next = NULL");
	assert_string_equal(say(unknown(8), REL_EQUAL, with(TERM_ADD, arg(0, 8), -8))->text, "a value = around");
	assert_says(load(arg(0, 8), 32, 8), EQUAL, 0, "the value at inner+0x20 = 0");
}

static void a_result_that_is_tested_alone_goes_by_its_callee(void **state UNUSED)
{
	const struct term *size;

	at("f", "early");
	TEST->registers[R12] = size = CALLED("round_up", 8, 4, number(5));
	assert_says(size, NOT_EQUAL, 0, "round_up(5) = 8");
	assert_string_equal(say(size, REL_GREATER, arg(1, 4))->text, "size (8) > arg");
}

static void a_local_on_the_stack_is_found_by_its_place(void **state UNUSED)
{
	size_t named = 0;

	at("f", "early");
	for (int offset = -128; offset < 0; offset += WORD) {
		const struct term *slot = term_intern(TERMS, &(struct term){ TERM_STACK, .size = WORD,
									     .number = offset });

		named += !strcmp(say(load(slot, 0, 8), REL_EQUAL, number(0))->text, "copy.next = NULL");
	}
	assert_int_equal(named, 1);
}

static void a_local_that_has_moved_on_names_nothing(void **state UNUSED)
{
	const struct term *old;

	at("f", "late");
	old = unknown(4);
	term_note_register(old, R12, mark("early"));
	TEST->registers[R12] = unknown(4);
	assert_says(old, EQUAL, 0, "a value = 0");
	old = unknown(4);
	term_note_register(old, R13, mark("inside"));
	assert_says(old, EQUAL, 0, "a value = 0");

	at("f", "inside");
	TEST->registers[R13] = unknown(8);
	TEST->registers[R14] = unknown(4);
	assert_says(term_low(TERMS, TEST->registers[R13], 4), EQUAL, 0, "once = 0");
	assert_says(TEST->registers[R13], EQUAL, 0, "a value = 0");
	assert_says(TEST->registers[R14], EQUAL, 0, "a value = 0");
}

static void a_helper_does_not_lend_a_name_that_its_caller_has_too(void **state UNUSED)
{
	at("k", "shadow");
	TEST->registers[RBX] = unknown(8);
	assert_says(TEST->registers[RBX], EQUAL, 0, "a value = 0");
}

static bool is_in_doubt(const char *came_from, const char *test)
{
	const struct statement *statement;

	at("g", test);
	TEST->joined_at = TEST->address;
	TEST->came_from = mark(came_from);
	statement = say(arg(1, 4), REL_EQUAL, number(0));
	assert_false(statement_may_be_merged(statement));
	add_lines(NULL, statement->place);
	add_lines(NULL, statement->joined_at);
	add_lines(NULL, statement->came_from);
	return statement_may_be_merged(statement);
}

static void only_a_jump_into_a_block_from_lost_lines_is_in_doubt(void **state UNUSED)
{
	assert_true(is_in_doubt("in_directory", "in_file"));
	assert_true(is_in_doubt("before_gap", "last"));
	assert_true(is_in_doubt("before_gap", "in_directory"));

	assert_false(is_in_doubt("in_directory", "after_if"));
	assert_false(is_in_doubt("before_gap", "after_else"));
	assert_false(is_in_doubt("in_else", "last"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_local_in_a_register_names_its_value_and_its_members),
		cmocka_unit_test(a_local_leads_outside_the_type_of_a_pointer),
		cmocka_unit_test(a_result_that_is_tested_alone_goes_by_its_callee),
		cmocka_unit_test(a_local_on_the_stack_is_found_by_its_place),
		cmocka_unit_test(a_local_that_has_moved_on_names_nothing),
		cmocka_unit_test(a_helper_does_not_lend_a_name_that_its_caller_has_too),
		cmocka_unit_test(only_a_jump_into_a_block_from_lost_lines_is_in_doubt),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
