// SPDX-License-Identifier: GPL-2.0
/* Which files a line's text may come from. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "lines/image.h"
#include "lines/text.h"

#include <cmocka.h>

#define TEXT "\treturn *value * 3;\n"

static const char script[] =
	"set -e; cd \"$TREE\"; mkdir -p built/fs\n"
	"printf 'int triple(int *value)\\n{\\n\\treturn *value * 3;\\n}\\n' >built/fs/a.c\n"
	"printf 'int twice(int *value)\\n{\\n\\treturn *value * 2;\\n}\\n' >>built/fs/a.c\n"
	"cd built; gcc -O2 -g -c fs/a.c -o ../gcc; clang -O2 -g -c fs/a.c -o ../clang\n"
	"gcc -O2 -g -gno-column-info -c fs/a.c -o ../no-columns; cd ..\n"
	"for copy in copy same other moved changed cut; do cp -r built $copy; done\n"
	"printf 'VERSION = 6\\nPATCHLEVEL = 1\\nSUBLEVEL = 17\\n' >same/Makefile\n"
	"printf 'VERSION = 6\\nPATCHLEVEL = 1\\nSUBLEVEL = 170\\n' >other/Makefile\n"
	"sed -i '1i int more;' moved/fs/a.c\n"
	"sed -i 's/return .value . 3/return 3 * *value/' changed/fs/a.c\n"
	"sed -i '5,$d' cut/fs/a.c\n";

static const char *const builds[] = { "gcc", "clang" };
static char *tree;

static int shell(const char *commands)
{
	return system(commands); /* NOLINT(cert-env33-c): the commands are constants. */
}

static int build_tree(void **state UNUSED)
{
	tree = xstrdup("/tmp/kretstack-text-XXXXXX");
	return !mkdtemp(tree) || setenv("TREE", tree, 1) || shell(script);
}

static int remove_tree(void **state UNUSED)
{
	free(tree);
	return shell("rm -r \"$TREE\"");
}

/* @expected is TEXT, or a part of the reason for none. */
static void assert_text(const char *build, const char *source, const char *expected)
{
	char *path = xasprintf("%s/%s", tree, build), *given = xasprintf("%s/%s", tree, source ?: "");
	const struct text_search search = { source ? given : NULL, "none", "6.1.17" };
	struct image *image = image_open(path, NULL);
	struct frame frame = {};
	char *text, *reason;
	size_t count;

	image_describe(image, image_symbols(image, "triple", &count)->address, &frame);
	text = text_of_line(&search, &frame, &(struct inlined){ "triple", frame.file, 3 }, &reason);
	assert_true(!text != !reason);
	if (!strstr(text ?: reason ?: "", expected))
		fail_msg("%s with %s gives '%s'", build, source ?: "no source", text ?: reason);

	free(text);
	free(reason);
	image_close(image);
	free(given);
	free(path);
}

static void the_compiled_file_comes_first(void **state UNUSED)
{
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		assert_text(builds[i], NULL, TEXT);
		assert_text(builds[i], "moved", TEXT);
	}
	assert_text("no-columns", NULL, TEXT);
}

static void an_edit_is_seen_even_if_it_moves_nothing(void **state UNUSED)
{
	assert_int_equal(shell("cd $TREE; sed -i s/3/4/ built/fs/a.c; touch -d '1 sec' built/fs/a.c"), 0);
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		assert_text(builds[i], NULL, "was changed after the build");
		assert_text(builds[i], "built", "was changed after the build");
	}
}

static void a_copy_must_fit_and_be_of_this_release(void **state UNUSED)
{
	assert_int_equal(shell("rm -r $TREE/built"), 0);
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		assert_text(builds[i], "copy", TEXT);
		assert_text(builds[i], "same", TEXT);
		assert_text(builds[i], "other", "is from Linux 6.1.170, and the running kernel from 6.1.17");
		assert_text(builds[i], "moved", "is not the file that was compiled");
		assert_text(builds[i], "changed", "its line 3 does not fit");
		assert_text(builds[i], "cut", "is not the file that was compiled");
	}
	assert_text("no-columns", "same", TEXT);
	assert_text("no-columns", "copy", "has no columns");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_compiled_file_comes_first),
		cmocka_unit_test(an_edit_is_seen_even_if_it_moves_nothing),
		cmocka_unit_test(a_copy_must_fit_and_be_of_this_release),
	};

	return cmocka_run_group_tests(tests, build_tree, remove_tree);
}
