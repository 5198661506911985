/* SPDX-License-Identifier: GPL-2.0 */
/* The state of explaining one test, and the names of its terms. */
#ifndef KRETSTACK_EXPLAIN_SCOPE_H
#define KRETSTACK_EXPLAIN_SCOPE_H

#include "analysis/decision.h"
#include "c_type.h"
#include "lib/util.h"

/* A longer name is harder to read than none. */
#define MAX_NAME 80

struct scope {
	struct dictionary *dictionary;	/* or NULL */
	const struct decision *decision;
	const struct test *test;
	struct scope *caller;		/* of the test that compared this call's result; or NULL */

	struct map descriptions;	/* by term */
	unsigned int depth;		/* of describe() */
	struct strings texts;
};

/* How tightly a name holds together in C. */
enum binding {
	BINDS_POSTFIX,		/* a, a->b, a() */
	BINDS_PREFIX,		/* *a, &a, (int)a */
	BINDS_INFIX,		/* a + b */
};

/* A term as the source may have it. All zeroes says nothing. */
struct description {
	const char *name;		/* NULL if it has none */
	struct c_type type;
	enum binding binding;
	uint8_t operators;		/* of arithmetic, in @name */
	bool has_call;
	bool indirect;			/* @name starts from a type or an offset, not from a variable */
	bool truncated;			/* the term is only the low bytes of @name */
};

/* A string that lasts as long as @scope. */
PRINTF_LIKE(2, 3) const char *phrase(struct scope *scope, const char *format, ...);
void scope_free(struct scope *scope);

static inline const struct probe *scope_probe(const struct scope *scope)
{
	return scope->decision->call->probe;
}

static inline bool term_is_constant(const struct term *term)
{
	return term->kind == TERM_CONSTANT;
}

static inline bool term_is_known(const struct term *term, unsigned int size)
{
	return term->known >= min_u64(size, term->size);
}

/* Kernel addresses have their top bits set; so have small negative numbers. */
static inline bool is_kernel_address(uint64_t bits)
{
	return bits >> 56 == 0xff && (int64_t)bits < -0x100000;
}

/* describe.c */
struct description describe(struct scope *scope, const struct term *term);
/* Its name, fit to be the operand of an operator that binds as @binding; or NULL. */
const char *operand_name(struct scope *scope, const struct description *what, enum binding binding);
/* For a term that has no name: where it was read, or NULL; and that, or else a few words. */
const char *describe_whereabouts(struct scope *scope, const struct term *term);
const char *describe_vaguely(struct scope *scope, const struct term *term);

/* memory.c */

/* The variable or member that some bits of a load belong to. */
struct location {
	struct description what;
	int shift;			/* which of its bits is the load's bit 0; may be negative */
	unsigned int width;		/* 0 if it is not known */
	const char *in_union;		/* if it has no name since it may be this or another member */
};

/* @mask is not 0. With @whole those bits were used as a number. */
struct location locate_load(struct scope *scope, const struct term *load, uint64_t mask, bool whole);
/* Such as "&sb->s_list" or "&init_net"; or nothing. */
struct description describe_address(struct scope *scope, const struct term *address);
/* Such as "sk+0x5f0"; or NULL. */
const char *load_origin(struct scope *scope, const struct term *load);
/* The function or variable that starts at @address, as a pointer to it is written; or NULL. */
const char *symbol_pointer(struct scope *scope, uint64_t address);

/* call.c */
struct description describe_argument(struct scope *scope, const struct term *argument);
struct description describe_result(struct scope *scope, const struct term *result);
/* Of the callee that gave @result. The first is true unless it is known to take fewer arguments. */
bool has_parameter(struct scope *scope, const struct term *result, unsigned int index);
struct c_type parameter_type(struct scope *scope, const struct term *result, unsigned int index);
/* NULL if it is not known. */
const char *callee_name(struct scope *scope, const struct invocation *call);

#endif
