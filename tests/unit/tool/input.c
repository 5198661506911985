// SPDX-License-Identifier: GPL-2.0
/* Values, patterns and lists of functions, as people type and save them. */
#include <sys/mman.h>
#include <unistd.h>

#include "wire.h"

#include "lib/parse.h"
#include "select/pattern.h"
#include "select/symbols.h"

#include <parse/syntax.h>

/* A path at which @size bytes can be read, until the program ends. */
static const char *file_of(const char *bytes, size_t size, char path[32])
{
	int fd = memfd_create("input", 0);

	assert_int_equal(write(fd, bytes, size), size);
	snprintf(path, 32, "/proc/self/fd/%d", fd);
	return path;
}

static void times_and_sizes_have_units(void **state UNUSED)
{
	static const char *const bad[] = { "", "ms", "-5ms", "5", "5x", "1.2.3s", "1e3s", "0x10s",
					   "1,5s", "99999999999999999999s", "." };
	uint64_t value;

	assert_true(parse_duration("5ms", 0, &value) && value == 5000000);
	assert_true(parse_duration("0.3 S", 0, &value) && value == 300000000);
	assert_true(parse_duration("2m", 0, &value) && value == 120 * NS_PER_S);
	assert_true(parse_duration("7\xc2\xb5s", 0, &value) && value == 7000);
	assert_true(parse_duration("0", 0, &value) && value == 0);
	assert_true(parse_duration("10", NS_PER_S, &value) && value == 10 * NS_PER_S);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(parse_duration(bad[i], 0, &value));
	assert_true(parse_size("1.5M", &value) && value == 1536);
	assert_true(parse_size("64", &value) && value == 64);
	assert_false(parse_size("64T", &value));
	assert_false(parse_number("-1", 0, UINT64_MAX, &value));
	assert_false(parse_number("18446744073709551616", 0, UINT64_MAX, &value));
}

static void every_outcome_reads_back(void **state UNUSED)
{
	static const char *const enoent[] = { "enoent", "-ENOENT", "2", "-2", "E2" };
	static const char *const bad[] = { "", "-", "E", "0", "ok", "4096", "ENOPE" };
	char buffer[OUTCOME_NAME_SIZE];

	for (int32_t sent = 1; sent <= KS_OUTCOME_NULL; sent++)
		assert_int_equal(ks_failure_parse(outcome_name(sent, buffer)), sent);
	for (size_t i = 0; i < ARRAY_SIZE(enoent); i++)
		assert_int_equal(ks_failure_parse(enoent[i]), 2);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(ks_failure_parse(bad[i]), KS_OUTCOME_OK);
	assert_int_equal(ks_failure_parse("EWOULDBLOCK"), 11);
}

static void a_list_reads_the_same_however_it_was_saved(void **state UNUSED)
{
	static const char *const lists[] = {
		"vfs_read\next4:ext4_*\n",
		"vfs_read\next4:ext4_*",
		"\xef\xbb\xbfvfs_read\r\next4:ext4_*\r\n",
		"vfs_read\rext4:ext4_*\r",
		"# caf\xe9\n\n  vfs_read\t# reads\n \r\n\text4:ext4_* \r\n#vfs_write\n",
		"vfs_read\u00a0\n\u200bext4:ext4_*\n",
		"vfs_read, ext4:ext4_*,\n",
		"vfs_read\next4_* [ext4]\n",
	};
	char path[32];

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		struct strings patterns = {};

		assert_int_equal(read_patterns(&patterns,
					       file_of(lists[i], strlen(lists[i]), path)),
				 0);
		assert_int_equal(patterns.count, 2);
		assert_string_equal(patterns.items[0], "vfs_read");
		assert_string_equal(patterns.items[1], "ext4:ext4_*");
		strings_free(&patterns);
	}
}

