// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "links.h"

/* Gives false if it cannot be resolved. */
static bool add_step(struct strings *steps, const char *step, const struct scope *scope, int parameter)
{
	const char expression[] = { 'a', 'r', 'g', (char)('1' + parameter), '\0' };
	const char *value = strchr(step, '=') + 1;
	struct mistake mistake = {};
	char fetch[ACCESS_TEXT_SIZE];
	struct access access;

	if (isdigit((unsigned char)*value) || *value == '$') {
		strings_add(steps, step);
		return true;
	}
	if (parameter < 0 || !scope->declaration ||
	    access_resolve(&access, scope, expression, value, WISH_NUMBER, &mistake)) {
		free(mistake.reason);
		return false;
	}
	access_format(&access, fetch);
	access_free(&access);
	strings_take(steps, xasprintf("%.*s%s", (int)(value - step), step, fetch));
	return true;
}

char *link_for(const struct handover *row, const struct scope *scope)
{
	int parameter = row->type ? parameter_of_type(scope->prototype, row->type) : -1;
	char *copy = xstrdup(row->steps), *rest = copy, *link = NULL;
	struct strings steps = {};
	bool resolved = true;

	while (resolved && rest)
		resolved = add_step(&steps, strsep(&rest, " "), scope, parameter);
	if (resolved)
		link = strings_join(&steps, ",");
	strings_free(&steps);
	free(copy);
	return link;
}
