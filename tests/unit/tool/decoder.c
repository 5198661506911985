// SPDX-License-Identifier: GPL-2.0
#include "wire.h"

#include "format/json.h"
#include "format/text.h"

#define SEEDS	300
#define PROBES	4
#define STACKS	5
#define CALLS	40

/* A random stream, and what went into it. */
struct script {
	struct wire *wire;
	char text[1024];
	struct probe probes[PROBES];
	struct frame frames[STACKS][KS_MAX_FRAMES];
	uint32_t depths[STACKS];
	struct call calls[CALLS];
	uint32_t stack_of[CALLS];
};

static char *random_name(struct script *script, uint64_t *seed)
{
	return script->text + sizeof(script->text) - 2 - random_below(seed, 30);
}

/* Now and then, what a later module might send: a longer record, and a new kind. */
static void maybe_grow(struct wire *wire, uint64_t *seed)
{
	struct ks_rec unknown = { .type = KS_REC_FILE_BASE / 2 + random_below(seed, 1000) };

	if (random_below(seed, 4))
		return;
	wire_put(wire, "a later field", 14);
	wire_end(wire)->flags |= 0x8000;
	wire_begin(wire, &unknown, sizeof(unknown));
	wire_put(wire, "anything", random_below(seed, 9));
	wire_end(wire);
}

static void write_probe(struct script *script, uint64_t *seed, uint32_t index)
{
	struct probe *probe = &script->probes[index];

	*probe = (struct probe){
		.id = UINT32_MAX / (index + 1),
		.address = next_random(seed),
		.function = random_name(script, seed),
		.module = random_below(seed, 2) ? random_name(script, seed) : NULL,
		.ret = random_below(seed, KS_TYPE_STR),
		.nr_args = random_below(seed, KS_MAX_ARGS + 1),
	};
	for (size_t i = 0; i < probe->nr_args; i++)
		probe->args[i] = random_below(seed, KS_TYPE_LAST + 1);
	wire_probe(script->wire, probe);
	maybe_grow(script->wire, seed);
}

static void write_stack(struct script *script, uint64_t *seed, uint32_t id)
{
	script->depths[id] = random_below(seed, 8) ? random_below(seed, 6) : KS_MAX_FRAMES;
	for (size_t i = 0; i < script->depths[id]; i++)
		script->frames[id][i] = (struct frame){
			.address = next_random(seed),
			.function = random_below(seed, 5) ? random_name(script, seed) : NULL,
			.module = random_below(seed, 3) ? NULL : random_name(script, seed),
			.offset = random_below(seed, 5000),
			.exact = !i,
		};
	wire_stack(script->wire, id, script->frames[id], script->depths[id]);
	maybe_grow(script->wire, seed);
}

static void write_call(struct script *script, uint64_t *seed, size_t index)
{
	struct call *call = &script->calls[index];
	uint32_t stack = random_below(seed, STACKS);

	*call = (struct call){
		.probe = &script->probes[random_below(seed, PROBES)],
		.id = index,
		.entry_ns = next_random(seed),
		.return_ns = next_random(seed),
		.raw = next_random(seed),
		.task.pid = random_below(seed, 1 << 22),
		.nesting.outer_id = random_below(seed, 2),
	};
	memcpy(call->task.comm, script->text + random_below(seed, 100), KS_COMM_LEN);
	for (size_t i = 0; i < call->probe->nr_args; i++) {
		call->args[i].raw = next_random(seed);
		if (!ks_type_is_string(call->probe->args[i]))
			continue;
		call->args[i].bytes = script->text + random_below(seed, 100);
		call->args[i].length = random_below(seed, KS_STRING_MAX + 1);
		call->args[i].truncated = random_below(seed, 2);
	}
	if (!stack)
		wire_stack(script->wire, 0, script->frames[0], script->depths[0]);
	script->stack_of[index] = stack;
	wire_call(script->wire, call, stack);
	maybe_grow(script->wire, seed);
}

static struct script *script_new(uint64_t seed)
{
	struct script *script = xcalloc(1, sizeof(*script));

