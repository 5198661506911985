/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the struct, array or variable that an address lies in. */
#ifndef KRETSTACK_EXPLAIN_OBJECT_H
#define KRETSTACK_EXPLAIN_OBJECT_H

#include "scope.h"

/* terms[BASE] + terms[INDEX] * factors[INDEX] + offset. Either term may be NULL. */
struct sum {
	const struct term *terms[2];
	uint64_t factors[2];
	uint64_t offset;
};

enum { BASE, INDEX };

/* A struct, an array or a number, and where in it an address lies. */
struct object {
	struct description what;	/* of the pointer to it if @by_pointer, or else of itself */
	bool by_pointer;
	struct btf_ref type;
	uint64_t offset;
};

/* Returns false if @address is no such sum. */
bool split_address(struct scope *scope, const struct term *address, struct sum *sum);

/*
 * Any part of the result may be missing. It sets @variable if the object is a global. @load is
 * NULL if the code only takes the address.
 */
struct object find_object(struct scope *scope, const struct sum *sum, const struct term *load,
			  struct located *variable);

#endif
