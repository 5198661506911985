// SPDX-License-Identifier: GPL-2.0
/* Operands get their names from BTF and kallsyms, and none where those leave a doubt. */
#include <bpf/btf.h>

#include "explained.h"
#include "select/symbols.h"

static const char source[] =
	"struct dentry { unsigned int d_flags; int d_count; };\n"
	"struct path { void *mnt; struct dentry *dentry; };\n"
	"struct file {\n"
	"	unsigned int f_mode, f_flags;						/* 0 */\n"
	"	union { const struct path f_path; struct path __f_path; };		/* 8 */\n"
	"	struct { unsigned char low:3, kind:2, dead:1; } __attribute__((aligned(8)));	/* 24 */\n"
	"	union { struct dentry *pipe; struct path *link; };			/* 32 */\n"
	"	union { unsigned int pair; struct { unsigned short port, num; }; };	/* 40 */\n"
	"	struct { long cur, max; } rlim[4];					/* 48 */\n"
	"	struct file *next, **table;						/* 112 */\n"
	"	void *private_data;							/* 128 */\n"
	"	char priv[];								/* 136 */\n"
	"};\n"
	"struct callback_head { void *next, *func; };\n"
	"struct area { union { struct { long start, end; }; struct callback_head rcu; }; } *find(void)\n"
	"{ return 0; }\n"
	"struct big_file { char file[136]; int extra; };\n"
	"struct task_struct { int pid; struct file *exe; };\n"
	"int f(struct file *file, int fd, long *ppos) { return 0; }\n"
	"struct file *fget(unsigned int fd) { return 0; }\n"
	"struct fd { unsigned long word; } fdget(unsigned int fd) { return (struct fd){}; }\n"
	"int walk(struct path *path) { return 0; }\n"
	"int fill(void *to) { return 0; }\n"
	"int grow(struct big_file *big) { return 0; }\n"
	"_Bool capable(int cap) { return 0; }\n"
	"int security_capable(void *cred, void *ns, int cap, int opts) { return 0; }\n"
	"int pci_find_capability(void *dev, int cap) { return 0; }\n"
	"_Bool may_access(struct task_struct *task, unsigned int mode) { return 0; }\n"
	"int twice(int one) { return 0; }\n";

static const char kallsyms[] =
	"0000000000035200 A const_pcpu_hot\n"
	"0000000000035200 A pcpu_hot\n"
	"0000000000035240 A __per_cpu_end\n"
	"ffffffff81000000 T f\n"
	"ffffffff81000100 T __pfx_capable\n"
	"ffffffff81000110 T capable\n"
	"ffffffff81000200 t twice\n"
	"ffffffff81000300 t twice\n"
	"ffffffff81000400 t f.cold\n"
	"ffffffff81000440 T _etext\n"
	"ffffffff81800000 D __start_rodata\n"
	"ffffffff81800000 d pipe_fops\n"
	"ffffffff81800400 D __end_rodata\n"
	"ffffffff82000000 D _sdata\n"
	"ffffffff82000000 d pipe_max_size\n"
	"ffffffff82000008 d limit.3\n"
	"ffffffff82000010 d one\n"
	"ffffffff82000010 d other\n"
	"ffffffff82000020 d list\n"
	"ffffffff82000030 d last\n"
	"ffffffff82000088 t padded\n"
	"ffffffff82000100 D init_net\n"
	"ffffffff82000800 D _edata\n"
	"ffffffff82001000 D const_current_task\n"
	"ffffffff82001000 D current_task\n"
	"ffffffff82001008 B _end\n";

#define FILE_ARG	arg(0, 8)
#define FD		arg(1, 4)
#define MODULE_TEXT	0xffffffffc0001000ULL

static int set_up(void **state UNUSED)
{
	return build_kernel(source, kallsyms);
}

static const struct term *global(uint64_t address, unsigned int size)
{
	return load(number((int64_t)address), 0, size);
}

static const struct term *per_cpu(uint64_t offset)
{
	struct term address = { TERM_PER_CPU, .size = WORD, .left = number((int64_t)offset) };

	return load(term_intern(TERMS, &address), 0, WORD);
}

