// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "pattern.h"

#include <parse/syntax.h>

static bool parse_names(struct pattern *pattern, const char *text)
{
	char *plain = xstrdup(text), *end = strchrnul(plain, '@');
	struct ks_spec_name name;
	struct ks_error error;
	int ret;

	/* Prose and commit messages write name(). */
	if (end - plain > 2 && !strncmp(end - 2, "()", 2))
		memmove(end - 2, end, strlen(end) + 1);
	ret = ks_pattern_parse(&name, plain, &error);
	free(plain);
	*pattern = (struct pattern){ text, *name.module ? xstrdup(name.module) : NULL,
				     xstrdup(name.function), name.address, NULL };
	return !ret;
}

bool pattern_parse(struct pattern *pattern, const char *text)
{
	const char *colons = strstr(text, "::");
	char *names;
	bool valid;

	if (!colons && *text != ':')
		return parse_names(pattern, text);
	names = colons && colons != text ? xasprintf("%.*s:*", (int)(colons - text), text) : xstrdup("*");
	valid = parse_names(pattern, names);
	free(names);
	pattern->text = text;
	pattern->source = colons ? colons + 2 : text + 1;
	return valid && *pattern->source;
}

void pattern_free(struct pattern *pattern)
{
	free(pattern->module);
	free(pattern->function);
}

int patterns_parse(struct patterns *patterns, const struct strings *texts)
{
	patterns->items = xcalloc(texts->count, sizeof(*patterns->items));
	while (patterns->count < texts->count) {
		const char *text = texts->items[patterns->count];

		if (!pattern_parse(&patterns->items[patterns->count++], text))
			return fail("'%s' is not [MODULE:]FUNCTION[@ADDRESS] or a glob", text);
	}
	return 0;
}

void patterns_free(struct patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++)
		pattern_free(&patterns->items[i]);
	free(patterns->items);
}

bool pattern_matches_module(const struct pattern *pattern, const char *module)
{
	return !pattern->module || !fnmatch(pattern->module, module ?: VMLINUX, 0);
}

bool pattern_matches(const struct pattern *pattern, const char *module, const char *function)
{
	const char *dot;
	char *origin;
	bool matches;

	/* Most symbols differ at once, and fnmatch() is slow to see that. */
	if (*pattern->function != *function && !strchr("*?[", *pattern->function))
		return false;
	if (pattern->source || !pattern_matches_module(pattern, module))
		return false;
	if (!fnmatch(pattern->function, function, 0))
		return true;
	dot = strchr(function, '.');
	if (!dot)
		return false;
	origin = xstrndup(function, dot - function);
	matches = !fnmatch(pattern->function, origin, 0);
	free(origin);
	return matches;
}

bool patterns_match(const struct patterns *patterns, const char *module, const char *function)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (pattern_matches(&patterns->items[i], module, function))
			return true;
	return false;
}

char *pattern_clones(const struct pattern *pattern)
{
	const char *function = pattern->function;

	return function[strlen(function) - 1] == '*' ? NULL : xasprintf("%s.*", function);
}

bool is_fragment(const char *name)
{
	const char *dot, *cold;

	if (*name == '.' || *name == '$' ||
	    (*name == '_' && (!strncmp(name, "__pfx_", 6) || !strncmp(name, "__cfi_", 6))))
		return true;
	dot = strchr(name, '.');
	cold = dot ? strstr(dot, ".cold") : NULL;
	return cold && (!cold[5] || cold[5] == '.');
}

size_t source_name_length(const char *name)
{
	const char *dot = strchrnul(name, '.'), *number = dot + strnlen(dot, strlen(".llvm."));

	if (!strncmp(dot, ".llvm.", strlen(".llvm.")) && !number[strspn(number, "0123456789")])
		return dot - name;
	return dot - name + strlen(dot);
}

bool is_clone_of(const char *name, const char *function)
{
	size_t length = strlen(function);

	return !strncmp(name, function, length) && name[length] == '.' && !is_fragment(name) &&
	       !is_promoted(name);
}
