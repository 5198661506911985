// SPDX-License-Identifier: GPL-2.0
#include "explainer.h"

static void explain_from_code(struct explainer *explainer, struct failure *failure)
{
	struct decision *decision;

	/* One that came without its nodes has the cause of an earlier call, but not its values. */
	if (failure->explained || failure->tree != failure->cause.tree)
		return;
	decision = decision_of(explainer->analysis, failure->cause.origin);
	explain(&failure->explanation, decision, explainer->dictionary);
	decision_free(decision);
	failure->explained = true;
}

void explainer_explain(struct explainer *explainer, struct failure *failure)
{
	struct explanation saved;

	if (failure->tree == failure->cause.tree &&
	    facts_get_explanation(&explainer->facts, failure, &saved)) {
		explanation_free(&failure->explanation);
		failure->explanation = saved;
		failure->explained = true;
	}
	explain_from_code(explainer, failure);
}

static bool enters_module(const struct node *call)
{
	for (const struct node *node = call; node < node_end(call); node++)
		if (node_is_call(node) && node->probe->module)
			return true;
	return false;
}

void explainer_module_coming(struct explainer *explainer, struct failures *failures)
{
	for (struct failure *failure = failures->oldest; failure; failure = failure->newer)
		if (!failure->explained && enters_module(failure->cause.origin))
			explain_from_code(explainer, failure);
}
