// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "format/totals.h"

#include <cmocka.h>

static const struct host web1 = { .name = "web1", .release = "6.12" };
static const struct host web2 = { .name = "web2", .release = "6.12" };
static const struct host old = { .name = "old", .release = "6.1" };

/* A call of "leaf" from "caller", with the kernel at @base. */
struct sample {
	const struct host *host;
	uint64_t base;
	uint32_t offset;
	int32_t outcome;
	uint64_t ns;
	bool twin;
	bool nameless;
};

static void add(struct totals *totals, struct sample sample)
{
	struct stack *stack = xcalloc(1, sizeof(*stack) + 2 * sizeof(struct frame));
	struct probe probe = { .function = "leaf", .address = sample.base, .ambiguous = sample.twin };
	struct call call = { .probe = &probe, .stack = stack, .duration_ns = sample.ns,
			     .value.outcome = sample.outcome };

	stack->nr_frames = 2;
	stack->frames[0] = (struct frame){ .address = sample.base, .function = "leaf" };
	stack->frames[1] = (struct frame){ .address = sample.base + 0x100 + sample.offset,
					   .function = sample.nameless ? NULL : "caller",
					   .offset = sample.offset };
	totals_add_call(totals, &call, sample.host ?: &web1);
	stack_free(stack);
}

static size_t paths_of(struct sample a, struct sample b)
{
	struct totals totals = {};
	size_t count;

	add(&totals, a);
	add(&totals, b);
	totals_sort(&totals, WEIGHT_CALLS, 0);
	assert_int_equal(totals.weight, 2);
	count = totals.nr_paths;
	totals_free(&totals);
	return count;
}

#define S(...) ((struct sample){ __VA_ARGS__ })

static void boots_merge_by_name(void **state UNUSED)
{
	assert_int_equal(paths_of(S(.base = 0x200000), S(.host = &web2, .base = 0x800000)), 1);
}

static void call_sites_stay_apart_within_a_kernel(void **state UNUSED)
{
	assert_int_equal(paths_of(S(.offset = 5), S(.offset = 9)), 2);
	assert_int_equal(paths_of(S(.offset = 5), S(.offset = 9, .host = &old)), 1);
}

static void twins_stay_apart_across_boots(void **state UNUSED)
{
	assert_int_equal(paths_of(S(.twin = 1, .base = 0x200010), S(.twin = 1, .base = 0x200050)), 2);
	assert_int_equal(paths_of(S(.twin = 1, .base = 0x200010), S(.twin = 1, .base = 0x800010)), 1);
}

static void frames_without_names_go_by_address(void **state UNUSED)
{
	assert_int_equal(paths_of(S(.nameless = 1, .base = 16), S(.nameless = 1, .base = 32)), 2);
	assert_int_equal(paths_of(S(.nameless = 1), S(.nameless = 0)), 2);
}

static void durations_fall_into_the_kernels_buckets(void **state UNUSED)
{
	static const uint64_t times[] = { 0, 1, 1023, 1024, 2047, 1ULL << 50 };
	static const uint64_t hist[KS_HIST_BUCKETS] = {
		[0] = 1, [1] = 1, [10] = 1, [11] = 2, [KS_HIST_BUCKETS - 1] = 1,
	};
	struct totals totals = {};
	const struct count *sum;

	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		add(&totals, S(.ns = times[i]));
	sum = &totals_path(&totals, 0)->tallies[0].sum;
	assert_memory_equal(sum->hist, hist, sizeof(hist));
	assert_int_equal(sum->max_ns, 1ULL << 50);
	assert_int_equal(sum->total_ns, (1ULL << 50) + 4095);
	totals_free(&totals);
}

static void the_heaviest_is_kept_and_the_sums_cover_all(void **state UNUSED)
{
	for (enum weight weight = WEIGHT_CALLS; weight <= WEIGHT_TIME; weight++) {
		struct totals totals = {};

		add(&totals, S(.offset = 1, .ns = 100));
		add(&totals, S(.offset = 2, .ns = 1));
		add(&totals, S(.offset = 2, .ns = 1, .outcome = 2));
		totals_sort(&totals, weight, 1);
		assert_int_equal(totals.nr_paths, 1);
		assert_int_equal(totals_path(&totals, 0)->stack->frames[1].offset, weight ? 1 : 2);
		assert_int_equal(totals.weight, weight ? 102 : 3);
		totals_free(&totals);
	}
}

static void hosts_are_apart_only_on_request(void **state UNUSED)
{
	for (int by_host = 0; by_host < 2; by_host++) {
		struct totals totals = { .by_host = by_host };

		add(&totals, S(.host = &web1));
		add(&totals, S(.host = &old));
		add(&totals, S(.host = &web1));
		totals_sort(&totals, WEIGHT_CALLS, 0);
		assert_int_equal(totals_path(&totals, 0)->nr_tallies, 1 + by_host);
		assert_int_equal(totals_path(&totals, 0)->tallies[0].sum.count, 3 - by_host);
		totals_free(&totals);
	}
}

static void functions_that_share_a_stack_stay_apart(void **state UNUSED)
{
	struct probe probes[] = { { .function = "a" }, { .function = "b" } };
	struct totals totals = {};
	struct stack empty = {};

	for (int i = 0; i < 5; i++)
		totals_add_call(&totals, &(struct call){ .probe = &probes[i % 2], .stack = &empty },
				&web1);
	assert_int_equal(totals.nr_paths, 2);
	assert_int_equal(totals_path(&totals, 0)->count, 3);
	totals_free(&totals);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(boots_merge_by_name),
		cmocka_unit_test(call_sites_stay_apart_within_a_kernel),
		cmocka_unit_test(twins_stay_apart_across_boots),
		cmocka_unit_test(frames_without_names_go_by_address),
		cmocka_unit_test(durations_fall_into_the_kernels_buckets),
		cmocka_unit_test(the_heaviest_is_kept_and_the_sums_cover_all),
		cmocka_unit_test(hosts_are_apart_only_on_request),
		cmocka_unit_test(functions_that_share_a_stack_stay_apart),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
