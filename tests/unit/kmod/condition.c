// SPDX-License-Identifier: GPL-2.0
/* The jumps of a parsed condition give the truth that C's operators would. */
#include <linux/string.h>
#include <setjmp.h>
#include <stdint.h>

#include <cmocka.h>

#include "parse/condition.h"

#define CASE(condition) { #condition, condition }

static bool evaluate(const char *text, unsigned int truths)
{
	struct ks_condition condition;
	struct ks_error err;
	unsigned int at = 0;

	assert_int_equal(ks_condition_parse(&condition, text, &err), 0);
	while (at < condition.nr) {
		const struct ks_comparison *comparison = &condition.comparisons[at];

		at = comparison->next[truths >> (text[comparison->left.start] - 'a') & 1];
	}
	return at == KS_ACCEPT;
}

static void agrees_with_the_compiler(void **state)
{
	for (unsigned int truths = 0; truths < 16; truths++) {
		bool a = truths & 1, b = truths & 2, c = truths & 4, d = truths & 8;
		const struct {
			const char *text;
			bool holds;
		} cases[] = {
			CASE(a), CASE(!!!a), CASE(a && b && c), CASE(a || b || !c),
			CASE((a || b) && (c || d)), CASE(!(a && !(b || !(c && d)))),
			CASE((a && b) || (!c && d) || (b && !(a || d))),
			{ "a || b && c || !d && a", a || (b && c) || (!d && a) },
		};

		for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
			assert_int_equal(evaluate(cases[i].text, truths), cases[i].holds);
	}
}

static void has_a_limit_on_comparisons(void **state)
{
	const char *text = "a||a||a||a||a||a||a||a||a||a||a||a||a||a||a||a||b";
	struct ks_condition condition;
	struct ks_error err;

	assert_true(evaluate(text + 3, 2));
	assert_false(evaluate(text + 3, 0));
	assert_int_equal(ks_condition_parse(&condition, text, &err), -E2BIG);
	assert_int_equal(condition.error_at, strlen(text) - 1);
}

static void compares_by_value(void **state)
{
	struct ks_value minus_one = ks_value_of(KS_TYPE_S32, 0xffffffff);
	struct ks_value most = ks_value_of(KS_TYPE_PLAIN64, ~0ULL);

	assert_true(ks_compare(minus_one, KS_OP_LT, ks_value_of(KS_TYPE_U8, 0)));
	assert_true(ks_compare(minus_one, KS_OP_NE, most));
	assert_true(ks_compare(minus_one, KS_OP_GT, ks_value_of(KS_TYPE_PTR, -2)));
	assert_true(ks_compare(ks_value_of(KS_TYPE_PTR, 1ULL << 63), KS_OP_GE, minus_one));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(agrees_with_the_compiler),
		cmocka_unit_test(has_a_limit_on_comparisons),
		cmocka_unit_test(compares_by_value),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