	script->wire = wire_new();
	for (size_t i = 0; i + 1 < sizeof(script->text); i++)
		script->text[i] = (char)(1 + random_below(&seed, 255));
	for (uint32_t i = 0; i < PROBES; i++)
		write_probe(script, &seed, i);
	for (uint32_t i = 0; i < STACKS; i++)
		write_stack(script, &seed, i);
	for (size_t i = 0; i < CALLS; i++)
		write_call(script, &seed, i);
	return script;
}

static void script_free(struct script *script)
{
	free(script->wire);
	free(script);
}

static void assert_stack(const struct script *script, uint32_t id, const struct stack *stack)
{
	assert_int_equal(stack->nr_frames, script->depths[id]);
	for (size_t i = 0; i < stack->nr_frames; i++) {
		const struct frame *got = &stack->frames[i], *sent = &script->frames[id][i];

		assert_int_equal(got->address, sent->address);
		assert_int_equal(got->offset, sent->offset);
		assert_int_equal(got->exact, sent->exact);
		assert_string_equal(got->function ?: "", sent->function ?: "");
		assert_string_equal(got->module ?: "", sent->module ?: "");
	}
}

static void assert_call(const struct script *script, size_t index, const struct call *got)
{
	const struct call *sent = &script->calls[index];

	assert_int_equal(got->id, index);
	assert_string_equal(got->probe->function, sent->probe->function);
	assert_string_equal(got->probe->module ?: "", sent->probe->module ?: "");
	assert_int_equal(got->value.bits, ks_value_of(sent->probe->ret, sent->raw).bits);
	assert_int_equal(got->duration_ns,
			 sent->return_ns > sent->entry_ns ? sent->return_ns - sent->entry_ns : 0);
	assert_int_equal(got->task.pid, sent->task.pid);
	assert_string_equal(got->task.comm, sent->task.comm);
	assert_int_equal(got->nesting.outer_id, sent->nesting.outer_id);
	for (size_t i = 0; i < sent->probe->nr_args; i++) {
		assert_int_equal(got->args[i].raw, sent->args[i].raw);
		assert_int_equal(got->args[i].length, sent->args[i].length);
		assert_int_equal(got->args[i].truncated, sent->args[i].truncated);
		assert_memory_equal(got->args[i].bytes ?: "", sent->args[i].bytes ?: "",
				    sent->args[i].length);
	}
	assert_stack(script, script->stack_of[index], got->stack);
}

/* Each piece is its own allocation, so that a look past it is caught, and copies outlive it. */
static void calls_survive_any_split_of_the_stream(void **state UNUSED)
{
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		struct script *script = script_new(seed);
		size_t at = 0, arrived = 0, count = 0;
		struct decoder decoder = {};
		struct call *copies[CALLS] = {};
		uint64_t splits = seed;

		while (at < script->wire->size) {
			char *piece = xmemdup(script->wire->bytes + at, arrived - at);
			struct event event;
			ssize_t size = decoder_next(&decoder, piece, arrived - at, &event);

			assert_true(size >= 0);
			if (size && event.type == EVENT_CALL)
				copies[count++] = call_copy(&event.call);
			at += size;
			arrived += size ? 0 : 1 + random_below(&splits, 300);
			arrived = arrived < script->wire->size ? arrived : script->wire->size;
			free(piece);
		}
		assert_int_equal(count, CALLS);
		for (size_t i = 0; i < count; i++) {
			assert_call(script, i, copies[i]);
			call_free(copies[i]);
		}
		decoder_free(&decoder);
		script_free(script);
	}
}

/* Prints every call too. Returns the decoder's last answer. */
static ssize_t decode_all(const struct wire *wire, char error[160])
{
	struct output out = { .file = fopen("/dev/null", "w") };
	struct decoder decoder = {};
	ssize_t size = 1;

	for (size_t at = 0; size > 0; at += size) {
		const struct ks_rec *rec = (const void *)(wire->bytes + at);
		size_t left = wire->size - at, length = left && rec->size < left ? rec->size : left;
		char *piece = xmemdup(rec, left && length < sizeof(*rec) ? sizeof(*rec) : length);
		struct event event;

		size = decoder_next(&decoder, piece, left, &event);
		if (size > 0 && event.type == EVENT_CALL) {
			text_call(&out, &event.call);
			json_call(out.file, &event.call);
		}
		free(piece);
	}
	memcpy(error, decoder.error, sizeof(decoder.error));
	decoder_free(&decoder);
	fclose(out.file);
	return size;
}

