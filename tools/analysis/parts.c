// SPDX-License-Identifier: GPL-2.0
#include "parts.h"

#define MAX_DEPTH 8

static size_t part_index(const struct parts *parts, const struct term *term)
{
	size_t at = 0;

	while (at < parts->count && parts->all[at] != term)
		at++;
	return at;
}

/* Returns false if @term depends on anything else. */
static bool find_parts(struct parts *parts, const struct term *term, unsigned int depth, bool is_part)
{
	if (!term || term->kind == TERM_CONSTANT)
		return true;
	if (term->kind == TERM_COMPARE && is_part) {
		size_t at = part_index(parts, term);

		if (at == MAX_TOGETHER)
			return false;
		parts->all[at] = term;
		parts->count += at == parts->count;
		return true;
	}
	return term->kind >= TERM_LOW && depth < MAX_DEPTH &&
	       find_parts(parts, term->left, depth + 1, true) &&
	       find_parts(parts, term->right, depth + 1, true);
}

static uint64_t value_with(const struct parts *parts, const struct term *term, unsigned int truths)
{
	if (!term || term->kind == TERM_CONSTANT)
		return term ? term->bits : 0;
	if (part_index(parts, term) < parts->count)
		return truths >> part_index(parts, term) & 1;
	return term_calculate(term, value_with(parts, term->left, truths),
			      value_with(parts, term->right, truths));
}

struct parts parts_of(const struct term *term, bool inside)
{
	struct parts parts = { .term = term };

	if (!find_parts(&parts, term, 0, !inside))
		parts.count = 0;
	return parts;
}

uint64_t parts_value(const struct parts *parts, unsigned int truths)
{
	return value_with(parts, parts->term, truths);
}

bool is_choice_of_errnos(const struct term *term)
{
	struct parts parts = parts_of(term, false);

	for (unsigned int truths = 0; parts.count && truths < 1U << parts.count; truths++)
		if (!ks_is_errno((int32_t)parts_value(&parts, truths)))
			return false;
	return parts.count;
}
