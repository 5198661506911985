// SPDX-License-Identifier: GPL-2.0
/* The compiler's forms of a test become those of the source, and stay true. */
#include <inttypes.h>

#include "explained.h"

static const char source[] =
	"typedef unsigned short umode_t;\n"
	"enum color { RED = 1, GREEN, BLUE };\n"
	"int f(int val, unsigned int flags, long offset, unsigned long len, umode_t mode,\n"
	"      enum color color) { return 0; }\n"
	"int lookup(void *a, void *b, void *c, int d) { return 0; }\n"
	"void *get(int fd) { return 0; }\n"
	"_Bool allowed(void) { return 0; }\n";

#define VAL	arg(0, 4)
#define FLAGS	arg(1, 4)
#define OFFSET	arg(2, 8)
#define LEN	arg(3, 8)
#define MODE	arg(4, 2)
#define COLOR	arg(5, 4)

static int set_up(void **state UNUSED)
{
	return build_kernel(source, "");
}

static void a_range_is_told_by_the_end_that_failed(void **state UNUSED)
{
	const struct statement *statement;

	in("f");
	assert_says(with(TERM_ADD, VAL, -1), ABOVE, 126, "val is not in 1..127");
	assert_says(with(TERM_ADD, VAL, 20), BELOW_OR_EQUAL, 39, "val is in -20..19");
	assert_says(VAL, ABOVE, 63, "val is not in 0..63");
	statement = say(with(TERM_ADD, is(VAL, 1000), -1), REL_ABOVE, number(126));
	assert_string_equal(statement->text, "val (1000) > 127");
	assert_string_equal(statement->op, ">");
	assert_string_equal(statement->left.name, "val");
	assert_int_equal(statement->left.bits, 1000);
	assert_int_equal(statement->right.bits, 127);

	in("f");
	assert_says(with(TERM_ADD, is(VAL, -5), -1), ABOVE, 126, "val (-5) < 1");
	assert_says(VAL, ABOVE_OR_EQUAL, 64, "val (-5) < 0");
	assert_says(with(TERM_ADD, is(FLAGS, 0), -1), ABOVE, 126, "flags = 0");
	assert_says(with(TERM_ADD, is(LEN, 5000), 16), ABOVE, 4096, "(len + 16) (5016) > 4096");
}

static void signs_and_widths_are_those_of_the_type(void **state UNUSED)
{
	in("f");
	assert_says(is(OFFSET, -1), LESS_OR_EQUAL, -1, "offset (-1) < 0");
	assert_says(is(LEN, -1), LESS, 0, "len (0xffffffffffffffff) >= 0x8000000000000000");
	assert_says(term_sign_extend(TERMS, is(VAL, -7), 4, 8), LESS, -3, "val (-7) < -3");
	assert_string_equal(say(VAL, REL_ABOVE, is(FLAGS, 9))->text, "(u32)val (4294967289) > flags (9)");

	in("f");
	is(LEN, 0x100000005);
	is(OFFSET, 5);
	assert_says(with(TERM_SHIFT_RIGHT, LEN, 32), NOT_EQUAL, 0, "len (4294967301) > 4294967295");
	assert_says(arg(3, 4), ABOVE, 4, "(u32)len (5) > 4");
	assert_says(arg(2, 4), GREATER, 4, "offset (5) > 4");
}

static void bits_are_had_or_lacked(void **state UNUSED)
{
	const struct statement *statement;

	in("f");
	assert_says(with(TERM_AND, FLAGS, 0x30), NOT_EQUAL, 0, "flags has some of 0x30");
	assert_says(with(TERM_AND, FLAGS, ~7), NOT_EQUAL, 0, "flags has bits outside 0x7");
	is(FLAGS, 0x2080);
	assert_says(with(TERM_AND, FLAGS, 0x3000), EQUAL, 0x2000, "flags (0x2080) has 0x2000 and lacks 0x1000");
	assert_says(with(TERM_AND, FLAGS, ~0xff), NOT_EQUAL, 0, "flags (0x2080) has 0x2000, which is outside 0xff");
	assert_says(with(TERM_AND, with(TERM_XOR, FLAGS, -1), 0x2100), NOT_EQUAL, 0, "flags (0x2080) lacks 0x100");
	/* %al, with the sign; and %ah. */
	assert_says(arg(1, 1), LESS, 0, "flags (0x2080) has 0x80");
	statement = say(with(TERM_AND, term_low(TERMS, with(TERM_SHIFT_RIGHT, FLAGS, 8), 1), 0x40), REL_EQUAL,
			number(0));
	assert_string_equal(statement->text, "flags (0x2080) lacks 0x4000");
	assert_string_equal(statement->left.name, "flags & 0x4000");
	assert_says(with(TERM_AND, is(MODE, 0100644), 0170000), NOT_EQUAL, 040000,
		    "(mode (0100644) & 0170000) != 040000");
	assert_says(with(TERM_AND, is(LEN, 0x1001), 0xfff), NOT_EQUAL, 0, "(len (0x1001) & 0xfff) != 0");
}

