// SPDX-License-Identifier: GPL-2.0
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/auxv.h>
#include <ucontext.h>
#include <unistd.h>

#include "user/join.h"
#include "user/scan.h"
#include "wire.h"

#define FRAMES_MAX 64

static struct copy copy;
static void *expected[FRAMES_MAX];
static int nr_expected;

static void map_at(struct map *processes, struct file *file, struct extent extent, uint64_t offset)
{
	file->users++;
	processes_apply(processes, &(struct change){ .type = CHANGE_MAP, .pid = 1,
						     .mapping = { extent, offset, file, false } });
}

static void a_mapping_replaces_only_what_it_covers(void **state UNUSED)
{
	struct file old = { .held = -1 }, new = { .held = -1 };
	struct map processes = {};
	const struct mapping *found;

	map_at(&processes, &old, (struct extent){ 0x1000, 0x5000 }, 0x10000);
	processes_apply(&processes, &(struct change){ .type = CHANGE_FORK, .pid = 2, .parent = 1 });
	map_at(&processes, &new, (struct extent){ 0x2000, 0x3000 }, 0);

	assert_ptr_equal(process_mapping(map_get(&processes, 1), 0x1fff)->file, &old);
	assert_ptr_equal(process_mapping(map_get(&processes, 1), 0x2000)->file, &new);
	assert_ptr_equal(process_mapping(map_get(&processes, 2), 0x2000)->file, &old);
	assert_null(process_mapping(map_get(&processes, 1), 0x5000));
	found = process_mapping(map_get(&processes, 1), 0x3000);
	assert_ptr_equal(found->file, &old);
	assert_int_equal(found->offset, 0x12000);

	processes_apply(&processes, &(struct change){ .type = CHANGE_CLEAR, .pid = 1 });
	assert_int_equal(new.users, 0);
	assert_int_equal(old.users, 1);
	processes_free(&processes);
	assert_int_equal(old.users, 0);
}

#ifdef __x86_64__
/* A copy of this process's stack, as the module would make it, and the C library's own walk. */
__attribute__((no_sanitize_address, noinline)) static int take_copy(const void *a, const void *b)
{
	static const int order[] = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP,
				     REG_RSP, REG_R8, REG_R9, REG_R10, REG_R11, REG_R12, REG_R13,
				     REG_R14, REG_R15 };
	static ucontext_t context;
	const greg_t *regs = context.uc_mcontext.gregs;
	int fd = open("/proc/self/mem", O_RDONLY);

	nr_expected = backtrace(expected, FRAMES_MAX);
	getcontext(&context);
	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		copy.registers.values[i] = regs[order[i]];
	copy.registers.known = (1 << ARRAY_SIZE(order)) - 1;
	copy.registers.ip = regs[REG_RIP];
	copy.span = (struct extent){ regs[REG_RSP], getauxval(AT_RANDOM) };
	copy.present[0] = copy.span;
	copy.nr_present = 1;
	assert_true(pread(fd, copy.bytes, copy.span.end - copy.span.start, regs[REG_RSP]) > 0);
	close(fd);
	return a != b;
}

static const struct site *site_of(struct changes *changes, struct map *processes, uint64_t address)
{
	const struct mapping *mapping = process_mapping(map_get(processes, getpid()), address);
	struct file *file = mapping->file;

	if (!file->binary) {
		int fd = file_open(file, getpid(), mapping->extent);

		file->binary = files_read(&changes->files, file, fd);
		close(fd);
	}
	return binary_site(file->binary, address - mapping->extent.start + mapping->offset,
			   ARRIVAL_CALL);
}

