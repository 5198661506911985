// SPDX-License-Identifier: GPL-2.0
/* The command parser: what it takes, what it refuses and why, and its properties. */

#include <setjmp.h>
#include <stdint.h>

#include "properties.h"

#include <cmocka.h>

static struct ks_command cmd;

static const struct ks_settings *accept(const char *line)
{
	struct ks_error err;

	if (parse_bytes(&cmd, line, strlen(line), &err))
		fail_msg("'%s' was refused: %s", line, err.reason);
	return &cmd.settings;
}

static void refuse(const char *line, int error, const char *cause)
{
	struct ks_error err;

	if (parse_bytes(&cmd, line, strlen(line), &err) != error || !strstr(err.reason, cause))
		fail_msg("'%s' gave '%s', not '%s'", line, err.reason, cause);
}

static const char *printed(const char *line)
{
	static char text[KS_LINE_MAX];

	accept(line);
	ks_settings_format(&cmd.settings, cmd.given, text, sizeof(text));
	return text;
}

static void defaults(void **state)
{
	char text[KS_LINE_MAX];

	ks_settings_format(accept("start"), KS_KEYS_ALL, text, sizeof(text));
	assert_string_equal(text,
			    " maxactive=1024 depth=full ret=auto args= fetch= where= link= errors=off min_us=0 pid= follow=0 comm= cgroup= exclude= unique=0 self=0 scope=any attach=auto tree=whole tree_max_kb=4096 user_kb=0 processes=0 fail=0 mode=stream buffer_kb=1024 stacks=16384 unwinder=auto tree_kb=0 hold_ms=0 user_buffer_kb=0 max_cpu=50");
	assert_string_equal(printed("set maxactive=7 maxactive="), " maxactive=1024");
}

static void specs(void **state)
{
	accept("add snd-hda-intel:azx_probe.isra.0@0xffffffffc0001000");
	assert_string_equal(cmd.spec.module, "snd_hda_intel");
	assert_string_equal(cmd.spec.function, "azx_probe.isra.0");
	assert_int_equal(cmd.spec.address, 0xffffffffc0001000);
	assert_false(cmd.spec.glob);

	accept("del ext4:ext4_[a-f]*");
	assert_int_equal(cmd.verb, KS_VERB_DEL);
	assert_true(cmd.spec.glob);

	accept("add tcp_*");
	assert_true(cmd.spec.glob);
	accept("member %io *:vfs_read ret=s64");
	assert_string_equal(cmd.set, "%io");
	assert_string_equal(cmd.spec.module, "*");

	refuse("add %IO", -EINVAL, "set's name");
	refuse("add m:f*@1", -EINVAL, "glob cannot have an address");
	refuse("add f@xyz", -EINVAL, "not an address");
	refuse("add f@0", -EINVAL, "not an address");
	refuse("add f+0x10", -EINVAL, "is not [MODULE:]FUNCTION");
	refuse("add :f", -EINVAL, "module's name");
	refuse("add m:", -EINVAL, "is not [MODULE:]FUNCTION");
	refuse("add", -EINVAL, "needs a function");
}

static void lines_as_people_save_them(void **state)
{
	static const char *const lines[] = {
		"vfs_read", "  vfs_read\t ", "\xef\xbb\xbfvfs_read", "vfs_read # why",
		"vfs_read#why", "\xc2\xa0vfs_read\xc2\xa0", "\"vfs_read\"", "add   vfs_read",
	};
	struct ks_error err;

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		accept(lines[i]);
		assert_int_equal(cmd.verb, KS_VERB_ADD);
		assert_string_equal(cmd.spec.text, "vfs_read");
	}

	accept("\xef\xbb\xbf # only a comment");
	assert_int_equal(cmd.verb, KS_VERB_NONE);
	assert_int_equal(parse_bytes(&cmd, "\xff\xfev\0f\0", 6, &err), -EINVAL);
	assert_non_null(strstr(err.reason, "UTF-16"));
}

