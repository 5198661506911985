// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "by_source.h"
#include "glob.h"
#include "parse/syntax.h"

const struct symbols *catalog_symbols(struct catalog *catalog)
{
	if (!catalog->symbols.count && symbols_read(&catalog->symbols, "/proc/kallsyms"))
		return NULL;
	return &catalog->symbols;
}

void catalog_free(struct catalog *catalog)
{
	symbols_free(&catalog->symbols);
	modules_free(catalog->modules);
	debug_files_free(&catalog->debug);
}

bool pattern_is_exact(const struct pattern *pattern)
{
	return !pattern->source && !ks_is_glob(pattern->text);
}

struct module *pattern_module(struct catalog *catalog, const struct pattern *pattern)
{
	if (!pattern->module || ks_is_glob(pattern->module))
		return NULL;
	return module_get(&catalog->modules, pattern->module, catalog->files);
}

struct match *search_add(struct search *search, const struct match *match, const char *spec,
			 size_t siblings)
{
	struct match *added;

	search->matches = xgrow(search->matches, search->count, sizeof(*match));
	added = &search->matches[search->count++];
	*added = *match;
	added->spec = spec;
	added->siblings = siblings;
	return added;
}

/* Takes the functions of an answered check, once. Returns false if it has none for @pattern. */
static bool use_check(struct search *search, const struct pattern *pattern, struct check *check,
		      const struct symbol *symbol)
{
	const struct match waiting = { .function = symbol->name, .module = symbol->module };
	bool exact = pattern_is_exact(pattern), found = false;

	if (check->error)
		return false;
	for (size_t i = 0; i < check->count; i++) {
		/* With a module, a bare name stands for a function of the kernel proper. */
		if (pattern->module && !symbol->module && check->matches[i].module)
			continue;
		if (!check->used)
			search_add(search, &check->matches[i], check->spec, check->count)->exact = exact;
		found = true;
	}
	if (!check->count && !check->used)
		search_add(search, &waiting, check->spec, 1)->exact = exact;
	found |= !check->count;
	check->used |= found;
	return found;
}

static int use_symbol(struct search *search, const struct pattern *pattern, struct symbol symbol)
{
	bool named = pattern_is_exact(pattern) && !search->optional;
	struct check *check;

	if (!pattern->module)
		symbol.module = NULL;
	check = checks_get(&search->checks, symbol.module, symbol.name,
			   pattern->source ? symbol.place : 0);
	if (check->error && (named || check->error == EACCES || check->error == ENOMEM))
		return fail("%s", check->reason);
	if (check->error && !check->used)
		strings_add(&search->skipped, check->reason);
	else if (named && !check->used && strcmp(symbol.name, pattern->function) != 0)
		note("the compiler renamed %s: probing %s%s", pattern->function, symbol.name,
		     strstr(symbol.name, ".part.") ? ", which only some of its calls reach" : "");
	use_check(search, pattern, check, &symbol);
	check->used |= check->error;
	return 0;
}

/* Returns how many symbols match, or -1. Those that cannot be probed are noted as skipped. */
static int use_symbols(struct search *search, const struct pattern *pattern,
		       const struct symbols *symbols)
{
	const struct symbol **matched = NULL;
	size_t count = 0;
	int result;

	for (const struct symbol *symbol = symbols->items; symbol < symbols->items + symbols->count;
	     symbol++) {
		if (!pattern_matches(pattern, symbol->module, symbol->name))
			continue;
		checks_get(&search->checks, pattern->module ? symbol->module : NULL, symbol->name,
			   0);
		matched = xgrow(matched, count, sizeof(*matched));
		matched[count++] = symbol;
	}
	result = checks_run(&search->checks, search->catalog->channel);
	for (size_t i = 0; !result && i < count; i++)
		result = use_symbol(search, pattern, *matched[i]);
	free(matched);
	return result ? -1 : (int)count;
}

static int report_unknown(const struct pattern *pattern, const struct symbols *symbols,
			  const char *module, const char *where)
{
	char *near = ks_is_glob(pattern->text) ? NULL :
						 symbols_near(symbols, module, pattern->function);

	if (near)
		fail("no function %s in %s; did you mean %s?", pattern->function, where, near);
	else if (module)
		fail("no function in %s matches %s; an __init function needs the module unloaded, and a static one may be inlined",
		     where, pattern->function);
	else
		fail("no function matches %s; it may be inlined, or in a module that is not loaded, which needs MODULE:FUNCTION",
		     pattern->text);
	free(near);
	return -1;
}

/* For a glob, and for a name that the module does not know: it may have been renamed. */
static int search_loaded(struct search *search, const struct pattern *given,
			 const struct module *module)
{
	struct pattern pattern = *given;
	const struct symbols *symbols;
	int matched;

	if (module && module->presence == MODULE_BUILT_IN)
		pattern.module = VMLINUX;
	matched = pattern_is_exact(given) ? 0 : search_glob(search, &pattern);
	if (matched)
		return matched < 0 ? -1 : 0;

	/* Only the symbols tell a misspelling from a function that cannot be probed. */
	symbols = catalog_symbols(search->catalog);
	if (!symbols)
		return -1;
	matched = use_symbols(search, &pattern, symbols);
	if (matched || search->optional)
		return matched < 0 ? -1 : 0;
	return report_unknown(&pattern, symbols, module ? pattern.module : NULL,
			      module && module->presence == MODULE_LOADED ? module->name :
									    "this kernel");
}