static void bits_of_two_values_are_compared(void **state UNUSED)
{
	in("f");
	is(VAL, 0x102);
	is(FLAGS, 0x2);
	assert_says(with(TERM_AND, OP(XOR, VAL, FLAGS, 4), 0x100), NOT_EQUAL, 0,
		    "val (0x102) and flags (0x2) differ in bit 0x100");
	assert_string_equal(say(with(TERM_AND, with(TERM_SHIFT_RIGHT, VAL, 8), 1), REL_NOT_EQUAL,
				with(TERM_AND, with(TERM_SHIFT_RIGHT, FLAGS, 8), 1))->text,
			    "val (0x102) and flags (0x2) differ in bit 0x100");
	assert_says(OP(AND, with(TERM_XOR, FLAGS, -1), VAL, 4), NOT_EQUAL, 0,
		    "val (0x102) has bits that flags (0x2) lacks");
	assert_says(OP(AND, with(TERM_ADD, VAL, -1), VAL, 4), NOT_EQUAL, 0, "val (258) is not a power of 2");
	assert_string_equal(say(with(TERM_ADD, VAL, -1), REL_ABOVE_OR_EQUAL,
				OP(XOR, VAL, with(TERM_ADD, VAL, -1), 4))->text,
			    "val (258) is not a power of 2");
	assert_says(OP(SUBTRACT, VAL, FLAGS, 4), NOT_EQUAL, 0, "val (258) != flags (2)");
	assert_says(with(TERM_AND, OP(SHIFT_RIGHT, VAL, FLAGS, 4), 1), EQUAL, 0,
		    "val (0x102) lacks bit number flags (2)");
	assert_says(with(TERM_AND, OP(SHIFT_RIGHT, VAL, is(LEN, 40), 4), 1), NOT_EQUAL, 0,
		    "val (0x102) has bit number len (40) % 32");
}

static void cases_and_enums_go_by_name(void **state UNUSED)
{
	in("f");
	is(COLOR, 2);
	assert_says(COLOR, NOT_EQUAL, 3, "color (GREEN) != BLUE");
	assert_says(with(TERM_AND, OP(SHIFT_LEFT, number(1), COLOR, 4), 0xa), EQUAL, 0,
		    "color (GREEN) is none of RED, BLUE");
	assert_says(with(TERM_AND, OP(SHIFT_RIGHT, number(0x5), with(TERM_ADD, is(VAL, 11), -10), 8), 1), EQUAL, 0,
		    "val (11) is none of 10, 12");
	TEST->ends_switch = true;
	assert_says(is(FLAGS, 0xc0045401), NOT_EQUAL, 3, "flags (0xc0045401) matches no case");
}

static void results_are_given_with_their_errnos(void **state UNUSED)
{
	in("f");
	assert_says(CALLED("lookup", -11, 4), NOT_EQUAL, 0, "lookup(...) = -11 EAGAIN");
	/* Of an untraced callee, the analyser has to say that it gives errnos. */
	assert_null(strstr(say(is(result_of((struct invocation){}, 4), -3), REL_NOT_EQUAL, number(0))->text,
			   "ESRCH"));
	assert_says(CALLED("allowed", 0, 1), EQUAL, 0, "allowed() = false");
	assert_says(with(TERM_XOR, CALLED("allowed", 0, 1), 1), EQUAL, 1, "allowed() = false");
	assert_says(CALLED("get", -9, 8, number(7)), ABOVE, -4096, "get(7) = -9 EBADF");
	assert_says(CALLED("get", 0, 8, VAL), EQUAL, 0, "get(val) = NULL");
	assert_says(with(TERM_ADD, CALLED("get", 0, 8), -1), ABOVE, -4097, "get(...) = NULL");
	assert_says(CALLED("lookup", -1, 4), LESS, 0, "lookup(...) = -1 EPERM");
	world.calls[world.nr_calls - 1].no_errno = true;
	assert_string_equal(explain_condition(TEST->condition)->text, "lookup(...) = -1");
	assert_says(is(VAL, -1), EQUAL, -1, "val = -1");
}

