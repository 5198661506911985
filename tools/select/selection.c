// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "namesakes.h"
#include "selection.h"

/* What is decided about a match. */
struct choice {
	const struct match *match;
	struct prototype *prototype;
	const char *untyped;
	bool excluded;
	bool kept;
};

static bool is_excluded(const struct patterns *excludes, const struct match *match)
{
	for (size_t i = 0; i < excludes->count; i++) {
		const struct pattern *exclude = &excludes->items[i];

		if (pattern_matches(exclude, match->module, match->function) &&
		    (!exclude->address || exclude->address == match->address))
			return true;
	}
	return false;
}

static bool same_module(const struct match *a, const struct match *b)
{
	return !strcmp(a->module ?: "", b->module ?: "");
}

/* BTF has one prototype for a name in each module, and does not say whose it is. */
static bool has_namesake(const struct search *search, const struct match *match)
{
	const struct match *other = match, *end = search->matches + search->count;
	size_t here = 0, all = 0;

	while (other > search->matches && other[-1].spec == match->spec)
		other--;
	for (; other < end && other->spec == match->spec; other++, all++)
		here += same_module(other, match);
	return match->ambiguous && (here > 1 || all == 1);
}

static void find_types(struct selection *selection, const struct search *search,
		       struct choice *choice)
{
	const struct match *match = choice->match;
	struct types *types = &selection->types;

	if (match->syscall)
		choice->prototype = types_lookup_syscall(types, match->function);
	else if (strchr(match->function, '.'))
		choice->untyped = "the compiler may have changed this clone's";
	else if (has_namesake(search, match))
		choice->untyped = "BTF does not tell functions of one name apart";
	else if (!types_exist(types, match->module))
		choice->untyped = match->module ? "there is no BTF for its module" :
						  "this kernel has no BTF";
	else if (has_inlined_namesake(&selection->catalog, types, match, search->count))
		choice->untyped = "BTF describes an inlined function of the same name";
	else
		choice->prototype = types_lookup(types, match->module, match->function);
	if (!choice->prototype && !choice->untyped)
		choice->untyped = "it is not in BTF";
}

static bool is_native_syscall(const struct match *match)
{
	return match->syscall && !strstr(match->function, "ia32");
}

/* Whether @a, rather than its alias @b, decides how their function is probed. */
static bool is_preferred(const struct choice *a, const struct choice *b)
{
	/* Excluding a function under one name excludes it under all. */
	if (a->excluded != b->excluded)
		return a->excluded;
	if (a->match->exact != b->match->exact)
		return a->match->exact;
	if (is_native_syscall(a->match) != is_native_syscall(b->match))
		return is_native_syscall(a->match);
	return a->prototype && !b->prototype;
}

static void choose(struct selection *selection, const struct search *search,
		   const struct patterns *excludes, struct choice *choices)
{
	struct map best = {};

	for (size_t i = 0; i < search->count; i++) {
		struct choice *choice = &choices[i], *alias;
		const struct match *match = &search->matches[i];

		choice->match = match;
		choice->excluded = is_excluded(excludes, match);
		if (map_get(&selection->taken, match->identity))
			continue;
		if (!choice->excluded)
			find_types(selection, search, choice);
		alias = match->identity ? map_get(&best, match->identity) : NULL;
		if (alias && !is_preferred(choice, alias))
			continue;
		if (alias)
			alias->kept = false;
		choice->kept = !choice->excluded;
		map_put(&best, match->identity, choice);
	}
	map_free(&best, NULL);
}

static int compare_targets(const void *a, const void *b)
{
	return strcmp(((const struct target *)a)->spec, ((const struct target *)b)->spec);
}

const struct target *selection_find(const struct selection *selection, const char *spec)
{
	const struct target key = { .spec = (char *)spec };
	struct target **found = tfind(&key, &selection->by_spec, compare_targets);

	return found ? *found : NULL;
}

/* Takes @spec over. Returns NULL if there is such a target already. */
static struct target *add_target(struct selection *selection, const struct group *group, char *spec)
{
	struct target *target;

	if (selection_find(selection, spec)) {
		free(spec);
		return NULL;
	}
	target = xcalloc(1, sizeof(*target));
	target->spec = spec;
	target->group = *group;
	target->group.patterns = NULL;
	target->group.settings = xstrdup(group->settings ?: "");
	xtsearch(target, &selection->by_spec, compare_targets);
	selection->targets = xgrow(selection->targets, selection->count, sizeof(void *));
	selection->targets[selection->count++] = target;
	return target;
}

/* One spec for the @count functions from @choice on. */
static size_t add_choices(struct selection *selection, const struct group *group,
			  struct choice *choice, size_t count)
{
	const struct match *match = choice->match;
	char *spec = count == match->siblings ?
		xstrdup(match->spec) : xasprintf("%s@%" PRIx64, match->function, match->address);
	struct target *target = add_target(selection, group, spec);

