// SPDX-License-Identifier: GPL-2.0
/* Fitting an answer on a terminal. */
#include "answer/why/page.h"
#include "scene.h"

static size_t count_rows(const char *text)
{
	size_t rows = 0;

	for (const char *end; (end = strchr(text, '\n')); text = end + 1)
		rows += end == text ? 1 : (end - text + 79) / 80;
	return rows;
}

static char *fill(int lines, int width, bool fit)
{
	struct page page;

	page_open(&page, &(struct output){});
	fputs("the cause\n", page.out.file);
	for (enum part part = NR_PARTS - 1; part > PART_SIGNATURE; part--) {
		page_begin(&page, part);
		for (int i = 0; i < lines; i++)
			fprintf(page.out.file, "%*d\n", width, part);
	}
	page_begin(&page, PART_SIGNATURE);
	fputs("the command\n", page.out.file);
	return page_close(&page, fit);
}

static void test_any_answer_fits(void **state UNUSED)
{
	for (int lines = 0; lines < 12; lines++) {
		for (int width = 1; width < 400; width += 79) {
			char *text = fill(lines, width, true);

			assert_in_range(count_rows(text), 2, 23);
			assert_memory_equal(text, "the cause\n", strlen("the cause\n"));
			assert_string_equal(strstr(text, "the command"), "the command\n");
			free(text);
		}
	}
}

static void test_short_answer_is_whole(void **state UNUSED)
{
	char *fitted = fill(2, 80, true), *whole = fill(2, 80, false);

	assert_string_equal(fitted, whole);
	free(fitted);
	free(whole);
}

static void test_cut_is_marked(void **state UNUSED)
{
	struct page page;
	char *text;

	page_open(&page, &(struct output){});
	page_begin(&page, PART_STACK);
	for (int i = 0; i < 20; i++)
		fprintf(page.out.file, " => f%d\n", i);
	text = page_close(&page, true);
	assert_string_equal(strstr(text, " => f6"), " => f6\n => ...\n");
	free(text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_any_answer_fits), cmocka_unit_test(test_short_answer_is_whole),
		cmocka_unit_test(test_cut_is_marked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
