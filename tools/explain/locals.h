/* SPDX-License-Identifier: GPL-2.0 */
/* What debug information adds: local variables, and the types of those and of globals. */
#ifndef KRETSTACK_EXPLAIN_LOCALS_H
#define KRETSTACK_EXPLAIN_LOCALS_H

#include "object.h"

/* Finds a variable whose value is @term. */
bool local_holding(struct scope *scope, const struct term *term, struct description *local);

/* What a variable points to that has the byte at @base + @offset, as after tcp_sk(); or no type. */
struct object local_pointing_at(struct scope *scope, const struct term *base, uint64_t offset);

/*
 * The variable that the instruction at @address has at *@offset from the stack pointer at entry;
 * or NULL. It makes *@offset one from the variable's start.
 */
const char *local_on_stack(struct scope *scope, uint64_t address, uint64_t *offset,
			   struct btf_ref *type);

/* As the file of the test declares it. */
struct btf_ref global_type(struct scope *scope, const char *name);

#endif