static void members_are_named_through_pointers(void **state UNUSED)
{
	const struct term *index;

	in("f");
	assert_says(is(load(load(FILE_ARG, 16, 8), 4, 4), -2), LESS, 0, "file->f_path.dentry->d_count (-2) < 0");
	assert_says(load(FILE_ARG, 112, 8), EQUAL, 0, "file->next = NULL");
	assert_says(load(arg(2, 8), 0, 8), LESS, 0, "*ppos < 0");
	assert_says(load(FILE_ARG, 88, 8), GREATER, 3, "file->rlim[2].max > 3");
	assert_says(load(CALLED("fget", HEAP, 8, number(3)), 0, 4), EQUAL, 1, "fget(3)->f_mode = 1");
	assert_says(load(with(TERM_AND, CALLED("fdget", HEAP + 1, 8, FD), ~3), 0, 4), EQUAL, 1,
		    "fd_file(fdget(fd))->f_mode = 1");
	assert_string_equal(say(load(FILE_ARG, 112, 8), REL_EQUAL, with(TERM_ADD, FILE_ARG, 112))->text,
			    "file->next = &file->next");

	index = term_sign_extend(TERMS, FD, 4, 8);
	assert_says(load(OP(ADD, with(TERM_SHIFT_LEFT, with(TERM_ADD, index, 3), 4), FILE_ARG, 8), 8, 8),
		    GREATER, 3, "file->rlim[fd].max > 3");
	assert_says(load(OP(ADD, load(FILE_ARG, 120, 8), with(TERM_MULTIPLY, index, 8), 8), 0, 8), EQUAL, 0,
		    "file->table[fd] = NULL");
}

static void a_narrow_load_is_a_part_of_its_member(void **state UNUSED)
{
	const struct term *bits;

	in("f");
	assert_says(with(TERM_AND, is(load(FILE_ARG, 4, 4), 0x8002), 0x4000), EQUAL, 0,
		    "file->f_flags (0x8002) lacks 0x4000");
	assert_says(with(TERM_AND, is(load(FILE_ARG, 5, 1), 0x80), 0x40), EQUAL, 0, "file->f_flags lacks 0x4000");
	assert_says(load(FILE_ARG, 5, 1), LESS, 0, "file->f_flags has 0x8000");
	assert_says(with(TERM_AND, is(load(FILE_ARG, 0, 8), 0x500000001), 1L << 34), NOT_EQUAL, 0,
		    "file->f_flags (0x5) has 0x4");
	assert_says(load(FILE_ARG, 0, 8), NOT_EQUAL, 0, "the value at file+0 (0x500000001) != 0");

	bits = with(TERM_AND, with(TERM_SHIFT_RIGHT, is(FD, 2), 8), 1);
	assert_string_equal(say(bits, REL_NOT_EQUAL, with(TERM_AND, load(FILE_ARG, 1, 1), 1))->text,
			    "fd (0x2) and file->f_mode differ in bit 0x100");
	assert_string_equal(say(bits, REL_NOT_EQUAL, with(TERM_AND, load(FILE_ARG, 201, 1), 1))->text,
			    "fd (0x2) lacks 0x100, but the value at file+0xc9 has 0x1");

	bits = is(load(FILE_ARG, 24, 1), 0x17);
	assert_says(with(TERM_AND, bits, 0x20), EQUAL, 0, "file->dead = 0");
	assert_says(with(TERM_AND, bits, 0x18), NOT_EQUAL, 0x8, "file->kind (2) != 1");
	assert_says(with(TERM_AND, with(TERM_SHIFT_RIGHT, bits, 3), 3), ABOVE, 1, "file->kind (2) > 1");
}

static void a_doubtful_offset_has_no_name(void **state UNUSED)
{
	in("f");
	assert_says(load(FILE_ARG, 32, 8), EQUAL, 0, "the union that has file->pipe = 0");
	assert_says(load(CALLED("find", HEAP, 8), 8, 8), EQUAL, 0, "find()->end = 0");
	assert_says(load(FILE_ARG, 42, 2), EQUAL, 0, "file->num = 0");
	assert_says(with(TERM_AND, load(FILE_ARG, 42, 1), 4), EQUAL, 0, "the union that has file->pair lacks 0x4");
	assert_says(load(FILE_ARG, -8, 4), EQUAL, 0, "the value at file-0x8 = 0");
	assert_says(load(FILE_ARG, 136, 1), EQUAL, 0, "the value at file+0x88 = 0");
	assert_null(account_deciding(world.explanation.candidates)->left.name);
}

static void a_callee_gives_a_pointer_its_type(void **state UNUSED)
{
	const struct term *data;

	in("f");
	data = load(FILE_ARG, 128, 8);
	assert_says(load(data, 136, 4), EQUAL, 0, "the value at file->private_data+0x88 = 0");
	CALLED("grow", 0, 4, data);
	assert_says(load(data, 136, 4), EQUAL, 0, "(struct big_file *)->extra = 0");
	/* It is left over in a register that the callee does not read. */
	CALLED("grow", 0, 4, data, FILE_ARG);
	assert_says(load(FILE_ARG, 136, 4), EQUAL, 0, "the value at file+0x88 = 0");
}

