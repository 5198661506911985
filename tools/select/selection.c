// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "choice.h"
#include "lib/names.h"

/* Gives the key under which @spec is, or else the free one where it belongs. */
static uint64_t key_of(const struct selection *selection, const char *spec)
{
	uint64_t key = names_hash(spec, strlen(spec));
	const struct target *other;

	while ((other = map_get(&selection->by_spec, key)) && strcmp(other->spec, spec) != 0)
		key++;
	return key;
}

struct target *selection_find(const struct selection *selection, const char *spec)
{
	return map_get(&selection->by_spec, key_of(selection, spec));
}

/* Returns NULL if there is such a target already. */
static struct target *add_target(struct selection *selection, struct set *set, const char *spec,
				 const char *module, const char *function)
{
	uint64_t key = key_of(selection, spec);
	struct target *target;

	if (map_get(&selection->by_spec, key))
		return NULL;
	target = arena_alloc(&selection->arena, sizeof(*target));
	target->spec = arena_string(&selection->arena, spec);
	target->module = arena_string(&selection->arena, module);
	target->function = function && !strcmp(function, spec) ? target->spec :
								 arena_string(&selection->arena, function);
	target->set = set;
	map_put(&selection->by_spec, key, target);
	selection->targets = xgrow(selection->targets, selection->count, sizeof(void *));
	selection->targets[selection->count++] = target;
	return target;
}

struct target *selection_get(struct selection *selection, struct set *set, const char *module,
			     const char *function)
{
	char *spec = xasprintf("%s:%s", module ?: VMLINUX, function);
	struct target *target = selection_find(selection, spec);

	if (!target)
		target = add_target(selection, set, spec, module, function);
	free(spec);
	return target;
}

struct target *selection_target_of(struct selection *selection, struct set *set,
				   const struct probe *probe)
{
	struct target *target = map_get(&selection->taken, probe->address);

	/* Another module may have had this address. */
	if (target && target->set == set && !strcmp(target->module ?: "", probe->module ?: "") &&
	    (!probe->module || !strcmp(target->function, probe->function)))
		return target;
	return selection_get(selection, set, probe->module, probe->function);
}

