// SPDX-License-Identifier: GPL-2.0
/* Reads what gcc and clang make of a small tree, linked as a kernel is and as a module is. */
#include <bpf/btf.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lines/sources.h"
#include "lib/util.h"
#include "select/dwarf_check.h"

#include <cmocka.h>

static const char script[] =
	"set -e; cd \"$TREE\"; mkdir -p init fs/ext4 arch/fs\n"
	"echo 'int start(void) { return 1; }' >init/main.c\n"
	"echo 'int stranger(void) { return 2; }' >arch/fs/open.c\n"
	"echo 'int ext4_sync(int a) { return a + 3; }' >fs/ext4/sync.c\n"
	"echo 'int included(int a) { return a + 4; }' >fs/part.c\n"
	"cat >fs/open.c <<END\n"
	"static inline int triple(volatile int *p) {\n"
	"	return *p * 3; }\n"
	"int do_open(volatile int *p) { return\n"
	"	triple(p); }\n"
	"#include \"part.c\"\n"
	"END\n"
	"for cc in gcc clang; do\n"
	"	for f in init/main fs/open fs/ext4/sync arch/fs/open; do\n"
	"		$cc -O2 -g -c $f.c -o $f.o\n"
	"	done\n"
	"	ld -e start init/*.o fs/*.o fs/*/*.o arch/*/*.o -o $cc\n"
	"	ld -r fs/*.o fs/*/*.o -o $cc.ko\n"
	"done\n"
	"strip -g gcc -o stripped\n"
	"objcopy --compress-debug-sections=zstd gcc zstd\n"
	"objcopy --compress-debug-sections=zstd clang.ko zstd.ko\n"
	"zstd -q gcc.ko; head -c 300 gcc.ko.zst >cut.ko.zst\n"
	"for cc in gcc clang; do\n"
	"	for f in fs/open fs/ext4/sync; do\n"
	"		$cc -O2 -g -gsplit-dwarf -c $f.c -o $f-$cc.split\n"
	"	done\n"
	"	ld -r fs/*-$cc.split fs/*/*-$cc.split -o $cc-split.ko\n"
	"done\n"
	"gcc -O2 -g -gsplit-dwarf -c fs/open.c -o no-dwo.o; rm no-dwo.dwo\n";

static const char *const builds[] = {
	"gcc", "clang", "gcc.ko", "clang.ko", "zstd", "zstd.ko", "gcc.ko.zst", "gcc-split.ko",
	"clang-split.ko",
};
static char *tree;

static int shell(const char *commands)
{
	return system(commands); /* NOLINT(cert-env33-c): the commands are constants. */
}

static int build_tree(void **state UNUSED)
{
	tree = xstrdup("/tmp/kretstack-tree-XXXXXX");
	return !mkdtemp(tree) || setenv("TREE", tree, 1) || shell(script);
}

static int remove_tree(void **state UNUSED)
{
	free(tree);
	return shell("rm -r \"$TREE\"");
}

static struct image *open_build(const char *name)
{
	char *path = xasprintf("%s/%s", tree, name);
	struct image *image = image_open(path, NULL);

	assert_non_null(image);
	free(path);
	return image;
}

static uint64_t address_of(struct image *image, const char *function)
{
	size_t count;
	const struct routine *symbol = image_symbols(image, function, &count);

	assert_int_equal(count, 1);
	return symbol->address;
}

static void code_has_lines_whichever_compiler_made_it(void **state UNUSED)
{
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		struct image *image = open_build(builds[i]);
		struct frame frame = {};

		image_describe(image, address_of(image, "ext4_sync"), &frame);
		assert_non_null(frame.file);
		assert_string_equal(frame.file, "fs/ext4/sync.c");
		assert_int_equal(frame.line, 1);

		image_describe(image, address_of(image, "do_open") + 1, &frame);
		assert_string_equal(frame.file, "fs/open.c");
		assert_int_equal(frame.line, 4);
		assert_int_equal(frame.nr_inlined, 1);
		assert_string_equal(frame.inlined->function, "triple");
		assert_int_equal(frame.inlined->line, 2);

		image_describe(image, UINT32_MAX, &frame);
		assert_null(frame.file);
		image_close(image);
	}
}

