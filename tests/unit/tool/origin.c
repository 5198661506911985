// SPDX-License-Identifier: GPL-2.0
/* Plays out trees of calls, and gives origins_add() the records that the module would. */
#include <errno.h>

#include "answer/why/cause.h"
#include "answer/why/origin_print.h"
#include "scene.h"

#define NO_POINTER	INT64_MIN
#define NO_VALUE	INT64_MAX

struct level {
	const char *name;
	bool probed;
	bool jumped;		/* it made a tail call, so its frame is gone */
	struct call call;
};

struct play {
	struct scene scene;
	struct filter filter;
	struct origins origins;
	struct level levels[32];
	size_t depth;
	size_t max_frames;
	uint64_t clock;
	char text[1024];
};

static struct level *nearest(struct play *play, bool entry)
{
	for (size_t i = play->depth; i--;)
		if (play->levels[i].probed && (!entry || !strcmp(play->levels[i].name, "entry")))
			return &play->levels[i];
	return NULL;
}

static struct stack *stash(struct play *play, const char *name)
{
	struct frame frames[ARRAY_SIZE(play->levels) + 2] = { scene_frame(name, NULL) };
	size_t count = 1;
	struct stack *stack;

	frames[0].offset = 0;
	for (size_t i = play->depth; i--;)
		if (!play->levels[i].jumped)
			frames[count++] = scene_frame(play->levels[i].name, NULL);
	frames[count++] = scene_frame("root", NULL);
	stack = scene_stack(&play->scene, frames, count);
	stack->truncated = count > play->max_frames;
	stack->nr_frames = stack->truncated ? play->max_frames : count;
	return stack;
}

/* Names that start with "un_" are not probed. */
static void enter(struct play *play, const char *name)
{
	struct level *outer = nearest(play, true), *parent = nearest(play, false);
	int tag = strcmp(name, "entry") ? TAG_INSIDE : TAG_ENTRY;
	struct call call = {
		.probe = scene_probe(&play->scene, name, tag), .stack = stash(play, name),
		.task.comm = "task",
	};

	call.id = ++play->clock;
	call.entry_ns = play->clock;
	call.nesting.outer_id = outer ? outer->call.id : 0;
	call.nesting.parent_id = parent ? parent->call.id : 0;
	play->levels[play->depth++] = (struct level){
		.name = name, .probed = strncmp(name, "un_", 3), .call = call,
	};
}

static void leave(struct play *play, int64_t value)
{
	struct level *level = &play->levels[--play->depth], *parent = nearest(play, false);
	struct call *call = &level->call;

	if (!level->probed || value == NO_VALUE)
		return;
	if (parent)
		call->nesting.ordinal = ++parent->call.nesting.children;
	call->return_ns = ++play->clock;
	call->duration_ns = call->return_ns - call->entry_ns;
	call->value = value == NO_POINTER ? ks_value_of(KS_TYPE_PTR, 0) : ks_value_signed(value);
	if (call->probe->tag == TAG_ENTRY || call->value.outcome != KS_OUTCOME_OK)
		origins_add(&play->origins, call);
}

static void leaf(struct play *play, const char *name, int64_t value)
{
	enter(play, name);
	leave(play, value);
}

static void jump(struct play *play, const char *name)
{
	play->levels[play->depth - 1].jumped = true;
	enter(play, name);
}

/* Each answer as "2 x a b?rival entry;", from its origin up. */
static const char *told(struct play *play)
{
	FILE *file = fmemopen(play->text, sizeof(play->text), "w");
	struct origin **origins;

	play->text[0] = '\0';
	origins_finish(&play->origins);
	origins = origins_sorted(&play->origins);
	for (struct origin **origin = origins; *origin; origin++) {
		fprintf(file, "%d x", (int)(*origin)->count);
		for (size_t i = 0; i < (*origin)->nr_steps; i++) {
			const struct step *step = &(*origin)->steps[i];

			fprintf(file, " %s", step->call->probe->function);
			if (step->rival)
				fprintf(file, "?%s", step->rival->probe->function);
		}
		putc(';', file);
	}
	fclose(file);
	free(origins);
	return play->text;
}

static const char *printed(struct play *play, uint64_t missed)
{
	struct output out = { .file = fmemopen(play->text, sizeof(play->text), "w") };
	struct origin **origins = origins_sorted(&play->origins);

	origin_print_text(&out, origins[0], missed);
	fclose(out.file);
	free(origins);
	return play->text;
}

struct child {
	const char *name;
	int64_t value;
};

static void play_entry(struct play *play, const struct child *child, int64_t value)
{
	enter(play, "entry");
	for (; child->name; child++)
		leaf(play, child->name, child->value);
	leave(play, value);
}

