/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The step from a frame to its caller's. libdw works it out from a file's call frame
 * information. That is slow, but the result holds for the same place in every process.
 */
#ifndef KRETSTACK_USER_STEP_H
#define KRETSTACK_USER_STEP_H

#include <elfutils/libdw.h>

#include "copy.h"

struct step;

enum step_result {
	STEP_TAKEN,
	STEP_OUTERMOST,			/* the frame has no caller */
	STEP_PAST_COPY,			/* its caller's frame lies beyond what was copied */
	STEP_FAILED,
};

/* Returns NULL if @cfi, which may be NULL, does not cover @address. */
struct step *step_find(Dwarf_CFI *cfi, uint64_t address);
void step_free(struct step *step);

/* Is it a signal's return trampoline, whose caller was interrupted and made no call? */
bool step_leaves_signal(const struct step *step);

/* Turns @registers into those of the caller. */
enum step_result step_take(const struct step *step, const struct copy *copy,
			   struct registers *registers);

#endif
