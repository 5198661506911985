// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "recording/layout.h"
#include "recording/reader.h"
#include "recording/writer.h"
#include "stream/decoder.h"

#include <cmocka.h>

struct tape {
	int fd;
	char *path;
	struct builds builds;
	struct decoder decoder;
	struct writer *writer;
	uint8_t *bytes;
	size_t size;
};

static const struct host host = { "web1", "6.12.1", "x86_64", "boot", -5 };

static const struct prototype prototype = {
	.ret = { .declared = "enum colour", .type = KS_TYPE_S32, .nr_enumerators = 2,
		 .enumerators = (struct enumerator []){ { "NONE", -1ULL }, { "RED", 0 } } },
	.args = { { .name = "path", .declared = "const char *", .type = KS_TYPE_STR } },
	.nr_args = 1,
	.more_args = true,
};

static void put(struct tape *tape, void *record, uint16_t type, size_t size)
{
	struct event event;

	*(struct ks_rec *)record = (struct ks_rec){ type, 0, size };
	assert_int_equal(decoder_next(&tape->decoder, record, size, &event), size);
	if (event.type == EVENT_PROBE)
		event.probe->prototype = &prototype;
	assert_int_equal(writer_event(tape->writer, &event), 0);
}

static void put_preamble(struct tape *tape)
{
	struct ks_rec_hello hello = { .magic = KS_MAGIC, .version = KS_STREAM_VERSION };
	struct ks_rec_probe *probe = xcalloc(1, sizeof(*probe) + 8);
	struct ks_rec_stack *stack = xcalloc(1, sizeof(*stack) + sizeof(*stack->frames) + 8);
	size_t names = sizeof(*stack) + sizeof(*stack->frames);

	put(tape, &hello, KS_REC_HELLO, sizeof(hello));
	probe->id = 1;
	memcpy(probe->strings, "fn\0\0fn", 7);
	put(tape, probe, KS_REC_PROBE, sizeof(*probe) + 8);
	stack->id = 1;
	stack->nr_frames = 1;
	stack->frames[0] = (struct ks_rec_frame){ .function = names, .module = names + 3 };
	memcpy((char *)stack + names, "fn\0mod", 7);
	put(tape, stack, KS_REC_STACK, names + 8);
	free(probe);
	free(stack);
}

static struct ks_rec_call call_number(uint64_t n)
{
	return (struct ks_rec_call){
		.id = n, .entry_ns = 9000 * n, .return_ns = 9000 * n + n % 977, .value = -(n % 3),
		.probe = 1, .stack = 1, .task = { .pid = 7, .host_tid = 7 + n % 2, .comm = "cat" },
	};
}

static struct tape *record(uint64_t calls, uint64_t flush_every)
{
	struct tape *tape = xcalloc(1, sizeof(*tape));

	tape->fd = memfd_create("tape", 0);
	tape->path = xasprintf("/proc/self/fd/%d", tape->fd);
	builds_set(&tape->builds, "mod", "c0ffee");
	tape->writer = writer_open(tape->path, &tape->builds);
	assert_int_equal(writer_begin(tape->writer, &host), 0);
	put_preamble(tape);
	for (uint64_t n = 0; n < calls; n++) {
		struct ks_rec_call call = call_number(n);

		if (!(n % flush_every))
			writer_flush(tape->writer);
		put(tape, &call, KS_REC_CALL, sizeof(call));
	}
	/* What a later release might add, to the stream and to the file. */
	put(tape, &(struct ks_rec){}, KS_REC_FILE_BASE - 1, sizeof(struct ks_rec));
	put(tape, &(struct ks_rec){}, NOTE_UNKNOWN, sizeof(struct ks_rec));
	tape->size = writer_close(tape->writer, true);
	tape->bytes = xcalloc(1, tape->size);
	assert_int_equal(pread(tape->fd, tape->bytes, tape->size, 0), tape->size);
	return tape;
}

static void discard(struct tape *tape)
{
	close(tape->fd);
	decoder_free(&tape->decoder);
	builds_free(&tape->builds);
	free(tape->path);
	free(tape->bytes);
	free(tape);
}

static struct source *open_first(const struct tape *tape, size_t size)
{
	static struct allowance allowance;

	allowance = (struct allowance){ .available = UINT64_MAX };
	return reader_open(fmemopen(tape->bytes, size, "r"), "tape", &allowance);
}

