/* SPDX-License-Identifier: GPL-2.0 */
/* What machine.c and step.c share. */
#ifndef KRETSTACK_ANALYSIS_STATE_H
#define KRETSTACK_ANALYSIS_STATE_H

#include "machine.h"

#define WORD 8

static const struct flags unknown_flags = { .operation = OP_OTHER, .reg = NO_REG };

static inline uint64_t low_bytes(uint64_t bits, unsigned int size)
{
	return size < WORD ? bits & ((1ULL << 8 * size) - 1) : bits;
}

static inline int64_t extend_sign(uint64_t bits, unsigned int size)
{
	unsigned int unused = size && size < WORD ? 64 - 8 * size : 0;

	return (int64_t)(bits << unused) >> unused;
}

/* The offset is as for machine_load(). */
void machine_store(struct machine *machine, int64_t offset, struct value value);
/* Notes that other code has @value, which may be an address on the stack. */
void machine_share(struct machine *machine, struct value value);

/* Whether @condition would hold if @left had been the first operand. */
bool flags_hold(const struct flags *flags, uint64_t left, enum condition condition);

#endif
