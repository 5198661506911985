// SPDX-License-Identifier: GPL-2.0
/* From BTF and tracefs to the settings that the module is given. */
#include <bpf/btf.h>

#include "wire.h"

#include "format/print.h"
#include "live/budget.h"
#include "live/commands.h"
#include "select/btf_index.h"
#include "select/prototype.h"

enum {
	VOID, INT, ULONG, CHAR, BOOL, U16, MODE, CONST_CHAR, STRING, BUFFER, UID, PAIR, LARGE,
	POINTER, ACTION, MASK,
};

struct param {
	const char *name;
	int type;
};

static int make_btf(void **state)
{
	struct btf *btf = btf__new_empty();

	btf__add_int(btf, "int", 4, BTF_INT_SIGNED);
	btf__add_int(btf, "long unsigned int", 8, 0);
	btf__add_int(btf, "char", 1, 0);
	btf__add_int(btf, "_Bool", 1, BTF_INT_BOOL);
	btf__add_int(btf, "short unsigned int", 2, 0);
	btf__add_typedef(btf, "umode_t", U16);
	btf__add_const(btf, CHAR);
	btf__add_ptr(btf, CONST_CHAR);
	btf__add_ptr(btf, CHAR);
	btf__add_struct(btf, "id", 4);
	btf__add_field(btf, "val", INT, 0, 0);
	btf__add_struct(btf, "pair", 16);
	btf__add_struct(btf, "large", 24);
	btf__add_ptr(btf, PAIR);
	btf__add_enum(btf, "action", 4);
	btf__add_enum_value(btf, "DROP", 1);
	assert_int_equal(btf__add_enum(btf, "mask", 4), MASK);
	btf__add_enum_value(btf, "ALL", 0xffffffff);
	*state = btf;
	return 0;
}

static int free_btf(void **state)
{
	btf__free(*state);
	return 0;
}

static void assert_prototype(struct prototype *prototype, const char *declared, const char *types)
{
	struct set set = { .name = "%0", .group.settings = "", .probe.args = true };
	struct target target = { .spec = "f", .prototype = prototype, .set = &set };
	char *declaration = prototype_declare(prototype, "f");
	char *expected = xasprintf("member %%0 vmlinux:f %s\n", types);
	struct rendering member;
	FILE *file = rendering_open(&member);

	print_member(file, &target);
	rendering_close(file);
	assert_string_equal(declaration, declared);
	assert_string_equal(member.bytes, expected);
	free(expected);
	free(declaration);
	free(member.bytes);
	prototype_free(prototype);
}

static struct prototype *declare(struct btf *btf, const char *name, int proto)
{
	struct map known = {};
	struct prototype *prototype = prototype_from_btf(btf, &known, btf__add_func(btf, name, BTF_FUNC_STATIC, proto));

	known_types_free(&known);
	return prototype;
}

/* @params end with a type of -1. */
static struct prototype *function(struct btf *btf, int ret, const struct param *params)
{
	int proto = btf__add_func_proto(btf, ret);

	for (; params->type >= 0; params++)
		btf__add_func_param(btf, params->name, params->type);
	return declare(btf, "f", proto);
}

#define FUNCTION(ret, ...) function(*state, ret, (struct param[]){ __VA_ARGS__, { NULL, -1 } })

static void scalars_keep_their_width_and_sign(void **state)
{
	assert_prototype(FUNCTION(INT, { "a", ULONG }, { "b", BOOL }, { "c", MODE }, { "d", UID }),
			 "int f(long unsigned int a, _Bool b, umode_t c, struct id d)",
			 "ret=s32 args=u64,bool,u16,s32");
	assert_prototype(FUNCTION(VOID, { NULL, -1 }), "void f(void)", "ret=void");
	assert_prototype(FUNCTION(ACTION, { "m", MASK }), "enum action f(enum mask m)",
			 "ret=s32 args=u32");
}

static enum ks_type returned_by(struct btf *btf, const char *name, int ret, int arg)
{
	int proto = btf__add_func_proto(btf, ret);
	struct prototype *prototype;
	enum ks_type type;

	btf__add_func_param(btf, "a", arg);
	prototype = declare(btf, name, proto);
	type = prototype->ret.type;
	prototype_free(prototype);
	return type;
}

