/* SPDX-License-Identifier: GPL-2.0 */
/* What the branches on a path say of its values. A condition is a TERM_COMPARE or a constant. */
#ifndef KRETSTACK_ANALYSIS_FACTS_H
#define KRETSTACK_ANALYSIS_FACTS_H

#include "state.h"

/* That @flags are in @relation; or NULL if it is not known what that would mean. */
const struct term *condition_of(const struct state *state, const struct flags *flags, enum relation relation);

/* Whether the code and the facts allow @condition, whatever the evidence says of its operands. */
bool facts_allow(const struct state *state, const struct term *condition);
/* Whether they allow the low @size bytes of @term to be @bits. */
bool facts_allow_value(const struct state *state, const struct term *term, uint64_t bits,
		       unsigned int size);
/* Whether @condition itself is one of them. */
bool facts_have(const struct state *state, const struct term *condition);
/* Takes it that @condition, which came from @flags, holds. */
void facts_assume(struct state *state, const struct flags *flags, const struct term *condition);
/* Keeps those that @other has too. Returns true if any went. */
bool facts_join(struct state *state, const struct state *other);

#endif
