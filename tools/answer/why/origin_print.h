/* SPDX-License-Identifier: GPL-2.0 */
/* The answers of "why", as text and as JSON. */
#ifndef KRETSTACK_ANSWER_WHY_ORIGIN_PRINT_H
#define KRETSTACK_ANSWER_WHY_ORIGIN_PRINT_H

#include "format/output.h"
#include "origin.h"

/* @missed is how many calls of the inner functions were lost. */
void origin_print_text(struct output *out, const struct origin *origin, uint64_t missed);
void origin_print_json(struct output *out, const struct origin *origin, uint64_t missed);

#endif
