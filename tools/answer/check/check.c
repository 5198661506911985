// SPDX-License-Identifier: GPL-2.0
/*
 * The last jump before a return is seldom the one that matters: unlocking, clean-up and the
 * stack protector come after it. So the path is searched from its end for a jump whose
 * other way could have given another result.
 */
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "lib/util.h"
#include "select/syscalls.h"
#include "slice.h"

/* A value that is tested at all is tested soon after it is got. */
#define MAX_JUMPS_TO_TEST 64

struct search {
	const struct node *call;
	struct check_result *check;
	struct program program;
	struct exploration anywhere;
	struct path path;
};

static void place(struct search *search, enum check_kind kind, uint32_t step)
{
	search->check->kind = kind;
	search->check->address = search->path.steps[step].address;
}

/* @step has used the flags. */
static void place_test(struct search *search, enum check_kind kind, uint32_t step)
{
	uint32_t compare = search->path.steps[step].flags_from, origins[2];

	place(search, kind, kind == CHECK_NO_JUMP && compare ? compare : step);
	slice_compared(&search->path, step, 0, origins);
	for (size_t i = 0; i < ARRAY_SIZE(origins) && !search->check->tested; i++)
		search->check->tested = path_callee(&search->path, search->call, origins[i]);
}

static struct slice slice_of_result(const struct path *path)
{
	return (struct slice){ { .reg = RAX }, path->nr_steps };
}

/*
 * Was the errno, which is at @location, settled before a choice that only let it through?
 * "err = -EINVAL; if (bad) goto out;" has it in place on every way to the test. A test that
 * comes after "out:" does not.
 */
static bool is_after_the_fact(const struct search *search, const struct choice *choice,
			      struct location location)
{
	const struct machine *always = exploration_at(&search->anywhere, choice->branch->from);

	return always && !machine_has_errno(always, location_value(always, location));
}

static bool other_way_differs(struct search *search, const struct choice *choice,
			      const struct map *pinned)
{
	const struct instruction *jump = search->path.steps[choice->step].instruction;
	struct exploration other = { .program = &search->program, .pinned = pinned };
	uint64_t next = choice->branch->from + jump->length;
	struct machine machine = choice->machine;
	bool taken = choice->branch->to != next;

	machine_assume(&machine, jump, !taken);
	explore(&other, taken ? next : jump_target(jump), &machine);
	exploration_free(&other);
	return other.result_can_differ;
}

/* The function has loaded the errno itself, at the step @loaded. */
static void find_for_constant(struct search *search, uint32_t loaded)
{
	const struct path *path = &search->path;
	struct slice result = slice_of_result(path);
	const struct choice *choice;
	struct map pinned = {};

	search->check->source = SOURCE_ITSELF;
	for (size_t age = 0; (choice = path_choice(path, age)); age++) {
		if (choice->step > loaded && !slice_back(path, &result, choice->step) &&
		    is_after_the_fact(search, choice, result.location)) {
			if (!map_get(&pinned, choice->branch->from))
				map_put(&pinned, choice->branch->from, (void *)choice->branch);
		} else if (other_way_differs(search, choice, &pinned)) {
			break;
		}
	}
	map_free(&pinned, NULL);

	if (choice)
		place_test(search, CHECK_JUMP, choice->step);
	else if (!path->has_gap && path->nr_choices <= MAX_CHOICES)
		place(search, CHECK_ALWAYS, loaded ? loaded : path->nr_steps - 1);
}

/* The function was given the errno at @origin, so its first look at it is the test. */
static void find_for_given(struct search *search, uint32_t origin, bool called)
{
	const struct path *path = &search->path;
	uint32_t origins[2], jumps = 0;

	search->check->source = called ? SOURCE_CALL : SOURCE_MEMORY;
	search->check->passed_up = path_callee(path, search->call, origin);
	place(search, called ? CHECK_CALL : CHECK_LOAD, origin ? origin : path->nr_steps - 1);

	for (uint32_t step = origin + 1; origin && step < path->nr_steps; step++) {
		if (path->steps[step].instruction->operation != OP_JUMP_IF)
			continue;
		slice_compared(path, step, origin - 1, origins);
		if (origins[0] == origin || origins[1] == origin)
			place_test(search, CHECK_JUMP, step);
		if (search->check->kind == CHECK_JUMP || ++jumps == MAX_JUMPS_TO_TEST)
			return;
	}
}

static void find(struct search *search)
{
	const struct path *path = &search->path;
	struct slice result = slice_of_result(path);
	uint32_t origin = path->tail_call ? path->nr_steps - 1 : slice_back(path, &result, 0);
	const struct path_step *step = &path->steps[origin];
	enum operation operation = step->instruction->operation;

	if (path->tail_call || operation == OP_CALL) {
		find_for_given(search, origin, true);
	} else if (operation == OP_MOVE_IF || operation == OP_SET_IF ||
		   operation == OP_SUBTRACT_BORROW) {
		if (step->arm != ARM_EITHER)
			search->check->source = SOURCE_ITSELF;
		place_test(search, CHECK_NO_JUMP, origin);
	} else if (path->constant && (!origin || step->instruction->from.kind != OPERAND_MEMORY)) {
		find_for_constant(search, origin);
	} else if (origin || !path->has_gap) {
		find_for_given(search, origin, false);
	}
}

void check_find(const struct node *call, struct check_result *check)
{
	const struct ks_rec_code *code = call->probe->code;
	struct search search = { .call = call, .check = check };
	struct machine entry;

	*check = (struct check_result){ .kind = CHECK_UNPROBED };
	if (!code || code->error || !code->size)
		return;

	check->kind = CHECK_LOST;
	program_init(&search.program, code);
	machine_init(&entry, call->raw);
	search.anywhere = (struct exploration){ .program = &search.program, .exhaustive = true };
	explore(&search.anywhere, code->address, &entry);
	path_follow(&search.path, call, &search.anywhere);
	if (search.path.returned)
		find(&search);

	path_free(&search.path);
	exploration_free(&search.anywhere);
	program_free(&search.program);
}

/* For a system call's wrapper that only calls its body, the module sends the body. */
static char *name_of_code(const struct probe *probe, bool cold)
{
	const char *part = cold ? ".cold" : "";

	if (probe->address != probe->code->address &&
	    !strncmp(probe->function, SYSCALL_PREFIX, strlen(SYSCALL_PREFIX)))
		return xasprintf("__do_sys_%s%s", probe->function + strlen(SYSCALL_PREFIX), part);
	return xasprintf("%s%s", probe->function, part);
}

struct stack *check_stack(const struct node *call, const struct check_result *check)
{
	const struct ks_rec_code *code = call->probe->code;
	struct stack *callers, *joined, *stack;
	char *name;
	bool cold;

	if (check->kind < CHECK_JUMP)
		return NULL;

	cold = check->address - code->address >= code->size;
	name = name_of_code(call->probe, cold);
	callers = node_whole_stack(call);
	joined = xcalloc(1, sizeof(*joined) + (callers->nr_frames + 1) * sizeof(struct frame));
	joined->frames[joined->nr_frames++] = (struct frame){
		.address = check->address,
		.function = name,
		.module = call->probe->module,
		.offset = check->address - (cold ? code->cold_address : code->address),
		.size = cold ? code->cold_size : code->size,
		.exact = true,
	};
	for (size_t i = 1; i < callers->nr_frames; i++)
		joined->frames[joined->nr_frames++] = callers->frames[i];

	stack = stack_copy(joined);
	free(joined);
	stack_free(callers);
	free(name);
	return stack;
}