/* Checks that the calls are the first ones written. Returns how many, or -1 on a refusal. */
static int64_t play(const struct tape *tape, size_t size)
{
	struct source *source = open_first(tape, size);
	struct event event;
	int64_t count = 0;
	int result;

	if (!source)
		return -1;
	while ((result = source_next(source, &event)) > 0) {
		struct ks_rec_call expected = call_number(count);

		if (event.type != EVENT_CALL)
			continue;
		expected.rec = (struct ks_rec){ KS_REC_CALL, 0, sizeof(expected) };
		assert_memory_equal(event.record, &expected, sizeof(expected));
		count++;
	}
	assert_int_equal(result, 0);
	reader_close(source);
	return count;
}

static void calls_come_back_across_blocks(void **state UNUSED)
{
	struct tape *tape = record(50000, UINT64_MAX);

	assert_int_equal(play(tape, tape->size), 50000);
	assert_in_range(tape->size, 2 * BLOCK_TARGET, 50000 * 12);
	discard(tape);
}

static void host_types_and_builds_come_back(void **state UNUSED)
{
	struct tape *tape = record(1, 1);
	struct source *source = open_first(tape, tape->size);
	const struct prototype *read;
	struct event event;

	assert_string_equal(source->host.name, "web1");
	assert_string_equal(source->host.release, "6.12.1");
	assert_string_equal(source->host.machine, "x86_64");
	assert_int_equal(source->host.realtime_offset_ns, -5);
	do
		assert_int_equal(source_next(source, &event), 1);
	while (event.type != EVENT_CALL);
	assert_string_equal(builds_get(source->builds, "mod"), "c0ffee");
	read = event.call.probe->prototype;
	assert_string_equal(enumerator_name(&read->ret, KS_TYPE_S32, 0xffffffff), "NONE");
	assert_null(read->ret.name);
	assert_int_equal(read->nr_args, 1);
	assert_string_equal(read->args[0].name, "path");
	assert_string_equal(read->args[0].declared, "const char *");
	assert_true(read->more_args);
	reader_close(source);
	discard(tape);
}

static void a_cut_at_any_byte_gives_every_whole_call(void **state UNUSED)
{
	struct tape *tape = record(45, 20);
	int64_t before = 0;

	for (size_t size = 1; size <= tape->size; size++) {
		int64_t count = play(tape, size);

		/* No call waits for the rest of its block. */
		assert_in_range(count, before, before + 1);
		before = count;
	}
	assert_int_equal(before, 45);
	discard(tape);
}

static void damage_at_any_byte_gives_no_wrong_call(void **state UNUSED)
{
	struct tape *tape = record(45, 20);
	size_t shortened = 0;

	for (size_t at = 0; at < tape->size; at++) {
		int64_t count;

		tape->bytes[at] ^= 1 << at % 8;
		count = play(tape, tape->size);
		tape->bytes[at] ^= 1 << at % 8;
		assert_int_equal(count < 0, at < sizeof(struct file_header));
		shortened += count < 45;
	}
	assert_in_range(shortened, tape->size * 9 / 10, tape->size);
	discard(tape);
}

static void zeroes_at_the_end_of_a_cut_file_make_no_call(void **state UNUSED)
{
	struct tape *tape = record(1500, UINT64_MAX);

	/* A short tail of zeroes can only be told where a sector starts. */
	for (size_t size = 8192 + 1; size < 8192 + 600; size += 97) {
		memset(tape->bytes + 8192, 0, size - 8192);
		assert_in_range(play(tape, size), play(tape, 8192) - 1, play(tape, 8192));
	}
	for (size_t start = 4096; start > 4070; start--) {
		int64_t whole = play(tape, start);

		memset(tape->bytes + start, 0, 2048);
		assert_in_range(play(tape, start + 100), whole - 1, whole);
		assert_in_range(play(tape, 8000), whole - 1, whole);
	}
	discard(tape);
}

static size_t block_size(const struct tape *tape, size_t offset)
{
	struct block_header header;

	memcpy(&header, tape->bytes + offset, sizeof(header));
	return sizeof(header) + header.size;
}

static void the_calls_end_where_a_block_is_missing(void **state UNUSED)
{
	struct tape *tape = record(80, 20);
	size_t offset = sizeof(struct file_header), size;

	/* The host, the preamble and 20 calls stay. */
	for (int i = 0; i < 3; i++)
		offset += block_size(tape, offset);
	size = block_size(tape, offset);
	memmove(tape->bytes + offset, tape->bytes + offset + size, tape->size - offset - size);
	assert_int_equal(play(tape, tape->size - size), 20);
	discard(tape);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(calls_come_back_across_blocks),
		cmocka_unit_test(host_types_and_builds_come_back),
		cmocka_unit_test(a_cut_at_any_byte_gives_every_whole_call),
		cmocka_unit_test(zeroes_at_the_end_of_a_cut_file_make_no_call),
		cmocka_unit_test(the_calls_end_where_a_block_is_missing),
		cmocka_unit_test(damage_at_any_byte_gives_no_wrong_call),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
