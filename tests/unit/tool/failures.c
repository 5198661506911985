// SPDX-License-Identifier: GPL-2.0
/* Folding the failures of many trees, and choosing the one that a command died of. */
#include "answer/why/rank.h"
#include "answer/why/scan.h"
#include "sketch.h"

struct run {
	struct sketch sketch;
	struct analysis analysis;
	struct filter filter;
	struct scanner scanner;
	struct ending ending;
	char text[512];
};

static int set_up(void **state)
{
	struct run *run = xcalloc(1, sizeof(*run));

	run->scanner = (struct scanner){ .analysis = &run->analysis, .filter = &run->filter,
					 .failures.words = &run->ending.words };
	strings_add(&run->ending.words, "command");
	run->ending.status = 1;
	*state = run;
	return 0;
}

static int tear_down(void **state)
{
	struct run *run = *state;

	scanner_free(&run->scanner);
	analysis_free(&run->analysis);
	strings_free(&run->ending.words);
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

/* "COUNT ORIGIN[:NAME]" for each failure, with a ? after one that is not likely. */
static const char *ranked(struct run *run, const char *output)
{
	struct failure **all;
	char *end = run->text;

	run->ending.output = (char *)output;
	all = failures_ranked(&run->scanner.failures, &run->ending);
	for (struct failure **at = all; *at; at++)
		end += sprintf(end, "%s%llu %s%s%s%s", at == all ? "" : ", ",
			       (unsigned long long)(*at)->count, (*at)->cause.origin->probe->function,
			       (*at)->names.count ? ":" : "",
			       (*at)->names.count ? (*at)->names.items[0] : "", (*at)->likely ? "" : "?");
	free(all);
	return run->text;
}

static void test_path_tells_apart(void **state)
{
	add(*state, "entry:/usr/bin/cat=-2{walk=-2}");
	add(*state, "entry:absent=-2{walk=-2}");
	add(*state, "entry:/locale/de.mo=-2{walk=-2}");
	assert_string_equal(ranked(*state, "cat: absent: Datei nicht gefunden\n"),
			    "1 walk:absent, 2 walk:/locale/de.mo?");
}

static void test_text_beats_order(void **state)
{
	add(*state, "entry1=-28{full=-28}");
	add(*state, "entry2=-39{tidy=-39}");
	assert_string_equal(ranked(*state, "head: No space left on device\n"), "1 full, 1 tidy");
}

static void test_silent_command(void **state)
{
	add(*state, "entry1=-22{feature=-22}");
	add(*state, "entry2=-11{lock=-11}");
	add(*state, "entry3=-25{terminal=-25}");
	assert_string_equal(ranked(*state, ""), "1 lock, 1 feature, 1 terminal?");
}

static void test_command_succeeds(void **state)
{
	struct run *run = *state;

	run->ending.status = 0;
	add(run, "entry1=0{bind=22{probe=-22 log=9{'probe failed'}}}");
	add(run, "entry2=-17{create=-17}");
	assert_string_equal(ranked(run, ""), "1 probe, 1 create?");
}

static void test_inside_a_success(void **state)
{
	add(*state, "entry=32{handle=-17{create=-17} acknowledge=void}");
	add(*state, "entry=32{attribute=-95}");
	assert_string_equal(ranked(*state, "RTNETLINK answers: File exists\n"),
			    "1 create, 1 attribute?");
}

static void test_printed_errno_came_out(void **state)
{
	add(*state, "entry1=0{dequeue=-1}");
	add(*state, "entry2=-1{check=-1}");
	assert_string_equal(ranked(*state, "kill: Operation not permitted\n"), "1 check, 1 dequeue?");
}

static void test_messages_keep_apart(void **state)
{
	add(*state, "entry=-22{fill=-22{'bad magic'}}");
	add(*state, "entry=-22{fill=-22{'no inodes'}}");
	add(*state, "entry=-22{fill=-22{'bad magic'}}");
	assert_string_equal(ranked(*state, ""), "2 fill, 1 fill");
}

static void test_tree_without_nodes(void **state)
{
	struct run *run = *state;

	add_flagged(run, "entry:early=-2", KS_TREE_REPEAT);
	add(run, "entry:one=-2{walk=-2}");
	add_flagged(run, "entry:two=-2", KS_TREE_REPEAT);
	assert_string_equal(ranked(run, "no two\n"), "1 walk:two, 1 walk:one?");
	assert_int_equal(run->scanner.unexplained, 1);
}

static void test_memory_is_bounded(void **state)
{
	struct run *run = *state;
	char text[64];

	strings_add(&run->ending.words, "given");
	add(run, "entry:given=-2{walk=-2}");
	for (int i = 0; i < 10000; i++) {
		snprintf(text, sizeof(text), "entry:/%d=-2{walk=-2}", i);
		add(run, text);
	}
	assert_in_range(run->scanner.failures.by_key.count, 2, 2048);
	assert_string_equal(ranked(run, "given: no\n"), "1 walk:given, 10000 walk:/9999?");
	assert_int_equal(run->scanner.failures.forgotten, 10001 - run->scanner.failures.by_key.count);
}

static void test_noise_gives_way_first(void **state)
{
	struct run *run = *state;
	char text[64];

	run->ending.status = 0;
	add(run, "entry1=0{bind=22{probe=-22 log=9{'probe failed'}}}");
	for (int i = 0; i < 3000; i++) {
		snprintf(text, sizeof(text), "entry:/%d=-2{walk=-2}", i);
		add(run, text);
	}
	assert_string_equal(ranked(run, ""), "1 probe, 3000 walk:/2999?");
}

static void test_many_inside_a_success(void **state)
{
	struct run *run = *state;
	char text[2048], *end = stpcpy(text, "entry=0{bind=22{probe=-22 log=9{'probe failed'}}");

	for (int i = 0; i < 150; i++)
		end = stpcpy(end, " look=-2");
	stpcpy(end, "}");
	run->ending.status = 0;
	add(run, text);
	assert_string_equal(ranked(run, ""), "1 probe, 150 look?");
}

static void test_logging_does_not_fail(void **state)
{
	add(*state, "entry=0{probe=-5{say=7{store=7{'no disk'} flush=void{next_line=-22}}}}");
	assert_string_equal(ranked(*state, "Invalid argument\n"), "1 probe?");
}

static void test_success_without_nodes(void **state)
{
	add(*state, "entry=32{handle=-17 tidy=0 handle=-17}");
	add_flagged(*state, "entry=32", KS_TREE_REPEAT);
	assert_string_equal(ranked(*state, "File exists\n"), "4 handle");
}

static void test_entry_inside_entry(void **state)
{
	struct run *run = *state;

	run->scanner.named_entries = true;
	add(run, "entry=-5{entry=-2{a=-2} entry=-5{b=-5}}");
	assert_string_equal(ranked(run, NULL), "1 a, 1 b");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(test_path_tells_apart), TEST(test_text_beats_order), TEST(test_silent_command),
		TEST(test_inside_a_success), TEST(test_messages_keep_apart),
		TEST(test_tree_without_nodes), TEST(test_memory_is_bounded),
		TEST(test_entry_inside_entry), TEST(test_command_succeeds),
		TEST(test_printed_errno_came_out), TEST(test_noise_gives_way_first),
		TEST(test_many_inside_a_success), TEST(test_success_without_nodes),
		TEST(test_logging_does_not_fail),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
