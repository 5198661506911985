// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "condition.h"
#include "format/print.h"
#include "members.h"

/* One comparison's terms for one function. A side is an access, or else a number. */
struct sides {
	const struct term *terms;
	struct access accesses[NR_TERMS];
	bool is_access[NR_TERMS];
	struct ks_value numbers[NR_TERMS];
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
	const struct term *term = &sides->terms[side];
	enum wish wish = sides->terms[TERM_RIGHT].kind == TERM_STRING ? WISH_STRING : WISH_NUMBER;

	if (side == TERM_MASK)
		return mistake_at(mistake, term->at, "a mask must be a constant");
	if (!access_resolve(&sides->accesses[side], scope, term->text, "", wish, mistake))
		return 0;
	mistake->at = term->at + (mistake->at - term->text);
	return -1;
}

/* For a name that is no access. @typed is the other side, or NULL. */
static int resolve_constant(struct sides *sides, size_t side, const struct access *typed,
			    const struct scope *scope, struct constant *cached, struct mistake *mistake)
{
	const struct term *term = &sides->terms[side];
	int found;

	if (typed && enumerator_find(&typed->value, term->text, &sides->numbers[side]))
		return 0;
	if (!typed || !looks_constant(term->text))
		return resolve_access(sides, side, scope, mistake);

	found = search_enums(scope, term->text, cached, &sides->numbers[side]);
	if (found < 0)
		return mistake_at(mistake, term->at, "several enums have a %s: write its number",
				  term->text);
	if (!found)
		return mistake_at(mistake, term->at,
				  "no enum has a %s; BTF has no macros, so write the number of one",
				  term->text);
	return 0;
}

static int resolve_sides(struct sides *sides, enum ks_operator op, const struct scope *scope,
			 struct constant *cached, struct mistake *mistake)
{
	const struct access *typed = NULL;

	for (size_t i = 0; i < NR_TERMS; i++) {
		sides->numbers[i] = sides->terms[i].number;
		sides->is_access[i] = sides->terms[i].kind == TERM_NAME &&
				      !resolve_access(sides, i, scope, mistake);
		if (sides->is_access[i])
			typed = &sides->accesses[i];
	}
	for (size_t i = 0; i < NR_TERMS; i++) {
		if (sides->is_access[i])
			continue;
		if (sides->terms[i].kind == TERM_NAME &&
		    resolve_constant(sides, i, typed, scope, &cached[i], mistake))
			return -1;
		if (typed && i != TERM_MASK)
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
	} else if (sides->terms[side].kind == TERM_STRING) {
		print_literal(file, sides->terms[side].text);
	} else if (ks_value_is_negative(sides->numbers[side])) {
		print_signed(file, (int64_t)sides->numbers[side].bits);
	} else {
		print_unsigned(file, sides->numbers[side].bits);
	}
}

/* The operators and parentheses between the terms are the module's too. */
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
		struct sides sides = { .terms = where->terms[i] };

		ret = resolve_sides(&sides, where->condition.comparisons[i].op, scope,
				    constants->terms[i], mistake);
		for (size_t side = 0; side < NR_TERMS; side++) {
			const struct term *term = &sides.terms[side];

			if (!ret && term->length) {
				copy_operators(file, done, term->at);
				print_side(file, &sides, side);
				done = term->at + term->length;
			}
			access_free(&sides.accesses[side]);
		}
		if (!ret && ftell(file) + KS_MAX_NESTING >= KS_CONDITION_LEN)
			ret = mistake_at(mistake, sides.terms[TERM_LEFT].at,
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
