// SPDX-License-Identifier: GPL-2.0
/* The prototypes of tests/fixture/ksclang_code.c, as a module of a kernel that gcc built. */
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "lines/image.h"
#include "select/btf_index.h"
#include "select/clang/signature.h"
#include "select/prototype.h"
#include "select/types.h"

#include <cmocka.h>

static const char script[] =
	"set -e; code=$PWD/tests/fixture/ksclang_code.c; cd \"$TREE\"\n"
	"echo 'int ksclang_sink(unsigned long value) { return value; }' >kernel.c\n"
	"gcc -g -c kernel.c -o vmlinux; pahole -J vmlinux\n"
	"build() {\n"
	"	name=$1; shift; \"$@\" -g -pg -mfentry -fno-pic -fno-inline -c $code -o $name\n"
	"	pahole -J --btf_base vmlinux $name\n"
	"}\n"
	"echo 'unsigned long ksclang_word;' >word.h\n"
	"build plain clang -O2 -include word.h\n"
	"build sections clang -O2 -include word.h -ffunction-sections -fcf-protection=branch\n"
	"build small clang -Os -include word.h\n"
	"build promoted clang -O3 -include word.h\n"
	"build gnu gcc -O2 -include word.h -fno-ipa-sra -fno-ipa-cp\n"
	"objcopy --redefine-sym ksclang_intact=ksclang_intact.llvm.42 \\\n"
	"	--redefine-sym ksclang_unused_first=ksclang_unused_first.llvm.42 \\\n"
	"	--globalize-symbol ksclang_unused_first.llvm.42 plain thin\n";

static char *tree;

static int shell(const char *commands)
{
	return system(commands); /* NOLINT(cert-env33-c): the commands are constants. */
}

static int build_tree(void **state UNUSED)
{
	tree = xstrdup("/tmp/kretstack-clang-XXXXXX");
	return !mkdtemp(tree) || setenv("TREE", tree, 1) || shell(script);
}

static int remove_tree(void **state UNUSED)
{
	free(tree);
	return shell("rm -r \"$TREE\"");
}

static int open_build(const char *name)
{
	char *path = xasprintf("%s/%s", tree, name);
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	assert_true(fd >= 0);
	free(path);
	return fd;
}

static void assert_known(const char *build, const char *function, unsigned int nr_args, bool result)
{
	struct types types = { .directory = tree };
	struct prototype *prototype;
	int fd = open_build(build);

	types_add_file(&types, "ksclang", fd);
	prototype = types_lookup(&types, NULL, "ksclang", function, NULL);
	assert_non_null(prototype);
	if (prototype->nr_args != nr_args || (prototype->ret.type == KS_TYPE_S32) != result)
		fail_msg("%s in %s has %u arguments and returns %s", function, build,
			 prototype->nr_args, type_name(prototype->ret.type));
	prototype_free(prototype);
	types_free(&types);
	close(fd);
}

static void the_code_shows_what_was_kept(void **state UNUSED)
{
	static const char *const builds[] = { "plain", "sections", "small" };

	for (size_t i = 0; i < ARRAY_SIZE(builds); i++) {
		assert_known(builds[i], "ksclang_intact", 2, true);
		assert_known(builds[i], "ksclang_unused_first", 0, true);
		assert_known(builds[i], "ksclang_constant_second", 0, true);
		assert_known(builds[i], "ksclang_ignored_result", 1, false);
		assert_known(builds[i], "ksclang_inner", 1, true);
		assert_known(builds[i], "ksclang_outer", 1, true);
		assert_known(builds[i], "ksclang_callback", 2, true);
		assert_known(builds[i], "ksclang_run", 1, true);
	}
}

static void gcc_is_believed(void **state UNUSED)
{
	assert_known("gnu", "ksclang_unused_first", 3, true);
}

static void thin_lto_renames_a_function_and_no_more(void **state UNUSED)
{
	assert_known("thin", "ksclang_intact.llvm.42", 2, true);
	assert_known("thin", "ksclang_unused_first.llvm.42", 0, true);
}

static struct prototype *declare_nothing(void *owner UNUSED, const struct symbol *function UNUSED)
{
	return NULL;
}

static unsigned int arguments_with_dwarf(const char *build, const char *function)
{
	struct signatures signatures = { .declare = declare_nothing };
	struct image *image = image_adopt(build, open_build(build), NULL);
	struct types types = { .directory = tree };
	const struct btf_index *index;
	struct prototype *prototype;
	int fd = open_build(build);
	struct map known = {};
	unsigned int nr_args;
	size_t count;

	types_add_file(&types, "ksclang", fd);
	index = types_index(&types, "ksclang");
	prototype = prototype_from_btf(index->btf, &known, btf_index_function(index, function)->id);
	known_types_free(&known);
	object_open_file(&signatures.object, "ksclang", fd);
	assert_true(signature_verify(&signatures, object_find(&signatures.object, function, &count),
				     image, prototype));
	nr_args = prototype->nr_args;

	prototype_free(prototype);
	signatures_free(&signatures);
	types_free(&types);
	image_close(image);
	close(fd);
	return nr_args;
}

static void dwarf_shows_the_arguments_before_a_change(void **state UNUSED)
{
	assert_int_equal(arguments_with_dwarf("plain", "ksclang_intact"), 2);
	assert_int_equal(arguments_with_dwarf("plain", "ksclang_unused_first"), 0);
	assert_int_equal(arguments_with_dwarf("plain", "ksclang_constant_second"), 1);
	assert_int_equal(arguments_with_dwarf("plain", "ksclang_by_pointer"), 2);
	assert_int_equal(arguments_with_dwarf("promoted", "ksclang_by_pointer"), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_code_shows_what_was_kept),
		cmocka_unit_test(gcc_is_believed),
		cmocka_unit_test(thin_lto_renames_a_function_and_no_more),
		cmocka_unit_test(dwarf_shows_the_arguments_before_a_change),
	};

	/* The fixture is compiled for the host, and only x86-64's code is understood. */
	return IS_X86 ? cmocka_run_group_tests(tests, build_tree, remove_tree) : 0;
}
