// SPDX-License-Identifier: GPL-2.0
/* Folding the failures of many trees, and the order in which they are listed. */
#include "answer/failures/scan.h"
#include "answer/failures/sense.h"
#include "answer/why/order.h"
#include "sketch.h"

struct run {
	struct sketch sketch;
	struct analysis analysis;
	struct filter filter;
	struct scanner scanner;
	struct strings words;
	char text[512];
};

static int set_up(void **state)
{
	struct run *run = xcalloc(1, sizeof(*run));

	run->scanner = (struct scanner){ .analysis = &run->analysis, .filter = &run->filter,
					 .failures.words = &run->words };
	strings_add(&run->words, "command");
	*state = run;
	return 0;
}

static int tear_down(void **state)
{
	struct run *run = *state;

	scanner_free(&run->scanner);
	analysis_free(&run->analysis);
	strings_free(&run->words);
	sketch_free(&run->sketch);
	free(run);
	return 0;
}

static void add_flagged(struct run *run, const char *text, uint16_t flags)
{
	struct tree *tree = sketch_tree(&run->sketch, text);

	tree->flags = flags;
	scanner_add(&run->scanner, tree);
	tree_release(tree);
}

static void add(struct run *run, const char *text)
{
	add_flagged(run, text, 0);
}

/* "COUNT ORIGIN[:NAME]" for each failure. NAME is * for several, and a ? follows a routine one. */
static const char *listed(struct run *run)
{
	struct failure **all;
	char *end = run->text;

	failures_finish(&run->scanner.failures);
	all = failures_in_order(&run->scanner.failures, NULL);
	for (struct failure **at = all; *at; at++) {
		const char *name = (*at)->names.count ? (*at)->names.items[0] : NULL;

		end += sprintf(end, "%s%llu %s%s%s%s", at == all ? "" : ", ",
			       (unsigned long long)(*at)->count, (*at)->cause.origin->probe->function,
			       name ? ":" : "", name && (*at)->mixed ? "*" : name ?: "",
			       failure_is_routine(*at) ? "?" : "");
	}
	free(all);
	return run->text;
}

static void test_given_path_stays_apart(void **state)
{
	struct run *run = *state;

	strings_add(&run->words, "cat absent");
	add(run, "entry:/usr/bin/cat=-2{walk=-2}");
	add(run, "entry:absent=-2{walk=-2}");
	add(run, "entry:/locale/de.mo=-2{walk=-2}");
	assert_string_equal(listed(run), "1 walk:absent?, 2 walk:*?");
}

static void test_replies_come_last(void **state)
{
	add(*state, "entry1=-22{feature=-22}");
	add(*state, "entry2=-11{lock=-11}");
	add(*state, "entry3=-25{terminal=-25}");
	assert_string_equal(listed(*state), "1 lock, 1 feature, 1 terminal?");
}

static void test_logged_comes_first(void **state)
{
	add(*state, "entry1=0{bind=22{probe=-22 log=9{'probe failed'}}}");
	add(*state, "entry2=-17{create=-17}");
	assert_string_equal(listed(*state), "1 probe, 1 create");
}

static void test_messages_keep_apart(void **state)
{
	add(*state, "entry=-22{fill=-22{'bad magic'}}");
	add(*state, "entry=-22{fill=-22{'no inodes'}}");
	add(*state, "entry=-22{fill=-22{'bad magic'}}");
	assert_string_equal(listed(*state), "2 fill, 1 fill");
}

static void test_tree_without_nodes(void **state)
{
	struct run *run = *state;

	add_flagged(run, "entry:early=-2", KS_TREE_REPEAT);
	add(run, "entry:one=-2{walk=-2}");
	add_flagged(run, "entry:two=-2", KS_TREE_REPEAT);
	assert_string_equal(listed(run), "2 walk:*?");
	assert_int_equal(run->scanner.unexplained, 1);
}

static void test_memory_is_bounded(void **state)
{
	struct run *run = *state;
	char text[64];

	strings_add(&run->words, "given");
	add(run, "entry:given=-2{walk=-2}");
	for (int i = 0; i < 10000; i++) {
		snprintf(text, sizeof(text), "entry:/%d=-2{walk=-2}", i);
		add(run, text);
	}
	assert_in_range(run->scanner.failures.by_key.count, 2, 2048);
	assert_string_equal(listed(run), "1 walk:given?, 10000 walk:*?");
	assert_int_equal(run->scanner.failures.forgotten, 10001 - run->scanner.failures.by_key.count);
}

static void test_noise_gives_way_first(void **state)
{
	struct run *run = *state;
	char text[64];

	add(run, "entry1=0{bind=22{probe=-22 log=9{'probe failed'}}}");
	for (int i = 0; i < 3000; i++) {
		snprintf(text, sizeof(text), "entry:/%d=-2{walk=-2}", i);
		add(run, text);
	}
	assert_string_equal(listed(run), "1 probe, 3000 walk:*?");
}

static void test_many_inside_a_success(void **state)
{
	struct run *run = *state;
	char text[2048], *end = stpcpy(text, "entry=0{bind=22{probe=-22 log=9{'probe failed'}}");

	for (int i = 0; i < 150; i++)
		end = stpcpy(end, " look=-2");
	stpcpy(end, "}");
	add(run, text);
	assert_string_equal(listed(run), "1 probe, 150 look?");
}

static void test_logging_does_not_fail(void **state)
{
	add(*state, "entry=0{probe=-5{say=7{store=7{'no disk'} flush=void{next_line=-22}}}}");
	assert_string_equal(listed(*state), "1 probe");
}

static void test_success_without_nodes(void **state)
{
	add(*state, "entry=32{handle=-17 tidy=0 handle=-17}");
	add_flagged(*state, "entry=32", KS_TREE_REPEAT);
	assert_string_equal(listed(*state), "4 handle?");
}

static void test_entry_inside_entry(void **state)
{
	struct run *run = *state;

	run->scanner.named_entries = true;
	add(run, "entry=-5{entry=-2{a=-2} entry=-5{b=-5}}");
	assert_string_equal(listed(run), "1 b, 1 a");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(test_given_path_stays_apart), TEST(test_replies_come_last),
		TEST(test_messages_keep_apart),
		TEST(test_tree_without_nodes), TEST(test_memory_is_bounded),
		TEST(test_entry_inside_entry), TEST(test_logged_comes_first),
		TEST(test_noise_gives_way_first),
		TEST(test_many_inside_a_success), TEST(test_success_without_nodes),
		TEST(test_logging_does_not_fail),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
