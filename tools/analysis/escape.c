// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "escape.h"
#include "execute.h"
#include "facts.h"
#include "lib/util.h"
#include "parts.h"

#define IS_VISITED	REG_BIT(NR_REGS + 1)
#define MAX_LEVEL	8

/* A blind walk, with what its hooks need. */
struct search {
	struct walk walk;
	struct escape escape;
	struct landmarks landmarks;
	struct map holders;
	uint64_t wanted;	/* an address */
};

static struct search search_in(const struct paths *paths)
{
	return (struct search){ .walk = {
		.analysis = paths->walk.analysis,
		.route = ROUTE_ANY,
		.evidence = &paths->evidence,
		.untraced = paths->walk.untraced,
	} };
}

static struct search *search_of(struct walk *walk)
{
	return container_of(walk, struct search, walk);
}

static void run_other_arm(struct search *search, const struct paths *paths, struct branch branch)
{
	const struct instruction *conditional = branch.block->last;
	struct state state;

	block_state_at(&paths->walk, branch.block, conditional->address, &state);
	/* They are what ruled that arm out. */
	if (branch_edge(branch)->bounds)
		state.nr_facts = 0;
	search->walk.untraced.entered = 0;
	walk_run_arm(&search->walk, conditional, !branch.arm, &state);
	walk_free(&search->walk);
}

/* As after "if (err)", "if (ret < 0)" or "if (IS_ERR(p))". */
static bool is_known_error(const struct state *state, const struct term *term, enum ks_type type)
{
	for (unsigned int size = sizeof(int); size <= WORD; size *= 2) {
		if (facts_allow_value(state, term, 0, size) ||
		    !facts_allow_value(state, term, -EINVAL, size))
			continue;
		if (!facts_allow_value(state, term, 1, size))
			return true;
		/* What is only known not to be 0 may be a count, or a pointer. */
		if (term_core(term)->kind == TERM_RESULT && (type == KS_TYPE_S32 || size == sizeof(int)))
			return true;
	}
	return false;
}

/* Two errnos only say that the work has begun. */
static bool is_failure(int32_t result)
{
	return ks_is_errno(result) && result != -EINPROGRESS && result != -EIOCBQUEUED;
}

static enum outlook outlook_of(const struct state *state, const struct node *call)
{
	struct value result = state->regs[state->arch->result];
	uint64_t variable = FROM_ITSELF | FROM_MEMORY;

	if (state_has_goal(state, result))
		return OUTLOOK_SAME;
	/* The errno was returned, so a variable that held it is taken to keep it, shared or not. */
	if ((result.sources & variable) == variable && result.loaded_at)
		return OUTLOOK_SAME;
	if (!node_has_errno(call))
		return OUTLOOK_SUCCESS;
	if (state_knows(state, result.term, sizeof(int)))
		return is_failure((int32_t)result.term->bits) ? OUTLOOK_OTHER_ERROR : OUTLOOK_SUCCESS;
	if (is_choice_of_errnos(result.term) || is_known_error(state, result.term, call->probe->ret))
		return OUTLOOK_OTHER_ERROR;
	return OUTLOOK_SUCCESS;
}

static bool note_outlook(struct walk *walk, const struct state *state)
{
	struct escape *escape = &search_of(walk)->escape;
	enum outlook outlook = outlook_of(state, walk->evidence->call);

	if (outlook > escape->outlook)
		escape->outlook = outlook;
	return outlook == OUTLOOK_SUCCESS;
}

static enum visit note_pin(struct walk *walk, const struct instruction *instruction,
			   struct state *state UNUSED)
{
	if (is_conditional(instruction) && map_get(walk->pinned, instruction->address))
		search_of(walk)->escape.meets_pin = true;
	return VISIT_RUN;
}

struct escape escape_of(const struct paths *paths, struct branch branch, const struct map *pinned)
{
	struct search search = search_in(paths);

	search.walk.pinned = pinned;
	search.walk.visit = pinned && pinned->count ? note_pin : NULL;
	search.walk.returned = note_outlook;
	run_other_arm(&search, paths, branch);
	if (search.walk.unsure && search.escape.outlook != OUTLOOK_SUCCESS)
		search.escape.outlook = OUTLOOK_UNKNOWN;
	return search.escape;
}

static enum visit note_arrival(struct walk *walk, const struct instruction *instruction,
			       struct state *state UNUSED)
{
	walk->over |= instruction->address == search_of(walk)->wanted;
	return walk->over ? VISIT_STOP : VISIT_RUN;
}

