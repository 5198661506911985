// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "explainer.h"
#include "lib/kmsg.h"

/* Each reads all of /proc while the trace goes on. */
#define MAX_HOLDER_SEARCHES 16

static struct inquiry inquiry_of(const struct explainer *explainer, const struct failure *failure)
{
	return (struct inquiry){
		.cause = &failure->cause, .root = tree_root(failure->tree), .error = failure->error,
		.paths = &failure->names, .decision = failure->decision, .analysis = explainer->analysis,
		.dictionary = explainer->dictionary, .sysctls = explainer->sysctls,
		.objects = explainer->objects, .first_log_record = explainer->first_log_record,
	};
}

void explainer_look_now(struct explainer *explainer, struct failure *failure, const struct process *process)
{
	struct inquiry inquiry = inquiry_of(explainer, failure);

	if (failure->form == FAILED_SECCOMP)
		obstacles_add_seccomp(&failure->obstacles, tree_seccomp(failure->cause.tree),
				      failure->cause.tree, &process->installers);
	else if (explainer->dictionary && failure->error == EBUSY && !failure->hidden &&
		 failure->tree == failure->cause.tree && explainer->nr_holder_searches++ < MAX_HOLDER_SEARCHES)
		obstacles_find_holders(&failure->obstacles, &inquiry);
}

/* A function in another task may have stored an error, or ended a request with it, and then succeeded. */
static bool has_deciding_test(const struct failure *failure)
{
	if (failure->cause.tree->nr_joints)
		return node_failed(failure->cause.origin);
	return failure->form != FAILED_SECCOMP && (failure->error || failure->form == FAILED_CALL);
}

static void analyse(struct explainer *explainer, struct failure *failure)
{
	/* One that came without its nodes has the cause of an earlier call, but not its values. */
	if (!failure->explained && !failure->decision && failure->tree == failure->cause.tree &&
	    has_deciding_test(failure))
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
	if (explainer->dictionary) {
		struct inquiry inquiry;

		if (!explainer->first_log_record)
			explainer->first_log_record = kmsg_next_number(explainer->start_log);
		inquiry = inquiry_of(explainer, failure);
		obstacles_find(&failure->obstacles, &inquiry);
	} else {
		facts_get_obstacles(&explainer->facts, failure);
	}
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
