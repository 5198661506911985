// SPDX-License-Identifier: GPL-2.0
/* Any --where has a mistake with a place, or becomes the same condition in the module's words. */
#include "../../../tools/include/linux/kernel.h"
#include "../../unit/tool/item.h"

/* The tool is not linked with these two. */
#include <parse/fetch.c> /* NOLINT(bugprone-suspicious-include) */
#include <parse/test.c> /* NOLINT(bugprone-suspicious-include) */

static void check_mistake(const struct mistake *mistake, const char *text)
{
	if (!mistake->reason || mistake->at < text || mistake->at > text + strlen(text))
		abort();
}

static void check_setting(const struct where *where, const char *setting)
{
	struct ks_test tests[KS_MAX_COMPARISONS];
	char strings[KS_CONDITION_LEN];
	struct ks_error err;

	if (strpbrk(setting, "\"\r\n") ||
	    ks_tests_parse(tests, strings, setting, &err) != (int)where->condition.nr)
		abort();
	for (unsigned int i = 0; i < where->condition.nr; i++) {
		const struct ks_comparison *comparison = &where->condition.comparisons[i];
		const struct where_part *right = &where->parts[i][PART_RIGHT];

		if (tests[i].op != comparison->op ||
		    memcmp(tests[i].next, comparison->next, sizeof(comparison->next)) != 0 ||
		    (right->kind == PART_STRING && strcmp(tests[i].string, right->text) != 0))
			abort();
	}
}

static void use_where(struct where *where, const struct scope *scope)
{
	const struct probe probe = { .function = "visit", .prototype = scope->prototype, .nr_args = 2,
				     .args = { KS_TYPE_PTR, KS_TYPE_S32 } };
	struct mistake mistake = {};
	char *setting = condition_for(where, scope, &(struct constants){}, &mistake);

	if (setting)
		check_setting(where, setting);
	else
		check_mistake(&mistake, where->text);
	where_keeps(where, &(struct call){ .probe = &probe, .returned = true });
	free(mistake.reason);
	free(setting);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct scope scope;
	char *text = xstrndup((const char *)data, size);
	struct mistake mistake = {};
	struct where *where = where_parse(text, &mistake);

	if (!scope.btf)
		scope = visit_scope();
	if (where)
		use_where(where, &scope);
	else
		check_mistake(&mistake, text);
	where_free(where);
	free(mistake.reason);
	free(text);
	return 0;
}