	if (!target)
		return 0;
	target->function = xstrdup(match->function);
	target->module = match->module ? xstrdup(match->module) : NULL;
	target->functions = count;
	target->prototype = choice->prototype;
	target->untyped = choice->untyped;
	target->exact = match->exact;
	target->waiting = !match->address;
	target->cloned = match->cloned;
	choice->prototype = NULL;
	for (size_t i = 0; i < count; i++)
		if (match[i].identity)
			map_put(&selection->taken, match[i].identity, target);
	return count;
}

/* The functions of a name share a spec if they are all wanted and all read alike. */
static size_t run_length(const struct choice *choice, size_t left)
{
	const struct match *match = choice->match;
	size_t count = 0;

	while (count < left && match[count].spec == match->spec && choice[count].kept &&
	       same_module(match, &match[count]))
		count++;
	return count == match->siblings ? count : 1;
}

static size_t add_matches(struct selection *selection, const struct group *group,
			  const struct search *search, const struct patterns *excludes)
{
	struct choice *choices = xcalloc(search->count, sizeof(*choices));
	size_t added = 0, length;

	for (const struct module *module = selection->catalog.modules; module;
	     module = module->next)
		if (module->image >= 0)
			types_add_file(&selection->types, module->name, module->image);
	choose(selection, search, excludes, choices);
	for (size_t i = 0; i < search->count; i += length) {
		length = run_length(&choices[i], search->count - i);
		if (choices[i].kept)
			added += add_choices(selection, group, &choices[i], length);
	}
	for (size_t i = 0; i < search->count; i++)
		prototype_free(choices[i].prototype);
	free(choices);
	return added;
}

static char *exclude_setting(const struct patterns *excludes, const char *module)
{
	char *list = xstrdup("");

	for (size_t i = 0; i < excludes->count; i++) {
		const char *function = excludes->items[i].function;
		char *longer;

		if (!pattern_matches_module(&excludes->items[i], module))
			continue;
		longer = xasprintf("%s%s%s,%s.*", list, *list ? "," : "", function, function);
		free(list);
		list = longer;
	}
	return list;
}

/*
 * The module matches the glob again at each load, and leaves out what other specs
 * have. That catches init functions and new ones, though without their types.
 */
static size_t add_module_glob(struct selection *selection, const struct group *group,
			      const struct pattern *pattern, const struct patterns *excludes)
{
	const struct module *module = pattern_module(&selection->catalog, pattern);
	struct target *target;

	if (!module || module->presence == MODULE_BUILT_IN || pattern_is_exact(pattern) ||
	    pattern->source)
		return 0;
	target = add_target(selection, group, xasprintf("%s:%s", module->name, pattern->function));
	if (!target)
		return 0;
	target->module = xstrdup(module->name);
	target->exclude = exclude_setting(excludes, module->name);
	target->waiting = module->presence == MODULE_ABSENT;
	if (!target->waiting || module->path)
		return 0;
	target->untyped = "its module's file was not found";
	return 1;
}

static int add_patterns(struct selection *selection, const struct group *group,
			const struct patterns *patterns, const struct patterns *excludes)
{
	struct search search = { .catalog = &selection->catalog, .optional = group->optional };
	int result = search_patterns(&search, patterns->items, patterns->count);
	size_t added = 0;

	if (!result)
		added = add_matches(selection, group, &search, excludes);
	for (size_t i = 0; !result && i < patterns->count; i++)
		added += add_module_glob(selection, group, &patterns->items[i], excludes);
	for (size_t i = 0; !group->optional && i < search.skipped.count; i++)
		strings_add(&selection->skipped, search.skipped.items[i]);
	search_free(&search);
	return result ? -1 : (int)added;
}

int selection_add(struct selection *selection, const struct group *group)
{
	struct patterns patterns = {}, excludes = {};
	int result = patterns_parse(&patterns, group->patterns);

	if (!result && !group->own_types)
		result = patterns_parse(&excludes, &selection->settings->excludes);
	for (size_t i = 0; !result && i < excludes.count; i++)
		if (excludes.items[i].source)
			result = fail("a source file cannot be excluded: name the functions of '%s'",
				      excludes.items[i].text);
	if (!result)
		result = add_patterns(selection, group, &patterns, &excludes);
	patterns_free(&patterns);
	patterns_free(&excludes);
	return result;
}

static void target_free(void *node)
{
	struct target *target = node;

	prototype_free(target->prototype);
	free((char *)target->group.settings);
	free(target->exclude);
	free(target->module);
	free(target->function);
	free(target->spec);
	free(target);
}

void selection_trim(struct selection *selection)
{
	types_free(&selection->types);
	symbols_free(&selection->catalog.symbols);
}

void selection_free(struct selection *selection)
{
	tdestroy(selection->by_spec, target_free);
	free(selection->targets);
	map_free(&selection->taken, NULL);
	strings_free(&selection->skipped);
	types_free(&selection->types);
	catalog_free(&selection->catalog);
}
