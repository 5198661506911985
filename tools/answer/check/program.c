// SPDX-License-Identifier: GPL-2.0
#include "program.h"

void program_init(struct program *program, const struct ks_rec_code *record)
{
	*program = (struct program){ .record = record };
	code_add(&program->code, record->address, record->bytes, record->size);
	code_add(&program->code, record->cold_address, record->bytes + record->size,
		 record->cold_size);
}

void program_free(struct program *program)
{
	code_free(&program->code);
}

bool program_has(const struct program *program, uint64_t address)
{
	const struct ks_rec_code *record = program->record;

	return address - record->address < record->size ||
	       address - record->cold_address < record->cold_size;
}

const struct instruction *program_at(struct program *program, uint64_t address)
{
	return program_has(program, address) ? code_at(&program->code, address) : NULL;
}

bool program_returns_at(const struct program *program, uint64_t address)
{
	return address && address == program->record->return_thunk;
}

/* It is the only per-CPU variable that is decremented and then tested. */
bool lowers_preempt_count(const struct instruction *instruction)
{
	return instruction->operation == OP_OTHER && instruction->to.per_cpu &&
	       instruction->from.kind == OPERAND_NONE && instruction->writes_flags;
}

/* The errno is known to have been returned, so a variable that holds it is taken to keep it. */
static void run_call(struct machine *machine)
{
	const struct machine before = *machine;

	machine_call(machine, value_unknown(FROM_UNSEEN));
	for (size_t i = 0; i < before.nr_slots; i++)
		if (machine_has_errno(machine, before.slots[i].value))
			machine->slots[i] = before.slots[i];
}

void run_instruction(struct machine *machine, const struct instruction *instruction)
{
	if (instruction->operation == OP_CALL)
		run_call(machine);
	else if (instruction->operation != OP_TRAP)
		machine_step(machine, instruction);

	/* What an unlock calls to be preempted keeps all registers, so it is best left out. */
	if (lowers_preempt_count(instruction))
		machine->flags = (struct flags){
			.operation = OP_COMPARE,
			.reg = NO_REG,
			.size = instruction->to.size,
			.left = machine_number(machine, 1, 0),
		};
}

bool can_hold(const struct machine *machine, const struct instruction *conditional, bool holds)
{
	struct machine copy = *machine;

	return machine_assume(&copy, conditional, holds);
}
