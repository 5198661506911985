// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>

#include "answer/leaks/allocators.h"
#include "answer/leaks/print.h"
#include "answer/leaks/spec.h"
#include "answer/leaks/watch.h"
#include "scene.h"

#define P 0xffff888000001000ULL
#define Q 0xffff888000002000ULL
#define HELPER_ID 2

struct books {
	struct scene scene;
	struct ledger ledger;
	struct module_watch watch;
	uint64_t clock;
	uint64_t parent;
	char text[1024];
};

/*
 * @names ends with NULL. Those that start with "m_" are in the module m, and "outside"
 * is the caller of a function of m that has left no frame.
 */
static struct call call_from(struct books *books, const char *const *names)
{
	struct probe *probe = scene_probe(&books->scene, names[0], 0);
	struct frame frames[8];
	size_t count;

	for (count = 0; names[count]; count++)
		frames[count] = scene_frame(names[count], strncmp(names[count], "m_", 2) ? NULL : "m");
	return (struct call){ .probe = probe, .stack = scene_stack(&books->scene, frames, count),
			      .nesting.inner_frames = count - !strcmp(names[count - 1], "outside") };
}

static struct call timed(struct books *books, const char *name, uint32_t tid, uint64_t from,
			 uint64_t to)
{
	struct call call = call_from(books, (const char *[]){ name, NULL });

	call.task.host_tid = tid;
	call.entry_ns = from;
	call.return_ns = to;
	return call;
}

static void get(struct books *books, struct call call, uint64_t address)
{
	call.raw = address;
	ledger_allocate(&books->ledger, &call, SIZE_UNKNOWN, OWNER_CALLER);
}

static void put(struct books *books, struct call call, uint64_t address)
{
	ledger_release(&books->ledger, &call, address);
}

#define GET(name, tid, from, to, address) get(books, timed(books, name, tid, from, to), address)
#define PUT(tid, from, to, address) put(books, timed(books, "put", tid, from, to), address)

static void watch(struct books *books, uint64_t value, const uint64_t *args, const char *const *names)
{
	struct call call = call_from(books, names);

	call.entry_ns = ++books->clock;
	call.return_ns = ++books->clock;
	call.id = 1;
	call.nesting.parent_id = books->parent;
	call.raw = value;
	for (size_t i = 0; i < 4; i++)
		call.args[i].raw = args[i];
	books->ledger.exclusive = true;
	module_watch_allocation(&books->watch, &call);
}

static void address(struct books *books, uint16_t flags, uint64_t value)
{
	module_watch_address(&books->watch,
			     &(struct ks_rec_address){ .rec.flags = flags, .call = 1, .address = value });
}

#define ARGS(...) ((const uint64_t[4]) { __VA_ARGS__ })
#define NAMES(...) ((const char *[]) { __VA_ARGS__, NULL })
#define WATCH(value, args, ...) watch(books, value, args, NAMES(__VA_ARGS__))

/* Each leak as "function count/allocations bytes;", after ~ if it is the kernel's and ? if unknown. */
static const char *outstanding(struct books *books, uint64_t returned_by_ns)
{
	static const char *const marks[] = { "", [OWNER_KERNEL] = "~", [OWNER_UNKNOWN] = "?" };
	FILE *file = fmemopen(books->text, sizeof(books->text), "w");
	struct leak **leaks = ledger_leaks(&books->ledger, returned_by_ns);

	books->text[0] = '\0';
	for (struct leak **leak = leaks; *leak; leak++)
		fprintf(file, "%s%s %" PRIu64 "/%" PRIu64 " %" PRIu64 ";",
			marks[(*leak)->owner], (*leak)->probe->function,
			(*leak)->count, (*leak)->allocations, (*leak)->bytes);
	fclose(file);
	free(leaks);
	return books->text;
}

#define assert_outstanding(text) assert_string_equal(outstanding(books, UINT64_MAX), text)

