/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a jump through a table into the comparisons that a compiler makes of a switch without one. */
#ifndef KRETSTACK_ANALYSIS_CASES_H
#define KRETSTACK_ANALYSIS_CASES_H

#include "state.h"

/* Where those begin for the OP_SWITCH that @state is about to run; 0 if its table or its bound is not known. */
uint64_t cases_of(struct code *code, const struct state *state, const struct instruction *dispatch);

#endif
