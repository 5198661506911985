// SPDX-License-Identifier: GPL-2.0
/*
 * A setting is known by the place that the failing test read: the variable of a sysctl, or one of
 * the task's resource limits. No function is known by name.
 */
#include <errno.h>
#include <inttypes.h>
#include <sys/resource.h>

#include "explain/object.h"
#include "grounds.h"
#include "sysctls.h"

/* How far a search goes: up for an argument, down for a result, and into one term. */
#define MAX_CALLERS	3
#define MAX_CALLEES	3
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

#define MAX_SETTINGS	4

/* A sysctl, or else a resource limit. */
struct setting {
	const struct sysctl *sysctl;
	unsigned int resource;
	bool is_own;			/* the resource limit is the caller's, and no other task's */
	bool is_sure;			/* every test that may have decided compares it */
};

/* What some tests compare. */
struct settings {
	struct setting items[MAX_SETTINGS];
	size_t count;
	bool is_unlimited;		/* one compares a resource limit that is not set, and so was not met */
};

struct search {
	const struct grounds *grounds;
	struct settings found;
	unsigned int callers;
	unsigned int callees;
};

static struct setting *find_setting(struct settings *settings, const struct setting *like)
{
	for (struct setting *at = settings->items; at < settings->items + settings->count; at++)
		if (at->sysctl == like->sysctl && at->resource == like->resource)
			return at;
	return NULL;
}

static void add_setting(struct settings *settings, struct setting setting)
{
	struct setting *same = find_setting(settings, &setting);

	if (same)
		same->is_sure |= setting.is_sure;
	else if (settings->count < MAX_SETTINGS)
		settings->items[settings->count++] = setting;
}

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
static bool check_rlimit(struct search *search, struct scope *scope, const struct sum *sum)
{
	const struct term *signal = sum->terms[BASE];
	const struct ks_rec_caller *caller = search->grounds->caller;
	uint64_t resource;
	bool is_own;
	struct sum task;

	if (!signal || signal->kind != TERM_LOAD || sum->terms[INDEX] ||
	    !split_address(scope, signal->left, &task) ||
	    (int64_t)task.offset != kernel_offset(scope->dictionary, "task_struct", "signal"))
		return false;
	resource = (sum->offset - kernel_offset(scope->dictionary, "signal_struct", "rlim")) /
		   sizeof(*caller->limits);
	if (resource >= KS_NR_LIMITS)
		return false;

	/* "current" is read from this CPU's data. Any other task has limits of its own. */
	is_own = caller && task.terms[BASE] && task.terms[BASE]->kind == TERM_LOAD &&
		 task.terms[BASE]->left->kind == TERM_PER_CPU;
	if (caller && caller->limits[resource].soft == RLIM_INFINITY)
		search->found.is_unlimited |= is_own;
	else
		add_setting(&search->found, (struct setting){ NULL, resource, is_own, true });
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

static void check_load(struct search *search, struct scope *scope, const struct term *load)
{
	const struct sysctl *sysctl;
	struct sum sum;

	if (!split_address(scope, load->left, &sum) || check_rlimit(search, scope, &sum))
		return;
	sysctl = sysctl_read_by(search->grounds->inquiry->sysctls, scope, &sum, load);
	if (sysctl)
		add_setting(&search->found, (struct setting){ .sysctl = sysctl, .is_sure = true });
}

static void search_decision(struct search *search, const struct decision *decision);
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

/* It may be a callee that compares, as may_expand_vm() does. */
static void search_callee(struct search *search, const struct node *callee)
{
	struct analysis *analysis = search->grounds->inquiry->analysis;
	const struct node *maker = search->callees < MAX_CALLEES ? cause_of_result(analysis, callee) : NULL;
	struct decision *decision;

	/* In a caller, a result is only where a number came from. */
	if (!maker || search->callers)
		return;
	decision = decision_of(analysis, maker);
	search->callees++;
	search_decision(search, decision);
	search->callees--;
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
		search_callee(search, term->call->node);
		/* It may be given the limit, as is_rlimit_overlimit() is. */
		for (unsigned int i = 0; i < MAX_ARGUMENT_REGS; i++)
			if (parameter_type(scope, term, i).kind == C_SIGNED ||
			    parameter_type(scope, term, i).kind == C_UNSIGNED)
				search_term(search, scope, term->call->arguments[i], depth + 1);
	} else {
		search_term(search, scope, term->left, depth + 1);
		search_term(search, scope, term->right, depth + 1);
	}
}

