// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "clues.h"
#include "condition.h"
#include "fields.h"
#include "lib/parse.h"
#include "links.h"
#include "plan.h"
#include "select/prototype.h"

/* What the module keeps in a stash besides strings and fields, at most. */
#define OTHER_ROOM	((KS_MAX_ARGS + KS_MAX_COMPARISONS + 4) * sizeof(uint64_t))
#define LATE_STRINGS	3
#define LATE_STRINGS_MOST 6

struct planner {
	struct selection *selection;
	const struct set *set;
	struct strings arg_types;
	struct constants constants;
	struct known_meanings known;
};

/* Why a function cannot be probed as the user asked. */
struct obstacle {
	const char *option;
	const char *text;
	struct mistake mistake;
};

static struct scope scope_of(struct planner *planner, const struct target *target)
{
	struct scope scope = scope_for(&planner->selection->types, target->module, target->function ?: target->spec,
				       target->prototype);

	scope.arg_types = &planner->arg_types;
	scope.ret_given = planner->set->probe.ret;
	return scope;
}

static size_t room_of_args(const struct planner *planner, const struct prototype *prototype)
{
	size_t strings = 0;

	for (size_t i = 0; i < planner->arg_types.count; i++)
		strings += !!strcasestr(planner->arg_types.items[i], "str");
	for (size_t i = 0; prototype && set_has_typed_args(planner->set) && i < prototype->nr_args; i++)
		strings += ks_type_is_string(prototype->args[i].type);
	return strings * STRING_ROOM + OTHER_ROOM;
}

/* The prototype takes the names of an enum's values over. */
static void keep_enumerators(struct prototype *prototype, const char *name, struct access *access)
{
	if (!prototype || !access->value.nr_enumerators)
		return;
	access->value.name = prototype_word(name);
	prototype->members = xgrow(prototype->members, prototype->nr_members,
				   sizeof(*prototype->members));
	prototype->members[prototype->nr_members++] = access->value;
	access->value = (struct parameter){};
}

static int add_expression(struct fields *fields, struct target *target, const struct scope *scope,
			  const char *text, struct obstacle *obstacle)
{
	struct access access;
	bool added;

	obstacle->text = text;
	if (access_resolve(&access, scope, text, "", WISH_ANY, &obstacle->mistake))
		return -1;
	added = fields_add(fields, text, &access);
	keep_enumerators(target->prototype, text, &access);
	access_free(&access);
	if (!added)
		return mistake_at(&obstacle->mistake, text,
				  "a call of %s has no room for this too: save fewer or shorter expressions",
				  scope->function);
	return 0;
}

static int add_expressions(struct fields *fields, struct target *target, const struct scope *scope,
			   struct obstacle *obstacle)
{
	const struct probe_settings *probe = &target->set->probe;

	obstacle->option = "arg";
	for (size_t i = 0; i < probe->expressions.count; i++)
		if (add_expression(fields, target, scope, probe->expressions.items[i], obstacle))
			return -1;

	obstacle->option = "by";
	for (size_t i = 0; i < probe->by.count; i++)
		if (!strings_contain(&probe->expressions, by_expression(probe->by.items[i])) &&
		    add_expression(fields, target, scope, by_expression(probe->by.items[i]), obstacle))
			return -1;
	return 0;
}

/* A MODULE:GLOB stands for the functions that get no member of their own, as they have no types. */
static void add_link(struct planner *planner, struct target *target)
{
	const struct handover *row = handover_of(target->function, target->module, target->prototype);
	struct scope scope;
	char *link, *plan;

	if (!row)
		return;
	scope = scope_of(planner, target);
	link = link_for(row, &scope);
	if (!link)
		return;
	plan = xasprintf("%s link=%s", target->plan ?: "", link);
	free(target->plan);
	target->plan = plan;
	free(link);
}

