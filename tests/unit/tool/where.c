// SPDX-License-Identifier: GPL-2.0
/* From --where to the module's setting, or to a mistake and its place. */
#include "wire.h"

#include "item.h"

static struct scope scope;

/* Gives the setting, or "OFFSET: reason". */
static char *translate(const char *text)
{
	struct mistake mistake = {};
	struct where *where = where_parse(text, &mistake);
	char *result = where ? condition_for(where, &scope, &(struct constants){}, &mistake) : NULL;

	if (!result)
		result = xasprintf("%td: %s", mistake.at - (where ? where->text : text),
				   mistake.reason);
	free(mistake.reason);
	where_free(where);
	return result;
}

static void assert_translations(const char *const cases[][2], size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char *result = translate(cases[i][0]);

		assert_string_equal(result, cases[i][1]);
		free(result);
	}
}

static void conditions_become_fetches(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ " ( id &\t0x10 ) != 010\r\n", "($arg2:s32&16)!=8" },
		{ "it->next->sizes[2]>it->low", "+20(+24($arg1)):u16>+6($arg1):sb5@6/16" },
		{ "it->port == -1", "+4($arg1):be16==65535" },
		{ "it->user[3]", "+u12(+32($arg1)):s32" },
		{ "!it->name || it->name ~ '\\*\"\\n'",
		  "!+8($arg1):ptr||+0(+8($arg1)):str~'\\x5c*\\x22\\x0a'" },
		{ "dev == \"lo\" && dev != NULL", "+16($arg3):char[16]=='lo'&&$arg3:ptr!=0" },
		{ "ret == ENOENT || ret == -EIO || id == EIO", "$retval==-2||$retval==-5||$arg2:s32==5" },
		{ "BUSY == it->state && arg2 & BUSY", "7==+0($arg1):s32&&$arg2:s32&7" },
	};

	assert_translations(cases, ARRAY_SIZE(cases));
}

static void mistakes_have_their_place(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "id <", "4: expected a value" },
		{ "id = 3", "3: a test for equality is written ==" },
		{ "(id > 3", "7: expected an operator or ')'" },
		{ "it->name == \"a", "12: this string has no end" },
		{ "it->name ~ /etc", "11: expected an argument's name, ret, $pid or $comm" },
		{ "id > 4k", "6: this is no part of a number" },
		{ "id && it->", "10: expected a member's name" },
		{ "(((((((((id)))))))))", "8: parentheses nest at most 8 deep" },
		{ "id && it->nmae", "10: struct item has no member nmae; it has state, port, low, name, sizes, next, user" },
		{ "it.name", "2: struct item * is a pointer: use ->" },
		{ "it->sizes[3]", "10: the last index is 2" },
		{ "id == \"3\"", "0: id is no string" },
		{ "id < count", "5: int visit(struct item *it, int id, struct net_device *dev) has no argument count" },
		{ "it->next->next->next->next->next->next->next->next->low",
		  "50: at most 8 pointers can be followed" },
	};

	assert_translations(cases, ARRAY_SIZE(cases));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(conditions_become_fetches),
		cmocka_unit_test(mistakes_have_their_place),
	};

	scope = visit_scope();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
