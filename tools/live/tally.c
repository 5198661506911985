// SPDX-License-Identifier: GPL-2.0
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "parse/syntax.h"
#include "tally.h"

/* In a larger set, a function that a glob matched has stats only if it was called. */
#define ALL_LISTED_MOST 1000

static struct set *find_set(const struct tally *tally, const char *name)
{
	struct set *set = tally->selection->sets;

	while (set && strcmp(set->name, name) != 0)
		set = set->next;
	return set;
}

/* Makes a record of the @size bytes at @head, of @strings, which ends with NULL, and of @tail. */
static struct ks_rec *rewrite(struct tally *tally, const void *head, size_t size,
			      const char *const *strings, struct bytes tail)
{
	size_t total = size + tail.size;
	char *end;

	for (size_t i = 0; strings[i]; i++)
		total += strlen(strings[i]) + 1;
	total = (total + KS_RECORD_ALIGN - 1) & -KS_RECORD_ALIGN;
	if (total > tally->record_room) {
		tally->record = xreallocarray(tally->record, total, 1);
		tally->record_room = total;
	}
	memset((char *)tally->record + total - KS_RECORD_ALIGN, 0, KS_RECORD_ALIGN);
	end = mempcpy(tally->record, head, size);
	for (size_t i = 0; strings[i]; i++)
		end = stpcpy(end, strings[i]) + 1;
	if (tail.size)
		memcpy(end, tail.start, tail.size);
	tally->record->size = total;
	return tally->record;
}

static void take_probe(struct tally *tally, struct event *event)
{
	struct probe *probe = event->probe;
	struct target *target = map_get(&tally->targets, probe->id);
	struct set *set = target ? NULL : find_set(tally, probe->spec);

	if (set) {
		target = selection_target_of(tally->selection, set, probe);
		target->was_armed = true;
		map_put(&tally->targets, probe->id, target);
		probe->prototype = target->prototype;
		probe->tag = set->group.tag;
		probe->spec = target->spec;
	}
	event->record = rewrite(tally, event->record, sizeof(struct ks_rec_probe),
				(const char *[]){ probe->function, probe->module ?: "",
						  probe->spec, NULL }, probe->field_names);
}

static void take_function(struct tally *tally, const struct ks_rec_function *part)
{
	struct target *target = map_get(&tally->targets, part->probe);
	struct ks_rec_stats *stats;

	if (!target)
		return;
	if (!target->stats)
		target->stats = xcalloc(1, sizeof(*stats));
	stats = target->stats;
	stats->calls += part->calls;
	stats->recorded += part->recorded;
	stats->filtered += part->filtered;
	stats->dropped += part->dropped;
	stats->unreturned += part->unreturned;
	stats->missed_pool += part->missed_pool;
	stats->missed_depth += part->missed_depth;
	stats->missed_nested += part->missed_nested;
}

static void take_stats(struct tally *tally, const struct event *event)
{
	tally->set = find_set(tally, event->stats.spec);
	free(tally->whole);
	tally->whole = xmemdup(event->record, sizeof(*tally->whole));
	free(tally->reason);
	tally->reason = xstrdup(event->stats.reason);
	tally->next = 0;
}

bool tally_take(struct tally *tally, struct event *event)
{
	switch (event->type) {
	case EVENT_PROBE:
		take_probe(tally, event);
		return true;
	case EVENT_FUNCTION:
		take_function(tally, event->function);
		return false;
	case EVENT_STATS:
		take_stats(tally, event);
		return !tally->set && tally->keeps_others;
	case EVENT_END:
		return event->end->dump != KS_DUMP_FUNCTIONS;
	default:
		return true;
	}
}

static bool is_listed(const struct target *target)
{
	const struct set *set = target->set;

	if (target->left_out && !target->stats)
		return false;
	if (target->stats || target->exact)
		return true;
	if (!target->function)
		return !ks_is_glob(target->module);
	return target->functions && set->functions <= ALL_LISTED_MOST;
}

/* The module has a state only for the whole set. */
static enum ks_state state_of(const struct tally *tally, const struct target *target,
			      const char **reason)
{
	bool came = target->module && strings_contain(&tally->modules, target->module);

	if (tally->whole->state == KS_STATE_DISABLED)
		return KS_STATE_DISABLED;
	if (came && target->function && !target->was_armed) {
		*reason = *tally->reason ? tally->reason :
			  "its module has no such function, or it cannot be probed";
		return KS_STATE_FAILED;
	}
	if (!target->module || module_is_loaded(target->module))
		return KS_STATE_ARMED;
	return strchr(target->spec, ':') ? KS_STATE_WAITING : KS_STATE_GONE;
}

static void give(struct tally *tally, struct ks_rec_stats stats, const char *spec,
		 const char *reason, struct event *event)
{
	struct decoder decoder = { .has_hello = true };
	const struct ks_rec *record;

	stats.rec.type = KS_REC_STATS;
	stats.rec.flags = tally->whole->rec.flags;
	if (tally->set->functions <= 1)
		stats.rec.flags &= ~KS_STATS_SHARED;
	stats.maxactive = tally->whole->maxactive;
	record = rewrite(tally, &stats, sizeof(stats), (const char *[]){ spec, reason, NULL },
			 (struct bytes){});
	decoder_next(&decoder, record, record->size, event);
	event->stats.tag = tally->set->group.tag;
}

static void give_target(struct tally *tally, const struct target *target, struct event *event)
{
	struct ks_rec_stats stats = target->stats ? *target->stats : (struct ks_rec_stats){};
	const char *reason = "";

	stats.state = state_of(tally, target, &reason);
	stats.functions = stats.state == KS_STATE_ARMED ? target->functions : 0;
	if (stats.calls && stats.calls == tally->whole->calls) {
		stats.unwind_mismatch = tally->whole->unwind_mismatch;
		tally->whole->unwind_mismatch = 0;
	}
	give(tally, stats, target->spec, reason, event);
	event->stats.from_glob = target->set->group.optional ||
				 (!target->exact && (target->function || !target->untyped));
}

bool tally_next(struct tally *tally, struct event *event)
{
	const struct selection *selection = tally->selection;
	const struct ks_rec_stats *whole = tally->whole;
	bool has_rest;

	if (!tally->set)
		return false;
	while (tally->next < selection->count) {
		const struct target *target = selection->targets[tally->next++];

		if (target->set == tally->set && is_listed(target)) {
			give_target(tally, target, event);
			return true;
		}
	}

	/* What is no one function's goes under the set's first pattern. */
	has_rest = whole->state == KS_STATE_FAILED || whole->unwind_mismatch;
	if (has_rest)
		give(tally, (struct ks_rec_stats){ .state = whole->state,
						   .unwind_mismatch = whole->unwind_mismatch },
		     tally->set->texts.items[0], tally->reason, event);
	tally->set = NULL;
	return has_rest;
}

void tally_free(struct tally *tally)
{
	map_free(&tally->targets, NULL);
	strings_free(&tally->modules);
	free(tally->record);
	free(tally->whole);
	free(tally->reason);
}
