// SPDX-License-Identifier: GPL-2.0
/* A call as text and as JSON. */
#include <iconv.h>
#include <json-c/json.h>

#include "wire.h"

#include "format/json.h"
#include "format/print.h"
#include "format/text.h"

static struct stack *stack_of(const struct frame *frames, size_t count)
{
	struct stack *stack = xcalloc(1, sizeof(*stack) + count * sizeof(*frames));

	stack->nr_frames = count;
	memcpy(stack->frames, frames, count * sizeof(*frames));
	return stack;
}

static struct call call_of(const struct probe *probe, struct stack *stack, uint64_t raw)
{
	return (struct call){
		.probe = probe,
		.stack = stack,
		.return_ns = 12345678999,
		.duration_ns = 14010,
		.raw = raw,
		.value = ks_value_of(probe->ret, raw),
		.returned = true,
		.task = { .pid = 812, .tid = 813, .cpu = 1, .comm = "cat" },
	};
}

static char *printed(const struct format *format, const struct call *call)
{
	struct rendering text;
	struct output out = { .file = rendering_open(&text) };

	format->call(&out, call, &(struct host){});
	rendering_close(out.file);
	return text.bytes;
}

static void assert_prints(const struct format *format, const struct call *call, const char *part)
{
	char *text = printed(format, call);

	if (!strstr(text, part))
		fail_msg("%s lacks %s", text, part);
	free(text);
}

static void a_record_has_the_documented_form(void **state UNUSED)
{
	const struct frame frames[] = {
		{ .function = "do_filp_open", .size = 0x100 },
		{ .function = "caller", .offset = 0xab, .size = 0xe0, .module = "ext4" },
		{ .address = 0xffffffffc0001234 },
	};
	struct probe probe = { .function = "do_filp_open", .ret = KS_TYPE_PTR };
	struct call call = call_of(&probe, stack_of(frames, 3), -2);

	call.stack->truncated = true;
	for (int cached = 0; cached < 2; cached++) {
		assert_prints(&format_text, &call,
			      "cat-813 [001] 12.345678: do_filp_open = -2 ENOENT (14.010 us)\n"
			      " => do_filp_open\n => caller+0xab/0xe0 [ext4]\n"
			      " => 0xffffffffc0001234\n => <truncated>\n");
		assert_prints(&format_json, &call,
			      "{\"type\":\"return\",\"time_ns\":12345678999,\"cpu\":1,\"pid\":812,\"tid\":813,\"comm\":\"cat\",\"function\":\"do_filp_open\",\"value\":-2,");
		assert_prints(&format_json, &call,
			      "-2,\"raw\":\"0xfffffffffffffffe\",\"outcome\":\"ENOENT\",\"duration_ns\":14010,\"stack\":[{\"function\":\"do_filp_open\",\"offset\":0},{");
		assert_prints(&format_json, &call,
			      "{\"function\":\"caller\",\"offset\":171,\"module\":\"ext4\"},{\"function\":null,\"address\":\"0xffffffffc0001234\"}],\"truncated\":true}\n");
	}
	stack_free(call.stack);
}

static void values_follow_their_type(void **state UNUSED)
{
	static const struct {
		enum ks_type type;
		uint64_t raw;
		const char *text, *json;
	} cases[] = {
		{ KS_TYPE_S32, 0xdeadbeeffffffff5, " f = -11 EAGAIN (", "\"value\":-11," },
		{ KS_TYPE_U32, 0xfffffff5, " f = 4294967285 (", "\"outcome\":\"ok\"" },
		{ KS_TYPE_S64, -517, " f = -517 EPROBE_DEFER (", "\"EPROBE_DEFER\"" },
		{ KS_TYPE_S64, -600, " f = -600 E600 (", "\"outcome\":\"E600\"" },
		{ KS_TYPE_S64, INT64_MIN, " f = -9223372036854775808 (", ":-9223372036854775808," },
		{ KS_TYPE_U64, -22, " f = -22 EINVAL (", "\"value\":-22," },
		{ KS_TYPE_PLAIN64, UINT64_MAX, " f = 18446744073709551615 (",
		  ":18446744073709551615," },
		{ KS_TYPE_BOOL, 0xff00, " f = false (", "\"value\":false," },
		{ KS_TYPE_VOID, 5, " f (", "\"value\":null," },
		{ KS_TYPE_PTR, 0, " f = NULL (",
		  "\"value\":\"0x0\",\"raw\":\"0x0\",\"outcome\":\"NULL\"" },
		{ KS_TYPE_PTR, 0xffff888000001000, " f = 0xffff888000001000 (",
		  "\"value\":\"0xffff888" },
	};
	struct stack *stack = stack_of(&(struct frame){}, 0);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct probe probe = { .function = "f", .ret = cases[i].type };
		struct call call = call_of(&probe, stack, cases[i].raw);

		assert_prints(&format_text, &call, cases[i].text);
		assert_prints(&format_json, &call, cases[i].json);
	}
	stack_free(stack);
}

