// SPDX-License-Identifier: GPL-2.0
/*
 * A setting is known by the place that the failing test read: the variable of a sysctl, or one of
 * the task's resource limits. No function is known by name.
 */
#include <inttypes.h>
#include <sys/resource.h>

#include "explain/object.h"
#include "grounds.h"
#include "sysctls.h"

/* How many callers an argument is followed through, and how deep a term is searched. */
#define MAX_CALLERS	3
#define MAX_DEPTH	12

/* With the option of bash's ulimit, whose units can be larger. */
static const struct {
	const char *name;
	const char *unit;
	const char *command;
} resources[KS_NR_LIMITS] = {
	[RLIMIT_CPU] = { "RLIMIT_CPU", " s", "ulimit -t" },
	[RLIMIT_FSIZE] = { "RLIMIT_FSIZE", " bytes", "ulimit -f" },
	[RLIMIT_DATA] = { "RLIMIT_DATA", " bytes", "ulimit -d" },
	[RLIMIT_STACK] = { "RLIMIT_STACK", " bytes", "ulimit -s" },
	[RLIMIT_CORE] = { "RLIMIT_CORE", " bytes", "ulimit -c" },
	[RLIMIT_RSS] = { "RLIMIT_RSS", " bytes", "ulimit -m" },
	[RLIMIT_NPROC] = { "RLIMIT_NPROC", "", "ulimit -u" },
	[RLIMIT_NOFILE] = { "RLIMIT_NOFILE", "", "ulimit -n" },
	[RLIMIT_MEMLOCK] = { "RLIMIT_MEMLOCK", " bytes", "ulimit -l" },
	[RLIMIT_AS] = { "RLIMIT_AS", " bytes", "ulimit -v" },
	[RLIMIT_LOCKS] = { "RLIMIT_LOCKS", "", "ulimit -x" },
	[RLIMIT_SIGPENDING] = { "RLIMIT_SIGPENDING", "", "ulimit -i" },
	[RLIMIT_MSGQUEUE] = { "RLIMIT_MSGQUEUE", " bytes", "ulimit -q" },
	[RLIMIT_NICE] = { "RLIMIT_NICE", "", "ulimit -e" },
	[RLIMIT_RTPRIO] = { "RLIMIT_RTPRIO", "", "ulimit -r" },
	[RLIMIT_RTTIME] = { "RLIMIT_RTTIME", " us", "ulimit -R" },
};

struct search {
	struct obstacles *obstacles;
	const struct grounds *grounds;
	enum obstacle_kind kind;
	unsigned int callers;
};

static const char *lead_of(enum obstacle_kind kind)
{
	return kind == OBSTACLE_LIMIT ? "it ran into" : "it may have run into";
}

void obstacles_add_rlimit(struct obstacles *obstacles, enum obstacle_kind kind, unsigned int resource,
			  const struct ks_rec_limit *limit)
{
	const char *name = resources[resource].name, *command = resources[resource].command;

	if (!limit)
		obstacles_add(obstacles, kind, name, "%s %s (%s)", lead_of(kind), name, command);
	else if (limit->soft == limit->hard)
		obstacles_add(obstacles, kind, name, "%s %s (%s), which is %" PRIu64 "%s", lead_of(kind),
			      name, command, (uint64_t)limit->soft, resources[resource].unit);
	else if (limit->hard == RLIM_INFINITY)
		obstacles_add(obstacles, kind, name, "%s %s (%s), which is %" PRIu64 "%s, with no hard limit",
			      lead_of(kind), name, command, (uint64_t)limit->soft, resources[resource].unit);
	else
		obstacles_add(obstacles, kind, name,
			      "%s %s (%s), which is %" PRIu64 "%s, with a hard limit of %" PRIu64,
			      lead_of(kind), name, command, (uint64_t)limit->soft, resources[resource].unit,
			      (uint64_t)limit->hard);
}

/* task->signal->rlim[N], which is told by the two offsets alone. */
static bool check_rlimit(const struct search *search, struct scope *scope, const struct sum *sum)
{
	const struct term *signal = sum->terms[BASE];
	const struct ks_rec_caller *caller = search->grounds->caller;
	const struct ks_rec_limit *limit = NULL;
	uint64_t resource;
	struct sum task;

	if (!signal || signal->kind != TERM_LOAD || sum->terms[INDEX] ||
	    !split_address(scope, signal->left, &task) ||
	    (int64_t)task.offset != kernel_offset(scope->dictionary, "task_struct", "signal"))
		return false;
	resource = (sum->offset - kernel_offset(scope->dictionary, "signal_struct", "rlim")) / sizeof(*limit);
	if (resource >= KS_NR_LIMITS)
		return false;

	/* "current" is read from this CPU's data. Any other task has limits of its own. */
	if (caller && task.terms[BASE] && task.terms[BASE]->kind == TERM_LOAD &&
	    task.terms[BASE]->left->kind == TERM_PER_CPU)
		limit = &caller->limits[resource];
	if (!caller || caller->limits[resource].soft != RLIM_INFINITY)
		obstacles_add_rlimit(search->obstacles, search->kind, resource, limit);
	return true;
}

