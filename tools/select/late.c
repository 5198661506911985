// SPDX-License-Identifier: GPL-2.0
/* Types for the functions of a module that loads while tracing. */
#include <stdlib.h>
#include <string.h>

#include "selection.h"

static bool wants_module(const struct set *set, const char *module)
{
	for (size_t i = 0; set->follows_modules && i < set->patterns.count; i++)
		if (set->patterns.items[i].module &&
		    pattern_matches_module(&set->patterns.items[i], module))
			return true;
	return false;
}

/* The first set that has a glob for the function, or NULL. */
static struct set *set_of(const struct selection *selection, const struct symbol *symbol)
{
	for (struct set *set = selection->sets; set; set = set->next) {
		for (size_t i = 0; i < set->patterns.count; i++) {
			const struct pattern *pattern = &set->patterns.items[i];

			if (pattern->module && !pattern_is_exact(pattern) &&
			    pattern_matches(pattern, symbol->module, symbol->name) &&
			    !patterns_match(&set->excludes, symbol->module, symbol->name))
				return set;
		}
	}
	return NULL;
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(const struct symbol *const *)a)->name,
		      (*(const struct symbol *const *)b)->name);
}

static bool read_alike(const struct prototype *a, const struct prototype *b)
{
	if (!a || !b)
		return a == b;
	for (unsigned int i = 0; i < a->nr_args; i++)
		if (a->args[i].type != b->args[i].type)
			return false;
	return a->nr_args == b->nr_args && a->ret.type == b->ret.type;
}

/* Returns the function's target if the module has to be told of it. */
static struct target *retype(struct selection *selection, const struct symbol *symbol, bool has_namesake)
{
	char *spec = xasprintf("%s:%s", symbol->module, symbol->name);
	struct target *target = selection_find(selection, spec);
	struct set *set = target ? target->set : set_of(selection, symbol);
	struct prototype *prototype = NULL, *old;

	free(spec);
	if (!set)
		return NULL;
	if (!has_namesake && !types_misplaced(&selection->types, symbol->module, symbol->name))
		prototype = types_lookup(&selection->types, &selection->catalog.debug,
					 symbol->module, symbol->name, NULL);
	if (!target && !prototype)
		return NULL;
	target = selection_get(selection, set, symbol->module, symbol->name);
	old = target->prototype;
	/* A module that was built anew may have its members elsewhere. */
	if (read_alike(old, prototype) && !set_has_expressions(set)) {
		prototype_free(prototype);
		return NULL;
	}
	if (old)
		map_put(&selection->replaced, (uintptr_t)old, old);
	target->prototype = prototype;
	return target;
}

static void retype_all(struct selection *selection, const struct symbols *symbols,
		       void (*update)(struct target *target, void *data), void *data)
{
	const struct symbol **sorted = xcalloc(symbols->count + 1, sizeof(*sorted));
	size_t end;

	for (size_t i = 0; i < symbols->count; i++)
		sorted[i] = &symbols->items[i];
	qsort(sorted, symbols->count, sizeof(*sorted), by_name);
	for (size_t first = 0; first < symbols->count; first = end) {
		struct target *target;

		end = first + 1;
		while (end < symbols->count && !by_name(&sorted[first], &sorted[end]))
			end++;
		target = retype(selection, sorted[first], end - first > 1);
		if (target)
			update(target, data);
	}
	free(sorted);
}

void selection_module_coming(struct selection *selection, const char *module,
			     void (*update)(struct target *target, void *data), void *data)
{
	const struct set *set = selection->sets;
	struct symbols symbols = {};
	bool typed;

	while (set && !wants_module(set, module))
		set = set->next;
	/* Without BTF, what its file said stays. */
	typed = set && types_exist(&selection->types, module);
	if (set && (typed || selection->watch) && !symbols_read_module(&symbols, module)) {
		if (typed) {
			types_learn_order(&selection->types, module, &symbols);
			retype_all(selection, &symbols, update, data);
		}
		if (selection->watch)
			selection->watch(selection->watcher, &symbols);
	}
	symbols_free(&symbols);
	types_free(&selection->types);
}
