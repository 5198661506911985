// SPDX-License-Identifier: GPL-2.0
#include "lib/util.h"
#include "survey.h"

/* No code loads this, so the walk keeps no paths apart. */
#define NO_GOAL 0x9e3779b9

struct surveyor {
	struct walk walk;
	struct survey survey;
	struct map predecessors;	/* the first that was seen */
};

static void add(struct map *map, const struct instruction *instruction)
{
	if (instruction)
		map_put(map, instruction->address, (void *)instruction);
}

static void add_successor(struct surveyor *surveyor, const struct instruction *from, uint64_t to)
{
	const struct instruction *other = map_put(&surveyor->predecessors, to, (void *)from);

	if (other && other != from)
		add(&surveyor->survey.joins, code_at(&surveyor->walk.analysis->code, to));
}

static enum visit note_instruction(struct walk *walk, const struct instruction *instruction,
				   struct state *state)
{
	struct surveyor *surveyor = container_of(walk, struct surveyor, walk);
	enum operation operation = instruction->operation;

	add(&surveyor->survey.reachable, instruction);
	if (instruction->tested.kind != OPERAND_NONE)
		add(&surveyor->survey.comparisons, instruction);
	else if (state->flags.address && (is_conditional(instruction) || operation == OP_SET_IF ||
				     operation == OP_SUBTRACT_BORROW || operation == OP_ADD_CARRY))
		add(&surveyor->survey.comparisons, code_at(&walk->analysis->code, state->flags.address));
	if (operation == OP_JUMP || operation == OP_JUMP_IF)
		add_successor(surveyor, instruction, jump_target(instruction));
	if (operation != OP_JUMP && operation != OP_RETURN && operation != OP_TRAP && operation != OP_SWITCH &&
	    operation != OP_WARN)
		add_successor(surveyor, instruction, next_address(instruction));
	return VISIT_RUN;
}

struct survey survey_of(struct analysis *analysis, const struct node *call,
			const struct untraced *untraced)
{
	const struct evidence evidence = { .call = call, .goal = call };
	struct surveyor surveyor = { .walk = {
		.analysis = analysis,
		.route = ROUTE_ANY,
		.evidence = &evidence,
		.untraced = *untraced,
		.passes_warnings = true,
		.visit = note_instruction,
	} };
	struct terms terms = {};
	struct state state;
	uint64_t address = walk_entry(&surveyor.walk, &terms, &state);

	state.goal = NO_GOAL;
	state.goal_size = sizeof(state.goal);
	if (address)
		walk_run(&surveyor.walk, address, &state);
	walk_free(&surveyor.walk);
	terms_free(&terms);
	map_free(&surveyor.predecessors, NULL);
	return surveyor.survey;
}

void survey_free(struct survey *survey)
{
	map_free(&survey->reachable, NULL);
	map_free(&survey->comparisons, NULL);
	map_free(&survey->joins, NULL);
}
