// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "execute.h"
#include "lib/util.h"
#include "stream/syscall.h"
#include "transfer.h"

#define MAX_INSTRUCTIONS	300000
#define MAX_BLOCKS		12000

/* The first argument that has no register is above the return address. */
static void add_stack_arguments(struct state *state, const struct invocation *call)
{
	const struct arch *arch = state->arch;

	for (unsigned int i = arch->nr_arguments; i < KS_MAX_ARGS; i++)
		state_store(state, (struct slot){
			(int32_t)(arch->call_pushes + WORD * (i - arch->nr_arguments)), WORD, true,
			state_value(state, term_argument(state->terms, call, i), FROM_ARGUMENT),
		});
}

static void add_arguments(struct state *state, const struct invocation *call, uint64_t body,
			  const struct probe *probe)
{
	const uint8_t *regs = state->arch->arguments;

	/* A system call's wrapper is given the pt_regs, here with its ABI's word: see syscall_argument(). */
	if (probe->syscall) {
		state->regs[regs[0]].term = term_intern(state->terms, &(struct term){
			.kind = TERM_UNKNOWN, .size = WORD, .call = call,
			.number = syscall_is_32_bit(probe->function) ? 4 : WORD,
		});
		return;
	}
	for (unsigned int i = 0; i < state->arch->nr_arguments; i++) {
		state->regs[regs[i]] = state_value(state, term_argument(state->terms, call, i),
						   FROM_ARGUMENT);
		term_note_register(state->regs[regs[i]].term, regs[i], body);
	}
	add_stack_arguments(state, call);
}

uint64_t walk_entry(const struct walk *walk, struct terms *terms, struct state *state)
{
	const struct evidence *evidence = walk->evidence;
	const struct node *call = evidence->call;
	const struct step *first = evidence->steps;
	struct invocation invocation = { .function = node_address(call),
					 .node = walk->ignores_arguments ? NULL : call };
	struct callee callee = code_callee(&walk->analysis->code, invocation.function);
	unsigned int size = node_result_size(evidence->goal);
	bool at_entry = evidence->from_start || walk->route == ROUTE_ANY;

	state_init(state, code_arch(&walk->analysis->code), terms, evidence->goal->raw,
		   size && size < 4 ? size : 4, at_entry);
	state->goal = low_bytes(state->goal, state->goal_size);
	state->blind = walk->route == ROUTE_ANY;
	if (at_entry) {
		add_arguments(state, &invocation, callee.body, call->probe);
		return callee.site == ENTRY_NONE ? 0 : callee.body;
	}
	for (unsigned int reg = 0; reg < state->arch->nr_regs; reg++)
		state->regs[reg].sources = FROM_MEMORY;
	return first->kind == STEP_CALL ? step_return(first, 0) : first->address;
}

static uint64_t add_holder(uint64_t key, const struct state *state, struct value value)
{
	if (!state_has_goal(state, value) || !(value.sources || state->blind))
		return 2 * key;
	/* Zeroes are loaded in too many places to keep them all apart. */
	return map_mix(key, state->goal && !state->blind ? value.loaded_at + 1 : 1);
}

static uint64_t key_of(uint64_t address, size_t done, const struct state *state)
{
	const struct arch *arch = state->arch;
	uint64_t key = map_mix(map_mix(0, address), done), in_slots = 0;

	for (unsigned int depth = 1; depth <= state->depth; depth++)
		key = map_mix(key, state->frames[depth].return_address);
	for (size_t i = 0; i < state->nr_slots && state->goal; i++)
		in_slots |= add_holder(0, state, state->slots[i].value);
	for (unsigned int reg = 0; reg < state->arch->nr_regs; reg++)
		if (state->goal || reg == arch->result || !(arch->caller_saved & REG_BIT(reg)))
			key = add_holder(key, state, state->regs[reg]);
	return map_mix(key, in_slots);
}

/*
 * A search for one path goes deep first. Otherwise the earliest block comes first, so that the
 * paths to a block have met before it is run.
 */
static void make_pending(struct walk *walk, struct block *block)
{
	struct block **link = &walk->pending;

	while (!walk->returned && *link &&
	       ((*link)->done < block->done ||
		((*link)->done == block->done && (*link)->address < block->address)))
		link = &(*link)->next_pending;
	block->next_pending = *link;
	block->pending = true;
	*link = block;
}

/* Returns true if the block has to be run again. */
static bool enter(struct block *block, const struct edge *edge, const struct state *state)
{
	uint64_t identity = block->state.identity;

	if (edge && edge == block->only_entry) {
		block->state = *state;
		block->state.identity = identity;
		return true;
	}
	block->only_entry = NULL;
	return state_join(&block->state, state, identity);
}