static struct symbol exact_symbol(const struct pattern *pattern, const struct module *module)
{
	bool in_module = module && module->presence != MODULE_BUILT_IN;

	return (struct symbol){ .name = pattern->function,
				.module = in_module ? module->name : NULL };
}

static int search_exact(struct search *search, const struct pattern *pattern,
			const struct module *module)
{
	struct symbol symbol = exact_symbol(pattern, module);
	struct check *check = checks_get(&search->checks, symbol.module, symbol.name,
					 pattern->address);

	if (use_check(search, pattern, check, &symbol) || search->optional)
		return 0;
	if (!pattern->address && (!check->error || check->error == ENOENT))
		return search_loaded(search, pattern, module);
	return fail("%s", check->reason ?: "the kernel proper has no such function");
}

static bool has_function(const struct symbols *symbols, const char *name)
{
	for (size_t i = 0; i < symbols->count; i++)
		if (!strcmp(symbols->items[i].name, name))
			return true;
	return false;
}

/* What the module's answer would have said, had the function been loaded. */
static void describe_waiting(struct match *match, const struct module *module)
{
	for (size_t i = 0; !match->address && i < module->functions.count; i++) {
		const struct symbol *symbol = &module->functions.items[i];

		match->cloned |= is_clone_of(symbol->name, match->function);
		if (strcmp(symbol->name, match->function) != 0)
			continue;
		match->ambiguous = match->identity;
		/* Below every kernel address, and apart from those of other modules. */
		match->identity = (uint64_t)module->number << 48 | symbol->place;
	}
}

static int search_absent(struct search *search, const struct pattern *pattern,
			 const struct module *module)
{
	bool exact = pattern_is_exact(pattern);
	size_t first = search->count;
	int matched;

	if (exact && (!module->path || pattern->address))
		return search_exact(search, pattern, module);
	if (exact && has_function(&module->functions, pattern->function))
		matched = search_exact(search, pattern, module) ? -1 : 1;
	else
		matched = use_symbols(search, pattern, &module->functions);
	for (size_t i = first; i < search->count; i++)
		describe_waiting(&search->matches[i], module);
	if (matched || search->optional || !module->path)
		return matched < 0 ? -1 : 0;
	report_unknown(pattern, &module->functions, module->name, module->path);
	if (!module->named)
		note("if another build of %s is to be loaded, name it with --module-file",
		     module->name);
	return -1;
}

static int search_source(struct search *search, const struct pattern *given,
			 const struct module *module)
{
	struct pattern pattern = *given;
	struct symbols found = {};
	size_t first = search->count;
	int result = find_by_source(search->catalog, given, &found);

	/* Each function is meant in the module where it was found, and in no other. */
	pattern.module = "*";
	for (size_t i = 0; !result && i < found.count; i++)
		checks_get(&search->checks, found.items[i].module, found.items[i].name,
			   found.items[i].place);
	if (!result)
		result = checks_run(&search->checks, search->catalog->channel);
	for (size_t i = 0; !result && i < found.count; i++)
		result = use_symbol(search, &pattern, found.items[i]);
	for (size_t i = first; module && i < search->count; i++)
		describe_waiting(&search->matches[i], module);
	free(found.items);
	return result;
}

static int search_pattern(struct search *search, const struct pattern *pattern)
{
	const struct module *module = pattern_module(search->catalog, pattern);

	if (pattern->source)
		return search_source(search, pattern, module);
	if (module && module->presence == MODULE_ABSENT)
		return search_absent(search, pattern, module);
	if (module && module->presence == MODULE_BUILT_IN && strcmp(module->name, VMLINUX) != 0) {
		if (!pattern_is_exact(pattern))
			return fail("%s is built into this kernel, which does not record which functions are its own; use a glob without the module, such as '%s_*'",
				    module->name, module->name);
		note("%s is built into this kernel, so %s is looked up there", module->name,
		     pattern->function);
	}
	if (pattern_is_exact(pattern))
		return search_exact(search, pattern, module);
	return search_loaded(search, pattern, module);
}

int search_patterns(struct search *search, const struct pattern *patterns, size_t count)
{
	int result;

	for (const struct pattern *pattern = patterns; pattern < patterns + count; pattern++) {
		struct symbol symbol = exact_symbol(pattern,
						    pattern_module(search->catalog, pattern));

		if (pattern_is_exact(pattern))
			checks_get(&search->checks, symbol.module, symbol.name, pattern->address);
	}
	result = checks_run(&search->checks, search->catalog->channel);

	/* Exact names go first, so that a function keeps the name that the user gave it. */
	for (int exact = 1; exact >= 0; exact--)
		for (size_t i = 0; !result && i < count; i++)
			if (pattern_is_exact(&patterns[i]) == exact)
				result = search_pattern(search, &patterns[i]);
	return result;
}

void search_free(struct search *search)
{
	free(search->matches);
	strings_free(&search->specs);
	strings_free(&search->skipped);
	checks_free(&search->checks);
}