static void the_steps_are_those_that_backtrace_takes(void **state UNUSED)
{
	struct changes changes = { .queue = TAILQ_HEAD_INITIALIZER(changes.queue), .epoll = -1 };
	uint64_t found[FRAMES_MAX];
	struct registers registers;
	struct map processes = {};
	enum step_result result;
	struct change *change;
	int count = 0;

	scan_processes(&changes, getpid());
	TAILQ_FOREACH(change, &changes.queue, link)
		processes_apply(&processes, change);
	qsort((int []){ 1, 2 }, 2, sizeof(int), take_copy);

	registers = copy.registers;
	assert_string_equal(site_of(&changes, &processes, registers.ip)->frame.function, "take_copy");
	while ((result = step_take(site_of(&changes, &processes, registers.ip)->step, &copy,
				   &registers)) == STEP_TAKEN && count < FRAMES_MAX)
		found[count++] = registers.ip;
	assert_int_equal(result, STEP_OUTERMOST);
	assert_in_range(count, 6, nr_expected);
	assert_memory_equal(found, expected + nr_expected - count, count * sizeof(*found));

	registers = copy.registers;
	copy.present[0].end = copy.span.start;
	copy.span.end = copy.span.start;
	assert_int_equal(step_take(site_of(&changes, &processes, registers.ip)->step, &copy, &registers),
			 STEP_PAST_COPY);
	processes_free(&processes);
	changes_close(&changes);
}
#endif

static void a_stack_too_large_for_a_record_is_cut(void **state UNUSED)
{
	static struct user_stack user = { .nr_frames = KS_MAX_FRAMES };
	static char paths[2][PATH_MAX];
	static struct joiner joiner;
	struct file files[2] = { { .path = paths[0] }, { .path = paths[1] } };
	struct stack kernel = { .id = 7 };
	struct join first, again;

	memset(paths[0], 'a', PATH_MAX - 1);
	memset(paths[1], 'b', PATH_MAX - 1);
	for (size_t i = 0; i < KS_MAX_FRAMES; i++)
		user.frames[i] = (struct user_frame){ .file = &files[i % 2], .address = i };

	first = join_stacks(&joiner, &kernel, &user);
	assert_non_null(first.record);
	assert_true(first.stack->truncated);
	assert_int_equal(first.stack->nr_frames, 31);
	assert_string_equal(first.stack->frames[30].module, paths[0]);
	again = join_stacks(&joiner, &kernel, &user);
	assert_null(again.record);
	assert_int_equal(again.id, first.id);

	/* A kernel stack without an id may be another at each call. */
	kernel.id = 0;
	for (int i = 0; i < 2; i++) {
		again = join_stacks(&joiner, &kernel, &user);
		assert_non_null(again.record);
		assert_int_equal(again.id, 0);
	}
	joiner_free(&joiner);
}

static void a_stack_that_has_left_the_cache_keeps_its_id(void **state UNUSED)
{
	static struct user_stack user = { .nr_frames = 1 };
	static struct joiner joiner;
	struct stack *kernel = xcalloc(1, sizeof(*kernel) + sizeof(struct frame));

	kernel->nr_frames = 1;
	for (int round = 0; round < 2; round++) {
		for (uint32_t i = 0; i < 4 << JOINER_CACHE_BITS; i++) {
			struct join join;

			kernel->id = 1 + i / 16;
			kernel->frames[0].address = kernel->id;
			user.frames[0].address = i % 16;
			join = join_stacks(&joiner, kernel, &user);
			assert_int_equal(join.id, KS_STACK_ID_JOINED + i);
			assert_int_equal(!join.record, round);
			assert_int_equal(join.stack->frames[0].address, 1 + i / 16);
			assert_int_equal(join.stack->frames[1].address, i % 16);
		}
	}
	joiner_free(&joiner);
	free(kernel);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_mapping_replaces_only_what_it_covers),
#ifdef __x86_64__
		cmocka_unit_test(the_steps_are_those_that_backtrace_takes),
#endif
		cmocka_unit_test(a_stack_too_large_for_a_record_is_cut),
		cmocka_unit_test(a_stack_that_has_left_the_cache_keeps_its_id),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
