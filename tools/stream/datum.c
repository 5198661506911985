// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "cursor.h"
#include "meanings.h"

/* The parts of a meaning are called "$N.TYPE". */
static void find_meaning(struct field *field)
{
	const char *name = field->name;

	field->argument = -1;
	if (name[0] != '$' || name[1] < '1' || name[1] > '0' + KS_MAX_ARGS || name[2] != '.')
		return;
	field->argument = name[1] - '1';
	field->meaning = meaning_find(name + 3, strlen(name + 3));
}

bool take_field_names(struct cursor *cursor, struct probe *probe, unsigned int count)
{
	struct cursor names = *cursor;
	const char *at;

	for (unsigned int i = 0; i < count; i++)
		if (!take(cursor, 1) || !take_string(cursor))
			return false;
	if (!count)
		return true;

	probe->nr_fields = count;
	probe->field_names.size = cursor->at - names.at;
	probe->fields = xcalloc(1, count * sizeof(struct field) + probe->field_names.size);
	at = memcpy(probe->fields + count, names.at, probe->field_names.size);
	probe->field_names.start = at;
	for (struct field *field = probe->fields; field < probe->fields + count; field++) {
		field->type = (uint8_t)*at++;
		field->name = at;
		at += strlen(at) + 1;
		find_meaning(field);
	}
	return true;
}

bool take_fields(struct cursor *cursor, const struct probe *probe, struct bytes *fields)
{
	struct argument skipped;

	fields->start = cursor->at;
	for (unsigned int i = 0; i < probe->nr_fields; i++)
		if (!take_text(cursor, &skipped))
			return false;
	fields->size = cursor->at - fields->start;
	return true;
}

void datum_printf(struct datum *datum, const char *format, ...)
{
	va_list args;

	datum->kind = DATUM_TEXT;
	va_start(args, format);
	vsnprintf(datum->text, sizeof(datum->text), format, args);
	va_end(args);
}

const char *datum_enumerator(const struct datum *datum)
{
	return enumerator_name(datum->parameter, datum->type, datum->number.bits);
}

/* Not by assignment, which would clear all of its text for each call. */
static void datum_init(struct datum *datum, enum datum_kind kind, unsigned int type)
{
	datum->kind = kind;
	datum->type = type;
	datum->number = (struct ks_value){};
	datum->parameter = NULL;
	datum->saved = (struct argument){};
}

static void describe_bytes(struct datum *datum)
{
	const struct argument *saved = &datum->saved;
	char *end = datum->text;

	if (datum->type == KS_TYPE_SOCKADDR && describe_sockaddr(saved->bytes, saved->length, datum))
		return;
	datum->kind = DATUM_TEXT;
	*end = '\0';
	for (size_t i = 0; i < saved->length && i < KS_STRING_MAX; i++)
		end += sprintf(end, "%s%02x", i ? ":" : "", (uint8_t)saved->bytes[i]);
}

static const struct parameter *find_member(const struct prototype *prototype, const char *name)
{
	for (size_t i = 0; prototype && i < prototype->nr_members; i++)
		if (!strcmp(prototype->members[i].name, name))
			return &prototype->members[i];
	return NULL;
}

static void describe_number(struct datum *datum, const struct probe *probe, const char *name)
{
	uint64_t raw;

	memcpy(&raw, datum->saved.bytes, sizeof(raw));
	if (!strcmp(name, "ret")) {
		datum->number = ks_value_of(datum->type, raw);
		datum->parameter = probe->prototype ? &probe->prototype->ret : NULL;
	} else {
		datum->number = argument_value(datum->type, raw);
		datum->parameter = find_member(probe->prototype, name);
	}
}

void call_field(const struct call *call, unsigned int index, struct datum *datum)
{
	struct cursor cursor = { call->fields.start, call->fields.start + call->fields.size };
	const struct field *field = &call->probe->fields[index];
	const struct ks_rec_string *head = NULL;

	datum_init(datum, DATUM_NUMBER, field->type);
	for (unsigned int i = 0; i <= index; i++) {
		head = (const struct ks_rec_string *)cursor.at;
		take_text(&cursor, &datum->saved);
	}
	datum->saved.raw = !(head->flags & KS_STRING_NULL);

	if (head->flags & KS_STRING_PENDING)
		datum->kind = DATUM_PENDING;
	else if (field->type == KS_TYPE_STR)
		datum->kind = DATUM_STRING;
	else if (datum->saved.fault)
		datum->kind = DATUM_FAULT;
	else if (field->type > KS_TYPE_LAST || datum->saved.length != sizeof(uint64_t))
		describe_bytes(datum);
	else
		describe_number(datum, call->probe, field->name);
}