static void values(void **state)
{
	assert_string_equal(printed("set errors=enoent,-13,null,517,-EWOULDBLOCK,E4000,"),
			    " errors=ENOENT,EAGAIN,EACCES,EPROBE_DEFER,4000,NULL");
	assert_string_equal(printed("set ret=plain64"), " ret=plain64");
	assert_string_equal(printed("set ret=INT args=long,ustr"), " ret=s32 args=s64,ustr");
	assert_string_equal(printed("set comm=\"Web Co*\" depth=0"), " depth=0 comm=\"Web Co*\"");
	assert_string_equal(printed("set pid=010,7"), " pid=10,7");

	assert_true(ks_outcomes_have(&accept("set errors=off")->errors, KS_OUTCOME_OK));
	assert_false(ks_outcomes_have(&accept("set errors=all")->errors, KS_OUTCOME_OK));
	assert_true(ks_outcomes_have(&cmd.settings.errors, KS_OUTCOME_NULL));
}

static void bad_values(void **state)
{
	refuse("set maxactive=0", -EINVAL, "from 1 to 262144");
	refuse("set maxactive=262145", -EINVAL, "from 1 to 262144");
	refuse("set maxactive=4294967297", -EINVAL, "from 1 to 262144");
	refuse("set depth=128", -EINVAL, "0 to 127");
	refuse("set min_us=5ms", -EINVAL, "not '5ms'");
	refuse("set ret=str", -EINVAL, "ret takes one of");
	refuse("set errors=ENOPE", -EINVAL, "not 'ENOPE'");
	refuse("set errors=4096", -EINVAL, "not '4096'");
	refuse("set errors=ok", -EINVAL, "not 'ok'");
	refuse("set errors=,", -EINVAL, "no outcome");
	refuse("set args=u8,u8,u8,u8,u8,u8,u8,u8,u8", -E2BIG, "at most 8");
	refuse("set pid=0", -EINVAL, "pid takes");
	refuse("set comm=\"open", -EINVAL, "not closed");
	refuse("set colour=red", -EINVAL, "unknown key 'colour'");
}

static void bad_commands(void **state)
{
	refuse("ad vfs_read", -EINVAL, "unknown command 'ad'");
	refuse("maxactive=5", -EINVAL, "set maxactive=5");
	refuse("add f mode=count", -EINVAL, "whole channel");
	refuse("add f g", -EINVAL, "not key=value");
	refuse("del f g", -EINVAL, "unexpected 'g'");
	refuse("clear now", -EINVAL, "unexpected 'now'");
	refuse("dump", -EINVAL, "stats, counts, inflight, functions or modules");
	refuse("set", -EINVAL, "needs key=value");
}

static void assert_operand(const char *text, struct ks_operand wanted)
{
	const struct ks_operand *got = &cmd.operands[1];
	char line[128];

	snprintf(line, sizeof(line), "branch 1 - %s", text);
	accept(line);
	assert_int_equal(cmd.operands[0].kind, KS_OPERAND_NONE);
	assert_int_equal(got->kind, wanted.kind);
	assert_int_equal(got->size, wanted.size);
	assert_int_equal(got->reg, wanted.reg);
	assert_int_equal(got->index, wanted.index);
	assert_int_equal(got->scale, wanted.scale);
	assert_int_equal(got->shift, wanted.shift);
	assert_int_equal(got->offset, wanted.offset);
}

static void branches(void **state)
{
	const enum ks_operand_kind reg = KS_OPERAND_REGISTER, memory = KS_OPERAND_MEMORY;
	const u8 none = KS_NO_REG;

	accept("branch snd-hda:0xffffffffc0001234");
	assert_int_equal(cmd.verb, KS_VERB_BRANCH);
	assert_string_equal(cmd.at.module, "snd_hda");
	assert_int_equal(cmd.at.address, 0xffffffffc0001234);

	assert_operand("", (struct ks_operand){ KS_OPERAND_NONE, 0, none, none });
	assert_operand("r15/8", (struct ks_operand){ reg, 8, 15, none });
	assert_operand("r0>>8/1", (struct ks_operand){ reg, 1, 0, none, .shift = 8 });
	assert_operand("[r5]/2", (struct ks_operand){ memory, 2, 5, none });
	assert_operand("[r5+r1*8-0x10]/4", (struct ks_operand){ memory, 4, 5, 1, 8, 0, -16 });
	assert_operand("[r1*4+0xffffffffc0000000]/4",
		       (struct ks_operand){ memory, 4, none, 1, 4, 0, 0xffffffffc0000000 });
	assert_operand("cpu[24]/8", (struct ks_operand){ KS_OPERAND_PER_CPU, 8, none, none, 0, 0, 24 });

	accept("original ffffffff81000000 136");
	assert_int_equal(cmd.size, 136);
	accept("original ffffffff81000000");
	assert_int_equal(cmd.size, 0);
}

