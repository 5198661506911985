/* SPDX-License-Identifier: GPL-2.0 */
/* One function's code, as the module has sent it. */
#ifndef KRETSTACK_ANSWER_CHECK_PROGRAM_H
#define KRETSTACK_ANSWER_CHECK_PROGRAM_H

#include "answer/flow/code.h"
#include "answer/flow/machine.h"
#include "stream/model.h"

struct program {
	const struct ks_rec_code *record;
	struct code code;
};

void program_init(struct program *program, const struct ks_rec_code *record);
void program_free(struct program *program);

bool program_has(const struct program *program, uint64_t address);
/* NULL outside the function, and for bytes that are no instruction. */
const struct instruction *program_at(struct program *program, uint64_t address);
/* Is a jump to @address, outside the function, a return? If not, it is a tail call. */
bool program_returns_at(const struct program *program, uint64_t address);

bool lowers_preempt_count(const struct instruction *instruction);

/* Runs anything but a jump or a return. */
void run_instruction(struct machine *machine, const struct instruction *instruction);
bool can_hold(const struct machine *machine, const struct instruction *conditional, bool holds);

#endif
