/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Gives failures their tests. That is put off until the end, when it is known which few are to
 * be shown or saved.
 */
#ifndef KRETSTACK_ANSWER_WHY_EXPLAINER_H
#define KRETSTACK_ANSWER_WHY_EXPLAINER_H

#include "facts.h"

struct explainer {
	struct analysis *analysis;
	struct dictionary *dictionary;	/* NULL for a recording */
	struct facts facts;		/* of a recording */
};

/* Call it once for each failure, after the source's last event. */
void explainer_explain(struct explainer *explainer, struct failure *failure);

/* For when a module comes, perhaps to the place of one that the kept failures ran in. */
void explainer_module_coming(struct explainer *explainer, struct failures *failures);

#endif
