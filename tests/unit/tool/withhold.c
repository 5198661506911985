// SPDX-License-Identifier: GPL-2.0
#include "wire.h"

#include "stream/cursor.h"
#include "stream/withhold.h"

#define SECRET "5ec2e7"

struct run {
	struct withholder withholder;
	struct map revealed;
};

static void note_revealed(void *owner, const char *fact)
{
	revealed_add(owner, fact);
}

static int set_up(void **state)
{
	struct run *run = xcalloc(1, sizeof(*run));

	run->withholder = (struct withholder){ .reveal = note_revealed, .owner = &run->revealed };
	*state = run;
	return 0;
}

static int tear_down(void **state)
{
	struct run *run = *state;

	withholder_free(&run->withholder);
	map_free(&run->revealed, free);
	free(run);
	return 0;
}

/* Sends a call with one string. Returns the number under which that was withheld, or 0. */
static uint32_t pass(struct run *run, const char *declared, const char *name, const char *text,
		     uint16_t flags)
{
	struct prototype prototype = { .nr_args = 1 };
	struct probe probe = { .id = 1, .nr_args = 1, .args = { KS_TYPE_STR }, .prototype = &prototype };
	struct call call = { .probe = &probe };
	struct wire *wire = wire_new();
	struct map probes = {};
	struct ks_rec *record;
	struct cursor cursor;

	prototype.args[0] = (struct parameter){ .name = (char *)name, .declared = (char *)declared };
	call.args[0] = (struct argument){ .raw = 1, .bytes = text, .length = strlen(text) };
	record = wire_call(wire, &call, 0);
	cursor = cursor_at(record, sizeof(struct ks_rec_call));
	((struct ks_rec_string *)(cursor.at + sizeof(uint64_t)))->flags = flags;

	map_put(&probes, probe.id, &probe);
	withholder_edit(&run->withholder, &probes, record);
	assert_null(take_args(&cursor, &probe, call.args, &call.fields));
	assert_int_equal(call.args[0].length, strlen(text));
	assert_int_equal(!memmem(record, record->size, text, strlen(text)), !!call.args[0].withheld);
	map_free(&probes, NULL);
	free(wire);
	return call.args[0].withheld;
}

static uint32_t pass_value(struct run *run, const char *text)
{
	return pass(run, "const char *", "value", text, 0);
}

static void keeps_only_names_and_constants(void **state)
{
	assert_false(pass(*state, "const char *", "filename", "/etc/a", 0));
	assert_false(pass(*state, "const char *", "path", "b", 0));
	assert_false(pass(*state, "const char *", "fmt", "%s: no room", KS_STRING_CONSTANT));
	assert_true(pass(*state, "const char *", "passphrase", "/looks/like/a/path", 0));
	assert_true(pass(*state, "char *", "name", "left in a buffer", 0));
	assert_true(pass(*state, NULL, NULL, "untyped", 0));
	assert_true(pass_value(*state, "x"));
}

static void keeps_whole_words_of_the_command_line(void **state)
{
	struct run *run = *state;

	withholder_publish(&run->withholder, "mount -o huge=bogus none /mnt");
	assert_false(pass_value(run, "bogus"));
	assert_false(pass_value(run, "huge=bogus none"));
	assert_true(pass_value(run, "bo"));
	assert_true(pass_value(run, "huge=bogus,key=" SECRET));
}

static void reveals_only_what_turns_out_to_be_known(void **state)
{
	struct run *run = *state;
	uint32_t secret = pass_value(run, SECRET), type = pass_value(run, "crypt");
	uint32_t option = pass_value(run, "nosuch");

	assert_int_equal(pass_value(run, SECRET), secret);
	assert_false(pass(run, "const char *", "name", "crypt", 0));
	withholder_publish(&run->withholder, "unknown option 'nosuch'\n");
	assert_string_equal(map_get(&run->revealed, type), "crypt");
	assert_string_equal(map_get(&run->revealed, option), "nosuch");
	assert_int_equal(run->revealed.count, 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(keeps_only_names_and_constants, set_up, tear_down),
		cmocka_unit_test_setup_teardown(keeps_whole_words_of_the_command_line, set_up, tear_down),
		cmocka_unit_test_setup_teardown(reveals_only_what_turns_out_to_be_known, set_up, tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