static void a_struct_on_the_stack_has_the_type_that_all_callees_agree_on(void **state UNUSED)
{
	const struct term *slot;

	in("f");
	slot = term_intern(TERMS, &(struct term){ TERM_STACK, .size = WORD, .number = -64 });
	CALLED("walk", 0, 4, slot);
	assert_says(load(slot, 8, 8), EQUAL, 0, "(struct path *)->dentry = NULL");
	assert_says(load(slot, 16, 8), EQUAL, 0, "a local variable = 0");
	CALLED("fill", 0, 4, slot);
	assert_says(load(slot, 8, 8), EQUAL, 0, "a local variable = 0");
}

static void globals_are_named_only_within_their_room(void **state UNUSED)
{
	in("f");
	assert_string_equal(say(is(global(DATA_START, 4), 1048576), REL_BELOW, is(FD, 4194304))->text,
			    "fd (4194304) > pipe_max_size (1048576)");
	assert_says(global(DATA_START + 8, 4), EQUAL, 0, "limit = 0");
	assert_says(with(TERM_AND, is(global(DATA_START + 8, 1), 2), 1), EQUAL, 0, "limit lacks 0x1");
	assert_says(global(DATA_START + 0x10, 4), EQUAL, 0, "a value in memory = 0");
	assert_says(global(DATA_START + 0x20, 8), EQUAL, 0, "*(list+0) = 0");
	assert_says(global(DATA_START + 0x88, 4), EQUAL, 0, "padded = 0");
	assert_says(global(DATA_START + 0x30, 4), EQUAL, 0, "*(last+0) = 0");
	assert_says(global(DATA_START + 0x100, 4), EQUAL, 0, "*(init_net+0) = 0");
	assert_says(global(DATA_START + 0x180, 4), EQUAL, 0, "*(init_net+0x80) = 0");
	assert_says(global(DATA_START + 0x2000, 4), EQUAL, 0, "a value in memory = 0");
	assert_says(global(TEXT_START + 0x800200, 4), EQUAL, 0, "a value in memory = 0");
	assert_says(is(load(FILE_ARG, 128, 8), DATA_START + 0x100), NOT_EQUAL, TEXT_START + 0x800000,
		    "file->private_data (&init_net) != &pipe_fops");
}

static void current_is_found_in_either_place(void **state UNUSED)
{
	in("f");
	assert_says(load(per_cpu(0x35200), 0, 4), EQUAL, 1, "current->pid = 1");
	assert_says(load(load(per_cpu(DATA_START + 0x1000), 8, 8), 0, 4), EQUAL, 1, "current->exe->f_mode = 1");
	assert_says(per_cpu(0x35300), EQUAL, 0, "a value in memory = 0");
}

static void calls_have_their_few_arguments(void **state UNUSED)
{
	in("f");
	assert_says(CALLED("capable", 0, 1, number(24)), EQUAL, 0, "capable(CAP_SYS_RESOURCE) = false");
	assert_says(CALLED("security_capable", -1, 4, NULL, NULL, number(12)), NOT_EQUAL, 0,
		    "security_capable(..., CAP_NET_ADMIN, ...) = -1 EPERM");
	assert_says(CALLED("pci_find_capability", 0, 4, FILE_ARG, number(16)), EQUAL, 0,
		    "pci_find_capability(file, 16) = 0");
	assert_says(CALLED("may_access", 0, 1, unknown(8), number(10)), EQUAL, 0, "may_access(task, 0xa) = false");
}

static const struct term *untraced(uint64_t function, unsigned int size)
{
	return result_of((struct invocation){ function, NULL, { number(21) } }, size);
}

static void an_untraced_callee_has_a_prototype_only_if_it_is_its_own(void **state UNUSED)
{
	in("f");
	assert_says(untraced(TEXT_START + 0x110, 1), EQUAL, 0, "capable(CAP_SYS_ADMIN) = false");
	assert_says(untraced(TEXT_START + 0x200, 4), EQUAL, 0, "twice(...) = 0");
	assert_says(untraced(TEXT_START + 0x204, 4), EQUAL, 0, "the result of a call = 0");
}

static void a_place_is_in_the_function_that_has_it(void **state UNUSED)
{
	const struct frame *frame;

	in("f");
	TEST->address = TEXT_START + 0x410;
	frame = say(FD, REL_LESS, number(0))->place->frames;
	assert_string_equal(frame->function, "f.cold");
	assert_int_equal(frame->offset, 0x10);
	assert_int_equal(frame->size, 0x40);
	assert_true(frame->exact);
}

