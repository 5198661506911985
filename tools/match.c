// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "match.h"

/* One spec to ask the module about, and its answer. */
struct question {
	const struct pattern *pattern;
	const char *module;		/* for the spec, or NULL */
	const char *function;
	bool exact;
	int error;
	char *reason;
	size_t found;
};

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
}

bool pattern_is_exact(const struct pattern *pattern)
{
	return !is_glob(pattern->text);
}

struct module *pattern_module(struct catalog *catalog, const struct pattern *pattern)
{
	if (!pattern->module || is_glob(pattern->module))
		return NULL;
	return module_get(&catalog->modules, pattern->module, catalog->options);
}

static int compare_specs(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void add_match(struct search *search, struct match match)
{
	match.function = xstrdup(match.function);
	match.module = match.module ? xstrdup(match.module) : NULL;
	search->matches = xgrow(search->matches, search->count, sizeof(match));
	search->matches[search->count++] = match;
}

static void add_probe(struct search *search, const struct question *question, const char *spec,
		      const struct event *event)
{
	const struct probe *probe = event->probe;

	/* A bare name stands in for a function of the kernel proper. */
	if (question->pattern->module && !question->module && probe->module)
		return;
	add_match(search, (struct match){
		.spec = spec,
		.function = probe->function,
		.module = probe->module,
		.address = probe->address,
		.identity = probe->address,
		.exact = question->exact,
		.ambiguous = probe->ambiguous,
		.syscall = probe->syscall,
		.cloned = event->record->flags & KS_PROBE_CLONED,
	});
}

static int check_spec(struct search *search, struct question *question, const char *spec)
{
	struct channel *channel = search->catalog->channel;
	size_t first = search->count, answers = 0;
	struct event event;
	int result;

	if (channel_send(channel, "check %s", spec))
		return -1;
	while ((result = channel_answer(channel, &event)) > 0) {
		if (event.type == EVENT_PROBE) {
			add_probe(search, question, spec, &event);
			answers++;
		} else if (event.type == EVENT_REFUSAL && !question->error) {
			question->error = event.refusal.error;
			question->reason = xstrdup(event.refusal.reason);
		}
	}
	if (!answers && !question->error && question->module) {
		add_match(search, (struct match){
			.spec = spec,
			.function = (char *)question->function,
			.module = (char *)question->module,
			.exact = question->exact,
		});
		answers = 1;
	}
	for (size_t i = first; i < search->count; i++)
		search->matches[i].siblings = answers;
	question->found = search->count - first;
	return result;
}

static int ask(struct search *search, struct question *question)
{
	uint64_t address = question->pattern->address;
	char at[sizeof("@0123456789abcdef")] = "";
	char *spec, **known;

	if (address)
		snprintf(at, sizeof(at), "@%" PRIx64, address);
	spec = xasprintf("%s%s%s%s", question->module ?: "", question->module ? ":" : "",
			 question->function, at);
	known = tsearch(spec, &search->tried, compare_specs);
	if (!known)
		out_of_memory();
	if (*known == spec)
		return check_spec(search, question, spec);
	free(spec);
	question->found = 1;
	return 0;
}

/* Returns how many symbols match, or -1. Those that cannot be probed are noted as skipped. */
static int ask_all(struct search *search, const struct pattern *pattern,
		   const struct symbols *symbols, bool exact)
{
	int matched = 0;

	for (size_t i = 0; i < symbols->count; i++) {
		const struct symbol *symbol = &symbols->items[i];
		struct question question = {
			.pattern = pattern,
			.module = pattern->module ? symbol->module : NULL,
			.function = symbol->name,
			.exact = exact,
		};
		int result;

		if (!pattern_matches(pattern, symbol->module, symbol->name))
			continue;
		result = ask(search, &question);
		if (question.error == EACCES || question.error == ENOMEM ||
		    (question.error && exact && !search->optional))
			result = fail("%s", question.reason);
		else if (question.error)
			strings_add(&search->skipped, question.reason);
		else if (exact && !search->optional && strcmp(symbol->name, pattern->function) != 0)
			note("the compiler renamed %s: probing %s%s", pattern->function, symbol->name,
			     strstr(symbol->name, ".part.") ? ", which only some of its calls reach" : "");
		free(question.reason);
		if (result)
			return -1;
		matched++;
	}
	return matched;
}

static int report_unknown(const struct pattern *pattern, const struct symbols *symbols,
			  const char *module, const char *where)
{
	char *near = is_glob(pattern->text) ? NULL : symbols_near(symbols, module, pattern->function);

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
	const struct symbols *symbols = catalog_symbols(search->catalog);
	struct pattern pattern = *given;
	int matched;

	if (!symbols)
		return -1;
	if (module && module->presence == MODULE_BUILT_IN)
		pattern.module = VMLINUX;
	matched = ask_all(search, &pattern, symbols, pattern_is_exact(&pattern));
	if (matched || search->optional)
		return matched < 0 ? -1 : 0;
	return report_unknown(&pattern, symbols, module ? pattern.module : NULL,
			      module && module->presence == MODULE_LOADED ? module->name :
									    "this kernel");
}

static int search_exact(struct search *search, const struct pattern *pattern,
			const struct module *module)
{
	struct question question = {
		.pattern = pattern,
		.module = module && module->presence != MODULE_BUILT_IN ? module->name : NULL,
		.function = pattern->function,
		.exact = true,
	};
	int result = ask(search, &question);
	bool unknown = question.error ? question.error == ENOENT : !question.found;

	if (!result && unknown && !pattern->address && !search->optional)
		result = search_loaded(search, pattern, module);
	else if (!result && !question.found && !search->optional)
		result = fail("%s", question.reason ?: "the kernel proper has no such function");
	free(question.reason);
	return result;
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
		matched = search_exact(search, pattern, module) ?: 1;
	else
		matched = ask_all(search, pattern, &module->functions, exact);
	for (size_t i = first; i < search->count; i++)
		describe_waiting(&search->matches[i], module);
	if (matched || search->optional || !module->path)
		return matched < 0 ? -1 : 0;
	report_unknown(pattern, &module->functions, module->name, module->path);
	if (!module->named)
		note("if another build of %s is to be loaded, name it with --module-file", module->name);
	return -1;
}

int search_pattern(struct search *search, const struct pattern *pattern)
{
	const struct module *module = pattern_module(search->catalog, pattern);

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

void search_free(struct search *search)
{
	for (size_t i = 0; i < search->count; i++) {
		free(search->matches[i].function);
		free(search->matches[i].module);
	}
	free(search->matches);
	strings_free(&search->skipped);
	tdestroy(search->tried, free);
}
