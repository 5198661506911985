// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "clues.h"
#include "datum.h"

static bool find_clue(const struct node *node, const char *name, struct datum *datum)
{
	struct call call;

	for (unsigned int i = 0; node_is_call(node) && i < node->probe->nr_fields; i++) {
		const struct field *field = &node->probe->fields[i];
		const char *own = field->argument < 0 ? "" : field->name + strlen("$N.");

		if (*own != CLUE_MARK || strcmp(own + 1, name) != 0)
			continue;
		node_call(&(struct tree){}, node, &call);
		call_field(&call, i, datum);
		return !datum->saved.fault;
	}
	return false;
}

bool clue_number(const struct node *call, const char *name, uint64_t *number)
{
	struct datum datum;

	if (!find_clue(call, name, &datum) || datum.kind != DATUM_NUMBER)
		return false;
	*number = datum.number.bits;
	return true;
}

char *clue_string(const struct node *call, const char *name)
{
	struct datum datum;

	if (!find_clue(call, name, &datum) || datum.kind != DATUM_STRING || !datum.saved.bytes)
		return NULL;
	return xstrndup(datum.saved.bytes, datum.saved.length);
}
