// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "allocators.h"
#include "lib/parse.h"
#include "spec.h"

#include <parse/syntax.h>

#define ARG_KEY "arg="

static bool is_arg(const char *word)
{
	return !strncmp(word, ARG_KEY, strlen(ARG_KEY));
}

bool releases_add(struct releases *releases, const char *text)
{
	struct strings words = {};
	bool valid;

	split_words(&words, text);
	valid = words.count;
	for (size_t i = 0; valid && i < words.count; i++) {
		const char *pattern = words.items[i];
		uint64_t arg = allocators_release_arg(pattern) ?: 1;

		valid = !strchr(pattern, '=');
		if (valid && i + 1 < words.count && is_arg(words.items[i + 1]))
			valid = parse_number(words.items[++i] + strlen(ARG_KEY), 1, KS_MAX_ARGS, &arg);
		if (valid)
			strings_add(&releases->by_arg[arg - 1], pattern);
	}
	strings_free(&words);
	return valid;
}

void releases_free(struct releases *releases)
{
	for (size_t i = 0; i < KS_MAX_ARGS; i++)
		strings_free(&releases->by_arg[i]);
}

char *module_name_parse(const char *text)
{
	const char *slash = strrchr(text, '/'), *start = slash ? slash + 1 : text;
	const char *end = strstr(start, ".ko") ?: strchr(start, '\0');
	char *spec = xasprintf("%.*s:init", (int)(end - start), start);
	struct ks_spec_name name;
	bool valid = !ks_pattern_parse(&name, spec, &(struct ks_error){}) && !name.glob;

	free(spec);
	return valid ? xstrdup(name.module) : NULL;
}
