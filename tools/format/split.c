// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "print.h"
#include "split.h"
#include "stream/datum.h"
#include "stream/expression.h"
#include "stream/identity.h"
#include "text.h"

#define NOT_SAVED "<not saved>"

static bool find_value(const struct call *call, const char *name, struct datum *datum)
{
	return call_lookup(call, by_expression(name), WISH_ANY, datum);
}

static uint64_t add_value(uint64_t identity, const struct datum *datum)
{
	const struct argument *saved = &datum->saved;

	identity = identity_add(identity, datum->kind + 1);
	if (datum->kind == DATUM_NUMBER) {
		identity = identity_add(identity_add(identity, datum->number.form), datum->number.bits);
		for (const char *name = datum_enumerator(datum); name && *name; name++)
			identity = identity_add(identity, *name);
		return identity;
	}
	identity = identity_add(identity, !saved->raw << 2 | saved->fault << 1 | saved->truncated);
	for (size_t i = 0; !saved->fault && i < saved->length; i++)
		identity = identity_add(identity, saved->bytes[i]);
	return identity;
}

static char *render_text(const struct datum *datum)
{
	struct rendering text;
	FILE *file = rendering_open(&text);

	if (datum)
		text_datum(file, datum);
	else
		fputs(NOT_SAVED, file);
	rendering_close(file);
	return text.bytes;
}

static char *render_json(const char *name, const struct datum *datum)
{
	struct rendering json;
	FILE *file = rendering_open(&json);

	fputs("{\"name\":", file);
	json_string(file, name);
	if (datum)
		json_datum(file, datum);
	else
		fputs(",\"value\":null", file);
	putc('}', file);
	rendering_close(file);
	return json.bytes;
}

/* @datum is NULL if the call lacks the value. */
static void make_label(struct label *label, const char *name, const struct datum *datum)
{
	*label = (struct label){ .name = name, .text = render_text(datum),
				 .json = render_json(name, datum) };
	if (datum && datum->kind == DATUM_STRING && !datum->saved.fault)
		label->plain = xasprintf("%.*s%s", datum->saved.length, datum->saved.bytes,
					 datum->saved.truncated ? "..." : "");
	else
		label->plain = xstrdup(datum && datum->kind == DATUM_TEXT ? datum->text : label->text);
}

static uint64_t identify(const struct strings *by, const struct call *call)
{
	uint64_t identity = 0;
	struct datum datum;

	for (size_t i = 0; i < by->count; i++)
		identity = find_value(call, by->items[i], &datum) ? add_value(identity, &datum) :
								    identity_add(identity, 0);
	return identity;
}

bool split_find(const struct map *splits, const struct strings *by, const struct call *call,
		const struct split **split)
{
	*split = NULL;
	if (!by || !by->count)
		return true;
	*split = map_get(splits, identify(by, call));
	return *split;
}

const struct split *split_of(struct map *splits, const struct strings *by, const struct call *call)
{
	const struct split *known;
	struct split *split;
	struct datum datum;

	if (split_find(splits, by, call, &known))
		return known;

	split = xcalloc(1, sizeof(*split) + by->count * sizeof(struct label));
	split->identity = identify(by, call);
	for (; split->count < by->count; split->count++) {
		const char *name = by->items[split->count];
		bool found = find_value(call, name, &datum);

		datum.saved.at_return = false;
		make_label(&split->labels[split->count], name, found ? &datum : NULL);
	}
	map_put(splits, split->identity, split);
	return split;
}

static void split_free(void *value)
{
	struct split *split = value;

	for (size_t i = 0; i < split->count; i++) {
		free(split->labels[i].text);
		free(split->labels[i].plain);
		free(split->labels[i].json);
	}
	free(split);
}

void splits_free(struct map *splits)
{
	map_free(splits, split_free);
}

int split_compare(const struct split *a, const struct split *b)
{
	int order = compare_numbers(split_size(a), split_size(b));

	for (size_t i = 0; !order && i < split_size(a); i++)
		order = strverscmp(a->labels[i].text, b->labels[i].text);
	return order;
}
