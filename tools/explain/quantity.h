/* SPDX-License-Identifier: GPL-2.0 */
/* One side of a test, with its name and its value, and the ways to write those. */
#ifndef KRETSTACK_EXPLAIN_QUANTITY_H
#define KRETSTACK_EXPLAIN_QUANTITY_H

#include "explanation.h"
#include "scope.h"

struct quantity {
	const struct term *term;	/* NULL for a constant */
	struct description what;
	unsigned int size;		/* as it was compared, in bytes */
	bool known;
	uint64_t bits;			/* the bytes above @size are 0 */
	bool is_result;			/* of a callee, as it came */
	bool may_be_errno;
	bool may_be_eperm;		/* -1 is also what many functions have for "none" */
};

struct quantity quantity_of(struct scope *scope, const struct term *term, unsigned int size);
/* A constant that @other is compared with. It is written as values of that type are. */
struct quantity constant_beside(const struct quantity *other, uint64_t bits);

/* How to read two equal or unequal values: by their types, or else by their look. */
enum ks_form natural_form(const struct quantity *a, const struct quantity *b);

/* Its name, with a cast if it would stand for another number than @form reads; or NULL. */
const char *quantity_name(struct scope *scope, const struct quantity *quantity, enum ks_form form);
/* For one that is known. */
const char *quantity_value(struct scope *scope, const struct quantity *quantity, enum ks_form form);
/* "NAME (VALUE)", or the one that it has, or a few words. */
const char *quantity_text(struct scope *scope, const struct quantity *quantity, enum ks_form form);
/* The same, but never a value alone, since "1 != 0" and "0x10 has 0x10" say nothing. */
const char *quantity_full_text(struct scope *scope, const struct quantity *quantity, enum ks_form form);
/* Its name or a few words, for a statement that gives the value anyway. */
const char *quantity_subject(struct scope *scope, const struct quantity *quantity, enum ks_form form);

/* Sets the operator and the sides. */
void statement_set(struct scope *scope, struct statement *statement, const struct quantity *left,
		   const char *op, const struct quantity *right, enum ks_form form);

struct description cast_to(struct scope *scope, struct description what, unsigned int size,
			   bool is_signed);
/* @bits are those of a register that holds a value of @type. */
const char *value_text(struct scope *scope, const struct c_type *type, uint64_t bits);
/* In hex, or in octal if @type is that of a mode. */
const char *mask_text(struct scope *scope, const struct c_type *type, uint64_t bits);

#endif
