/* SPDX-License-Identifier: GPL-2.0 */
/* Adds to a list of tasks what each waits for. */
#ifndef KRETSTACK_ANSWER_BLOCKERS_EXAMINER_H
#define KRETSTACK_ANSWER_BLOCKERS_EXAMINER_H

#include "blockers.h"
#include "expr/objects.h"

/* All zeroes is a new one, for one list. */
struct examiner {
	struct objects objects;
	struct dictionary *dictionary;
	struct map examined;		/* by thread */
};

/* Prints lines, or in JSON members, for a task's first place in the list. @examiner may be NULL. */
void examiner_print(struct examiner *examiner, struct output *out, const struct task *task);
void examiner_free(struct examiner *examiner);

#endif
