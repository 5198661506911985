// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "lib/util.h"
#include "paths.h"
#include "survey.h"

void paths_free(struct paths *paths)
{
	if (!paths)
		return;
	paths_free(paths->inner);
	graph_free(&paths->graph);
	walk_free(&paths->walk);
	evidence_free(&paths->evidence);
	terms_free(&paths->terms);
	free(paths);
}

/* One walk, with the constraints that @model has. */
static struct paths *try_walk(const struct walk *model, const struct node *call, const struct node *goal,
			      const struct map *reachable)
{
	struct paths *paths = xmemdup(&(struct paths){ .evidence = { .call = call, .goal = goal },
						       .walk = *model },
				      sizeof(*paths));
	struct walk *walk = &paths->walk;
	uint64_t address = 0;
	struct state state;

	walk->evidence = &paths->evidence;
	if (evidence_gather(walk->analysis, &paths->evidence, reachable))
		address = walk_entry(walk, &paths->terms, &state);
	if (address)
		walk_run(walk, address, &state);
	if (address && !walk->unsure)
		paths->graph = graph_of(walk, &paths->terms);
	for (size_t i = 0; i < paths->graph.count; i++)
		if (paths->graph.blocks[i]->returns)
			paths->sources |= paths->graph.blocks[i]->result.sources;
	if (paths->graph.count)
		return paths;
	paths_free(paths);
	return NULL;
}

/* With any calls allowed, a retry loop can fit nearly any steps, and so explain nothing. */
static bool ignores_suspect(const struct paths *paths)
{
	uint64_t suspects = 0;

	for (size_t i = 0; i < paths->evidence.nr_steps; i++)
		suspects |= paths->evidence.steps[i].source;
	return suspects && !(suspects & paths->sources) && paths->sources & FROM_UNSEEN;
}

/*
 * Drops constraints until some path fits. A call that was missed, or another tracer's probes,
 * make the exact route fail, and a function that ignores its prototype does so for the arguments.
 */
static struct paths *fit(struct walk model, const struct node *call, const struct node *goal)
{
	struct survey survey = {};
	struct paths *paths = NULL;

	if (node_has_sites(call))
		survey = survey_of(model.analysis, call, &model.untraced);
	model.route = ROUTE_EXACT;
	if (!(call->flags & KS_NODE_PRUNED) && !call->lost)
		paths = try_walk(&model, call, goal, &survey.reachable);
	model.route = ROUTE_LOOSE;
	if (!paths)
		paths = try_walk(&model, call, goal, &survey.reachable);
	model.ignores_arguments = true;
	if (!paths)
		paths = try_walk(&model, call, goal, &survey.reachable);
	survey_free(&survey);
	if (paths && paths->walk.route == ROUTE_LOOSE && goal == call && ignores_suspect(paths)) {
		paths_free(paths);
		return NULL;
	}
	return paths;
}

/* The same call again, into the untraced callees that can have given the goal; or NULL. */
static struct paths *go_deeper(const struct paths *paths)
{
	struct walk model = { .analysis = paths->walk.analysis, .untraced = paths->walk.untraced };
	uint64_t more = paths->sources & FROM_UNTRACEDS & ~model.untraced.entered;
	struct paths *deeper;

	if (!more || paths->evidence.thinned || !paths->evidence.from_start ||
	    paths_may_hide_fault(paths))
		return NULL;
	model.untraced.entered |= more;
	deeper = fit(model, paths->evidence.call, paths->evidence.goal);
	if (deeper && deeper->walk.route <= paths->walk.route &&
	    deeper->walk.ignores_arguments <= paths->walk.ignores_arguments)
		return deeper;
	paths_free(deeper);
	return NULL;
}

/* As a system call's wrapper is, if the body was not inlined. */
static bool is_wrapper(const struct paths *paths)
{
	for (size_t i = 0; i < paths->walk.nr_blocks; i++)
		if (is_conditional(paths->walk.blocks[i]->last))
			return false;
	return true;
}

struct paths *paths_of(struct analysis *analysis, const struct node *call, const struct node *goal)
{
	struct paths *paths = NULL;

	if (!code_is_empty(&analysis->code))
		paths = fit((struct walk){ .analysis = analysis }, call, goal);
	for (size_t round = 1; paths && goal == call && round < MAX_FRAMES; round++) {
		struct paths *deeper = go_deeper(paths->inner ? paths->inner : paths);
		struct paths **replaced = is_wrapper(paths) ? &paths : &paths->inner;

		if (!deeper)
			break;
		paths_free(*replaced);
		*replaced = deeper;
	}
	return paths;
}

uint64_t paths_sources(const struct paths *paths)
{
	uint64_t told_apart = paths->inner ? paths->inner->walk.untraced.entered | FROM_CALLEES : 0;

	return paths->sources & ~(paths->inner ? told_apart & ~paths->inner->sources : 0);
}

bool paths_may_miss_fault(const struct paths *paths)
{
	const struct node *call = paths->evidence.call;

	return paths->evidence.faulted && (!node_has_errno(call) || node_value(call).outcome == EFAULT);
}

bool paths_may_hide_fault(const struct paths *paths)
{
	const struct node *call = paths->evidence.call;

	return node_value(call).outcome == EFAULT && (paths->walk.analysis->some_probed || call->lost);
}
