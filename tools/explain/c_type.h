/* SPDX-License-Identifier: GPL-2.0 */
/* What the C type of a value means for reading it, and how such a value is written. */
#ifndef KRETSTACK_EXPLAIN_C_TYPE_H
#define KRETSTACK_EXPLAIN_C_TYPE_H

#include "dictionary.h"

enum c_kind { C_UNKNOWN, C_BOOL, C_SIGNED, C_UNSIGNED, C_POINTER };

enum notation {
	NOTATION_PLAIN,
	NOTATION_MASK,		/* in hex */
	NOTATION_MODE,		/* in octal */
	NOTATION_CAPABILITY,
};

/* All zeroes is a type of which nothing is known. */
struct c_type {
	enum c_kind kind;
	uint8_t size;			/* in bytes; 0 if unknown */
	enum notation notation;
	struct btf_ref target;		/* what a pointer points to, or the enum that it is */
	const struct parameter *parameter;	/* it may have enumerators; or NULL */
};

struct c_type c_type_of_btf(struct btf_ref type);
/* For a value that was saved as @saved. @parameter may be NULL. */
struct c_type c_type_of_saved(enum ks_type saved, const struct parameter *parameter);

/* The struct or union that it points to, even if its own file had only a declaration. */
struct btf_ref c_type_pointee(const struct c_type *type);
/* Such as "struct file", to be freed; or NULL if @type is no struct or union with a name. */
char *composite_name(struct btf_ref type);

/* "int" or "u8", for a cast. */
const char *integer_name(unsigned int size, bool is_signed);

/* The name that @type has for @bits, which are extended to 64, to be freed; or NULL. */
char *c_type_constant(const struct c_type *type, uint64_t bits);

#endif