static int set_up(void **state)
{
	struct play *play = xcalloc(1, sizeof(*play));

	play->origins.filter = &play->filter;
	play->max_frames = KS_MAX_FRAMES;
	*state = play;
	return 0;
}

static int tear_down(void **state)
{
	struct play *play = *state;

	origins_free(&play->origins);
	scene_free(&play->scene);
	free(play);
	return 0;
}

static void the_cause_is_chosen_among_siblings(void **state UNUSED)
{
	static const struct {
		struct child children[4];
		int64_t value;
		const char *told;
	} cases[] = {
		/* Clean-up follows, and may fail too. */
		{ { { "a", -EIO }, { "b", NO_VALUE }, { "c", 0 } }, -EIO, "1 x a entry;" },
		{ { { "a", -EIO }, { "b", -EBUSY } }, -EIO, "1 x a entry;" },
		{ { { "a", -EIO }, { "b_undo", -EIO } }, -EIO, "1 x a entry?b_undo;" },
		{ { { "a", -EIO }, { "b_undo", -EBUSY } }, -EINVAL, "1 x a entry;" },
		{ { { "b_undo", -EBUSY } }, -EINVAL, "1 x entry;" },
		{ { { "b_undo", -EBUSY } }, -EBUSY, "1 x b_undo entry;" },
		{ { { "a", -EIO }, { "undone", -EIO } }, -EIO, "1 x undone entry?a;" },
		/* An earlier failure was handled. */
		{ { { "a", -ENOENT }, { "b", -EIO } }, -EIO, "1 x b entry;" },
		{ { { "a", -ENOENT }, { "b", -ENOENT } }, -ENOENT, "1 x b entry?a;" },
		{ { { "a", -ENOENT }, { "b", 0 } }, -EINVAL, "1 x entry?a;" },
		{ { { "a", NO_POINTER }, { "b", 0 } }, -EINVAL, "1 x entry;" },
		{ { { "a", NO_POINTER }, { "b", -EIO } }, NO_POINTER, "1 x b entry?a;" },
		{ { { "a", NO_POINTER } }, -ENOTDIR, "1 x entry?a;" },
		/* The error changes. */
		{ { { "a", NO_POINTER } }, -ENOMEM, "1 x a entry;" },
		{ { { "a", NO_POINTER }, { "b", 0 } }, -ENOMEM, "1 x a entry;" },
		{ { { "a", -ENOENT }, { "b", NO_VALUE } }, -ENODEV, "1 x a entry;" },
		{ { { "a", -ENOENT } }, NO_POINTER, "1 x a entry;" },
		/* Nothing to tell. */
		{ { { "a", 0 } }, -EPERM, "1 x entry;" },
		{ { { "a", -EIO } }, 0, "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		void *play;

		set_up(&play);
		play_entry(play, cases[i].children, cases[i].value);
		assert_string_equal(told(play), cases[i].told);
		tear_down(&play);
	}
}

static void a_failure_that_its_caller_absorbed_is_no_cause(void **state)
{
	struct play *play = *state;

	enter(play, "entry");
	enter(play, "absorbs");
	leaf(play, "a", -EIO);
	leave(play, 0);
	leave(play, -EIO);
	assert_string_equal(told(play), "1 x entry?a;");
}

static void unprobed_clean_up_is_known_by_its_frame(void **state)
{
	struct play *play = *state;

	enter(play, "entry");
	leaf(play, "a", -EIO);
	enter(play, "un_release");
	leaf(play, "b", -EIO);
	leave(play, NO_VALUE);
	leave(play, -EIO);
	assert_string_equal(told(play), "1 x a entry?b;");
}

static void the_path_has_every_frame_once(void **state)
{
	struct play *play = *state;

	enter(play, "entry");
	enter(play, "jumps");
	leaf(play, "handled", -EIO);
	jump(play, "again");
	enter(play, "un_probed");
	enter(play, "again");
	leaf(play, "allocates", NO_POINTER);
	for (int i = 0; i < 5; i++)
		leave(play, -EIO);
	assert_string_equal(printed(play, 2),
			    "EIO from entry began in or below allocates, as NULL\n"
			    "1 call, by task-0 [000]\n"
			    " => allocates = NULL (0.001 us)\n"
			    " => again+0x1/0x2 = -5 EIO (0.003 us)\n"
			    " => un_probed+0x1/0x2\n"
			    " => again+0x1/0x2 = -5 EIO (0.006 us)\n"
			    " => jumps = -5 EIO (0.010 us), by a tail call\n"
			    " => entry+0x1/0x2 = -5 EIO (0.012 us)\n"
			    " => root+0x1/0x2\n"
			    "note: again turned NULL into EIO, or else got over it and failed on its own\n"
			    "note: 2 missed calls may hide a deeper origin\n");
}

static void cut_stacks_are_joined_where_they_overlap(void **state)
{
	struct play *play = *state;

	play->max_frames = 4;
	enter(play, "entry");
	enter(play, "un_a");
	enter(play, "un_b");
	enter(play, "un_c");
	enter(play, "far");
	enter(play, "un_d");
	leaf(play, "near", -EIO);
	while (play->depth)
		leave(play, -EIO);
	assert_non_null(strstr(printed(play, 0), " => near = -5 EIO (0.001 us)\n"
						 " => un_d+0x1/0x2\n"
						 " => far+0x1/0x2 = -5 EIO (0.004 us)\n"
						 " => un_c+0x1/0x2\n"
						 " => un_b+0x1/0x2\n"
						 " => un_a+0x1/0x2\n"
						 " => <frames missing>\n"
						 " => entry = -5 EIO"));
}

static void cut_stacks_of_a_recursion_are_no_tail_calls(void **state)
{
	struct play *play = *state;

	play->max_frames = 4;
	enter(play, "entry");
	for (int i = 0; i < 8; i++)
		enter(play, "again");
	while (play->depth)
		leave(play, -EIO);
	assert_null(strstr(printed(play, 0), "tail call"));
	assert_null(strstr(printed(play, 0), "missing"));
}

static void a_recursive_entry_is_answered_once(void **state)
{
	struct play *play = *state;
	const struct child fails[] = { { "a", -EIO }, {} }, other[] = { { "b", -EPERM }, {} };

	enter(play, "entry");
	enter(play, "between");
	play_entry(play, other, -EPERM);
	play_entry(play, fails, -EIO);
	leave(play, -EIO);
	leave(play, -EIO);
	assert_string_equal(told(play), "1 x b entry;1 x a entry between entry;");
}

static void an_entry_inside_one_that_does_not_fail_is_answered(void **state)
{
	struct play *play = *state;
	const struct child fails[] = { { "a", -EIO }, {} };

	enter(play, "entry");
	play_entry(play, fails, -EIO);
	leave(play, 0);
	enter(play, "entry");
	play_entry(play, fails, -EIO);
	assert_string_equal(told(play), "2 x a entry;");
}

static void equal_answers_fold_and_filters_apply(void **state)
{
	struct play *play = *state;
	const struct child a[] = { { "a", -EIO }, {} }, b[] = { { "b", -EIO }, {} };

	play->filter = (struct filter){ .errors = true, .outcomes = { EIO }, .nr_outcomes = 1 };
	play->origins.limit = 4;
	play_entry(play, a, -EIO);
	play_entry(play, a, -EPERM);
	for (int i = 0; i < 5; i++)
		play_entry(play, b, -EIO);
	assert_string_equal(told(play), "3 x b entry;1 x a entry;");
	assert_int_equal(play->origins.entries, 7);
}

static void a_success_keeps_only_its_outermost_failures(void **state)
{
	struct play *play = *state;
	struct swallowed **swallowed;

	enter(play, "entry");
	leaf(play, "looks_up", NO_POINTER);
	enter(play, "handler");
	leaf(play, "driver", -EIO);
	leave(play, -EIO);
	leave(play, 0);
	swallowed = origins_swallowed(&play->origins);
	assert_string_equal(swallowed[0]->probe->function, "handler");
	assert_string_equal(swallowed[1]->probe->function, "looks_up");
	assert_null(swallowed[2]);
	assert_int_equal(play->origins.open.count, 0);
	free(swallowed);
}

static void a_pattern_is_suggested(void **state UNUSED)
{
	static const struct {
		struct probe probe;
		const char *pattern;
	} cases[] = {
		{ { .function = "__x64_sys_setsockopt" }, "*setsockopt*" },
		{ { .function = "rtnetlink_rcv_msg" }, "*rtnetlink*" },
		{ { .function = "do_open.constprop.0" }, "*open*" },
		{ { .function = "ip_rcv" }, "*ip_rcv*" },
		{ { .function = "nbd_init", .module = "nbd" }, "nbd:*" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *pattern = origin_suggest(&cases[i].probe);

		assert_string_equal(pattern, cases[i].pattern);
		free(pattern);
	}
}

#define PLAYED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_cause_is_chosen_among_siblings),
		PLAYED(a_failure_that_its_caller_absorbed_is_no_cause),
		PLAYED(unprobed_clean_up_is_known_by_its_frame),
		PLAYED(the_path_has_every_frame_once),
		PLAYED(cut_stacks_are_joined_where_they_overlap),
		PLAYED(cut_stacks_of_a_recursion_are_no_tail_calls),
		PLAYED(a_recursive_entry_is_answered_once),
		PLAYED(an_entry_inside_one_that_does_not_fail_is_answered),
		PLAYED(equal_answers_fold_and_filters_apply),
		PLAYED(a_success_keeps_only_its_outermost_failures),
		cmocka_unit_test(a_pattern_is_suggested),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