static void what_is_not_released_is_listed_by_stack(void **state)
{
	struct books *books = *state;

	GET("a", 1, 1, 2, P);
	GET("b", 1, 3, 4, Q);
	GET("b", 1, 5, 6, Q + 8);
	GET("b", 1, 7, 8, Q + 16);
	PUT(2, 9, 10, Q);
	PUT(2, 11, 12, Q + 24);
	assert_outstanding("b 2/3 0;a 1/1 0;");
	assert_string_equal(outstanding(books, 5), "a 1/1 0;");
}

static void what_is_no_address_is_ignored(void **state)
{
	struct books *books = *state;

	GET("a", 1, 1, 2, 0);
	GET("a", 1, 3, 4, 16);
	GET("a", 1, 5, 6, -ENOMEM);
	assert_outstanding("");
}

static void an_address_is_reused_before_its_release_returns(void **state)
{
	struct books *books = *state;

	for (int exclusive = 0; exclusive <= 1; exclusive++) {
		books->ledger.exclusive = exclusive;
		GET("first", 1, 1, 2, P);
		GET("second", 2, 3, 6, P);
		PUT(1, 4, 9, P);
		assert_outstanding("second 1/1 0;");
		ledger_free(&books->ledger);
	}
}

static void a_slow_release_takes_nothing_that_came_after_its_entry(void **state)
{
	struct books *books = *state;

	GET("first", 1, 1, 2, P);
	GET("second", 2, 5, 6, P);
	PUT(2, 7, 8, P);
	GET("third", 2, 9, 10, P);
	PUT(1, 4, 20, P);
	assert_outstanding("third 1/1 0;");
}

static void references_are_counted(void **state)
{
	struct books *books = *state;

	for (uint64_t i = 0; i < 3; i++)
		GET("a", 1, 2 * i, 2 * i + 1, P);
	PUT(1, 10, 11, P);
	assert_outstanding("a 2/3 0;");
	assert_int_equal(ledger_repeats(&books->ledger), 1);
}

static void a_wrapper_and_what_it_wraps_count_once(void **state)
{
	struct books *books = *state;

	GET("inner", 1, 2, 3, P);
	GET("outer", 1, 1, 4, P);
	GET("outer", 1, 5, 6, P);
	PUT(1, 8, 9, P);
	PUT(1, 7, 10, P);
	assert_outstanding("outer 1/2 0;");
}

static void a_module_owns_what_it_got_from_an_allocator(void **state)
{
	struct books *books = *state;

	WATCH(P, ARGS(0, 0, 100), "kmalloc_trace", "m_init");
	WATCH(P + 128, ARGS(7), "__kmalloc", "some_method", "m_init");
	WATCH(P + 256, ARGS(5), "__kmalloc_node", "outside");
	WATCH(P + 384, ARGS(1), "krealloc", "some_method", "outside");
	assert_outstanding("kmalloc_trace 1/1 100;?__kmalloc 1/1 7;__kmalloc_node 1/1 5;?krealloc 1/1 0;");
}

static void hand_over(struct books *books, uint16_t flags, uint64_t slot, uint64_t value)
{
	struct ks_rec_handover record = {
		.base = { .rec = { KS_REC_ADDRESS, KS_ADDRESS_HANDED | flags, sizeof(record) },
			  .call = HELPER_ID, .address = value },
		.slot = slot,
	};

	module_watch_address(&books->watch, &record.base);
}

static void a_module_owns_what_a_helper_has_handed_over(void **state)
{
	struct books *books = *state;
	struct call helper = call_from(books, NAMES("helper"));

	WATCH(Q, ARGS(100), "__kmalloc", "m_init");
	books->parent = HELPER_ID;
	for (uint64_t i = 0; i < 5; i++)
		WATCH(P + 64 * i, ARGS(32 >> i), "__kmalloc", "helper", "m_init");
	hand_over(books, 0, 0, P + 31);
	hand_over(books, KS_ADDRESS_IN_MODULE, Q + 0x8000, P + 64);
	hand_over(books, 0, Q + 96, P + 128);
	hand_over(books, 0, Q + 104, P + 192);
	hand_over(books, 0, 0, P + 256 + 8);
	assert_outstanding("__kmalloc 1/1 100;?__kmalloc 5/5 62;");

	helper.id = HELPER_ID;
	helper.args[0].raw = Q;
	module_watch_helper(&books->watch, &helper);
	assert_outstanding("__kmalloc 1/1 100;helper 3/3 56;?helper 1/1 4;~helper 1/1 2;");
}