/* The line table alone would give do_open the line of what was inlined into it. */
static void split_dwarf_gives_no_line_without_its_other_part(void **state UNUSED)
{
	struct image *image = open_build("no-dwo.o");
	struct frame frame = {};

	image_describe(image, address_of(image, "do_open") + 1, &frame);
	assert_null(frame.file);
	assert_non_null(frame.missed);
	image_close(image);
}

static void damaged_zstd_is_refused(void **state UNUSED)
{
	char *path = xasprintf("%s/cut.ko.zst", tree);
	const char *reason;

	assert_null(image_open(path, &reason));
	assert_string_equal(reason, "its zstd data is damaged");
	free(path);
}

static void assert_functions(struct image *image, const char *glob, const char *expected)
{
	struct routines found;
	char names[128] = "";
	int length = 0;

	assert_int_equal(sources_find(image, "it", glob, &found), 0);
	for (size_t i = 0; i < found.count; i++) {
		assert_int_equal(found.items[i].address, address_of(image, found.items[i].name));
		length += snprintf(names + length, sizeof(names) - length, "%s%s", i ? " " : "",
				   found.items[i].name);
	}
	assert_string_equal(names, expected);
	free(found.items);
}

static void a_glob_gives_the_functions_of_its_files(void **state UNUSED)
{
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		struct image *image = open_build(builds[i]);
		bool module = strchr(builds[i], '.');

		assert_functions(image, "fs/ext4/*.c", "ext4_sync");
		assert_functions(image, "./fs/ext4/", "ext4_sync");
		assert_functions(image, "fs/ext4", "ext4_sync");
		assert_functions(image, "fs/*.c", "do_open ext4_sync included");
		assert_functions(image, "fs/part.c", "included");
		assert_functions(image, "open.c", module ? "do_open included" :
							   "do_open included stranger");
		assert_functions(image, "ext4/*.c", module ? "ext4_sync" : "");
		assert_functions(image, "net/*.c", "");
		image_close(image);
	}
}

static void a_glob_needs_debug_information(void **state UNUSED)
{
	struct image *image = open_build("stripped");
	struct routines found;

	assert_int_equal(sources_find(image, "the kernel", "fs/*.c", &found), -1);
	image_close(image);
}

enum { VOID, INT, POINTER, ALIAS };

/* @args end with VOID. */
static enum dwarf_verdict verdict(struct image *image, const char *name, int ret, const int *args)
{
	struct btf *btf = btf__new_empty();
	struct btf_entry entry = { .name = name };
	enum dwarf_verdict result;
	int prototype;

	btf__add_int(btf, "int", 4, BTF_INT_SIGNED);
	btf__add_ptr(btf, INT);
	btf__add_typedef(btf, "s32", INT);
	prototype = btf__add_func_proto(btf, ret);
	for (; *args; args++)
		btf__add_func_param(btf, "other_name", *args);
	entry.id = btf__add_func(btf, name, BTF_FUNC_STATIC, prototype);
	result = dwarf_check(image, btf, &entry);
	btf__free(btf);
	return result;
}

#define ARGS(...) ((const int []){ __VA_ARGS__, VOID })

static void dwarf_tells_another_functions_prototype(void **state UNUSED)
{
	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		struct image *image = open_build(builds[i]);

		assert_int_equal(verdict(image, "do_open", ALIAS, ARGS(POINTER)), DWARF_AGREES);
		assert_int_equal(verdict(image, "do_open", INT, ARGS(INT)), DWARF_DIFFERS);
		assert_int_equal(verdict(image, "do_open", VOID, ARGS(POINTER)), DWARF_DIFFERS);
		assert_int_equal(verdict(image, "do_open", INT, ARGS(VOID)), DWARF_DIFFERS);
		assert_int_equal(verdict(image, "included", INT, ARGS(INT, INT)), DWARF_DIFFERS);
		assert_int_equal(verdict(image, "triple", INT, ARGS(INT)), DWARF_UNKNOWN);
		image_close(image);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(code_has_lines_whichever_compiler_made_it),
		cmocka_unit_test(split_dwarf_gives_no_line_without_its_other_part),
		cmocka_unit_test(damaged_zstd_is_refused),
		cmocka_unit_test(a_glob_gives_the_functions_of_its_files),
		cmocka_unit_test(a_glob_needs_debug_information),
		cmocka_unit_test(dwarf_tells_another_functions_prototype),
	};

	return cmocka_run_group_tests(tests, build_tree, remove_tree);
}
