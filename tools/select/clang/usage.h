/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What x86-64 machine code shows of the way in which a function is called. An answer of
 * true is proved; false may only mean that the proof was not found.
 */
#ifndef KRETSTACK_SELECT_CLANG_USAGE_H
#define KRETSTACK_SELECT_CLANG_USAGE_H

#include "object.h"
#include "stream/model.h"

struct usage;

/* Gives the prototype in the source, for prototype_free(); or NULL. */
typedef struct prototype *(*declare_fn)(void *owner, const struct symbol *function);

/* @object has its code read, and must outlive the result. */
struct usage *usage_open(const struct object_code *object, declare_fn declare, void *owner);
void usage_close(struct usage *usage);

/* Whether it can have callers that the compiler did not see, and so follows the ABI. */
bool usage_is_exposed(struct usage *usage, const struct symbol *function);
/* Whether it reads what it is given in the register of argument @index, counted from 0. */
bool usage_reads_argument(struct usage *usage, const struct symbol *function, unsigned int index);
/* Whether a caller can use its result. */
bool usage_returns_result(struct usage *usage, const struct symbol *function);

#endif
