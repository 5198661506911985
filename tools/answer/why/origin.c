// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cause.h"
#include "lib/util.h"
#include "origin.h"
#include "stream/identity.h"

#define MIN_WORD 4

/* The calls that failed within one call of the entry function, in order of return. */
struct failures {
	struct call **calls;
	size_t count;
};

static void append(struct failures *failures, struct call *call)
{
	failures->calls = xgrow(failures->calls, failures->count, sizeof(struct call *));
	failures->calls[failures->count++] = call;
}

static void failures_free(void *value)
{
	struct failures *failures = value;

	for (size_t i = 0; i < failures->count; i++)
		call_free(failures->calls[i]);
	free(failures->calls);
	free(failures);
}

static struct failures *failures_within(struct origins *origins, uint64_t id)
{
	struct failures *failures = map_get(&origins->open, id);

	if (!failures) {
		failures = xcalloc(1, sizeof(*failures));
		map_put(&origins->open, id, failures);
	}
	return failures;
}

static uint64_t add_failure(uint64_t hash, const struct call *call)
{
	if (!call)
		return identity_add(hash, KS_OUTCOME_OK);
	return identity_add(identity_add(hash, path_identity(call->probe, call->stack)),
			    call->value.outcome);
}

/* @steps is outermost first, and its calls are borrowed. */
static void fold(struct origins *origins, const struct step *steps, size_t count)
{
	uint64_t key = count;
	struct origin *origin;

	for (size_t i = 0; i < count; i++)
		key = add_failure(add_failure(key, steps[i].call), steps[i].rival);
	origin = map_get(&origins->answers, key);
	if (!origin) {
		origin = xcalloc(1, sizeof(*origin) + count * sizeof(*steps));
		while (count--)
			origin->steps[origin->nr_steps++] = (struct step){
				call_copy(steps[count].call),
				steps[count].rival ? call_copy(steps[count].rival) : NULL,
			};
		map_put(&origins->answers, key, origin);
	}
	origin->count++;
	origins->failures++;
}

static void follow(struct origins *origins, const struct failures *failures, size_t at, bool *explained)
{
	struct step *steps = NULL;
	size_t count = 0;

	while (at != NO_FAILURE) {
		struct cause cause = cause_find(failures->calls, at);

		steps = xgrow(steps, count, sizeof(*steps));
		steps[count++] = (struct step){
			failures->calls[at],
			cause.rival == NO_FAILURE ? NULL : failures->calls[cause.rival],
		};
		explained[at] = true;
		at = cause.chosen;
	}
	fold(origins, steps, count);
	free(steps);
}

static bool is_asked_about(const struct origins *origins, const struct call *call)
{
	return call->probe->tag == TAG_ENTRY && call->duration_ns >= origins->filter->min_ns &&
	       filter_keeps_outcome(origins->filter, call->value.outcome) &&
	       (!origins->limit || origins->failures < origins->limit);
}

/* Outermost first, so that an entry on the path of another gets no answer of its own. */
static void answer(struct origins *origins, const struct failures *failures)
{
	bool *explained = xcalloc(failures->count + 1, sizeof(*explained));

	for (size_t at = failures->count; at--;)
		if (!explained[at] && is_asked_about(origins, failures->calls[at]))
			follow(origins, failures, at, explained);
	free(explained);
}

static void count_swallowed(struct origins *origins, const struct call *call)
{
	uint64_t key = (uint64_t)call->probe->id << 32 | (uint32_t)call->value.outcome;
	struct swallowed *swallowed = map_get(&origins->swallowed, key);

	if (!swallowed) {
		swallowed = xcalloc(1, sizeof(*swallowed));
		swallowed->probe = call->probe;
		swallowed->outcome = call->value.outcome;
		map_put(&origins->swallowed, key, swallowed);
	}
	swallowed->count++;
	if (call->duration_ns > swallowed->max_ns)
		swallowed->max_ns = call->duration_ns;
}

static void note_swallowed(struct origins *origins, const struct failures *failures)
{
	struct map failed = {};

	for (size_t at = failures->count; at--;) {
		struct call *call = failures->calls[at];

		if (!map_get(&failed, call->nesting.parent_id))
			count_swallowed(origins, call);
		map_put(&failed, call->id, call);
	}
	map_free(&failed, NULL);
}

/* An entry inside another waits for that one, whose cause it may be. */
static void hand_up(struct origins *origins, struct failures *failures, uint64_t outer_id)
{
	struct failures *outer = failures_within(origins, outer_id);

	for (size_t i = 0; i < failures->count; i++)
		append(outer, failures->calls[i]);
	failures->count = 0;
}

void origins_add(struct origins *origins, const struct call *call)
{
	bool entry = call->probe->tag == TAG_ENTRY, failed = call->value.outcome != KS_OUTCOME_OK;
	struct failures *failures;

	if (failed)
		append(failures_within(origins, entry ? call->id : call->nesting.outer_id),
		       call_copy(call));
	if (!entry)
		return;
	origins->entries++;
	failures = map_remove(&origins->open, call->id);
	if (!failures)
		return;
	if (!failed)
		note_swallowed(origins, failures);
	if (failed && call->nesting.outer_id)
		hand_up(origins, failures, call->nesting.outer_id);
	else
		answer(origins, failures);
	failures_free(failures);
}

void origins_finish(struct origins *origins)
{
	for (size_t i = 0; i < origins->open.capacity; i++)
		if (origins->open.slots[i].value)
			answer(origins, origins->open.slots[i].value);
	map_free(&origins->open, failures_free);
}

static int by_count(const void *left, const void *right)
{
	const struct origin *a = *(struct origin *const *)left, *b = *(struct origin *const *)right;

	return compare_numbers(b->count, a->count) ?:
	       compare_numbers(a->steps[0].call->return_ns, b->steps[0].call->return_ns);
}

struct origin **origins_sorted(const struct origins *origins)
{
	return map_sorted(&origins->answers, by_count);
}

static int by_relevance(const void *left, const void *right)
{
	const struct swallowed *a = *(struct swallowed *const *)left;
	const struct swallowed *b = *(struct swallowed *const *)right;

	return compare_numbers(a->outcome == KS_OUTCOME_NULL, b->outcome == KS_OUTCOME_NULL) ?:
	       compare_numbers(b->max_ns, a->max_ns);
}

struct swallowed **origins_swallowed(const struct origins *origins)
{
	return map_sorted(&origins->swallowed, by_relevance);
}

/* Callees tend to share the last long word of a name: do_tcp_setsockopt, path_openat. */
char *origin_suggest(const struct probe *entry)
{
	const char *word = entry->function;
	size_t length = strlen(word);

	if (entry->module)
		return xasprintf("%s:*", entry->module);
	for (const char *at = entry->function; *at && *at != '.'; at += *at == '_') {
		size_t size = strcspn(at, "_.");

		if (size >= MIN_WORD) {
			word = at;
			length = size;
		}
		at += size;
	}
	return xasprintf("*%.*s*", (int)length, word);
}

static void origin_free(void *value)
{
	struct origin *origin = value;

	for (size_t i = 0; i < origin->nr_steps; i++) {
		call_free(origin->steps[i].call);
		if (origin->steps[i].rival)
			call_free(origin->steps[i].rival);
	}
	free(origin);
}

void origins_free(struct origins *origins)
{
	map_free(&origins->open, failures_free);
	map_free(&origins->answers, origin_free);
	map_free(&origins->swallowed, free);
}
