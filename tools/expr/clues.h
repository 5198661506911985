/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions save which clues. stream/clues.h says what those are. */
#ifndef KRETSTACK_EXPR_CLUES_H
#define KRETSTACK_EXPR_CLUES_H

#include "fields.h"

/* Adds those that this kernel has the members for, as far as there is room. */
void fields_add_clues(struct fields *fields, const struct scope *scope);

/* Whether fields_add_clues() could add any. */
bool has_clues(const char *function, const struct prototype *prototype);

#endif
