// SPDX-License-Identifier: GPL-2.0
/* Any fetch, where or link setting is refused with a reason, or is one that a handler can follow. */

#include <linux/string.h>
#include <stdint.h>

#include "parse/link.h"
#include "parse/test.h"

static void require(bool holds)
{
	if (!holds)
		abort();
}

static void check_fetch(const struct ks_fetch *fetch)
{
	require(fetch->nr_hops <= KS_MAX_HOPS && fetch->source <= KS_SOURCE_COMM);
	require(fetch->source != KS_SOURCE_ARG || fetch->operand < KS_MAX_ARGS);
	require(!fetch->nr_hops || fetch->source == KS_SOURCE_ARG ||
		fetch->source == KS_SOURCE_RETVAL);
	if (ks_fetch_is_number(fetch)) {
		require(fetch->size <= sizeof(u64) && (fetch->size || !fetch->nr_hops));
		require(fetch->shift + fetch->width <= 8 * fetch->size);
		require(fetch->type <= KS_TYPE_LAST && !ks_type_is_string(fetch->type));
	} else {
		require(fetch->size && (fetch->nr_hops || fetch->source == KS_SOURCE_COMM));
		require(fetch->type == KS_TYPE_STR || fetch->type >= KS_TYPE_BYTES);
		require(fetch->shape != KS_SHAPE_SOCKADDR || fetch->size == KS_SOCKADDR_MAX);
	}
}

/* The results get exactly the room that the first pass asks for, so that ASan sees any more. */
static void check_fields(const char *text, size_t size)
{
	struct ks_error err = {};
	int nr = ks_fields_parse(NULL, text, &err);
	struct ks_field *fields;

	require(nr >= 0 ? nr <= KS_MAX_FIELDS : err.reason[0]);
	if (nr <= 0)
		return;
	fields = calloc(nr, sizeof(*fields));
	require(fields && ks_fields_parse(fields, text, &err) == nr);
	for (int i = 0; i < nr; i++) {
		require(fields[i].name >= text && fields[i].name + fields[i].name_len <= text + size);
		check_fetch(&fields[i].fetch);
	}
	free(fields);
}

static void check_tests(const char *text, size_t size)
{
	struct ks_error err = {};
	int nr = ks_tests_parse(NULL, NULL, text, &err);
	struct ks_test *tests;
	char *strings;

	require(nr > 0 ? nr <= KS_MAX_COMPARISONS : nr && err.reason[0]);
	if (nr < 0)
		return;
	tests = calloc(nr, sizeof(*tests));
	strings = malloc(size + 1);
	require(tests && strings && ks_tests_parse(tests, strings, text, &err) == nr);
	for (int i = 0; i < nr; i++) {
		const struct ks_test *test = &tests[i];

		check_fetch(&test->left);
		check_fetch(&test->right);
		require(ks_fetch_is_number(&test->right));
		require(test->string ? test->left.type == KS_TYPE_STR && strlen(test->string) < size :
				       ks_fetch_is_number(&test->left));
		for (int side = 0; side < 2; side++)
			require((test->next[side] > i && test->next[side] < nr) ||
				test->next[side] == KS_ACCEPT || test->next[side] == KS_REJECT);
	}
	free(strings);
	free(tests);
}

static void check_link(const char *text)
{
	struct ks_error err = {};
	int nr = ks_link_parse(NULL, text, &err);
	struct ks_link_step *steps;

	require(nr >= 0 ? nr <= KS_LINK_MAX_STEPS : err.reason[0]);
	if (nr <= 0)
		return;
	steps = calloc(nr, sizeof(*steps));
	require(steps && ks_link_parse(steps, text, &err) == nr);
	for (int i = 0; i < nr; i++) {
		check_fetch(&steps[i].fetch);
		require(ks_fetch_is_number(&steps[i].fetch));
		require(steps[i].verb < KS_NR_LINK_VERBS && steps[i].kind < KS_NR_LINK_KINDS);
	}
	free(steps);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);

	require(text);
	check_fields(text, strlen(text));
	check_tests(text, strlen(text));
	check_link(text);
	free(text);
	return 0;
}
