/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions that end a block: where the walker's constraints apply. */
#ifndef KRETSTACK_ANALYSIS_TRANSFER_H
#define KRETSTACK_ANALYSIS_TRANSFER_H

#include "walk.h"

/* If @instruction ends the current block, runs it, reaches what follows and returns true. */
bool transfer(struct walk *walk, const struct instruction *instruction, struct state *state);
/* The same if the current block is another function, which a jump has led to. */
bool transfer_tail_call(struct walk *walk, struct state *state);
/* For a walk that begins just after its first call. Returns how many steps that takes. */
size_t transfer_resume(struct walk *walk, struct state *state);

/* Runs a @conditional jump or move as if it went one way. Returns the next address. */
uint64_t take_arm(struct state *state, const struct instruction *conditional, enum arm arm);

/* The bit of a value's sources that stands for @function, which it adds if need be. */
uint64_t untraced_source(struct untraced *untraced, uint64_t function);

#endif