static void a_function_that_the_kernel_lacks_is_named(void **state UNUSED)
{
	struct strings all = {}, probed = {}, missing = {};

	allocators_list(&all);
	for (size_t i = 0; i < all.count; i++)
		if (!strstr(all.items[i], ":vmap") && !strstr(all.items[i], ":__kmalloc_cache"))
			strings_add(&probed, strchr(all.items[i], ':') + 1);
	allocators_missing(&probed, &missing);
	assert_int_equal(missing.count, 1);
	assert_string_equal(missing.items[0], "vmap");
	strings_free(&all);
	strings_free(&probed);
	strings_free(&missing);
}

static void a_bulk_call_allocates_each_address_that_came(void **state)
{
	struct books *books = *state;

	address(books, 0, P);
	address(books, 0, Q);
	WATCH(3, ARGS(0), "kmem_cache_alloc_bulk_noprof", "m_init");
	address(books, KS_ADDRESS_RELEASED, P);
	address(books, KS_ADDRESS_RELEASED, P + 8);
	assert_outstanding("kmem_cache_alloc_bulk_noprof 1/2 0;");
	assert_int_equal(books->watch.unseen, 1);
}

static void a_reallocation_in_place_resizes_unless_it_fails(void **state)
{
	struct books *books = *state;

	WATCH(P, ARGS(33), "__kmalloc", "m_init");
	WATCH(0, ARGS(P, 1 << 30), "krealloc", "m_grow");
	assert_outstanding("__kmalloc 1/1 33;");
	WATCH(P, ARGS(P, 60), "krealloc", "m_grow");
	assert_outstanding("krealloc 1/1 60;");
}