bool escape_reaches(const struct paths *paths, struct branch branch, uint64_t address)
{
	struct search search = search_in(paths);

	search.wanted = address;
	search.walk.visit = note_arrival;
	run_other_arm(&search, paths, branch);
	return search.walk.over;
}

bool success_reaches(struct paths *paths, const struct block *block, uint64_t address)
{
	struct search search = search_in(paths);
	struct state state;

	block_state_after(&paths->walk, block, ARM_FAILS, &state);
	*state_result(&state) = (struct value){ .term = term_constant(state.terms, 0) };
	search.wanted = address;
	search.walk.visit = note_arrival;
	walk_run(&search.walk, next_address(block->last), &state);
	walk_free(&search.walk);
	return search.walk.over || search.walk.unsure;
}

static enum visit note_landmark(struct walk *walk, const struct instruction *instruction,
				struct state *state)
{
	struct landmarks *landmarks = &search_of(walk)->landmarks;
	struct landmark landmark = { instruction->address, instruction->address, state->nr_facts };
	const struct term *result = state_result(state)->term;

	if (instruction->operation == OP_CALL || is_tail_call(&walk->analysis->code, instruction)) {
		if (jump_target(instruction))
			landmark.kind = jump_target(instruction);
	} else if (instruction->operation == OP_RETURN && !state->depth) {
		landmark.kind = state_knows(state, result, state->goal_size) ?
				low_bytes(result->bits, state->goal_size) : UINT64_MAX;
	} else if (is_conditional_jump(instruction)) {
		struct flags flags = flags_tested(state, instruction);
		const struct term *condition = condition_of(state, &flags, instruction->condition);

		if (condition && (!facts_allow(state, condition) ||
				  !facts_allow(state, term_negate(state->terms, condition))))
			return VISIT_RUN;
		if (condition)
			landmark.kind = term_shape(condition);
	} else {
		return VISIT_RUN;
	}
	/* From here on, each open branch leaves one fact, so their number is the level. */
	if (!landmarks->count) {
		state->nr_facts = 0;
		landmark.level = 0;
	} else if (!landmark.level) {
		landmark.level = 1;
	}
	landmarks->all[landmarks->count++] = landmark;
	walk->over = landmarks->count == MAX_LANDMARKS;
	if (is_conditional_jump(instruction) && landmark.level < MAX_LEVEL)
		return VISIT_RUN;
	return VISIT_STOP;
}

struct landmarks escape_landmarks(const struct paths *paths, struct branch branch)
{
	struct search search = search_in(paths);

	search.walk.visit = note_landmark;
	run_other_arm(&search, paths, branch);
	return search.landmarks;
}

static bool is_holder(const struct state *state, struct value value, uint64_t loaded_at)
{
	if (loaded_at && value.loaded_at && value.loaded_at != loaded_at)
		return false;
	return (state_has_goal(state, value) && value.term->fixed && value.sources) ||
	       (value.loaded_at && value.sources & FROM_ITSELF);
}

uint64_t goal_holders(const struct state *state, uint64_t loaded_at)
{
	uint64_t holders = 0;

	for (unsigned int reg = 0; reg < state->arch->nr_regs; reg++)
		holders |= (uint64_t)is_holder(state, state->regs[reg], loaded_at) << reg;
	for (size_t i = 0; i < state->nr_slots; i++)
		holders |= (uint64_t)is_holder(state, state->slots[i].value, loaded_at) << NR_REGS;
	return holders;
}

static enum visit note_holders(struct walk *walk, const struct instruction *instruction,
			       struct state *state)
{
	struct map *holders = &search_of(walk)->holders;
	uintptr_t before;

	if (!is_conditional(instruction))
		return VISIT_RUN;
	before = (uintptr_t)map_get(holders, instruction->address);
	map_put(holders, instruction->address,
		(void *)((before ? before : UINTPTR_MAX) & (goal_holders(state, 0) | IS_VISITED)));
	return VISIT_RUN;
}

struct map holders_on_all_paths(struct paths *paths)
{
	struct search search = search_in(paths);
	struct terms terms = {};
	struct state state;
	uint64_t address = walk_entry(&search.walk, &terms, &state);

	search.walk.visit = note_holders;
	walk_run(&search.walk, address, &state);
	walk_free(&search.walk);
	terms_free(&terms);
	return search.holders;
}
