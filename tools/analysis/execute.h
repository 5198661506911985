/* SPDX-License-Identifier: GPL-2.0 */
/* What each instruction does to the abstract state. */
#ifndef KRETSTACK_ANALYSIS_EXECUTE_H
#define KRETSTACK_ANALYSIS_EXECUTE_H

#include "state.h"

/* The value of one of @instruction's operands, before it runs. */
struct value operand_value(const struct state *state, const struct instruction *instruction,
			   const struct operand *operand);

/* Those that @instruction's condition is about, before it runs. */
struct flags flags_tested(const struct state *state, const struct instruction *instruction);

/* For all but jumps, calls and returns. The condition of a move or a comparison is taken to hold. */
void execute(struct state *state, const struct instruction *instruction);
/* The same for one whose condition fails. */
void execute_otherwise(struct state *state, const struct instruction *conditional);
/* A call that is not followed. It changes the registers in @clobbers, and gives @result. */
void execute_call(struct state *state, const struct instruction *call, uint64_t clobbers,
		  struct value result);

/* A call that is followed, and the return from it, which gives the address to go on at. */
void execute_enter(struct state *state, const struct instruction *instruction,
		   const struct invocation *call);
uint64_t execute_return(struct state *state);

#endif