/* Gives how many fields say what argument @index means, and the first in @first. */
static unsigned int find_parts(const struct probe *probe, int index, unsigned int *first)
{
	unsigned int count = 0;

	for (*first = 0; *first < probe->nr_fields; ++*first)
		if (probe->fields[*first].argument == index && probe->fields[*first].meaning)
			break;
	while (*first + count < probe->nr_fields && count < MEANING_PARTS_MAX &&
	       !strcmp(probe->fields[*first + count].name, probe->fields[*first].name))
		count++;
	return count;
}

static bool has_meaning(const struct datum *datum)
{
	if (datum->kind == DATUM_STRING)
		return !datum->saved.fault;
	return datum->kind == DATUM_TEXT && datum->type == KS_TYPE_SOCKADDR &&
	       datum->saved.length > sizeof(uint16_t);
}

bool call_meaning(const struct call *call, unsigned int index, struct datum *datum)
{
	unsigned int first, count = find_parts(call->probe, (int)index, &first);
	struct datum parts[MEANING_PARTS_MAX];
	const struct meaning *meaning;

	if (!count)
		return false;
	meaning = call->probe->fields[first].meaning;
	if (!meaning->describe) {
		call_field(call, first, datum);
		return has_meaning(datum);
	}

	for (unsigned int i = 0; i < count; i++) {
		call_field(call, first + i, &parts[i]);
		if (parts[i].saved.fault)
			return false;
	}
	datum_init(datum, DATUM_TEXT, KS_TYPE_BYTES);
	return meaning->describe(parts, count, datum);
}

int argument_index(const struct prototype *prototype, const char *name, size_t length)
{
	if (length == 4 && !strncmp(name, "arg", 3) && name[3] >= '1' && name[3] <= '0' + KS_MAX_ARGS)
		return name[3] - '1';
	for (unsigned int i = 0; prototype && i < prototype->nr_args; i++) {
		const char *own = prototype->args[i].name;

		if (own && !strncmp(own, name, length) && !own[length])
			return (int)i;
	}
	return -1;
}

/* @rest is what follows the argument's name. */
static bool lookup_part(const struct call *call, int index, const char *rest, struct datum *datum)
{
	unsigned int first, count = find_parts(call->probe, index, &first);

	for (unsigned int i = 0; i < count; i++) {
		const struct meaning *meaning = call->probe->fields[first].meaning;

		if (*rest ? meaning->parts[i] && !strcmp(rest, meaning->parts[i]) : !meaning->describe) {
			call_field(call, first + i, datum);
			return true;
		}
	}
	return false;
}

static bool lookup_argument(const struct call *call, const char *name, enum wish wish,
			    struct datum *datum)
{
	const struct probe *probe = call->probe;
	size_t length = strcspn(name, "-.[");
	int index = argument_index(probe->prototype, name, length);

	if (index < 0 || index >= (int)probe->nr_args || probe->args[index] == KS_TYPE_VOID)
		return false;
	if ((name[length] || wish != WISH_NUMBER) && lookup_part(call, index, name + length, datum))
		return true;

	datum_init(datum, DATUM_NUMBER, probe->args[index]);
	datum->saved = call->args[index];
	datum->number = argument_value(datum->type, datum->saved.raw);
	datum->parameter = probe_parameter(probe, index);
	if (datum->saved.bytes && wish != WISH_NUMBER)
		datum->kind = DATUM_STRING;
	return !name[length];
}

static bool lookup_own(const struct call *call, const char *name, struct datum *datum)
{
	const struct probe *probe = call->probe;

	if (!strcmp(name, "ret")) {
		datum_init(datum, call->returned ? DATUM_NUMBER : DATUM_PENDING, probe->ret);
		datum->number = call->value;
		datum->parameter = probe->prototype ? &probe->prototype->ret : NULL;
	} else if (!strcmp(name, "$pid")) {
		datum_init(datum, DATUM_NUMBER, KS_TYPE_U32);
		datum->number = ks_value_of(KS_TYPE_U32, call->task.pid);
	} else if (!strcmp(name, "$comm")) {
		datum_init(datum, DATUM_STRING, KS_TYPE_STR);
		datum->saved = (struct argument){ .raw = 1, .bytes = call->task.comm,
						  .length = strlen(call->task.comm) };
	} else {
		return false;
	}
	return true;
}

static bool grants(const struct datum *datum, enum wish wish)
{
	if (wish == WISH_STRING)
		return ks_type_is_string(datum->type);
	return wish == WISH_ANY || (datum->kind != DATUM_STRING && datum->type <= KS_TYPE_LAST);
}

bool call_lookup(const struct call *call, const char *name, enum wish wish, struct datum *datum)
{
	for (unsigned int i = 0; i < call->probe->nr_fields; i++) {
		if (strcmp(call->probe->fields[i].name, name) != 0)
			continue;
		call_field(call, i, datum);
		if (grants(datum, wish))
			return true;
	}
	return (lookup_own(call, name, datum) || lookup_argument(call, name, wish, datum)) &&
	       grants(datum, wish);
}
