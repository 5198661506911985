// SPDX-License-Identifier: GPL-2.0
/* Gives the words of a condition their meaning as fetches, numbers and strings. */

#include <linux/kernel.h>
#include <linux/string.h>

#include "test.h"

/* Gives the byte of a \xHH at @text, or 0. */
static char escaped_byte(const char *text, size_t len)
{
	char digits[3] = {};
	unsigned int byte;

	if (len < 4 || text[0] != '\\' || text[1] != 'x')
		return 0;
	memcpy(digits, text + 2, 2);
	return (char)(kstrtouint(digits, 16, &byte) ? 0 : byte);
}

/* Other backslashes stay, as they mean something in a glob. */
static void unquote(char *dst, const char *text, size_t len)
{
	for (size_t i = 1; i < len - 1; i++) {
		char byte = escaped_byte(text + i, len - 1 - i);

		if (byte) {
			*dst++ = byte;
			i += 3;
		} else {
			*dst++ = text[i];
		}
	}
	*dst = '\0';
}

static int parse_word(struct ks_fetch *fetch, const char *text, struct ks_word word,
		      struct ks_error *err)
{
	return ks_fetch_parse(fetch, text + word.start, word.length, err);
}

static int parse_mask(struct ks_test *test, const char *text, struct ks_word word,
		      struct ks_error *err)
{
	struct ks_fetch mask;
	int ret = parse_word(&mask, text, word, err);

	if (ret)
		return ret;
	if (mask.source != KS_SOURCE_CONSTANT || !ks_fetch_is_number(&test->left))
		return ks_fail(err, -EINVAL, "& goes between a number and a constant");
	test->mask = mask.operand;
	return 0;
}

static int check_sides(const struct ks_test *test, bool quoted, struct ks_error *err)
{
	if (quoted && test->left.type != KS_TYPE_STR)
		return ks_fail(err, -EINVAL, "a string can be compared only with a :str or $comm");
	if (quoted && test->op >= KS_OP_LE && test->op <= KS_OP_GT)
		return ks_fail(err, -EINVAL, "strings are compared with ==, !=, ~ and !~");
	if (!quoted && (!ks_fetch_is_number(&test->left) || !ks_fetch_is_number(&test->right) ||
			test->op >= KS_OP_MATCH))
		return ks_fail(err, -EINVAL,
			       "compare two numbers, or a :str on the left with a 'string'");
	return 0;
}

static int parse_test(struct ks_test *test, char *strings, const char *text,
		      const struct ks_comparison *comparison, struct ks_error *err)
{
	struct ks_word right = comparison->right;
	bool quoted = right.length && ks_is_quote(text[right.start]);
	int ret;

	*test = (struct ks_test){
		.mask = ~0ULL,
		.op = comparison->op,
		.next = { comparison->next[0], comparison->next[1] },
	};
	ret = parse_word(&test->left, text, comparison->left, err);
	if (!ret && comparison->mask.length)
		ret = parse_mask(test, text, comparison->mask, err);
	if (!ret && right.length && !quoted)
		ret = parse_word(&test->right, text, right, err);
	if (ret)
		return ret;

	if (quoted && strings) {
		unquote(strings + right.start, text + right.start, right.length);
		test->string = strings + right.start;
	}
	return check_sides(test, quoted, err);
}

static int add_place(struct ks_error *err, int error, const char *rest)
{
	size_t used = strlen(err->reason);

	if (*rest)
		scnprintf(err->reason + used, KS_REASON_LEN - used, " at '%.32s'", rest);
	else
		scnprintf(err->reason + used, KS_REASON_LEN - used, " at the end of the condition");
	return error;
}

/**
 * ks_tests_parse() - parse a where setting
 * @tests: the result; or NULL, to check and count them
 * @strings: as many bytes as @text has, to which @tests will refer; or NULL likewise
 * @text: what was written
 * @err: why it failed
 *
 * Context: Any.
 * Return: their number, -EINVAL or -E2BIG.
 */
int ks_tests_parse(struct ks_test *tests, char *strings, const char *text, struct ks_error *err)
{
	struct ks_condition condition;
	struct ks_test test;
	int ret;

	ret = ks_condition_parse(&condition, text, err);
	if (ret)
		return add_place(err, ret, text + condition.error_at);

	for (unsigned int i = 0; i < condition.nr; i++) {
		ret = parse_test(tests ? &tests[i] : &test, strings, text, &condition.comparisons[i],
				 err);
		if (ret)
			return ret;
	}
	return (int)condition.nr;
}