/* It has "int f(struct file *file)" and a variable, and leaves no file behind. */
static void load_and_fail(const char *module, const char *variable)
{
	char *path = xasprintf("%s/vmlinux", world.directory);
	struct btf *base = btf__parse(path, NULL), *btf = btf__new_empty_split(base);
	int pointer = btf__add_ptr(btf, btf__find_by_name_kind(base, "file", BTF_KIND_STRUCT));
	int function = btf__add_func_proto(btf, btf__find_by_name(base, "int"));
	struct symbols symbols = {};
	const void *bytes;
	char line[80];
	uint32_t size;
	FILE *file;

	btf__add_func_param(btf, "file", pointer);
	btf__add_func(btf, "f", BTF_FUNC_STATIC, function);
	bytes = btf__raw_data(btf, &size);
	free(path);
	path = xasprintf("%s/%s", world.directory, module);
	file = fopen(path, "we");
	fwrite(bytes, 1, size, file);
	fclose(file);

	snprintf(line, sizeof(line), "ffffffffc0003000 d %s\t[%s]\n", variable, module);
	strings_add(&symbols.lines, line);
	snprintf(line, sizeof(line), "ffffffffc0001000 t f\t[%s]\n", module);
	strings_add(&symbols.lines, line);
	dictionary_keep_module(world.dictionary, &symbols);

	assert_int_equal(remove(path), 0);
	symbols_free(&symbols);
	free(path);
	btf__free(btf);
	btf__free(base);
}

static void in_module(const char *module)
{
	in("f");
	world.probes->module = (char *)module;
	world.probes->address = MODULE_TEXT;
}

static void a_module_that_has_gone_keeps_its_own_names(void **state UNUSED)
{
	load_and_fail("first", "debug");
	load_and_fail("second", "quiet");
	in_module("first");
	assert_says(load(FILE_ARG, 4, 4), EQUAL, 0, "file->f_flags = 0");
	assert_says(global(MODULE_TEXT + 0x2000, 4), EQUAL, 0, "*(debug+0) = 0");
	in_module("second");
	assert_says(global(MODULE_TEXT + 0x2000, 4), EQUAL, 0, "*(quiet+0) = 0");
	in_module("unseen");
	assert_says(global(MODULE_TEXT + 0x2000, 4), EQUAL, 0, "a value in memory = 0");
	in("f");
	assert_says(global(MODULE_TEXT + 0x2000, 4), EQUAL, 0, "a value in memory = 0");
}

static void a_module_may_lie_between_the_parts_of_another(void **state UNUSED)
{
	write_file("kallsyms", "ffffffffc0001000 t f\t[outer]\nffffffffc0009000 t outer_init\t[outer]\n"
			       "ffffffffc0004000 T helper\t[inner]\n");
	open_dictionary((struct dictionary_settings){});
	in_module("outer");
	assert_says(untraced(MODULE_TEXT + 0x3000, 4), EQUAL, 0, "helper(...) = 0");
}

static void hidden_addresses_give_no_names(void **state UNUSED)
{
	write_file("kallsyms", "0000000000000000 d pipe_max_size\n0000000000000000 d pcpu_hot\n");
	open_dictionary((struct dictionary_settings){});
	in("f");
	assert_says(per_cpu(0), EQUAL, 0, "a value in memory = 0");
	assert_says(load(FILE_ARG, 4, 4), EQUAL, 0, "file->f_flags = 0");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(members_are_named_through_pointers),
		cmocka_unit_test(a_narrow_load_is_a_part_of_its_member),
		cmocka_unit_test(a_doubtful_offset_has_no_name),
		cmocka_unit_test(a_callee_gives_a_pointer_its_type),
		cmocka_unit_test(a_struct_on_the_stack_has_the_type_that_all_callees_agree_on),
		cmocka_unit_test(globals_are_named_only_within_their_room),
		cmocka_unit_test(current_is_found_in_either_place),
		cmocka_unit_test(calls_have_their_few_arguments),
		cmocka_unit_test(an_untraced_callee_has_a_prototype_only_if_it_is_its_own),
		cmocka_unit_test(a_place_is_in_the_function_that_has_it),
		cmocka_unit_test(a_module_that_has_gone_keeps_its_own_names),
		cmocka_unit_test(a_module_may_lie_between_the_parts_of_another),
		cmocka_unit_test(hidden_addresses_give_no_names),
	};

	return cmocka_run_group_tests(tests, set_up, remove_kernel);
}