static void tests_that_share_a_jump_are_taken_apart(void **state UNUSED)
{
	const struct term *large, *odd;

	in("f");
	assert_says(OP(OR, OFFSET, unknown(8), 8), LESS, 0, "either offset < 0 or a value < 0");
	assert_says(OP(OR, is(unknown(8), 4), OFFSET, 8), LESS, 0, "offset < 0");
	assert_says(OP(AND, OP(SUBTRACT, number(0), compared(FLAGS, REL_BELOW, number(9)), 8), LEN, 8), EQUAL, 0,
		    "either flags >= 9 or len = 0");
	large = compared(VAL, REL_GREATER, number(5));
	odd = compared(with(TERM_AND, FLAGS, 1), REL_NOT_EQUAL, number(0));
	assert_says(OP(AND, large, odd, 1), NOT_EQUAL, 0, "flags has 0x1");
	assert_string_equal(world.explanation.candidates->statements->text, "val > 5");
}

static void what_has_no_name_is_a_value(void **state UNUSED)
{
	in("f.isra.0");
	assert_says(VAL, GREATER, 5, "an argument > 5");
	assert_says(with(TERM_ADD, is(unknown(4), 1000), -1), ABOVE, 126, "1000 > 127");
	assert_null(account_deciding(world.explanation.candidates)->left.name);
	assert_says(is(unknown(4), 1), NOT_EQUAL, 0, "a value (1) != 0");
	assert_says(with(TERM_AND, is(unknown(4), 0x10), 0x10), NOT_EQUAL, 0, "a value (0x10) has 0x10");
	assert_says(load(unknown(8), 8, 4), EQUAL, 0, "a value in memory = 0");
}

static void values_that_contradict_the_test_are_not_shown(void **state UNUSED)
{
	const struct statement *statement;

	in("f");
	statement = explain_condition(compared(is(VAL, 3), REL_GREATER, number(5)));
	assert_null(statement->text);
	assert_string_equal(statement->op, "");
}

static void a_callee_is_gone_into_if_its_test_is_known(void **state UNUSED)
{
	struct decision callee = { .nr_candidates = 1, .candidates[0].count = 1 };
	const struct account *account = world.explanation.candidates;
	const struct term *result;

	in("f");
	result = CALLED("allowed", 0, 1);
	callee.call = &world.calls[1];
	callee.candidates[0].tests[0] = (struct test){ .kind = TEST_ALWAYS, .address = TEXT_START + 0x200 };
	TEST->callee = &callee;
	assert_says(result, EQUAL, 0, "allowed() = false");
	assert_int_equal(account->count, 2);
	assert_int_equal(account->statements[0].place->frames->offset, 0x20);
	assert_int_equal(account->statements[1].depth, 1);
	assert_string_equal(account->statements[1].text, "allowed can only return that");
	assert_null(account->statements[1].place->frames->function);

	callee.nr_candidates = 2;
	assert_says(result, EQUAL, 0, "allowed() = false");
	assert_int_equal(account->count, 1);
}

static void a_deep_term_gives_a_short_text(void **state UNUSED)
{
	const struct term *term;

	in("f");
	term = LEN;
	for (int i = 0; i < 100000; i++)
		term = OP(MULTIPLY, load(term, 8, 8), OP(XOR, term, OFFSET, 8), 8);
	assert_says(term, ABOVE, 5, "a computed value > 5");
}

static uint64_t random_number(void)
{
	static uint64_t count;

	return map_mix(1, ++count);
}

static int64_t random_constant(void)
{
	uint64_t bits = random_number(), one = 1ULL << random_number() % 64;
	const uint64_t choices[] = { bits, bits % 9, bits % 300, -(bits % 30), one, one - 1, ~one, -4096 };

	return (int64_t)choices[random_number() % ARRAY_SIZE(choices)];
}

