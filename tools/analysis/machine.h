/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is known of the registers and the stack at one place in a function. It follows one
 * number, the errno, and keeps for each value the ways in which it could have become that.
 */
#ifndef KRETSTACK_ANALYSIS_MACHINE_H
#define KRETSTACK_ANALYSIS_MACHINE_H

#include "instruction.h"

enum provenance {
	FROM_ITSELF	= 1 << 0,	/* a constant, or arithmetic */
	FROM_MEMORY	= 1 << 1,
	FROM_ARGUMENT	= 1 << 2,
	FROM_UNSEEN	= 1 << 3,	/* a call that is not in the tree */
	FROM_CALLEE	= 1 << 4,	/* and a higher bit for each further callee */
};

#define FROM_CALLEES	(~(uint32_t)(FROM_CALLEE - 1))
#define MAX_SLOTS	16

struct value {
	uint64_t bits;
	uint32_t sources;	/* enum provenance; 0 if it cannot be the errno */
	uint8_t known;		/* how many of its low bytes @bits has */
	bool on_stack;		/* it is an address, @bits from where the stack began */
};

struct slot {
	int64_t offset;
	struct value value;
};

/* The instruction that last set the flags. */
struct flags {
	enum operation operation;	/* OP_COMPARE, OP_TEST, or OP_OTHER if they are unknown */
	enum reg reg;			/* that still holds @left, or NO_REG */
	uint8_t size;
	struct value left;
	uint64_t right;
};

struct machine {
	uint32_t wanted;	/* the errno's low 32 bits */
	uint32_t matched;	/* callees whose result was just found equal to it */
	uint32_t kept;		/* callees whose result was put where other code can read it */
	bool may_store;		/* it has put its own errno there, on some way here */
	bool must_store;	/* on every way */
	int64_t shared_from;	/* callees have the address of the stack from here up */
	struct flags flags;
	struct value regs[NR_REGS];
	size_t nr_slots;
	struct slot slots[MAX_SLOTS];
};

void machine_init(struct machine *machine, uint32_t wanted);

static inline struct value value_unknown(uint32_t sources)
{
	return (struct value){ .sources = sources };
}

struct value machine_number(const struct machine *machine, uint64_t bits, uint32_t sources);
bool machine_has_errno(const struct machine *machine, struct value value);
/* @offset is from where the stack began. */
struct value machine_load(const struct machine *machine, int64_t offset);

/* For all but jumps, calls and returns. */
void machine_step(struct machine *machine, const struct instruction *instruction);
void machine_call(struct machine *machine, struct value result);
/* Takes it that @instruction's condition is @holds. Returns false if it cannot be. */
bool machine_assume(struct machine *machine, const struct instruction *instruction, bool holds);
/* Makes @machine cover @other too. Returns true if that changed it. */
bool machine_join(struct machine *machine, const struct machine *other);

#endif
