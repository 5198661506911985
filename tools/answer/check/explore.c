// SPDX-License-Identifier: GPL-2.0
/* Constant propagation. Ways are joined at each jump, which bounds the work in loops. */
#include <stdlib.h>

#include "explore.h"
#include "lib/util.h"

struct jump {
	uint64_t address;
	struct machine machine;
	struct jump *next;		/* in the queue */
	bool queued;
};

struct queue {
	struct jump *first;
	struct jump *last;
};

static void arrive(struct exploration *exploration, struct queue *queue, uint64_t address,
		   const struct machine *machine)
{
	struct jump *jump = map_get(&exploration->jumps, address);

	if (!jump) {
		jump = xmemdup(&(struct jump){ .address = address, .machine = *machine },
			       sizeof(*jump));
		map_put(&exploration->jumps, address, jump);
	} else if (!machine_join(&jump->machine, machine) || jump->queued) {
		return;
	}

	jump->queued = true;
	jump->next = NULL;
	if (queue->first)
		queue->last->next = jump;
	else
		queue->first = jump;
	queue->last = jump;
}

static void note_return(struct exploration *exploration, const struct machine *machine)
{
	if (!machine_has_errno(machine, machine->regs[RAX]))
		exploration->result_can_differ = true;
}

/* Runs from where a jump has led, up to the next jump. */
static void run_block(struct exploration *exploration, struct queue *queue, uint64_t address,
		      struct machine *machine)
{
	struct program *program = exploration->program;
	const struct instruction *instruction;

	if (program_returns_at(program, address))
		note_return(exploration, machine);
	else if (!program_has(program, address))
		exploration->result_can_differ = true;

	/* The code may end after a call that does not return. */
	for (; (instruction = program_at(program, address)); address += instruction->length) {
		switch (instruction->operation) {
		case OP_RETURN:
			note_return(exploration, machine);
			return;
		case OP_JUMP:
		case OP_JUMP_IF:
			arrive(exploration, queue, address, machine);
			return;
		case OP_TRAP:
			return;
		default:
			run_instruction(machine, instruction);
		}
	}
}

static bool is_pinned_to(const struct exploration *exploration, const struct jump *jump,
			 const struct instruction *instruction, bool taken)
{
	const struct ks_rec_branch *pin;

	if (!exploration->pinned)
		return false;
	pin = map_get(exploration->pinned, jump->address);
	return pin && (pin->to != jump->address + instruction->length) == taken &&
	       can_hold(&jump->machine, instruction, taken);
}

static void go(struct exploration *exploration, struct queue *queue, const struct jump *jump,
	       bool taken)
{
	const struct instruction *instruction = program_at(exploration->program, jump->address);
	uint64_t to = taken ? jump_target(instruction) : jump->address + instruction->length;
	struct machine machine = jump->machine;
	bool possible = taken;

	if (instruction->operation == OP_JUMP_IF)
		possible = !is_pinned_to(exploration, jump, instruction, !taken) &&
			   machine_assume(&machine, instruction, taken);
	if (possible)
		run_block(exploration, queue, to, &machine);
}

void explore(struct exploration *exploration, uint64_t address, const struct machine *machine)
{
	struct machine first = *machine;
	struct queue queue = {};

	run_block(exploration, &queue, address, &first);
	while (queue.first && (exploration->exhaustive || !exploration->result_can_differ)) {
		struct jump *jump = queue.first;

		queue.first = jump->next;
		jump->queued = false;
		go(exploration, &queue, jump, true);
		go(exploration, &queue, jump, false);
	}
}

const struct machine *exploration_at(const struct exploration *exploration, uint64_t address)
{
	const struct jump *jump = map_get(&exploration->jumps, address);

	return jump ? &jump->machine : NULL;
}

void exploration_free(struct exploration *exploration)
{
	map_free(&exploration->jumps, free);
}
