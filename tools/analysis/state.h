/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The abstract state at one place in a function: a term for each register and stack slot, and
 * the comparisons that are known to hold. It also follows one number, the goal, which is as a
 * rule the errno: each value has the set of sources from which it can have become that.
 */
#ifndef KRETSTACK_ANALYSIS_STATE_H
#define KRETSTACK_ANALYSIS_STATE_H

#include "code.h"
#include "term.h"

#define FROM_ITSELF	(1ULL << 0)	/* a constant, or arithmetic */
#define FROM_MEMORY	(1ULL << 1)
#define FROM_ARGUMENT	(1ULL << 2)
#define FROM_UNSEEN	(1ULL << 3)	/* a call that is not in the tree */
/* So many traced callees that returned the goal have a bit each, the latest the lowest. */
#define MAX_SUSPECTS	24
#define FROM_CALLEE	(1ULL << 4)
#define FROM_CALLEES	((FROM_CALLEE << MAX_SUSPECTS) - FROM_CALLEE)
/* And so many functions that were called directly, and not traced. */
#define MAX_UNTRACED	36
#define FROM_UNTRACED	(FROM_CALLEE << MAX_SUSPECTS)
#define FROM_UNTRACEDS	(~(FROM_UNTRACED - 1))

#define MAX_SLOTS	28
#define MAX_FACTS	24
/* The function itself, and the untraced callees that the walk is in. */
#define MAX_FRAMES	4

struct value {
	const struct term *term;
	uint64_t sources;	/* 0 if it cannot be the goal */
	uint64_t loaded_at;	/* the instruction that loaded the goal as a constant, or 0 */
};

/* Offsets on the stack are from its pointer at the function's entry. */
struct slot {
	int32_t offset;
	uint8_t size;
	bool saved;		/* an argument or a register's copy, which no callee is given */
	struct value value;
};

struct stack_frame {
	const struct invocation *call;	/* NULL for the function itself */
	uint64_t return_address;
	uint64_t saved;		/* the registers that it has moved to the stack for its caller */
	int32_t entry;		/* the stack pointer when it began */
	int32_t shared_from;	/* other code has the address of its slots from here up */
};

enum flags_kind {
	FLAGS_UNKNOWN,
	FLAGS_DIFFERENCE,	/* of left - right. After a logical operation, right is 0. */
	FLAGS_SUM,		/* left is the sum, and right its first operand */
	FLAGS_RESULT,		/* only the sign of left and whether it is 0 are known */
	FLAGS_CARRY,		/* the carry is left != 0 */
	FLAGS_FIXED,		/* right is the register that has them */
};

struct flags {
	enum flags_kind kind;
	uint8_t size;
	uint64_t address;	/* of the instruction that set them; 0 if paths differ in that */
	struct value left;
	const struct term *right;
};

struct state {
	const struct arch *arch;
	struct terms *terms;
	uint64_t identity;	/* tells apart the unknowns that one instruction makes on different visits */
	uint32_t goal;		/* its low bytes */
	uint8_t goal_size;
	bool blind;		/* it ignores the evidence, and knows only what the code fixes */

	bool may_store;		/* it has put its own goal where other code can read it, on some path */
	bool must_store;	/* on every path */
	uint64_t kept;		/* callees whose result was put there */
	uint64_t matched;	/* callees whose result was just found equal to the goal */

	struct flags flags;
	struct value regs[NR_REGS];
	unsigned int depth;	/* the index of the innermost frame */
	struct stack_frame frames[MAX_FRAMES];
	size_t nr_facts;
	const struct term *facts[MAX_FACTS];	/* comparisons, the oldest first */
	size_t nr_slots;
	struct slot slots[MAX_SLOTS];
};

/* With @at_entry false, the frame is so deep that no return or tail call seems to leave it. */
void state_init(struct state *state, const struct arch *arch, struct terms *terms, uint32_t goal,
		unsigned int goal_size, bool at_entry);

/* A new unknown. @which tells apart those of one @address. */
const struct term *state_unknown(const struct state *state, uint64_t address, unsigned int which);
/* It has no sources if @term is known not to be the goal. */
struct value state_value(const struct state *state, const struct term *term, uint64_t sources);

/* Whether the low @size bytes of @term are known to this state. */
static inline bool state_knows(const struct state *state, const struct term *term, unsigned int size)
{
	return term->known >= size && (term->fixed || !state->blind);
}

static inline bool state_has_goal(const struct state *state, struct value value)
{
	return state_knows(state, value.term, state->goal_size) &&
	       !low_bytes(value.term->bits ^ state->goal, state->goal_size);
}

static inline struct value *state_result(struct state *state)
{
	return &state->regs[state->arch->result];
}

/* The stack. */
bool state_has_frame(const struct state *state);
const struct slot *state_slot(const struct state *state, int32_t offset);
void state_store(struct state *state, struct slot slot);
/* Notes that other code has @term, which may be an address on the stack. */
void state_share(struct state *state, const struct term *term);
/* Other code, which the instruction at @address ran, may have written to all that is shared. */
void state_clobber_shared(struct state *state, uint64_t address);

/* If state_join() made @term: the identity that it was given, or else 0. */
uint64_t joined_identity(const struct term *term);
/* What @state has in the register or slot where state_join() made @term. */
struct value state_joined_value(const struct state *state, const struct term *term);

/* Makes @state cover @other too, with unknowns of @identity. Returns true if that changed it. */
bool state_join(struct state *state, const struct state *other, uint64_t identity);

#endif
