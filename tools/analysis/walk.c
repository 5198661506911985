// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "lib/util.h"
#include "walk.h"

#include <uapi/kretstack_value.h>

#define MAX_INSTRUCTIONS	300000
#define MAX_PLACES		20000
#define ENDBR_LENGTH		4
#define FENTRY_LENGTH		5

/* Where ways meet: an address, with so many steps done and the errno in the same registers. */
struct place {
	struct place *next;	/* while it is pending */
	bool pending;
	bool fails;		/* it can lead to a return of the errno */
	uint64_t address;
	size_t done;
	struct machine machine;
};

struct edge {
	struct place *from;
	const struct place *to;
};

uint64_t function_body(struct code *code, uint64_t function, bool *probed)
{
	const struct instruction *first = code_at(code, function);

	if (first && first->operation == OP_NOTHING && first->length == ENDBR_LENGTH) {
		function += ENDBR_LENGTH;
		first = code_at(code, function);
	}
	*probed = false;
	if (!first || first->length != FENTRY_LENGTH ||
	    (first->operation != OP_CALL && first->operation != OP_NOTHING))
		return 0;
	*probed = first->operation == OP_CALL;
	return function + FENTRY_LENGTH;
}

static uint64_t place_key(uint64_t address, size_t done, const struct machine *machine)
{
	static const enum reg lasting[] = { RAX, RBX, RBP, R12, R13, R14, R15 };
	uint64_t holders = 0;

	for (size_t i = 0; i < machine->nr_slots; i++)
		holders |= machine_has_errno(machine, machine->slots[i].value);
	for (size_t i = 0; i < ARRAY_SIZE(lasting); i++)
		holders = holders << 1 | machine_has_errno(machine, machine->regs[lasting[i]]);
	return address ^ (uint64_t)done << 40 ^ holders << 56;
}

static void reach(struct walk *walk, uint64_t address, size_t done, const struct machine *machine)
{
	uint64_t key = place_key(address, done, machine);
	struct place *place = map_get(&walk->places, key);
	bool changed = !place || machine_join(&place->machine, machine);

	walk->kept |= machine->kept;
	if (!place) {
		place = xmemdup(&(struct place){ .address = address, .done = done, .machine = *machine },
				sizeof(*place));
		map_put(&walk->places, key, place);
	}
	if (walk->current) {
		walk->edges = xgrow(walk->edges, walk->nr_edges, sizeof(*walk->edges));
		walk->edges[walk->nr_edges++] = (struct edge){ walk->current, place };
	}
	if (!changed || place->pending)
		return;
	place->pending = true;
	place->next = walk->pending;
	walk->pending = place;
}

static bool can_be(struct value value, struct value actual)
{
	unsigned int size = value.known < actual.known ? value.known : actual.known;

	return !size || !((value.bits ^ actual.bits) << (64 - 8 * size));
}

static void leave(struct walk *walk, size_t done, const struct machine *machine)
{
	struct value result = machine->regs[RAX];

	if (walk->route != ROUTE_ANY && (done < walk->nr_steps || !can_be(result, walk->returned)))
		return;
	walk->returns = true;
	walk->current->fails |= result.sources != 0;
	walk->sources |= result.sources;
	walk->kept |= machine->kept;
	walk->may_store |= machine->may_store;
	walk->may_not_store |= !machine->must_store;
	if (walk->any_errno && result.known >= sizeof(uint32_t) && ks_is_errno((int32_t)result.bits))
		return;
	if (!machine_has_errno(machine, result) && !(result.sources & walk->ignored))
		walk->other_result = true;
}

static void make_call(struct machine *machine, const struct step *step)
{
	struct value result = step->result;

	if (step->handed != NO_REG)
		machine->kept |= machine->regs[step->handed].sources;
	for (enum reg reg = 0; step->may_echo && reg < NR_ARGUMENT_REGS; reg++)
		machine->kept |= machine->regs[reg].sources;
	if (step->echoes)
		result.sources = machine->regs[step->handed].sources ?: FROM_MEMORY;
	machine_call(machine, result);
}

/* With ROUTE_ANY, all that is known of a call is whether it returns its argument. */
static void make_any_call(const struct walk *walk, struct machine *machine, uint64_t site,
			  uint64_t callee)
{
	struct value result = value_unknown(FROM_UNSEEN);

	for (const struct step *step = walk->steps; step < walk->steps + walk->nr_steps; step++)
		if (step->echoes && step->site == site && (site || step->callee == callee))
			result = machine->regs[step->handed];
	machine_call(machine, result);
}

/* What is called through a pointer can nearly always be probed. */
static bool is_probed(struct walk *walk, uint64_t target)
{
	bool probed = true;

	if (target)
		function_body(walk->code, target, &probed);
	return probed;
}

static bool has_no_frame(const struct machine *machine)
{
	return machine->regs[RSP].on_stack && !machine->regs[RSP].bits;
}

