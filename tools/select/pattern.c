// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "pattern.h"

#define NAME_MOST 512

static bool is_name(const char *text)
{
	if (!*text || strlen(text) >= NAME_MOST)
		return false;
	for (; *text; text++)
		if (!isalnum((unsigned char)*text) && !strchr("_.$*?[]!-", *text))
			return false;
	return true;
}

static bool parse_address(const char *text, uint64_t *address)
{
	char *end;

	errno = 0;
	*address = strtoull(text, &end, 16);
	return isxdigit((unsigned char)*text) && !errno && !*end && *address;
}

/* The kernel spells a module's dashes as underscores. One in brackets is a range. */
static void normalise(char *module)
{
	for (bool range = false; *module; module++) {
		range = *module == '[' || (range && *module != ']');
		if (*module == '-' && !range)
			*module = '_';
	}
}

bool pattern_parse(struct pattern *pattern, const char *text)
{
	const char *colon = strchr(text, ':'), *function = colon ? colon + 1 : text;
	const char *at = strchrnul(function, '@');
	size_t length = at - function;

	/* Prose and commit messages write name(). */
	if (length > 2 && !strncmp(at - 2, "()", 2))
		length -= 2;
	*pattern = (struct pattern){ .text = text, .function = xstrndup(function, length) };
	if (colon) {
		pattern->module = xstrndup(text, colon - text);
		normalise(pattern->module);
	}
	if (*at && (!parse_address(at + 1, &pattern->address) || is_glob(text)))
		return false;
	return is_name(pattern->function) && (!colon || is_name(pattern->module));
}

void pattern_free(struct pattern *pattern)
{
	free(pattern->module);
	free(pattern->function);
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
	if (!pattern_matches_module(pattern, module))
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

bool is_glob(const char *text)
{
	return strpbrk(text, "*?[");
}

bool is_fragment(const char *name)
{
	const char *cold = strstr(name, ".cold");

	return *name == '.' || *name == '$' || !strncmp(name, "__pfx_", 6) ||
	       !strncmp(name, "__cfi_", 6) || (cold && (!cold[5] || cold[5] == '.'));
}

bool is_clone_of(const char *name, const char *function)
{
	size_t length = strlen(function);

	return !strncmp(name, function, length) && name[length] == '.' && !is_fragment(name);
}