static bool matches(const char *text, const char *module, const char *function)
{
	struct pattern pattern;
	bool result;

	assert_true(pattern_parse(&pattern, text));
	result = pattern_matches(&pattern, module, function);
	pattern_free(&pattern);
	return result;
}

static void patterns_match_modules_and_clones(void **state UNUSED)
{
	static const char *const bad[] = { "", ":", "m:", "a:b:c", "f@", "f@zz", "f@0", "f*@ff",
					   "f g", "f\nstart", "f=1", "f#", "\"f\"" };
	struct pattern pattern;

	assert_true(matches("tcp_*", "tcp_diag", "tcp_diag_dump"));
	assert_true(matches("snd-hda-*:azx_[a-f]*", "snd_hda_intel", "azx_free"));
	assert_true(matches("vmlinux:*", NULL, "vfs_read"));
	assert_true(matches("*_show", NULL, "type_show.isra.0"));
	assert_true(matches("vfs_read()", NULL, "vfs_read"));
	assert_false(matches("vmlinux:*", "ext4", "ext4_sync_fs"));
	assert_false(matches("ext4:*", NULL, "vfs_read"));
	assert_false(matches("vfs_read", NULL, "vfs_readv"));
	assert_true(pattern_parse(&pattern, "m:f@0xFFFFffff81000010"));
	assert_int_equal(pattern.address, 0xffffffff81000010);
	pattern_free(&pattern);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		assert_false(pattern_parse(&pattern, bad[i]));
		pattern_free(&pattern);
	}
}

static void read_symbols(struct symbols *symbols)
{
	static const char kallsyms[] =
		"0000000000000000 T __pfx_vfs_read\n0000000000000000 T vfs_read\n"
		"0000000000000000 t vfs_read.cold\n0000000000000000 t vfs_readv\n"
		"0000000000000000 t vfs_readv\n0000000000000000 D jiffies\n"
		"0000000000000000 T do_sys_openat2\n0000000000000000 T __x64_sys_openat\n"
		"0000000000000000 W weak.coldplug\n0000000000000000 t ext4_read.isra.0\t[ext4]\n"
		"0000000000000000 t bpf_prog_1\t[bpf]\n0 t ftrace_trampoline\t[__builtin__ftrace]\n";
	char path[32];

	assert_int_equal(symbols_read(symbols, file_of(kallsyms, strlen(kallsyms), path)), 0);
}

static void only_functions_are_listed(void **state UNUSED)
{
	struct symbols symbols = {};

	read_symbols(&symbols);
	assert_int_equal(symbols.count, 7);
	assert_string_equal(symbols.items[0].name, "vfs_read");
	assert_null(symbols.items[0].module);
	assert_string_equal(symbols.items[6].name, "ext4_read.isra.0");
	assert_string_equal(symbols.items[6].module, "ext4");
	symbols_free(&symbols);
}

static void a_typo_gets_the_nearest_names_first(void **state UNUSED)
{
	static const char *const cases[][3] = {
		{ NULL, "vfs_raed", "vfs_read or vfs_readv" },
		{ NULL, "VFS_READV", "vfs_readv or vfs_read" },
		{ NULL, "sys_openat", "__x64_sys_openat or do_sys_openat2" },
		{ "ext4", "read", "ext4_read.isra.0" },
		{ NULL, "nothing_like_it", "" },
	};
	struct symbols symbols = {};

	read_symbols(&symbols);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *near = symbols_near(&symbols, cases[i][0], cases[i][1]);

		assert_string_equal(near ?: "", cases[i][2]);
		free(near);
	}
	symbols_free(&symbols);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(times_and_sizes_have_units),
		cmocka_unit_test(every_outcome_reads_back),
		cmocka_unit_test(a_list_reads_the_same_however_it_was_saved),
		cmocka_unit_test(patterns_match_modules_and_clones),
		cmocka_unit_test(only_functions_are_listed),
		cmocka_unit_test(a_typo_gets_the_nearest_names_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