static void damage_is_refused_or_harmless(void **state UNUSED)
{
	unsigned int refused = 0;
	char error[160];

	for (uint64_t round = 1; round <= 5 * SEEDS; round++) {
		struct script *script = script_new(round);
		uint64_t seed = round;

		for (uint32_t hits = 1 + random_below(&seed, 40); hits; hits--)
			script->wire->bytes[random_below(&seed, script->wire->size)] =
				(char)random_below(&seed, random_below(&seed, 2) ? 256 : 12);
		if (decode_all(script->wire, error) < 0) {
			assert_true(*error);
			refused++;
		}
		script_free(script);
	}
	assert_in_range(refused, SEEDS, 5 * SEEDS - 1);
}

static void assert_refused(struct wire *wire, const char *reason)
{
	char error[160];

	assert_int_equal(decode_all(wire, error), -1);
	assert_string_equal(error, reason);
	free(wire);
}

static void a_foreign_or_newer_stream_is_refused(void **state UNUSED)
{
	struct wire *wire = wire_new();

	((struct ks_rec_hello *)wire->bytes)->version = 2;
	assert_refused(wire, "the stream is of version 2, and this tool reads version 1");
	wire = wire_new();
	wire->bytes[sizeof(struct ks_rec)] = 'k';
	assert_refused(wire, "not a kretstack stream");
	wire = wire_new();
	memcpy(wire->bytes, "#!/bin/sh", 10);
	assert_refused(wire, "not a kretstack stream");
}

/* Version 0.3 sent a function's code as a record of type 16. */
static void an_old_record_of_code_is_skipped(void **state UNUSED)
{
	struct probe probe = { .id = 7, .function = "f" };
	struct ks_rec code = { .type = 16 };
	struct wire *wire = wire_new();
	char error[160], body[48] = {};

	wire_begin(wire, &code, sizeof(code));
	wire_put(wire, body, sizeof(body));
	wire_end(wire);
	wire_probe(wire, &probe);
	assert_int_not_equal(decode_all(wire, error), -1);
	free(wire);
}

static void a_record_that_lies_is_refused(void **state UNUSED)
{
	struct probe probe = { .id = 7, .function = "f" };
	struct call call = { .probe = &probe };
	struct frame frame = { .function = "g" };
	struct wire *wire = wire_new();

	wire_call(wire, &call, 1);
	assert_refused(wire, "probe 7 is used before it is described");
	wire = wire_new();
	wire_probe(wire, &probe);
	wire_call(wire, &call, 0);
	assert_refused(wire, "stack 0 is used before it is described");
	wire = wire_new();
	((struct ks_rec_stack *)wire_stack(wire, 3, &frame, 1))->frames[0].function = 8;
	assert_refused(wire, "a name lies outside stack 3");
	wire = wire_new();
	((struct ks_rec_stack *)wire_stack(wire, 3, &frame, 1))->nr_frames = 2;
	assert_refused(wire, "stack 3 cannot hold 2 frames");
	wire = wire_new();
	wire_probe(wire, &probe)->size = 0;
	assert_refused(wire, "a record cannot be 0 bytes long");
	wire = wire_new();
	((struct ks_rec_probe *)wire_probe(wire, &probe))->nr_args = 1;
	wire_stack(wire, 1, &frame, 1);
	wire_call(wire, &call, 1);
	assert_refused(wire, "a call of probe 7 lacks its arguments");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(calls_survive_any_split_of_the_stream),
		cmocka_unit_test(damage_is_refused_or_harmless),
		cmocka_unit_test(a_foreign_or_newer_stream_is_refused),
		cmocka_unit_test(an_old_record_of_code_is_skipped),
		cmocka_unit_test(a_record_that_lies_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