static struct settings settings_in(struct search search, const struct decision *decision,
				   const struct conjunction *tests)
{
	search.found = (struct settings){};
	for (const struct test *test = tests->tests; test < tests->tests + tests->count; test++) {
		struct scope scope = { .dictionary = search.grounds->inquiry->dictionary,
				       .decision = decision, .test = test };

		/* The tests that lead to the last one may have found that a limit is not set. */
		search.found.is_unlimited = false;
		search_term(&search, &scope, test->condition, 0);
		scope_free(&scope);
	}
	return search.found;
}

static void search_decision(struct search *search, const struct decision *decision)
{
	struct settings candidates[MAX_CANDIDATES];
	size_t count = 0;

	for (size_t i = 0; i < decision->nr_candidates; i++) {
		candidates[count] = settings_in(*search, decision, &decision->candidates[i]);
		count += candidates[count].count || !candidates[count].is_unlimited;
	}
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < candidates[i].count; j++) {
			struct setting setting = candidates[i].items[j];

			for (size_t other = 0; other < count; other++) {
				const struct setting *same = find_setting(&candidates[other], &setting);

				setting.is_sure &= same && same->is_sure;
			}
			add_setting(&search->found, setting);
		}
	}
}

static void add_sysctl(struct obstacles *obstacles, enum obstacle_kind kind, const struct sysctl *sysctl,
		       const struct ks_rec_caller *caller)
{
	char *value = sysctl_value(sysctl, caller);

	obstacles_add(obstacles, kind, sysctl->name, "%s the sysctl %s%s%s", lead_of(kind), sysctl->name,
		      value ? ", which is " : " of the caller's own namespace", value ?: "");
	free(value);
}

void find_limits(struct obstacles *obstacles, const struct grounds *grounds)
{
	struct search search = { .grounds = grounds };

	if (!grounds->inquiry->decision || !grounds->inquiry->dictionary)
		return;
	search_decision(&search, grounds->inquiry->decision);
	for (const struct setting *at = search.found.items; at < search.found.items + search.found.count; at++) {
		enum obstacle_kind kind = at->is_sure ? OBSTACLE_LIMIT : OBSTACLE_POSSIBLE_LIMIT;

		if (at->sysctl)
			add_sysctl(obstacles, kind, at->sysctl, grounds->caller);
		else
			obstacles_add_rlimit(obstacles, kind, at->resource,
					     at->is_own ? &grounds->caller->limits[at->resource] : NULL);
	}
}

/*
 * A switch such as fs.protected_regular is tested before the conditions that it turns on, and the
 * paths may have joined since. So any sysctl that the origin compared may be behind a refusal.
 */
void find_switches(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct inquiry *inquiry = grounds->inquiry;

	if (!inquiry->decision || (inquiry->error != EACCES && inquiry->error != EPERM))
		return;
	for (size_t i = 0; i < inquiry->decision->terms.count && obstacles->count < MAX_SETTINGS; i++) {
		const struct term *term = inquiry->decision->terms.all[i];
		const struct term *load = term->kind == TERM_COMPARE ? term_core(term->left) : NULL;
		const struct sysctl *sysctl;

		if (!load || load->kind != TERM_LOAD || load->left->kind != TERM_CONSTANT)
			continue;
		sysctl = sysctl_at(inquiry->sysctls, load->left->bits);
		if (sysctl)
			add_sysctl(obstacles, OBSTACLE_POSSIBLE_LIMIT, sysctl, grounds->caller);
	}
}

/* The kernel shortens a write to RLIMIT_FSIZE with no errno. Where in its file it began is not known. */
void find_cut_write(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct ks_rec_limit *limit = grounds->caller ? &grounds->caller->limits[RLIMIT_FSIZE] : NULL;
	const struct inquiry *inquiry = grounds->inquiry;
	uint64_t written = inquiry->root->raw;

	if (limit && limit->soft != RLIM_INFINITY && written <= limit->soft && !inquiry->error &&
	    tree_note(inquiry->cause->tree, KS_NODE_SHORT_WRITE, 0))
		obstacles_add_rlimit(obstacles, written == limit->soft ? OBSTACLE_LIMIT : OBSTACLE_POSSIBLE_LIMIT,
				     RLIMIT_FSIZE, limit);
}
