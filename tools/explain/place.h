/* SPDX-License-Identifier: GPL-2.0 */
/* The function in which an instruction lies. */
#ifndef KRETSTACK_EXPLAIN_PLACE_H
#define KRETSTACK_EXPLAIN_PLACE_H

#include "scope.h"

/* Its function is NULL if that is not known. The names are the tree's or the dictionary's. */
struct frame frame_at(struct scope *scope, uint64_t address);
/* A stack of that one frame, to stack_free(). */
struct stack *place_at(struct scope *scope, uint64_t address);

#endif