static const struct sysctl *sysctl_read_by(struct sysctls *sysctls, struct scope *scope,
					   const struct sum *sum, const struct term *load)
{
	const struct sysctl *sysctl = NULL;
	struct located variable = {};
	struct object object;
	char *type;

	if (!sum->terms[BASE])
		return is_kernel_address(sum->offset) ? sysctl_at(sysctls, sum->offset) : NULL;
	object = find_object(scope, sum, load, &variable);
	type = object.by_pointer && !sum->terms[INDEX] ? composite_name(object.type) : NULL;
	if (type)
		sysctl = sysctl_in(sysctls, type, object.offset);
	free(type);
	return sysctl;
}

static void check_load(const struct search *search, struct scope *scope, const struct term *load)
{
	const struct sysctl *sysctl;
	struct sum sum;
	char *value;

	if (!split_address(scope, load->left, &sum) || check_rlimit(search, scope, &sum))
		return;
	sysctl = sysctl_read_by(search->grounds->inquiry->sysctls, scope, &sum, load);
	if (!sysctl)
		return;
	value = sysctl_value(sysctl, search->grounds->caller);
	obstacles_add(search->obstacles, search->kind, sysctl->name, "%s the sysctl %s%s%s",
		      lead_of(search->kind), sysctl->name,
		      value ? ", which is " : " of the caller's own namespace", value ?: "");
	free(value);
}

static void search_term(struct search *search, struct scope *scope, const struct term *term, int depth);

/* A limit is often read by a caller, as get_unused_fd_flags() does for alloc_fd(). */
static void search_argument(struct search *search, const struct scope *callee, const struct term *argument)
{
	const struct node *call = argument->call->node;
	struct test test = { .condition = callee->test->condition };
	struct scope scope = { .dictionary = callee->dictionary, .test = &test };
	struct decision *decision;

	if (!call || !call->parent || link_of(call).nr_unprobed || argument->number >= MAX_ARGUMENT_REGS ||
	    search->callers == MAX_CALLERS)
		return;
	decision = decision_of(search->grounds->inquiry->analysis, call->parent);
	scope.decision = decision;
	search->callers++;
	for (size_t i = 0; i < decision->terms.count; i++) {
		const struct term *result = decision->terms.all[i];

		if (result->kind == TERM_RESULT && result->call->node == call)
			search_term(search, &scope, result->call->arguments[argument->number], 0);
	}
	search->callers--;
	scope_free(&scope);
	decision_free(decision);
}

static void search_term(struct search *search, struct scope *scope, const struct term *term, int depth)
{
	if (!term || depth > MAX_DEPTH)
		return;
	if (term->kind == TERM_LOAD) {
		check_load(search, scope, term);
	} else if (term->kind == TERM_ARGUMENT) {
		search_argument(search, scope, term);
	} else if (term->kind == TERM_RESULT) {
		/* It may be the callee that compares, as is_rlimit_overlimit() does. */
		for (unsigned int i = 0; i < MAX_ARGUMENT_REGS; i++)
			if (parameter_type(scope, term, i).kind == C_SIGNED ||
			    parameter_type(scope, term, i).kind == C_UNSIGNED)
				search_term(search, scope, term->call->arguments[i], depth + 1);
	} else {
		search_term(search, scope, term->left, depth + 1);
		search_term(search, scope, term->right, depth + 1);
	}
}

static void search_decision(struct search search, const struct decision *decision)
{
	if (decision->nr_candidates > 1)
		search.kind = OBSTACLE_POSSIBLE_LIMIT;
	for (size_t i = 0; i < decision->nr_candidates; i++) {
		const struct conjunction *tests = &decision->candidates[i];

		for (const struct test *test = tests->tests; test < tests->tests + tests->count; test++) {
			struct scope scope = { .dictionary = search.grounds->inquiry->dictionary,
					       .decision = decision, .test = test };

			search_term(&search, &scope, test->condition, 0);
			scope_free(&scope);
			if (test->callee)
				search_decision(search, test->callee);
		}
	}
}

void find_limits(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct inquiry *inquiry = grounds->inquiry;

	if (inquiry->decision && inquiry->dictionary)
		search_decision((struct search){ obstacles, grounds, OBSTACLE_LIMIT, 0 }, inquiry->decision);
}
