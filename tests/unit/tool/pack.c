// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "recording/pack.h"

#include <cmocka.h>

#define MOST_WORDS (PACK_WORDS + 8)

struct bench {
	struct packer packer;
	struct packer unpacker;
	uint8_t packed[PACKED_MAX];
	uint64_t unpacked[KS_RECORD_MAX / 8];
	union {
		struct ks_rec_call call;
		uint64_t words[MOST_WORDS];
	};
};

static int set_up(void **state)
{
	*state = xcalloc(1, sizeof(struct bench));
	srand48(6);
	return 0;
}

static int tear_down(void **state)
{
	free(*state);
	return 0;
}

static size_t round_trip(struct bench *bench)
{
	size_t size = pack_record(&bench->packer, &bench->call.rec, bench->packed);

	assert_int_equal(unpack_record(&bench->unpacker, bench->packed, size, bench->unpacked),
			 size);
	assert_memory_equal(bench->unpacked, bench->words, bench->call.rec.size);
	return size;
}

/* Differences of every length and sign, in records that fit a slot and ones that do not. */
static void mutate(struct bench *bench)
{
	for (size_t i = 0; i < MOST_WORDS; i++) {
		uint64_t step = ((uint64_t)mrand48() << 32 ^ lrand48()) >> lrand48() % 64;

		if (!(lrand48() % 3))
			bench->words[i] += lrand48() % 2 ? step : -step;
	}
	bench->call.rec.type = lrand48() % 8 ? KS_REC_CALL : KS_REC_STACK;
	bench->call.rec.size = 8 * (1 + lrand48() % MOST_WORDS);
}

static void any_record_comes_back(void **state)
{
	for (int i = 0; i < 50000; i++) {
		mutate(*state);
		round_trip(*state);
	}
}

static void part_of_a_record_is_no_record(void **state)
{
	struct bench *bench = *state;

	for (int i = 0; i < 200; i++) {
		size_t size;

		mutate(bench);
		size = pack_record(&bench->packer, &bench->call.rec, bench->packed);
		for (size_t cut = 0; cut < size; cut++) {
			struct packer copy = bench->unpacker;
			uint8_t *part = xmemdup(bench->packed, cut);

			assert_int_equal(unpack_record(&copy, part, cut, bench->unpacked), 0);
			free(part);
		}
		unpack_record(&bench->unpacker, bench->packed, size, bench->unpacked);
	}
}

static void tasks_that_take_turns_stay_small(void **state)
{
	struct bench *bench = *state;
	struct ks_rec_call *call = &bench->call;
	size_t size = 0;

	call->rec = (struct ks_rec){ KS_REC_CALL, 0, sizeof(*call) };
	for (unsigned int i = 0; i < 1000; i++) {
		call->id++;
		call->entry_ns = call->return_ns + 3000 + lrand48() % 1000;
		call->return_ns = call->entry_ns + 5000 + lrand48() % 1000;
		call->task = (struct ks_rec_task){ .pid = 900, .host_tid = 900 + i % 4, .cpu = i % 4 };
		memset(call->task.comm, 'a' + (int)i % 4, KS_COMM_LEN - 1);
		size += round_trip(bench);
	}
	assert_in_range(size, 1000, 10 * 1000);
}

static void impossible_sizes_and_tags_are_refused(void **state)
{
	static const uint8_t bad[][9] = {
		{ 0 }, { 2 + PACK_SLOTS }, { 2, 0 },
		{ 1, 4, 0, 0, 0, 0 }, { 1, 4, 0, 0, 0, 12 }, { 1, 4, 0, 0, 0, 8, 0, 2, 0 },
	};
	struct bench *bench = *state;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(unpack_record(&bench->unpacker, bad[i], sizeof(*bad),
					       bench->unpacked), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(any_record_comes_back, set_up, tear_down),
		cmocka_unit_test_setup_teardown(part_of_a_record_is_no_record, set_up, tear_down),
		cmocka_unit_test_setup_teardown(tasks_that_take_turns_stay_small, set_up, tear_down),
		cmocka_unit_test_setup_teardown(impossible_sizes_and_tags_are_refused, set_up,
						tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