/* The arms of an OP_COMPARE_IF stay apart up to the jump that tells them apart. */
static uint64_t unused_flags(const struct walk *walk, const struct state *state)
{
	const struct instruction *last = walk->current ? walk->current->last : NULL;

	if (state->flags.kind != FLAGS_FIXED || (last && last->operation != OP_COMPARE_IF && last->operation != OP_MOVE_IF))
		return 0;
	return state->flags.right->bits + 1;
}

void walk_reach(struct walk *walk, enum arm arm, uint64_t address, size_t done, const struct state *state)
{
	struct edge *edge = walk->current ? &walk->current->edges[arm] : NULL;
	uint64_t key = map_mix(key_of(address, done, state), unused_flags(walk, state));
	struct block *block = map_get(&walk->by_key, key);
	bool changed = true;

	if (walk->captured) {
		walk->captured[arm] = *state;
		return;
	}
	walk->kept |= state->kept;
	if (block) {
		changed = enter(block, edge, state);
	} else {
		block = xmemdup(&(struct block){ .address = address, .done = done, .state = *state,
						 .only_entry = edge }, sizeof(*block));
		block->state.identity = ++state->terms->nr_identities;
		map_put(&walk->by_key, key, block);
		walk->blocks = xgrow(walk->blocks, walk->nr_blocks, sizeof(struct block *));
		walk->blocks[walk->nr_blocks++] = block;
	}
	if (edge)
		edge->to = block;
	if (changed && !block->pending)
		make_pending(walk, block);
}

static void run_block(struct walk *walk, struct block *block)
{
	struct state state = block->state;
	uint64_t address = block->address;

	walk->current = block;
	block->last = NULL;
	block->step = NULL;
	block->returns = false;
	block->edges[ARM_FAILS] = (struct edge){};
	block->edges[ARM_HOLDS] = (struct edge){};
	if (transfer_tail_call(walk, &state))
		return;

	for (; walk->budget; walk->budget--) {
		const struct instruction *instruction = code_at(&walk->analysis->code, address);
		enum visit visit;

		if (!instruction) {
			walk->lacks_code = true;
			break;
		}
		block->last = instruction;
		address = next_address(instruction);
		visit = walk->visit ? walk->visit(walk, instruction, &state) : VISIT_RUN;
		if (visit == VISIT_STOP || (visit == VISIT_RUN && transfer(walk, instruction, &state)))
			return;
		if (visit == VISIT_RUN)
			execute(&state, instruction);
	}
	walk->unsure = true;
}

static void run_pending(struct walk *walk)
{
	walk->budget = MAX_INSTRUCTIONS;
	while (walk->pending && !walk->over) {
		struct block *block = walk->pending;

		if (!walk->budget-- || walk->nr_blocks > MAX_BLOCKS) {
			walk->unsure = true;
			return;
		}
		walk->pending = block->next_pending;
		block->pending = false;
		run_block(walk, block);
	}
}

void walk_run(struct walk *walk, uint64_t address, const struct state *state)
{
	struct state start = *state;
	size_t done = 0;

	start.blind = walk->route == ROUTE_ANY;
	if (!start.blind && !walk->evidence->from_start && walk->evidence->steps->kind == STEP_CALL)
		done = transfer_resume(walk, &start);
	walk_reach(walk, ARM_FAILS, address, done, &start);
	run_pending(walk);
}

void walk_run_arm(struct walk *walk, const struct instruction *conditional, enum arm arm,
		  const struct state *state)
{
	struct state start = *state;

	start.blind = true;
	walk_run(walk, take_arm(&start, conditional, arm), &start);
}

void walk_free(struct walk *walk)
{
	map_free(&walk->by_key, free);
	free(walk->blocks);
}

bool block_state_at(const struct walk *walk, const struct block *block, uint64_t address,
		    struct state *state)
{
	*state = block->state;
	for (uint64_t at = block->address; block->last && at != address;) {
		const struct instruction *instruction = code_at(&walk->analysis->code, at);

		if (instruction == block->last)
			return false;
		execute(state, instruction);
		at = next_address(instruction);
	}
	return block->last;
}

void block_state_after(struct walk *walk, const struct block *block, enum arm arm, struct state *state)
{
	struct state captured[NR_ARMS] = { block->state, block->state };
	struct block copy = *block;

	walk->captured = captured;
	walk->budget = MAX_INSTRUCTIONS;
	run_block(walk, &copy);
	walk->captured = NULL;
	walk->current = NULL;
	*state = captured[arm];
}