/* One spec for the @count functions from @choice on. */
static size_t add_choices(struct selection *selection, struct set *set, struct choice *choice,
			  size_t count)
{
	const struct match *match = choice->match;
	char *by_address = count == match->siblings ?
		NULL : xasprintf("%s@%" PRIx64, match->function, match->address);
	struct target *target = add_target(selection, set, by_address ?: match->spec, match->module,
					   match->function);

	free(by_address);
	if (!target)
		return 0;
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

static size_t add_matches(struct selection *selection, struct set *set, const struct search *search)
{
	struct choice *choices;
	size_t added = 0, length;

	for (const struct module *module = selection->catalog.modules; module;
	     module = module->next)
		if (module->image >= 0)
			types_add_file(&selection->types, module->name, module->image);
	choices = choose_matches(selection, search, &set->excludes);
	for (size_t i = 0; i < search->count; i += length) {
		length = run_length(&choices[i], search->count - i);
		if (choices[i].kept)
			added += add_choices(selection, set, &choices[i], length);
	}
	for (size_t i = 0; i < search->count; i++)
		prototype_free(choices[i].prototype);
	free(choices);
	return added;
}

bool follows_modules(struct catalog *catalog, const struct pattern *pattern)
{
	const struct module *module = pattern_module(catalog, pattern);

	return pattern->module && (!module || module->presence != MODULE_BUILT_IN);
}

/* The module matches the glob again at each load, which catches init functions and new ones. */
static size_t add_module_glob(struct selection *selection, struct set *set,
			      const struct pattern *pattern)
{
	const struct module *module = pattern_module(&selection->catalog, pattern);
	struct target *target;
	char *spec;

	if (!follows_modules(&selection->catalog, pattern))
		return 0;
	set->follows_modules = true;
	if (pattern_is_exact(pattern) || pattern->source)
		return 0;
	spec = xasprintf("%s:%s", pattern->module, pattern->function);
	target = add_target(selection, set, spec, pattern->module, NULL);
	free(spec);
	if (!target || !module)
		return 0;
	target->waiting = module->presence == MODULE_ABSENT;
	if (!target->waiting || module->path)
		return 0;
	target->untyped = "its module's file was not found";
	return 1;
}

static int add_patterns(struct selection *selection, struct set *set)
{
	struct search search = { .catalog = &selection->catalog, .optional = set->group.optional };
	const struct patterns *patterns = &set->patterns;
	int result = search_patterns(&search, patterns->items, patterns->count);

	if (!result)
		set->functions = add_matches(selection, set, &search);
	for (size_t i = 0; !result && i < patterns->count; i++)
		set->functions += add_module_glob(selection, set, &patterns->items[i]);
	for (size_t i = 0; !search.optional && i < search.skipped.count; i++)
		strings_add(&selection->skipped, search.skipped.items[i]);
	search_free(&search);
	return result ? -1 : (int)set->functions;
}

static struct set *add_set(struct selection *selection, const struct group *group)
{
	struct set *set = xcalloc(1, sizeof(*set)), **link = &selection->sets;
	unsigned int number = 0;

	for (; *link; link = &(*link)->next)
		number++;
	*link = set;
	snprintf(set->name, sizeof(set->name), "%%%u", number);
	set->probe = group->probe ? *group->probe : *selection->settings;
	if (group->own_types) {
		set->probe.excludes = (struct strings){};
		set->probe.args = false;
		set->probe.arg_types = NULL;
		set->probe.ret = NULL;
		set->probe.expressions = (struct strings){};
		set->probe.by = (struct strings){};
		set->probe.where = NULL;
	}
	for (size_t i = 0; i < group->patterns->count; i++)
		strings_add(&set->texts, group->patterns->items[i]);
	set->group = *group;
	set->group.patterns = NULL;
	set->group.probe = NULL;
	set->group.settings = xstrdup(group->settings ?: "");
	set->has_own_ret = set->probe.ret || strstr(set->group.settings, "ret=");
	set->has_own_args = set->probe.arg_types || strstr(set->group.settings, "args=");
	return set;
}

int selection_add(struct selection *selection, const struct group *group)
{
	struct set *set = add_set(selection, group);

	if (patterns_parse(&set->patterns, &set->texts) ||
	    patterns_parse(&set->excludes, &set->probe.excludes))
		return -1;
	for (size_t i = 0; i < set->excludes.count; i++)
		if (set->excludes.items[i].source)
			return fail("a source file cannot be excluded: name the functions of '%s'",
				    set->excludes.items[i].text);
	return add_patterns(selection, set);
}

static void release_prototype(void *prototype)
{
	prototype_free(prototype);
}

static void target_free(struct target *target)
{
	prototype_free(target->prototype);
	free(target->stats);
	free(target->plan);
}

static void set_free(struct set *set)
{
	patterns_free(&set->patterns);
	patterns_free(&set->excludes);
	strings_free(&set->texts);
	free((char *)set->group.settings);
	free(set);
}

void selection_trim(struct selection *selection)
{
	types_free(&selection->types);
	symbols_free(&selection->catalog.symbols);
}

void selection_free(struct selection *selection)
{
	for (size_t i = 0; i < selection->count; i++)
		target_free(selection->targets[i]);
	for (struct set *set = selection->sets, *next; set; set = next) {
		next = set->next;
		set_free(set);
	}
	free(selection->targets);
	arena_free(&selection->arena);
	map_free(&selection->by_spec, NULL);
	map_free(&selection->taken, NULL);
	map_free(&selection->replaced, release_prototype);
	strings_free(&selection->skipped);
	types_free(&selection->types);
	catalog_free(&selection->catalog);
}