static void call(struct walk *walk, const struct instruction *instruction, uint64_t site,
		 size_t done, struct machine *machine)
{
	const struct instruction *next = code_at(walk->code, site);

	/* A return thunk against speculation calls code that returns for it. */
	if (has_no_frame(machine) && next && next->operation == OP_TRAP) {
		leave(walk, done, machine);
	} else if (walk->route != ROUTE_ANY && done < walk->nr_steps &&
		   walk->steps[done].site == site) {
		make_call(machine, &walk->steps[done]);
		reach(walk, site, done + 1, machine);
	} else if (walk->route != ROUTE_EXACT || !is_probed(walk, jump_target(instruction))) {
		make_any_call(walk, machine, site, 0);
		reach(walk, site, done, machine);
	}
}

/* Code of the function's own can begin with a call too, but not with one that goes to ftrace. */
static bool is_probed_function(const struct walk *walk, uint64_t target)
{
	const struct instruction *first = code_at(walk->code, target);
	bool probed;

	if (target - walk->function < walk->size && target != walk->function)
		return false;
	if (first && first->operation == OP_CALL && function_body(walk->code, jump_target(first), &probed))
		return false;
	return function_body(walk->code, target, &probed) && probed;
}

/* Other jumps are followed, be they to a cold part, a thunk or a function that has no probe. */
static void jump(struct walk *walk, uint64_t target, size_t done, struct machine *machine)
{
	const struct step *last = done + 1 == walk->nr_steps ? &walk->steps[done] : NULL;

	if (target && !(has_no_frame(machine) && is_probed_function(walk, target))) {
		reach(walk, target, done, machine);
	} else if (!has_no_frame(machine)) {
		walk->unsure = true;
	} else if (walk->route != ROUTE_ANY && last && !last->site) {
		make_call(machine, last);
		leave(walk, done + 1, machine);
	} else if (walk->route != ROUTE_EXACT) {
		make_any_call(walk, machine, 0, target);
		leave(walk, done, machine);
	}
}

static void branch(struct walk *walk, const struct instruction *instruction, uint64_t next,
		   size_t done, struct machine *machine)
{
	struct machine taken = *machine;

	if (machine_assume(&taken, instruction, true))
		jump(walk, jump_target(instruction), done, &taken);
	if (machine_assume(machine, instruction, false))
		reach(walk, next, done, machine);
}

/* Runs up to the next transfer of control. */
static void run_from(struct walk *walk, const struct place *place)
{
	struct machine machine = place->machine;
	uint64_t address = place->address;

	for (; walk->budget; walk->budget--) {
		const struct instruction *instruction = code_at(walk->code, address);
		enum visit visit;

		if (!instruction) {
			walk->lacks_code = true;
			break;
		}
		address += instruction->length;
		visit = walk->visit ? walk->visit(walk, instruction, address, &machine) : VISIT_RUN;
		if (visit == VISIT_STOP)
			return;
		if (visit == VISIT_SKIP)
			continue;
		switch (instruction->operation) {
		case OP_TRAP:
			return;
		case OP_RETURN:
			leave(walk, place->done, &machine);
			return;
		case OP_CALL:
			call(walk, instruction, address, place->done, &machine);
			return;
		case OP_JUMP:
			jump(walk, jump_target(instruction), place->done, &machine);
			return;
		case OP_JUMP_IF:
			branch(walk, instruction, address, place->done, &machine);
			return;
		default:
			machine_step(&machine, instruction);
		}
	}
	walk->unsure = true;
}

static void mark_failing_ways(struct walk *walk)
{
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = walk->nr_edges; i--;) {
			changed |= walk->edges[i].to->fails && !walk->edges[i].from->fails;
			walk->edges[i].from->fails |= walk->edges[i].to->fails;
		}
	}
}

void walk_run(struct walk *walk, uint64_t address, size_t done, const struct machine *machine)
{
	walk->budget = MAX_INSTRUCTIONS;
	reach(walk, address, done, machine);
	while (walk->pending && !(walk->route == ROUTE_ANY && walk->other_result)) {
		struct place *place = walk->pending;

		if (!walk->budget-- || walk->places.count > MAX_PLACES) {
			walk->unsure = true;
			return;
		}
		walk->pending = place->next;
		place->pending = false;
		walk->current = place;
		run_from(walk, place);
	}
	if (walk->route != ROUTE_ANY)
		mark_failing_ways(walk);
}

bool walk_after(const struct walk *walk, size_t index, struct machine *machine)
{
	bool found = false;

	for (size_t i = 0; i < walk->places.capacity; i++) {
		const struct place *place = walk->places.slots[i].value;

		if (!place || !place->fails || place->address != walk->steps[index].site ||
		    place->done != index + 1)
			continue;
		if (found)
			machine_join(machine, &place->machine);
		else
			*machine = place->machine;
		found = true;
	}
	return found;
}

void walk_free(struct walk *walk)
{
	map_free(&walk->places, free);
	free(walk->edges);
}
