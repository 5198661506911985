// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "datum.h"
#include "where.h"

#include <parse/syntax.h>

/* Gives the byte for what follows a backslash at *@at, and moves on; or 0 if it is no escape. */
static char take_escape(const char **at, bool is_glob)
{
	const char *text = *at + 1;
	char byte = 0;

	if (*text == 'x' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
		byte = (char)strtoul((char[]){ text[1], text[2], '\0' }, NULL, 16);
		text += 2;
	} else if (*text == 'n' || *text == 't') {
		byte = *text == 'n' ? '\n' : '\t';
	} else if (ks_is_quote(*text) || (*text == '\\' && !is_glob)) {
		byte = *text;
	}
	if (byte)
		*at = text;
	return byte;
}

static int parse_string(struct where_part *part, bool is_glob, struct mistake *mistake)
{
	char *end = part->text;

	part->kind = PART_STRING;
	for (const char *at = part->at + 1; at < part->at + part->length - 1; at++) {
		char byte = *at;

		if (byte == '\\')
			byte = take_escape(&at, is_glob);
		if (!byte && (!is_glob || at[1] == 'x'))
			return mistake_at(mistake, at, "the escapes are \\\\, \\\", \\n, \\t and \\x01 to \\xff");
		/* A glob has backslashes of its own. */
		if (!byte) {
			*end++ = *at++;
			byte = *at;
		}
		*end++ = byte;
	}
	*end = '\0';
	return 0;
}

static struct ks_value number_of(uint64_t magnitude, bool negative)
{
	return ks_value_of(negative ? KS_TYPE_S64 : KS_TYPE_PLAIN64, negative ? -magnitude : magnitude);
}

static int parse_digits(struct where_part *part, bool negative, struct mistake *mistake)
{
	uint64_t magnitude;
	char *end;

	errno = 0;
	magnitude = strtoull(part->text + negative, &end, 0);
	if (*end)
		return mistake_at(mistake, part->at + (end - part->text), "this is no part of a number");
	if (errno || (negative && magnitude > 1ULL << 63))
		return mistake_at(mistake, part->at, "this number does not fit 64 bits");
	part->number = number_of(magnitude, negative);
	return 0;
}

static bool has_lower_case(const char *name)
{
	while (*name && !islower((unsigned char)*name))
		name++;
	return *name;
}

/* @beside_ret: a function returns its errno with a minus, so that may be left out. */
static int parse_part(struct where_part *part, bool beside_ret, struct mistake *mistake)
{
	bool negative = *part->text == '-';
	const char *word = part->text + negative;
	uint32_t error = *word == 'E' && !has_lower_case(word) ? ks_failure_parse(word) : 0;

	if (isdigit((unsigned char)*word))
		return parse_digits(part, negative, mistake);
	if (error) {
		part->number = number_of(error, negative || beside_ret);
		return 0;
	}
	if (!strcmp(part->text, "NULL") || !strcmp(part->text, "false") || !strcmp(part->text, "true")) {
		part->number = number_of(*word == 't', false);
		return 0;
	}
	part->kind = PART_NAME;
	return expression_check(part->at, part->length, mistake);
}

static int check_terms(const struct where_part *parts, enum ks_operator op, struct mistake *mistake)
{
	const struct where_part *left = &parts[PART_LEFT], *mask = &parts[PART_MASK];
	const struct where_part *right = &parts[PART_RIGHT];

	if (left->kind == PART_STRING)
		return mistake_at(mistake, left->at, "a string goes on the right of ==, !=, ~ or !~");
	if (left->kind != PART_NAME && right->kind != PART_NAME)
		return mistake_at(mistake, left->at, "expected an argument, a member or ret");
	if (mask->length && (mask->kind == PART_STRING || right->kind == PART_STRING))
		return mistake_at(mistake, mask->at, "& is for numbers");
	if (op >= KS_OP_MATCH && right->kind != PART_STRING)
		return mistake_at(mistake, right->at, "expected a glob in quotes");
	if (op >= KS_OP_LE && op <= KS_OP_GT && right->kind == PART_STRING)
		return mistake_at(mistake, right->at, "strings are compared with ==, !=, ~ and !~");
	return 0;
}

static int parse_terms(struct where_part *parts, const char *text, const struct ks_comparison *comparison,
		       struct mistake *mistake)
{
	const struct ks_word words[] = { comparison->left, comparison->mask, comparison->right };
	bool has_ret = false;

	for (size_t i = 0; i < NR_PARTS; i++) {
		parts[i] = (struct where_part){ .at = text + words[i].start, .length = words[i].length };
		parts[i].text = xstrndup(parts[i].at, parts[i].length);
		parts[i].number = number_of(i == PART_MASK ? UINT64_MAX : 0, false);
		has_ret |= !strcmp(parts[i].text, "ret");
	}
	for (struct where_part *part = parts; part < parts + NR_PARTS; part++) {
		if (!part->length)
			continue;
		if (ks_is_quote(*part->at) ? parse_string(part, comparison->op >= KS_OP_MATCH, mistake) :
					     parse_part(part, has_ret, mistake))
			return -1;
	}
	return check_terms(parts, comparison->op, mistake);
}

static int parse_where(struct where *where, struct mistake *mistake)
{
	struct ks_condition *condition = &where->condition;
	struct ks_error error;

	if (ks_condition_parse(condition, where->text, &error))
		return mistake_at(mistake, where->text + condition->error_at, "%s", error.reason);
	for (unsigned int i = 0; i < condition->nr; i++)
		if (parse_terms(where->parts[i], where->text, &condition->comparisons[i], mistake))
			return -1;
	return 0;
}

