// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "choice.h"
#include "namesakes.h"

static bool is_excluded(const struct patterns *excludes, const struct match *match)
{
	for (size_t i = 0; i < excludes->count; i++) {
		const struct pattern *exclude = &excludes->items[i];

		if (pattern_matches(exclude, match->module, match->function) &&
		    (!exclude->address || exclude->address == match->address))
			return true;
	}
	return false;
}

/* BTF has one prototype for a name in each module, and does not say whose it is. */
static bool has_namesake(const struct search *search, const struct match *match)
{
	const struct match *other = match, *end = search->matches + search->count;
	size_t here = 0, all = 0;

	if (!match->ambiguous)
		return match->has_namesake;
	while (other > search->matches && other[-1].spec == match->spec)
		other--;
	for (; other < end && other->spec == match->spec; other++, all++)
		here += same_module(other, match);
	return here > 1 || all == 1;
}

static void find_types(struct namesakes *namesakes, struct choice *choice)
{
	const struct match *match = choice->match;
	struct types *types = namesakes->types;

	if (match->syscall)
		choice->prototype = types_lookup_syscall(types, match->function);
	else if (has_namesake(namesakes->search, match))
		choice->untyped = UNTYPED_NAMESAKES;
	else if (has_inlined_namesake(namesakes, match))
		choice->untyped = "BTF describes an inlined function of the same name";
	else
		choice->prototype = types_lookup(types, &namesakes->search->catalog->debug,
						 match->module, match->function, &choice->untyped);
}

static bool is_native_syscall(const struct match *match)
{
	return match->syscall && !strstr(match->function, "ia32");
}

/* Whether @a, rather than its alias @b, decides how their function is probed. */
static bool is_preferred(const struct choice *a, const struct choice *b)
{
	/* Excluding a function under one name excludes it under all. */
	if (a->excluded != b->excluded)
		return a->excluded;
	if (a->match->exact != b->match->exact)
		return a->match->exact;
	if (is_native_syscall(a->match) != is_native_syscall(b->match))
		return is_native_syscall(a->match);
	return a->prototype && !b->prototype;
}

struct choice *choose_matches(struct selection *selection, const struct search *search,
			      const struct patterns *excludes)
{
	struct choice *choices = xcalloc(search->count, sizeof(*choices));
	struct namesakes namesakes = { .search = search, .types = &selection->types };
	struct map best = {};

	for (size_t i = 0; i < search->count; i++) {
		struct choice *choice = &choices[i], *alias;
		const struct match *match = &search->matches[i];

		choice->match = match;
		choice->excluded = is_excluded(excludes, match);
		if (map_get(&selection->taken, match->identity))
			continue;
		if (!choice->excluded)
			find_types(&namesakes, choice);
		alias = match->identity ? map_get(&best, match->identity) : NULL;
		if (alias && !is_preferred(choice, alias))
			continue;
		if (alias)
			alias->kept = false;
		choice->kept = !choice->excluded;
		map_put(&best, match->identity, choice);
	}
	namesakes_free(&namesakes);
	map_free(&best, NULL);
	return choices;
}
