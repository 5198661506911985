// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "condition.h"
#include "format/print.h"
#include "members.h"

/* One comparison's parts for one function. A side is an access, or else a number. */
struct sides {
	const struct where_part *parts;
	struct access accesses[NR_PARTS];
	bool is_access[NR_PARTS];
	struct ks_value numbers[NR_PARTS];
};

/* A name with small letters may be an argument that this function happens to lack. */
static bool looks_constant(const char *name)
{
	return !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

/* A module's own enums come before the kernel's. */
static int search_enums(const struct scope *scope, const char *name, struct constant *cached,
			struct ks_value *value)
{
	const struct btf *base = scope->btf ? btf__base_btf(scope->btf) : NULL;
	int found = base ? enumerator_search(scope->btf, btf__type_cnt(base), name, value) : 0;

	if (found || !scope->btf)
		return found;
	if (!cached->searched)
		cached->found = enumerator_search(base ?: scope->btf, 1, name, &cached->value);
	cached->searched = true;
	*value = cached->value;
	return cached->found;
}

static int resolve_access(struct sides *sides, size_t side, const struct scope *scope,
			  struct mistake *mistake)
{
	const struct where_part *part = &sides->parts[side];
	enum wish wish = sides->parts[PART_RIGHT].kind == PART_STRING ? WISH_STRING : WISH_NUMBER;

	if (side == PART_MASK)
		return mistake_at(mistake, part->at, "a mask must be a constant");
	if (!access_resolve(&sides->accesses[side], scope, part->text, "", wish, mistake))
		return 0;
	mistake->at = part->at + (mistake->at - part->text);
	return -1;
}

/* For a name that is no access. @typed is the other side, or NULL. */
static int resolve_constant(struct sides *sides, size_t side, const struct access *typed,
			    const struct scope *scope, struct constant *cached, struct mistake *mistake)
{
	const struct where_part *part = &sides->parts[side];
	int found;

	if (typed && enumerator_find(&typed->value, part->text, &sides->numbers[side]))
		return 0;
	if (!typed || !looks_constant(part->text))
		return resolve_access(sides, side, scope, mistake);

	found = search_enums(scope, part->text, cached, &sides->numbers[side]);
	if (found < 0)
		return mistake_at(mistake, part->at, "several enums have a %s: write its number",
				  part->text);
	if (!found)
		return mistake_at(mistake, part->at,
				  "no enum has a %s; BTF has no macros, so write the number of one",
				  part->text);
	return 0;
}

static int resolve_sides(struct sides *sides, enum ks_operator op, const struct scope *scope,
			 struct constant *cached, struct mistake *mistake)
{
	const struct access *typed = NULL;

	for (size_t i = 0; i < NR_PARTS; i++) {
		sides->numbers[i] = sides->parts[i].number;
		sides->is_access[i] = sides->parts[i].kind == PART_NAME &&
				      !resolve_access(sides, i, scope, mistake);
		if (sides->is_access[i])
			typed = &sides->accesses[i];
	}
	for (size_t i = 0; i < NR_PARTS; i++) {
		if (sides->is_access[i])
			continue;
		if (sides->parts[i].kind == PART_NAME &&
		    resolve_constant(sides, i, typed, scope, &cached[i], mistake))
			return -1;
		if (typed && i != PART_MASK)
			sides->numbers[i] = constant_for(sides->numbers[i], op, typed->value.type);
	}
	return 0;
}

/* The module's commands cannot hold every byte. */
static void print_literal(FILE *file, const char *string)
{
	putc('\'', file);
	for (const unsigned char *at = (const void *)string; *at; at++) {
		if (*at < ' ' || strchr("\"'\\", *at))
			fprintf(file, "\\x%02x", *at);
		else
			putc(*at, file);
	}
	putc('\'', file);
}

static void print_side(FILE *file, const struct sides *sides, size_t side)
{
	char fetch[ACCESS_TEXT_SIZE];

	if (sides->is_access[side]) {
		access_format(&sides->accesses[side], fetch);
		fputs(fetch, file);
	} else if (sides->parts[side].kind == PART_STRING) {
		print_literal(file, sides->parts[side].text);
	} else if (ks_value_is_negative(sides->numbers[side])) {
		print_signed(file, (int64_t)sides->numbers[side].bits);
	} else {
		print_unsigned(file, sides->numbers[side].bits);
	}
}

/* The operators and parentheses between the parts are the module's too. */
static void copy_operators(FILE *file, const char *from, const char *to)
{
	for (; from < to; from++)
		if (!isspace((unsigned char)*from))
			putc(*from, file);
}

static int translate(FILE *file, const struct where *where, const struct scope *scope,
		     struct constants *constants, struct mistake *mistake)
{
	const char *done = where->text;
	int ret = 0;

	for (unsigned int i = 0; !ret && i < where->condition.nr; i++) {
		struct sides sides = { .parts = where->parts[i] };

		ret = resolve_sides(&sides, where->condition.comparisons[i].op, scope,
				    constants->parts[i], mistake);
		for (size_t side = 0; side < NR_PARTS; side++) {
			const struct where_part *part = &sides.parts[side];

			if (!ret && part->length) {
				copy_operators(file, done, part->at);
				print_side(file, &sides, side);
				done = part->at + part->length;
			}
			access_free(&sides.accesses[side]);
		}
		if (!ret && ftell(file) + KS_MAX_NESTING >= KS_CONDITION_LEN)
			ret = mistake_at(mistake, sides.parts[PART_LEFT].at,
					 "from here on, its offsets take more than the module's %d bytes",
					 KS_CONDITION_LEN - 1);
	}
	copy_operators(file, done, done + strlen(done));
	return ret;
}

char *condition_for(const struct where *where, const struct scope *scope,
		    struct constants *constants, struct mistake *mistake)
{
	struct rendering text;
	FILE *file = rendering_open(&text);
	int ret = translate(file, where, scope, constants, mistake);

	rendering_close(file);
	if (!ret)
		return text.bytes;
	free(text.bytes);
	return NULL;
}
