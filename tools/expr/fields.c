// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fields.h"

#define NUMBER_ROOM 12

bool fields_add(struct fields *fields, const char *name, const struct access *access)
{
	size_t room = access->size < 8 ? NUMBER_ROOM : (access->size + 8) & ~3U;
	char fetch[ACCESS_TEXT_SIZE], *end;

	access_format(access, fetch);
	if (fields->count == KS_MAX_FIELDS || fields->room + room > KS_MAX_ROOM ||
	    fields->length + strlen(name) + strlen(fetch) + sizeof(",=") > sizeof(fields->text))
		return false;

	end = stpcpy(fields->text + fields->length, fields->count ? "," : "");
	end = stpcpy(stpcpy(stpcpy(end, name), "="), fetch);
	fields->length = end - fields->text;
	fields->count++;
	fields->room += room;
	return true;
}

/* Goes by the type's spelling, which is quick. Its members are checked afterwards. */
static const struct meaning *meaning_of(const struct parameter *parameter, bool *is_const)
{
	const char *type = parameter->declared;
	const struct meaning *meaning;
	size_t length;

	if (parameter->type != KS_TYPE_PTR)
		return NULL;
	*is_const = !strncmp(type, "const ", 6);
	type += *is_const ? 6 : 0;
	if (strncmp(type, "struct ", 7) != 0)
		return NULL;

	length = name_length(type + 7);
	meaning = strcmp(type + 7 + length, " *") ? NULL : meaning_find(type + 7, length);
	return meaning && (*is_const || !meaning->only_const) ? meaning : NULL;
}

bool has_meanings(const struct prototype *prototype)
{
	bool is_const;

	for (unsigned int i = 0; i < prototype->nr_args; i++)
		if (meaning_of(&prototype->args[i], &is_const))
			return true;
	return false;
}

static void resolve_parts(struct known_meaning *result, const struct meaning *meaning,
			  const struct scope *scope, unsigned int index)
{
	const char name[] = { 'a', 'r', 'g', (char)('1' + index), '\0' };
	struct mistake mistake = {};

	for (result->count = 0; result->count < MEANING_PARTS_MAX; result->count++) {
		struct access *part = &result->parts[result->count];
		const char *steps = meaning->parts[result->count];

		if (!steps || access_resolve(part, scope, name, steps, WISH_ANY, &mistake))
			break;
		access_free(part);
	}
	free(mistake.reason);
}

/* A module's type ids mean something else in the next module. */
static bool is_kernel_type(const struct btf *btf, uint32_t id)
{
	return id < btf__type_cnt(btf__base_btf(btf) ?: btf);
}

static void add_meaning(struct fields *fields, struct known_meaning *row,
			const struct meaning *meaning, unsigned int index, size_t most)
{
	size_t length = fields->length, room = fields->room;
	char name[64] = { '$', (char)('1' + index), '.' };
	unsigned int count = fields->count;

	memccpy(name + strlen("$1."), meaning->type, '\0', sizeof(name) - sizeof("$1."));
	for (struct access *part = row->parts; part < row->parts + row->count; part++) {
		part->source[strlen("$arg")] = (char)('1' + index);
		if (!fields_add(fields, name, part) || fields->room > most) {
			fields->text[length] = '\0';
			fields->length = length;
			fields->count = count;
			fields->room = room;
			return;
		}
	}
}

void fields_add_meanings(struct fields *fields, const struct scope *scope,
			 struct known_meanings *known)
{
	size_t most = fields->room + MEANINGS_ROOM;

	for (unsigned int i = 0; scope->btf && i < scope->prototype->nr_args; i++) {
		uint32_t id = scope->declaration ? scope_type_id(scope, (int)i) : UINT32_MAX;
		const struct meaning *meaning;
		struct known_meaning *row;
		bool is_const;

		meaning = meaning_of(&scope->prototype->args[i], &is_const);
		if (!meaning)
			continue;
		row = &known->rows[meaning - meanings][is_const];
		if (!row->type_id || row->type_id != id)
			resolve_parts(row, meaning, scope, i);
		row->type_id = !scope->declaration || is_kernel_type(scope->btf, id) ? id : 0;
		add_meaning(fields, row, meaning, i, most);
	}
}