static void an_unsigned_long_can_fail_unless_it_is_plain_data(void **state)
{
	struct btf *btf = *state;
	int size = btf__add_typedef(btf, "size_t", ULONG);
	int address = btf__add_typedef(btf, "dma_addr_t", ULONG);
	int control = btf__add_ptr(btf, btf__add_struct(btf, "shrink_control", 8));

	assert_int_equal(returned_by(btf, "do_mmap", ULONG, address), KS_TYPE_U64);
	assert_int_equal(returned_by(btf, "store_maximum", size, INT), KS_TYPE_U64);
	assert_int_equal(returned_by(btf, "dma_map_page", address, INT), KS_TYPE_PLAIN64);
	assert_int_equal(returned_by(btf, "count_objects", ULONG, control), KS_TYPE_PLAIN64);
	assert_int_equal(returned_by(btf, "dma_max_mapping_size", size, INT), KS_TYPE_PLAIN64);
	assert_int_equal(returned_by(btf, "__get_mask", ULONG, INT), KS_TYPE_PLAIN64);
	assert_int_equal(returned_by(btf, "page_cache_prev_miss", ULONG, INT), KS_TYPE_PLAIN64);
	assert_int_equal(returned_by(btf, "set_mask", INT, control), KS_TYPE_S32);
}

static void a_buffer_is_not_taken_for_a_string(void **state)
{
	assert_prototype(FUNCTION(STRING, { "path", STRING }, { "length", ULONG },
				  { "p", POINTER }),
			 "const char *f(const char *path, long unsigned int length, struct pair *p)",
			 "ret=ptr args=str,u64,ptr");
	assert_prototype(FUNCTION(INT, { "buf", BUFFER }, { "name", STRING }, { "len", INT },
				  { "dev_name", BUFFER }),
			 "int f(char *buf, const char *name, int len, char *dev_name)",
			 "ret=s32 args=ptr,ptr,s32,str");
}

static void arguments_end_where_their_registers_are_unknown(void **state)
{
	assert_prototype(FUNCTION(INT, { "a", INT }, { "b", PAIR }, { "c", INT }),
			 "int f(int a, ...)", "ret=s32 args=s32");
	assert_prototype(FUNCTION(INT, { "fmt", STRING }, { NULL, VOID }),
			 "int f(const char *fmt, ...)", "ret=s32 args=str");
	assert_prototype(FUNCTION(VOID, { "a", INT }, { "b", INT }, { "c", INT }, { "d", INT },
				  { "e", INT }, { "f", INT }, { "g", INT }, { "h", INT },
				  { "i", INT }),
			 "void f(int a, int b, int c, int d, int e, int f, int g, int h, ...)",
			 "ret=void args=s32,s32,s32,s32,s32,s32,s32,s32");
}

static int add_struct(struct btf *btf, const char *name, int size, int first, int second, int at)
{
	int id = btf__add_struct(btf, name, size);

	btf__add_field(btf, "first", first, 0, 0);
	if (second)
		btf__add_field(btf, "second", second, at * 8, 0);
	return id;
}

static void a_struct_by_value_is_no_number(void **state)
{
	int word = add_struct(*state, "word", 8, ULONG, VOID, 0);
	int halves = add_struct(*state, "halves", 4, U16, U16, 2);
	int odd = add_struct(*state, "odd", 3, U16, CHAR, 2);
	struct prototype *prototype = FUNCTION(word, { "a", halves }, { "b", UID });

	assert_true(prototype->ret.aggregate && prototype->args[0].aggregate);
	assert_false(prototype->args[1].aggregate);
	assert_prototype(prototype, "struct word f(struct halves a, struct id b)",
			 "ret=plain64 args=u32,s32");
	assert_prototype(FUNCTION(PAIR, { "a", INT }), "struct pair f(int a)", "ret=void args=s32");
	assert_prototype(FUNCTION(odd, { "a", odd }), "struct odd f(...)", "ret=void");
}

static void a_result_in_memory_moves_the_arguments(void **state)
{
	int packed = add_struct(*state, "packed", 8, U16, INT, 2);

	assert_prototype(FUNCTION(LARGE, { "a", INT }), "struct large f(int a)",
			 IS_X86 ? "ret=void args=void,s32" : "ret=void args=s32");
	if (!IS_X86)
		return;
	assert_prototype(FUNCTION(packed, { "a", INT }, { "b", packed }, { "c", INT }),
			 "struct packed f(int a, ...)", "ret=void args=void,s32");
}

