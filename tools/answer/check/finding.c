// SPDX-License-Identifier: GPL-2.0
#include "finding.h"
#include "twin.h"

static void add_path(const struct node *node, bool jumps,
		     void (*add)(void *owner, const struct node *node, bool jumps), void *owner)
{
	for (; node; node = node->parent, jumps = false)
		add(owner, node, jumps);
}

void finding_plan(const struct cause *cause, void (*add)(void *owner, const struct node *node,
							 bool jumps), void *owner)
{
	add_path(cause->origin, true, add, owner);
	add_path(cause->reason, false, add, owner);
	for (size_t i = 0; i < cause->nr_alternatives; i++) {
		const struct alternative *alternative = &cause->alternatives[i];

		add_path(alternative->origin, true, add, owner);
		if (alternative->fork)
			add_path(alternative->fork->parent, true, add, owner);
	}
}

static bool made_its_errno(const struct node *call)
{
	struct check_result check;

	check_find(call, &check);
	if (check.source == SOURCE_CALL)
		return !check.passed_up;
	/* "if (lookup()) return -ENOENT;" hands on the lookup's error as well as any copy does. */
	return check.source == SOURCE_ITSELF &&
	       !(check.tested && node_returns_as(check.tested, call));
}

/* A caller whose jumps have no probes was in no doubt. */
static bool is_handed_on(const struct node *node)
{
	struct check_result check;

	if (!node_failed(node->parent))
		return false;
	if (!node->parent->probe->code)
		return true;
	check_find(node->parent, &check);
	return check.passed_up == node || (!check.passed_up && check.tested == node);
}

static bool is_proved(const struct cause *cause, const struct node *twin)
{
	if (!twin || !made_its_errno(twin))
		return false;
	for (; twin->depth > cause->failed->depth; twin = twin->parent)
		if (!is_handed_on(twin))
			return false;
	return true;
}

/* Returns the one candidate whose errno can be followed all the way up, or NULL. */
static const struct node *settle(const struct cause *cause, const struct node *twin)
{
	const struct node *proved = is_proved(cause, twin) ? cause->origin : NULL;

	for (size_t i = 0; i < cause->nr_alternatives; i++) {
		const struct node *candidate = cause->alternatives[i].origin;

		if (!is_proved(cause, twin_of(cause, twin, candidate)))
			continue;
		if (proved)
			return NULL;
		proved = candidate;
	}
	return proved;
}

void finding_make(struct finding *finding, struct cause *cause, const struct node *twin)
{
	const struct node *proved = cause->nr_alternatives ? settle(cause, twin) : NULL;
	struct check_result check;

	if (proved && proved != cause->origin) {
		twin = twin_of(cause, twin, proved);
		*cause = (struct cause){
			.tree = cause->tree, .failed = cause->failed, .origin = proved,
		};
	}
	if (proved)
		cause->nr_alternatives = 0;

	check_find(twin, &check);
	*finding = (struct finding){
		.repeated = true,
		.settled = proved,
		.kind = check.kind,
		.error = twin->probe->code ? (int)twin->probe->code->error : 0,
		.stack = check_stack(twin, &check),
	};
}

void finding_free(struct finding *finding)
{
	stack_free(finding->stack);
	strings_free(&finding->source);
}
