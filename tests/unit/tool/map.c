// SPDX-License-Identifier: GPL-2.0
#include "wire.h"

#define KEYS 500

static void a_map_agrees_with_an_array(void **state UNUSED)
{
	char values[KEYS], *expected[KEYS] = {};
	struct map map = {};
	uint64_t seed = 1;
	size_t count = 0;

	for (int step = 0; step < 200000; step++) {
		uint64_t index = random_below(&seed, KEYS), key = index << (index % 3 * 20);
		char *value = random_below(&seed, 2) ? &values[random_below(&seed, KEYS)] : NULL;

		assert_ptr_equal(map_get(&map, key), expected[index]);
		assert_ptr_equal(value ? map_put(&map, key, value) : map_remove(&map, key),
				 expected[index]);
		count += !!value - !!expected[index];
		expected[index] = value;
		assert_int_equal(map.count, count);
	}
	map_free(&map, NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_map_agrees_with_an_array),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
