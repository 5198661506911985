/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Symbolic values. A term says how a value was computed from arguments, callees' results and
 * memory, and has its number too if the evidence gives that. Equal terms are one object.
 */
#ifndef KRETSTACK_ANALYSIS_TERM_H
#define KRETSTACK_ANALYSIS_TERM_H

#include "arch.h"
#include "stream/tree.h"

enum term_kind {
	TERM_CONSTANT,
	TERM_UNKNOWN,		/* as where two paths meet with different values */
	TERM_ARGUMENT,		/* argument @number of @call, from 0; a system call's own */
	TERM_RESULT,		/* of @call */
	TERM_LOAD,		/* what the instruction at @address read at @left */
	TERM_STACK,		/* the address @number bytes from the stack pointer at entry */
	TERM_PER_CPU,		/* the address of this CPU's variable at the offset @left */

	TERM_LOW,		/* the low bytes of @left */
	TERM_SIGN_EXTEND,	/* the low @number bytes of @left, extended */
	TERM_INSERT,		/* @left, with its low @number bytes replaced by @right */

	/* @left OP @right. If one of them is a constant and the order is free, it is @right. */
	TERM_ADD,		/* "x - 5" is this too */
	TERM_SUBTRACT,		/* "-x" is "0 - x" */
	TERM_MULTIPLY,
	TERM_AND,
	TERM_OR,
	TERM_XOR,		/* "~x" is "x ^ -1" */
	TERM_SHIFT_LEFT,
	TERM_SHIFT_RIGHT,
	TERM_SHIFT_SIGNED,

	/*
	 * 1 if the low @number bytes of @left and @right are in @relation, or else 0. That is
	 * never one of overflow, sign or parity. @address is the instruction that compared them.
	 */
	TERM_COMPARE,
};

/* A call instruction that ran, or the call that is being analysed. */
struct invocation {
	uint64_t function;		/* 0 if it is not known */
	const struct node *node;	/* NULL if it was not traced */
	/* What the caller had in the registers, needed or not; NULL for the call under analysis. */
	const struct term *arguments[MAX_ARGUMENT_REGS];
};

struct term {
	enum term_kind kind;
	enum relation relation;
	uint8_t size;		/* in bytes. Those above it are 0. */
	uint64_t number;
	uint64_t address;
	const struct term *left;
	const struct term *right;
	const struct invocation *call;

	uint64_t bits;
	uint8_t known;		/* how many low bytes of @bits are right; WORD if all are */
	bool fixed;		/* they follow from the code, and not just from this call's evidence */

	bool gives_errnos;	/* for an untraced callee's result in a test: a negative one is an errno */

	/* It was in this register just before the instruction at @held_at, unless that is 0. */
	uint8_t held_in;
	uint64_t held_at;
};

/* Owns terms. All zeroes is an empty one. */
struct terms {
	struct term **all;	/* each comes after those that it is made of */
	size_t count;
	struct map by_content;
	uint64_t nr_identities;
};

static inline uint64_t low_bytes(uint64_t bits, unsigned int size)
{
	return size < WORD ? bits & ((1ULL << 8 * size) - 1) : bits;
}

static inline int64_t extend_sign(uint64_t bits, unsigned int size)
{
	unsigned int unused = size && size < WORD ? 64 - 8 * size : 0;

	return (int64_t)(bits << unused) >> unused;
}

/* The pool's term with the members of @model, which may be a leaf. It copies @model->call. */
const struct term *term_intern(struct terms *terms, const struct term *model);
const struct term *term_constant(struct terms *terms, uint64_t bits);
/* It has the value that @call's node saved, if there is one. */
const struct term *term_argument(struct terms *terms, const struct invocation *call,
				 unsigned int index);
void term_note_errnos(const struct term *result);
void term_note_register(const struct term *term, unsigned int reg, uint64_t address);

/* These simplify what they can, so the result may be of any kind. */
const struct term *term_low(struct terms *terms, const struct term *term, unsigned int size);
const struct term *term_sign_extend(struct terms *terms, const struct term *term, unsigned int from,
				    unsigned int to);
const struct term *term_insert(struct terms *terms, const struct term *term, const struct term *low,
			       unsigned int size);
const struct term *term_binary(struct terms *terms, enum term_kind kind, const struct term *left,
			       const struct term *right, unsigned int size);
const struct term *term_compare(struct terms *terms, enum relation relation, const struct term *left,
				const struct term *right, unsigned int size, uint64_t address);
/* For a TERM_COMPARE, or the constant that one has become. */
const struct term *term_negate(struct terms *terms, const struct term *comparison);

/* Without the changes of width around it. */
const struct term *term_core(const struct term *term);

/* A hash that is equal for copies of one piece of code, and for a comparison and its opposite. */
uint64_t term_shape(const struct term *term);
/*
 * A hash that is equal for the tests of one place in memory against one constant, whenever they
 * load it and whichever way they go. It is 0 for any other @condition, and for NULL.
 */
uint64_t term_memory_test(const struct term *condition);

bool relation_holds(enum relation relation, uint64_t left, uint64_t right, unsigned int size);
/* The value of an operation, if its operands were @left and @right. */
uint64_t term_calculate(const struct term *term, uint64_t left, uint64_t right);

/* Takes it that the low @size bytes of @term were @bits, and works back to its parts. */
void term_learn(const struct term *term, uint64_t bits, unsigned int size);
/* Works forward from what has been learnt. */
void terms_update(struct terms *terms);
void terms_free(struct terms *terms);

#endif
