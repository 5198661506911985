// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "answer/failures/sense.h"
#include "order.h"
#include "stream/identity.h"

/* The most evidence comes first, and among equals the latest failure. */
enum group {
	GROUP_ANSWER,
	GROUP_REPORTED,
	GROUP_NOTABLE,			/* the kernel has logged something */
	GROUP_UNUSUAL,
	GROUP_GIVEN,			/* routine, but the command line has its path */
	GROUP_ROUTINE,
	GROUP_INNER_ROUTINE,
};

struct place {
	struct failure *failure;
	enum group group;
};

static enum group group_of(const struct failures *failures, const struct failure *failure)
{
	if (failure->reported && failure->suspect)
		return GROUP_REPORTED;
	if (failure->messages.count && failure_is_notable(failure))
		return GROUP_NOTABLE;
	if (!failure_is_routine(failure))
		return GROUP_UNUSUAL;
	if (failure->hidden)
		return GROUP_INNER_ROUTINE;
	return failure_is_on_command_line(failures, failure) ? GROUP_GIVEN : GROUP_ROUTINE;
}

static int by_place(const void *left, const void *right)
{
	const struct place *a = *(struct place *const *)left, *b = *(struct place *const *)right;

	return compare_numbers(a->group, b->group) ?:
	       compare_numbers(a->failure->hidden, b->failure->hidden) ?:
	       compare_numbers(b->failure->last_ns, a->failure->last_ns) ?:
	       compare_numbers(a->failure->key, b->failure->key);
}

/* The newest of each kind stands for those whose strings mean nothing to the user. */
static struct map fold_by_kind(struct failures *failures, struct failure *first)
{
	struct map places = {};

	if (first)
		map_put(&places, identity_add(first->likeness, 1),
			xmemdup(&(struct place){ first, GROUP_ANSWER }, sizeof(struct place)));
	for (struct failure *failure = failures->newest; failure; failure = failure->older) {
		struct place new = { failure, group_of(failures, failure) }, *same;
		uint64_t key = identity_add(failure->form == FAILED_UNBOUND ? failure->key : failure->likeness, 1);

		if (failure == first)
			continue;
		if (!map_get(&places, key) && failure->form != FAILED_UNBOUND && !failure->suspect &&
		    !failure_is_on_command_line(failures, failure))
			key = failure->identity;
		same = map_get(&places, key);
		if (same) {
			same->failure->count += failure->count;
			same->failure->mixed |= same->failure->likeness != failure->likeness;
		} else {
			map_put(&places, key, xmemdup(&new, sizeof(new)));
		}
	}
	return places;
}

struct failure **failures_in_order(struct failures *failures, struct failure *first)
{
	struct failure **ordered;
	struct place **sorted;
	struct map places;

	places = fold_by_kind(failures, first);
	sorted = map_sorted(&places, by_place);
	ordered = xcalloc(places.count + 1, sizeof(struct failure *));
	for (size_t i = 0; sorted[i]; i++)
		ordered[i] = sorted[i]->failure;
	free(sorted);
	map_free(&places, free);
	return ordered;
}
