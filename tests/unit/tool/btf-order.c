// SPDX-License-Identifier: GPL-2.0
/* Made-up kernels of 40 units, in which one function has the BTF entry of an earlier unit. */
#include <bpf/btf.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "select/btf_order.h"

#include <cmocka.h>

#define UNIT		50
#define FUNCTIONS	(40 * UNIT)
#define NAMESAKE	(30 * UNIT + 7)
#define INLINED_AT	(3 * UNIT + 20)

struct kernel {
	int (*in_btf)(int place);	/* the function at each place in BTF */
	bool namesake;
	bool global;			/* the namesake is */
	bool init_section;		/* each unit has a function there */
};

/* As gcc and pahole 1.24 give them. */
static int backwards(int place)
{
	return place / UNIT * UNIT + UNIT - 1 - place % UNIT;
}

static int by_name(int place)
{
	return place;
}

/* As when two threads of pahole take the units in turn. */
static int threaded(int place)
{
	int unit = place / UNIT;

	return backwards((unit % 20 * 2 + unit / 20) * UNIT + place % UNIT);
}

static void add_function(struct btf *btf, int number)
{
	char name[16];

	snprintf(name, sizeof(name), "f%04d", number);
	btf__add_func(btf, name, BTF_FUNC_STATIC, btf__add_func_proto(btf, 0));
}

static void add_symbols(struct symbols *symbols, const struct kernel *kernel, bool init)
{
	for (int i = 0; i < FUNCTIONS; i++) {
		char name[16];

		snprintf(name, sizeof(name), "f%04d", i);
		if (init == (kernel->init_section && i % UNIT == 11))
			symbols_add(symbols, name, NULL, 0, i != NAMESAKE || !kernel->global);
	}
}

static void assert_found(struct kernel kernel, size_t expected)
{
	struct btf *btf = btf__new_empty();
	struct symbols symbols = {};
	struct btf_index index;
	size_t found = 0;
	bool *misplaced;

	for (int place = 0; place < FUNCTIONS; place++) {
		if (kernel.namesake && place == INLINED_AT)
			add_function(btf, NAMESAKE);
		if (!kernel.namesake || kernel.in_btf(place) != NAMESAKE)
			add_function(btf, kernel.in_btf(place));
	}
	add_symbols(&symbols, &kernel, false);
	add_symbols(&symbols, &kernel, true);
	btf_index_init(&index, btf);
	misplaced = btf_find_misplaced(&index, &symbols, NULL);
	for (size_t i = 0; i < index.count; i++) {
		assert_ptr_equal(btf_index_find(&index, index.entries[i].name, BTF_KIND_FUNC),
				 &index.entries[i]);
		if (misplaced[i])
			assert_int_equal(i, INLINED_AT);
		found += misplaced[i];
	}
	assert_int_equal(found, expected);
	assert_null(btf_index_find(&index, "f0001", BTF_KIND_TYPEDEF));
	free(misplaced);
	btf_index_free(&index);
	symbols_free(&symbols);
	btf__free(btf);
}

static void a_function_in_an_earlier_unit_is_found(void **state UNUSED)
{
	assert_found((struct kernel){ backwards, .namesake = true }, 1);
	assert_found((struct kernel){ backwards, .namesake = true, .init_section = true }, 1);
}

static void no_other_order_raises_a_doubt(void **state UNUSED)
{
	assert_found((struct kernel){ backwards, .init_section = true }, 0);
	assert_found((struct kernel){ backwards, .namesake = true, .global = true }, 0);
	assert_found((struct kernel){ by_name, .init_section = true }, 0);
	assert_found((struct kernel){ threaded, .init_section = true }, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_function_in_an_earlier_unit_is_found),
		cmocka_unit_test(no_other_order_raises_a_doubt),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
