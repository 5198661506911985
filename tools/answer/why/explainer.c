// SPDX-License-Identifier: GPL-2.0
#include "explainer.h"

static void analyse(struct explainer *explainer, struct failure *failure)
{
	/* One that came without its nodes has the cause of an earlier call, but not its values. */
	if (!failure->explained && !failure->decision && failure->tree == failure->cause.tree)
		failure->decision = decision_of(explainer->analysis, failure->cause.origin);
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
	analyse(explainer, failure);
	if (failure->explained || !failure->decision)
		return;
	explain(&failure->explanation, failure->decision, explainer->dictionary);
	decision_free(failure->decision);
	failure->decision = NULL;
	failure->explained = true;
}

static bool enters_module(const struct node *call)
{
	for (const struct node *node = call; node < node_end(call); node++)
		if (node_is_call(node) && node->probe->module)
			return true;
	return false;
}

/* The names can wait: the dictionary would take its memory from the budget of the trace. */
void explainer_module_coming(struct explainer *explainer, struct failures *failures)
{
	for (struct failure *failure = failures->oldest; failure; failure = failure->newer)
		if (enters_module(failure->cause.origin))
			analyse(explainer, failure);
}