static void the_verdict_is_plain_only_if_no_loss_could_change_it(void **state UNUSED)
{
	struct leak two = { .count = 2 }, *some[] = { &two, NULL }, *none[] = { NULL };
	struct leak unknown = { .count = 1, .owner = OWNER_UNKNOWN }, *unknowns[] = { &unknown, NULL };
	const struct {
		struct leak_report report;
		enum leak_verdict verdict;
	} cases[] = {
		{ { .leaks = none }, LEAKS_NONE },
		{ { .leaks = none, .missed_releases = 1 }, LEAKS_NONE },
		{ { .leaks = none, .missed_allocations = 1 }, LEAKS_UNSURE },
		{ { .leaks = none, .late = true }, LEAKS_UNSURE },
		{ { .leaks = none, .idle = true }, LEAKS_UNSURE },
		{ { .leaks = none, .gap = "switched off" }, LEAKS_UNSURE },
		{ { .leaks = some, .missed_releases = 1, .missed_allocations = 1 }, LEAKS_FOUND },
		{ { .leaks = some, .missed_releases = 2 }, LEAKS_UNSURE },
		{ { .leaks = some, .loaded = true }, LEAKS_UNSURE },
		{ { .leaks = none, .unwatched.count = 1 }, LEAKS_UNSURE },
		{ { .leaks = none, .unpaired.count = 1 }, LEAKS_NONE },
		{ { .leaks = some, .unwatched.count = 1 }, LEAKS_FOUND },
		{ { .leaks = some, .unpaired.count = 1 }, LEAKS_UNSURE },
		{ { .leaks = unknowns }, LEAKS_UNSURE },
		{ { .leaks = some, .gap = "switched off" }, LEAKS_UNSURE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_int_equal(leaks_verdict(&cases[i].report), cases[i].verdict);
}

static void the_report_says_how_wrong_it_can_be(void **state)
{
	struct books *books = *state;
	struct leak_report report = { .now_ns = 2006, .allocations = 2, .missed_releases = 5 };
	struct output out = { .file = fmemopen(books->text, sizeof(books->text), "w") };

	WATCH(Q, ARGS(0, 72), "__kmem_cache_create_args", "m_init");
	address(books, KS_ADDRESS_RELEASED, Q);
	WATCH(P, ARGS(Q), "kmem_cache_alloc", "m_init");
	WATCH(P + 72, ARGS(Q + 8), "kmem_cache_alloc", "m_init");
	report.leaks = ledger_leaks(&books->ledger, UINT64_MAX);
	leaks_print_text(&out, &report);
	fclose(out.file);
	free(report.leaks);
	assert_string_equal(books->text,
			    "kmem_cache_alloc: 2 of 2 outstanding, over 72 bytes, 2.000 us to 2.002 us old\n"
			    " => kmem_cache_alloc+0x1/0x2\n"
			    " => m_init+0x1/0x2 [m]\n\n"
			    "total: 2 of 2 outstanding, over 72 bytes\n"
			    "note: this may be wrong: 5 releases went unseen, so up to 2 of these may have been released\n"
			    "verdict: unsure\n");
}

static void free_specs_are_parsed(void **state UNUSED)
{
	static const char *const bad[] = { "", "arg=2", "f,arg=0", "f,arg=9", "f,arg=", "f,argv=1",
					   "f,arg=1,arg=2" };
	struct releases releases = {};

	assert_true(releases_add(&releases, "a, b, arg=3,kmem_cache_free"));
	assert_string_equal(releases.by_arg[0].items[0], "a");
	assert_string_equal(releases.by_arg[1].items[0], "kmem_cache_free");
	assert_string_equal(releases.by_arg[2].items[0], "b");
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(releases_add(&releases, bad[i]));
	releases_free(&releases);
}

static void a_module_is_named_as_its_file_is(void **state UNUSED)
{
	static const char *const names[] = { "my_mod", "my-mod", "./my-mod.ko", "/a.ko/my_mod.ko.xz" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		char *name = module_name_parse(names[i]);

		assert_string_equal(name, "my_mod");
		free(name);
	}
	assert_null(module_name_parse("my*"));
	assert_null(module_name_parse("dir/"));
}

static int set_up(void **state)
{
	struct books *books = xcalloc(1, sizeof(*books));

	books->watch = (struct module_watch){ .module = "m", .ledger = &books->ledger,
					      .types.directory = "/nonexistent" };
	*state = books;
	return 0;
}

static int tear_down(void **state)
{
	struct books *books = *state;

	module_watch_free(&books->watch);
	ledger_free(&books->ledger);
	scene_free(&books->scene);
	free(books);
	return 0;
}

#define KEPT(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		KEPT(what_is_not_released_is_listed_by_stack),
		KEPT(what_is_no_address_is_ignored),
		KEPT(an_address_is_reused_before_its_release_returns),
		KEPT(a_slow_release_takes_nothing_that_came_after_its_entry),
		KEPT(references_are_counted),
		KEPT(a_wrapper_and_what_it_wraps_count_once),
		KEPT(a_module_owns_what_it_got_from_an_allocator),
		KEPT(a_module_owns_what_a_helper_has_handed_over),
		cmocka_unit_test(a_function_that_the_kernel_lacks_is_named),
		KEPT(a_bulk_call_allocates_each_address_that_came),
		KEPT(a_reallocation_in_place_resizes_unless_it_fails),
		cmocka_unit_test(the_verdict_is_plain_only_if_no_loss_could_change_it),
		KEPT(the_report_says_how_wrong_it_can_be),
		cmocka_unit_test(free_specs_are_parsed),
		cmocka_unit_test(a_module_is_named_as_its_file_is),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