static void arguments_have_names_and_only_pointers_fail(void **state UNUSED)
{
	struct enumerator colours[] = { { "NONE", -1 }, { "BLUE", 2 } };
	struct prototype prototype = {
		.ret = { .type = KS_TYPE_S32, .enumerators = colours,
			 .nr_enumerators = 2 },
		.args = { { .name = "dfd" },
			  { .name = "path" },
			  { .name = "bad" },
			  { .name = "none" },
			  { .name = "colour", .type = KS_TYPE_S32, .enumerators = colours,
			    .nr_enumerators = 2 },
			  { .name = "file" } },
		.nr_args = 6,
		.more_args = true,
	};
	struct probe probe = {
		.function = "f",
		.ret = KS_TYPE_S32,
		.prototype = &prototype,
		.nr_args = 6,
		.args = { KS_TYPE_S32, KS_TYPE_STR, KS_TYPE_USTR, KS_TYPE_STR, KS_TYPE_S32,
			  KS_TYPE_PTR },
	};
	struct call call = call_of(&probe, stack_of(&(struct frame){}, 0), 0xffffffff);

	call.args[0].raw = 0xffffff9c;
	call.args[1] = (struct argument){ 1, "a\"\n\xff\xc3\xa9", .length = 6, .truncated = true };
	call.args[2] = (struct argument){ 1, "", .fault = true };
	call.args[3] = (struct argument){ 0, "", .fault = true };
	call.args[4].raw = 2;
	call.args[5].raw = -12;
	assert_prints(&format_text, &call,
		      "f(dfd=-100, path=\"a\\\"\\n\\xff\xc3\xa9\"..., bad=<fault>, none=NULL, colour=BLUE, file=-12 ENOMEM, ...) = NONE (");
	assert_prints(&format_json, &call,
		      "\"args\":[{\"name\":\"dfd\",\"value\":-100},{\"name\":\"path\",\"value\":\"a\\\"\\u000a\\ufffd\xc3\xa9\",\"hex\":\"61220affc3a9\",\"truncated\":true}");
	assert_prints(&format_json, &call,
		      "{\"name\":\"bad\",\"value\":null,\"fault\":true},{\"name\":\"none\",\"value\":null},");
	assert_prints(&format_json, &call,
		      "{\"name\":\"colour\",\"value\":2,\"enum\":\"BLUE\"},{\"name\":\"file\",\"value\":-12}]");
	stack_free(call.stack);
}

static void a_task_cannot_pass_for_a_frame(void **state UNUSED)
{
	struct probe probe = { .function = "f" };
	struct call call = call_of(&probe, stack_of(&(struct frame){}, 0), 0);

	strcpy(call.task.comm, " => fake");
	assert_prints(&format_text, &call, "\\x20=> fake-813 [001]");
	stack_free(call.stack);
}

/* By iconv, which shares no code with the tool: valid UTF-8, and @lines harmless lines. */
static void assert_clean(char *text, size_t lines)
{
	size_t left = strlen(text), room = 4 * left;
	iconv_t convert = iconv_open("UTF-32LE", "UTF-8");
	uint32_t *codes = xcalloc(left + 1, sizeof(*codes));
	char *end = (char *)codes;

	assert_int_equal(iconv(convert, &text, &left, &end, &room), 0);
	for (const uint32_t *code = codes; *code; code++) {
		lines -= *code == '\n';
		assert_true(*code >= ' ' || *code == '\n');
		assert_not_in_range(*code, 0x7f, 0x9f);
		assert_not_in_range(*code, 0x2028, 0x202e);
	}
	assert_int_equal(lines, 0);
	iconv_close(convert);
	free(codes);
}

static void random_text(char *text, size_t size, uint64_t *seed)
{
	static const char *const pieces[] = {
		"\033[2J", "\n", "\"", "\\", "\xc2\x9b", "\xe2\x80\xae", "\xed\xa0\x80", "\xc0\xaf",
		"\xf4\x90\x80\x80", "\xf0\x9f\x98\x80", "\xe2\x82", "\x7f",
	};

	for (size_t at = 0; at + 1 < size; at += strlen(text + at)) {
		char byte[2] = { (char)(1 + random_below(seed, 255)) };

		snprintf(text + at, size - at, "%s",
			 random_below(seed, 2) ? byte :
						 pieces[random_below(seed, ARRAY_SIZE(pieces))]);
	}
}

static void no_bytes_break_a_line_or_the_json(void **state UNUSED)
{
	for (uint64_t round = 1; round <= 2000; round++) {
		char name[24], *text, *json;
		struct probe probe = { .function = name, .nr_args = 1, .args = { KS_TYPE_STR } };
		struct frame frame = { .function = name, .module = name, .file = name };
		struct call call = call_of(&probe, stack_of(&frame, 1), 0);
		struct json_object *object;
		uint64_t seed = round;

		random_text(name, sizeof(name), &seed);
		random_text(call.task.comm, sizeof(call.task.comm), &seed);
		call.args[0] = (struct argument){ .raw = 1, .bytes = name, .length = round % 24 };
		text = printed(&format_text, &call);
		json = printed(&format_json, &call);
		assert_clean(text, 2);
		assert_clean(json, 1);
		object = json_tokener_parse(json);
		assert_int_equal(json_object_object_length(object), 13);
		json_object_put(object);
		stack_free(call.stack);
		free(text);
		free(json);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_record_has_the_documented_form),
		cmocka_unit_test(values_follow_their_type),
		cmocka_unit_test(arguments_have_names_and_only_pointers_fail),
		cmocka_unit_test(a_task_cannot_pass_for_a_frame),
		cmocka_unit_test(no_bytes_break_a_line_or_the_json),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