static void bad_branches(void **state)
{
	static const char *const operands[] = {
		"r32/8", "r/8", "rax/8", "5/4", "[]/4", "[r1+]/4", "[r1+r2]/4", "[r1*3]/4", "[r1*2+r2*2]/4",
		"[r1*2+r2]/4", "[r1-r2*2]/4", "[8+r1]/4", "[r1/4", "cpu/4", "[0x10000000000000000]/1",
		"r0>>64/1",
	};
	char line[128];

	for (size_t i = 0; i < ARRAY_SIZE(operands); i++) {
		snprintf(line, sizeof(line), "branch 1 %s", operands[i]);
		refuse(line, -EINVAL, "is no operand");
	}
	refuse("branch 1 r1", -EINVAL, "does not end in a size");
	refuse("branch 1 r1/3", -EINVAL, "does not end in a size");
	refuse("branch 1 [r1]/16", -EINVAL, "does not end in a size");
	refuse("branch 1 r1>>8/8", -EINVAL, "past the register");
	refuse("branch 1 - - -", -EINVAL, "unexpected '-'");
	refuse("branch", -EINVAL, "is not [MODULE:]ADDRESS");
	refuse("branch vfs_read+0x10", -EINVAL, "is not [MODULE:]ADDRESS");
	refuse("branch *:1", -EINVAL, "is not [MODULE:]ADDRESS");
	refuse("original 1 0", -EINVAL, "not the size");
	refuse("original ffffffffffffffff 2", -EINVAL, "not the size");
	refuse("add f branches=f", -EINVAL, "write a line 'branch [MODULE:]ADDRESS");
	refuse("set branches=f", -EINVAL, "write a line 'branch [MODULE:]ADDRESS");
}

static void properties(void **state)
{
	static const char *const starts[] = { "add f", "set", "m:g*", "check m-1:f@ff", "del f", "" };
	static const char *const pieces[] = {
		" maxactive=7", " depth=", " depth=full", " ret=ptr", " args=str", ",u8", " pid=1",
		" errors=EIO", " errors=all", ",NULL", ",22", " comm=a*", " cgroup=\"/a b\"", "9",
		" exclude=x", " mode=count", " follow=1", " ", "\"", "#", "=", "\xc2\xa0", "\xff",
	};
	unsigned int seed = 20261225, nr_accepted = 0;

	for (int round = 0; round < 20000; round++) {
		char line[512];
		int len = sprintf(line, "%s", starts[rand_r(&seed) % ARRAY_SIZE(starts)]);
		const char *broken;
		bool accepted;

		for (int n = rand_r(&seed) % 6; n; n--)
			len += sprintf(line + len, "%s", pieces[rand_r(&seed) % ARRAY_SIZE(pieces)]);
		if (len && rand_r(&seed) % 4 == 0)
			line[rand_r(&seed) % len] = (char)rand_r(&seed);

		broken = broken_property(line, len, &accepted);
		if (broken)
			fail_msg("round %d, '%s': %s", round, line, broken);
		nr_accepted += accepted;
	}
	/* Both sides must have been tried in earnest. */
	assert_in_range(nr_accepted, 2000, 18000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(defaults),
		cmocka_unit_test(specs),
		cmocka_unit_test(lines_as_people_save_them),
		cmocka_unit_test(values),
		cmocka_unit_test(bad_values),
		cmocka_unit_test(bad_commands),
		cmocka_unit_test(branches),
		cmocka_unit_test(bad_branches),
		cmocka_unit_test(properties),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