struct where *where_parse(const char *text, struct mistake *mistake)
{
	struct where *where = xcalloc(1, sizeof(*where));

	where->text = xstrdup(text);
	if (!parse_where(where, mistake))
		return where;
	mistake->at = text + (mistake->at - where->text);
	where_free(where);
	return NULL;
}

bool where_uses_result(const struct where *where)
{
	for (size_t i = 0; i < KS_MAX_COMPARISONS; i++)
		for (const struct where_part *part = where->parts[i]; part < where->parts[i] + NR_PARTS; part++)
			if (part->kind == PART_NAME && part->text && !strncmp(part->text, "ret", 3) &&
			    (!part->text[3] || strchr("-.[:", part->text[3])))
				return true;
	return false;
}

void where_free(struct where *where)
{
	if (!where)
		return;
	for (size_t i = 0; i < KS_MAX_COMPARISONS; i++)
		for (size_t side = 0; side < NR_PARTS; side++)
			free(where->parts[i][side].text);
	free(where->lack.reason);
	free(where->text);
	free(where);
}

bool enumerator_find(const struct parameter *parameter, const char *name, struct ks_value *value)
{
	for (size_t i = 0; parameter && i < parameter->nr_enumerators; i++) {
		if (!strcmp(parameter->enumerators[i].name, name)) {
			*value = ks_value_of_argument(parameter->type, parameter->enumerators[i].value);
			return true;
		}
	}
	return false;
}

struct ks_value constant_for(struct ks_value constant, enum ks_operator op, enum ks_type type)
{
	struct ks_value narrowed = ks_value_of(type, constant.bits);

	if (op <= KS_OP_NE && ks_value_is_negative(constant) && type != KS_TYPE_AUTO &&
	    narrowed.form == KS_FORM_UNSIGNED)
		return narrowed;
	return constant;
}

/* These return 1 or 0 for the comparison's truth, or -1 if the call lacks a value. */

static int note_lack(struct where *where, const struct call *call, const struct where_part *part,
		     const char *as)
{
	if (!where->lack.reason)
		mistake_at(&where->lack, part->at, "calls of %s were saved without %s as a %s",
			   call->probe->function, part->text, as);
	return -1;
}

static int test_string(struct where *where, const struct call *call, const struct where_part *parts,
		       enum ks_operator op)
{
	const char *wanted = parts[PART_RIGHT].text;
	struct datum datum;
	char *string;
	bool holds;

	if (!call_lookup(call, parts[PART_LEFT].text, WISH_STRING, &datum))
		return note_lack(where, call, &parts[PART_LEFT], "string");
	if (datum.kind != DATUM_STRING || datum.saved.fault)
		return false;

	string = xstrndup(datum.saved.bytes, datum.saved.length);
	if (op >= KS_OP_MATCH)
		holds = !fnmatch(wanted, string, 0) == (op == KS_OP_MATCH);
	else
		holds = (!datum.saved.truncated && !strcmp(wanted, string)) == (op == KS_OP_EQ);
	free(string);
	return holds;
}

static int test_numbers(struct where *where, const struct call *call, const struct where_part *parts,
			enum ks_operator op)
{
	const struct datum *typed = NULL;
	struct ks_value values[NR_PARTS];
	struct datum data[NR_PARTS];
	bool found[NR_PARTS], readable = true;

	for (size_t i = 0; i < NR_PARTS; i++) {
		found[i] = parts[i].kind == PART_NAME && i != PART_MASK &&
			   call_lookup(call, parts[i].text, WISH_NUMBER, &data[i]);
		values[i] = found[i] ? data[i].number : parts[i].number;
		readable &= !found[i] || (data[i].kind == DATUM_NUMBER && data[i].type != KS_TYPE_VOID);
		if (found[i])
			typed = &data[i];
	}
	for (size_t i = 0; i < NR_PARTS; i++) {
		if (found[i])
			continue;
		if (parts[i].kind == PART_NAME &&
		    !(typed && enumerator_find(typed->parameter, parts[i].text, &values[i])))
			return note_lack(where, call, &parts[i], "number");
		if (typed && i != PART_MASK)
			values[i] = constant_for(values[i], op, typed->type);
	}
	values[PART_LEFT].bits &= values[PART_MASK].bits;
	return readable && ks_compare(values[PART_LEFT], op, values[PART_RIGHT]);
}

bool where_keeps(struct where *where, const struct call *call)
{
	const struct ks_condition *condition = &where->condition;
	unsigned int next = 0;

	/* All are tried, so that a wrong name shows whatever the values are. */
	for (unsigned int i = 0; i < condition->nr; i++) {
		const struct ks_comparison *comparison = &condition->comparisons[i];
		const struct where_part *parts = where->parts[i];
		int holds = parts[PART_RIGHT].kind == PART_STRING ?
			    test_string(where, call, parts, comparison->op) :
			    test_numbers(where, call, parts, comparison->op);

		if (holds < 0) {
			where->untested++;
			return false;
		}
		if (i == next)
			next = comparison->next[holds];
	}
	where->tested++;
	return next == KS_ACCEPT;
}

int where_finish(struct where *where)
{
	if (!where || !where->untested)
		return 0;
	if (!where->tested) {
		mistake_report(&where->lack, "where", where->text);
		return fail("only what was saved can be tested: record with --args or --arg");
	}
	note("--where left out %" PRIu64 " call%s that it could not test: %s", where->untested,
	     plural(where->untested), where->lack.reason);
	return 0;
}