static void a_system_call_is_described_by_its_event(void **state)
{
	char text[] = "name: sys_enter_f\nformat:\n"
		"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
		"\tfield:int __syscall_nr;\toffset:8;\tsize:4;\tsigned:1;\n"
		"\tfield:int dfd;\toffset:16;\tsize:8;\tsigned:0;\n"
		"\tfield:const char * filename;\toffset:24;\tsize:8;\tsigned:0;\n"
		"\tfield:const char *const * argv;\toffset:32;\tsize:8;\tsigned:0;\n"
		"\tfield:umode_t mode;\toffset:40;\tsize:8;\tsigned:0;\n"
		"\tfield:unsigned long len;\toffset:48;\tsize:8;\tsigned:0;\n"
		"\tfield:unsigned fd;\toffset:56;\tsize:8;\tsigned:0;\n";
	FILE *format = fmemopen(text, strlen(text), "r");
	struct btf_index index;

	btf_index_init(&index, *state);
	assert_prototype(prototype_from_format(format, &index),
			 "long f(int dfd, const char *filename, const char *const *argv, umode_t mode, unsigned long len, unsigned fd)",
			 "ret=s64 args=s32,ustr,ptr,u16,u64,u32");
	btf_index_free(&index);
	fclose(format);
}

static void a_group_overrides_the_options(void **state UNUSED)
{
	struct probe_settings options = {
		.depth = 3, .ret = "ptr", .args = true, .arg_types = "int, ustr",
		.filter = &(struct filter){ true, { 2, KS_OUTCOME_NULL }, 2, .comm = "a b*",
					    .min_ns = 1500 },
	};
	struct set set = { .probe = options, .group.settings = "" };
	char *settings = set_settings(&set, 9);

	assert_string_equal(settings, "maxactive=9 unique=1 depth=3 ret=ptr args=int,ustr errors=ENOENT,NULL min_us=2");
	free(settings);
	settings = task_settings(options.filter, 77);
	assert_string_equal(settings, " pid=77 follow=1 comm=\"a b*\"");
	free(settings);
	set.group = (struct group){ .settings = "depth=0", .all_tasks = true, .all_calls = true };
	set.probe = (struct probe_settings){ .depth = 3, .filter = options.filter };
	settings = set_settings(&set, 9);
	assert_string_equal(settings, "maxactive=9 unique=1 depth=3 pid= follow= comm= cgroup= depth=0");
	free(settings);
}

static struct budget budget_of(uint64_t cap_kb, unsigned int cpus, size_t functions, size_t strings)
{
	return budget_for(&(struct demand){ .available_kb = 16 * cap_kb, .cap_left_kb = cap_kb,
					    .cpus = cpus, .functions = functions,
					    .shares = functions, .strings = strings });
}

static void the_budget_fits_the_memory_cap(void **state UNUSED)
{
	const uint64_t gb = 1 << 20;

	assert_int_equal(budget_of(gb, 4, 1, 0).maxactive, 4096);
	assert_true(budget_of(gb, 4, 1, 0).buffer_kb * 1024 > 200000 * 84);
	assert_true(budget_of(gb, 4, 389, 0).maxactive >= 300);
	for (uint64_t cap_kb = gb / 4; cap_kb <= 64 * gb; cap_kb *= 4)
		for (unsigned int cpus = 1; cpus <= 256; cpus *= 4)
			for (size_t functions = 1; functions <= 1000; functions *= 10) {
				struct budget budget = budget_of(cap_kb, cpus, functions, 1);
				uint64_t kb = (uint64_t)budget.buffer_kb * cpus +
					      functions * budget.maxactive * (4096 + 16 * cpus) /
						      1024;

				assert_true(kb < cap_kb && kb < gb / 2);
			}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(scalars_keep_their_width_and_sign),
		cmocka_unit_test(an_unsigned_long_can_fail_unless_it_is_plain_data),
		cmocka_unit_test(a_buffer_is_not_taken_for_a_string),
		cmocka_unit_test(arguments_end_where_their_registers_are_unknown),
		cmocka_unit_test(a_struct_by_value_is_no_number),
		cmocka_unit_test(a_result_in_memory_moves_the_arguments),
		cmocka_unit_test(a_system_call_is_described_by_its_event),
		cmocka_unit_test(a_group_overrides_the_options),
		cmocka_unit_test(the_budget_fits_the_memory_cap),
	};

	return cmocka_run_group_tests(tests, make_btf, free_btf);
}
