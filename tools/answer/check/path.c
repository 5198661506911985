// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "lib/util.h"
#include "path.h"

#define MAX_STEPS (1U << 19)

struct follower {
	struct path *path;
	const struct exploration *anywhere;
	struct machine machine;
	uint32_t flags_from;
	bool preempted;			/* the next call is the one that keeps all registers */
	const struct node *last;	/* as in struct path_step */
	const struct node *next;	/* of the jump that is to come, or NULL */
};

static const struct node *first_branch(const struct node *node)
{
	while (node && (node->kind != KS_NODE_BRANCH || node->size < sizeof(struct ks_rec_branch)))
		node = node_next_sibling(node);
	return node;
}

static struct location location_of(const struct machine *machine, const struct operand *operand)
{
	struct location location = { .reg = NO_REG };

	if (operand->kind == OPERAND_REGISTER) {
		location.reg = operand->reg;
	} else if (operand->kind == OPERAND_MEMORY && operand->reg != NO_REG && !operand->indexed &&
		   machine->regs[operand->reg].on_stack) {
		location.on_stack = true;
		location.offset = (int64_t)(machine->regs[operand->reg].bits + operand->number);
		location.shared = location.offset >= machine->shared_from;
	}
	return location;
}

struct value location_value(const struct machine *machine, struct location location)
{
	if (location.reg != NO_REG)
		return machine->regs[location.reg];
	return location.on_stack ? machine_load(machine, location.offset) : value_unknown(FROM_MEMORY);
}

static struct path_step *add_step(struct follower *follower, const struct instruction *instruction,
				  uint64_t address)
{
	struct path *path = follower->path;

	path->steps = xgrow(path->steps, path->nr_steps, sizeof(*path->steps));
	path->steps[path->nr_steps] = (struct path_step){
		.instruction = instruction,
		.address = address,
		.after = follower->last,
		.to = location_of(&follower->machine, &instruction->to),
		.from = location_of(&follower->machine, &instruction->from),
		.flags_from = follower->flags_from,
	};
	return &path->steps[path->nr_steps++];
}

/* Returns where it led. */
static uint64_t take_branch(struct follower *follower, const struct instruction *instruction)
{
	const struct ks_rec_branch *branch = follower->next->bytes;
	bool taken = branch->to != branch->from + instruction->length;
	struct path *path = follower->path;

	add_step(follower, instruction, branch->from);
	if (lowers_preempt_count(path->steps[follower->flags_from].instruction))
		follower->preempted = !can_hold(&follower->machine, instruction, taken);
	else if (can_hold(&follower->machine, instruction, !taken))
		path->choices[path->nr_choices++ % MAX_CHOICES] =
			(struct choice){ path->nr_steps - 1, branch, follower->machine };

	machine_assume(&follower->machine, instruction, taken);
	follower->last = follower->next;
	follower->next = first_branch(node_next_sibling(follower->next));
	return branch->to;
}

/* If the errno goes through a cmov, it is not on the side that has another constant. */
static enum arm arm_of(const struct machine *machine, const struct path_step *step)
{
	struct value old = location_value(machine, step->to);
	struct value new = location_value(machine, step->from);

	if (!can_hold(machine, step->instruction, true))
		return ARM_OLD;
	if (!can_hold(machine, step->instruction, false))
		return ARM_NEW;
	if (old.known && new.known)
		return ARM_EITHER_CONSTANT;
	if (old.known && !machine_has_errno(machine, old))
		return ARM_NEW;
	return new.known && !machine_has_errno(machine, new) ? ARM_OLD : ARM_EITHER;
}

static void run(struct follower *follower, const struct instruction *instruction, uint64_t address)
{
	struct machine *machine = &follower->machine;
	struct path_step *step;

	if (follower->preempted && instruction->operation != OP_JUMP) {
		follower->preempted = false;
		if (instruction->operation == OP_CALL)
			return;
	}

	step = add_step(follower, instruction, address);
	if (instruction->operation == OP_MOVE_IF)
		step->arm = arm_of(machine, step);
	if (instruction->operation != OP_JUMP && instruction->operation != OP_RETURN)
		run_instruction(machine, instruction);
	if (instruction->writes_flags)
		follower->flags_from = follower->path->nr_steps - 1;
	step->gives_errno = machine_has_errno(machine, location_value(machine, step->to));
}

static bool is_next_branch(const struct follower *follower, uint64_t address)
{
	const struct ks_rec_branch *branch = follower->next ? follower->next->bytes : NULL;

	return branch && branch->from == address;
}

/* A jump out of the function is a tail call if the frame is gone, and else one through a table. */
static bool leave(struct follower *follower, uint64_t address)
{
	const struct value *sp = &follower->machine.regs[RSP];

	if (program_returns_at(follower->anywhere->program, address))
		return true;
	follower->path->tail_call = true;
	return sp->on_stack && !sp->bits;
}

/* Returns true at the function's return, and false where the code and the jumps disagree. */
static bool follow(struct follower *follower, uint64_t address)
{
	static const struct instruction none = { .operation = OP_NOTHING };
	struct program *program = follower->anywhere->program;
	struct path *path = follower->path;

	path->nr_steps = 0;
	path->nr_choices = 0;
	path->tail_call = false;
	follower->flags_from = 0;
	add_step(follower, &none, 0);

	while (program_has(program, address)) {
		const struct instruction *instruction = program_at(program, address);

		if (!instruction || path->nr_steps == MAX_STEPS)
			return false;
		if (instruction->operation == OP_JUMP_IF) {
			if (!is_next_branch(follower, address))
				return false;
			address = take_branch(follower, instruction);
			continue;
		}

		run(follower, instruction, address);
		if (instruction->operation == OP_RETURN)
			return true;
		if (instruction->operation == OP_JUMP)
			address = jump_target(instruction);
		else
			address += instruction->length;
	}
	return path->nr_steps > 1 && leave(follower, address);
}

/* Goes on from the next jump that was seen, with what holds there on any path. */
static bool follow_after_gap(struct follower *follower)
{
	const struct ks_rec_branch *branch = follower->next->bytes;
	const struct machine *machine = exploration_at(follower->anywhere, branch->from);
	const struct node *first = follower->next;
	bool returned = false;

	follower->path->has_gap = true;
	if (machine) {
		follower->machine = *machine;
		returned = follow(follower, branch->from);
	}
	if (follower->next == first)
		follower->next = first_branch(node_next_sibling(first));
	return returned;
}

void path_follow(struct path *path, const struct node *call, const struct exploration *anywhere)
{
	struct follower follower = {
		.path = path,
		.anywhere = anywhere,
		.last = call,
		.next = first_branch(node_first_child(call)),
	};
	const struct machine *machine = &follower.machine;
	struct value result;

	*path = (struct path){ .choices = xcalloc(MAX_CHOICES, sizeof(*path->choices)) };
	machine_init(&follower.machine, call->raw);
	path->returned = follow(&follower, anywhere->program->record->address);
	while (follower.next)
		path->returned = follow_after_gap(&follower);
	if (path->tail_call)
		return;

	/* Any other constant means that the code was misread. */
	result = machine->regs[RAX];
	path->constant = machine_has_errno(machine, result);
	if (result.known >= sizeof(uint32_t) && !path->constant)
		path->returned = false;
}

void path_free(struct path *path)
{
	free(path->steps);
	free(path->choices);
}

const struct choice *path_choice(const struct path *path, size_t age)
{
	if (age >= path->nr_choices || age >= MAX_CHOICES)
		return NULL;
	return &path->choices[(path->nr_choices - 1 - age) % MAX_CHOICES];
}