static const struct term *random_term(unsigned int depth)
{
	static const unsigned int sizes[] = { 4, 4, 8, 8, 2, 4 };
	unsigned int size = 1 << random_number() % 4, index = random_number() % 5;
	enum term_kind kind = TERM_LOW + random_number() % (TERM_COMPARE + 1 - TERM_LOW);
	const struct term *left, *right;

	if (!depth)
		return arg(index, sizes[index]);
	left = random_term(random_number() % depth);
	right = random_number() % 3 ? number(random_constant()) : random_term(random_number() % depth);
	if (kind == TERM_LOW)
		return term_low(TERMS, left, size);
	if (kind == TERM_SIGN_EXTEND)
		return term_sign_extend(TERMS, left, size, WORD);
	if (kind == TERM_INSERT)
		return term_insert(TERMS, left, right, 1);
	if (kind == TERM_COMPARE)
		return compared(left, REL_GREATER, right);
	return term_binary(TERMS, kind, left, right, left->size);
}

/* Whatever a statement says of an argument by name must be so. */
static bool is_true_of(const struct statement *statement, const char *name, uint64_t value)
{
	const char *text = statement->text, *has = strstr(text, " has 0"), *lacks = strstr(text, " lacks 0");
	const char *range = strstr(text, " in "), *left = statement->left.name ?: "";
	size_t length = strlen(name);
	uint64_t first, last;
	char *end;

	if (statement->left.form && !strcmp(left, name) && statement->left.bits != value)
		return false;
	if (statement->left.form && !strncmp(left, name, length) && !strncmp(left + length, " & 0", 4) &&
	    (statement->left.bits ^ value) & strtoull(left + length + strlen(" &"), NULL, 0))
		return false;
	if (strncmp(text, name, length) != 0)
		return true;
	if ((has && ~value & strtoull(has + strlen(" has"), NULL, 0)) ||
	    (lacks && value & strtoull(lacks + strlen(" lacks"), NULL, 0)))
		return false;
	if (!range || !strstr(range, ".."))
		return true;
	first = strtoull(range + strlen(" in"), &end, 0);
	last = strtoull(end + strlen(".."), NULL, 0);
	return (value - first > last - first) == !!strstr(text, " not in ");
}

static void forget_values(void)
{
	for (size_t i = 0; i < TERMS->count; i++)
		if (!TERMS->all[i]->fixed)
			TERMS->all[i]->known = TERMS->all[i]->bits = 0;
}

static void random_tests_give_true_statements(void **state UNUSED)
{
	static const enum relation relations[] = { REL_BELOW, REL_EQUAL, REL_EQUAL, REL_BELOW_OR_EQUAL,
						   REL_LESS, REL_LESS_OR_EQUAL };

	for (int i = 0; i < 30000; i++) {
		const struct account *account = world.explanation.candidates;
		const struct term *left, *right, *held;
		int64_t values[5];

		in("f");
		left = random_term(random_number() % 5);
		right = i % 4 ? number(i % 3 ? random_constant() : 0) : random_term(random_number() % 3);
		held = compared(left, relations[random_number() % ARRAY_SIZE(relations)], right);
		for (unsigned int n = 0; n < ARRAY_SIZE(values); n++)
			is(arg(n, WORD), values[n] = random_constant());
		held = held->bits ? held : term_negate(TERMS, held);
		/* Half of the time, the values are for the checks alone. */
		if (random_number() % 2)
			forget_values();
		if (held->kind != TERM_COMPARE)
			continue;
		explain_condition(held);
		for (const struct statement *said = account->statements; said < account->statements + account->count;
		     said++) {
			assert_non_null(said->text);
			if (!is_true(said) || !is_true_of(said, "val", (int32_t)values[0]) ||
			    !is_true_of(said, "flags", (uint32_t)values[1]) ||
			    !is_true_of(said, "offset", values[2]) || !is_true_of(said, "len", values[3]) ||
			    !is_true_of(said, "mode", (uint16_t)values[4]))
				fail_msg("test %d is not as it says: %s", i, said->text);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_range_is_told_by_the_end_that_failed),
		cmocka_unit_test(signs_and_widths_are_those_of_the_type),
		cmocka_unit_test(bits_are_had_or_lacked),
		cmocka_unit_test(bits_of_two_values_are_compared),
		cmocka_unit_test(cases_and_enums_go_by_name),
		cmocka_unit_test(results_are_given_with_their_errnos),
		cmocka_unit_test(tests_that_share_a_jump_are_taken_apart),
		cmocka_unit_test(what_has_no_name_is_a_value),
		cmocka_unit_test(values_that_contradict_the_test_are_not_shown),
		cmocka_unit_test(a_callee_is_gone_into_if_its_test_is_known),
		cmocka_unit_test(a_deep_term_gives_a_short_text),
		cmocka_unit_test(random_tests_give_true_statements),
	};

	return cmocka_run_group_tests(tests, set_up, remove_kernel);
}