static int plan_values(struct planner *planner, struct target *target, struct obstacle *obstacle)
{
	const struct set *set = planner->set;
	bool meanings_wanted = target->prototype && set_has_typed_args(set) &&
			       has_meanings(target->prototype);
	bool clues_wanted = target->prototype && set->probe.clues &&
			    has_clues(target->function, target->prototype);
	struct fields fields;
	struct scope scope;
	char *where = NULL;

	free(target->plan);
	target->plan = NULL;
	if (!meanings_wanted && !clues_wanted && !set_has_expressions(set))
		return 0;

	scope = scope_of(planner, target);
	fields = (struct fields){ .room = room_of_args(planner, target->prototype) };
	if (add_expressions(&fields, target, &scope, obstacle))
		return -1;
	if (meanings_wanted)
		fields_add_meanings(&fields, &scope, &planner->known);
	if (clues_wanted)
		fields_add_clues(&fields, &scope);

	if (set->probe.where) {
		obstacle->option = "where";
		obstacle->text = set->probe.where->text;
		where = condition_for(set->probe.where, &scope, &planner->constants, &obstacle->mistake);
		if (!where)
			return -1;
	}
	target->plan = where ? xasprintf(" fetch=%s where=\"%s\"", fields.text, where) :
			       xasprintf(" fetch=%s", fields.text);
	target->strings = fields.room / STRING_ROOM;
	free(where);
	return 0;
}

static int plan_target(struct planner *planner, struct target *target, struct obstacle *obstacle)
{
	if (plan_values(planner, target, obstacle))
		return -1;
	if (planner->set->probe.links)
		add_link(planner, target);
	return 0;
}

static struct planner *planner_new(struct selection *selection, const struct set *set)
{
	struct planner *planner = xcalloc(1, sizeof(*planner));

	planner->selection = selection;
	planner->set = set;
	if (set->probe.arg_types)
		split_words(&planner->arg_types, set->probe.arg_types);
	return planner;
}

static void planner_free(struct planner *planner)
{
	strings_free(&planner->arg_types);
	free(planner);
}

/* Of many functions' obstacles, the one that got furthest says most. */
static void keep_furthest(struct obstacle *best, struct obstacle *next)
{
	struct obstacle worse = *next;

	if (!best->mistake.reason ||
	    next->mistake.at - next->text > best->mistake.at - best->text) {
		worse = *best;
		*best = *next;
	}
	*next = worse;
}

static int report(struct obstacle *obstacle)
{
	return mistake_report(&obstacle->mistake, obstacle->option, obstacle->text);
}

static int plan_targets(struct planner *planner, struct set *set, struct obstacle *best,
			struct obstacle *next)
{
	const struct selection *selection = planner->selection;
	size_t skipped = 0;

	for (size_t i = 0; i < selection->count; i++) {
		struct target *target = selection->targets[i];

		if (target->set != set)
			continue;
		target->left_out = plan_target(planner, target, next);
		/* A MODULE:GLOB's functions get their plans when their module is loaded. */
		if (!target->left_out || !target->function)
			continue;
		if (target->exact)
			return report(next);
		skipped += target->functions;
		keep_furthest(best, next);
	}

	if (skipped && skipped == set->functions) {
		fail("none of the %zu functions has all that the options name", skipped);
		return report(best);
	}
	if (skipped)
		note("skipped %zu function%s without an argument or member that the options name",
		     skipped, plural(skipped));
	set->functions -= skipped;
	return (int)set->functions;
}

int plan_set(struct selection *selection, struct set *set)
{
	struct planner *planner = planner_new(selection, set);
	struct obstacle best = {}, next = {};
	int ret = plan_targets(planner, set, &best, &next);

	planner_free(planner);
	free(best.mistake.reason);
	free(next.mistake.reason);
	return ret;
}

void plan_late(struct selection *selection, struct target *target)
{
	struct planner *planner = planner_new(selection, target->set);
	struct obstacle obstacle = {};

	target->left_out = plan_target(planner, target, &obstacle);
	if (target->left_out && target->exact)
		warning("%s is not probed: %s", target->spec, obstacle.mistake.reason);
	free(obstacle.mistake.reason);
	planner_free(planner);
}

char *plan_late_room(const struct set *set)
{
	static const char string[] = ",$arg1:str";
	size_t strings = set->probe.expressions.count + set->probe.by.count + !!set->probe.where;
	char *keys = xcalloc(1, sizeof(" fetch=") + LATE_STRINGS_MOST * sizeof(string));
	char *end = keys;

	if (set_has_typed_args(set))
		strings += LATE_STRINGS;
	for (size_t i = 0; i < min_u64(strings, LATE_STRINGS_MOST); i++)
		end = stpcpy(stpcpy(end, i ? "" : " fetch="), string + !i);
	return keys;
}
