// SPDX-License-Identifier: GPL-2.0
/*
 * Stacks cannot tell which call ran inside which, as a tail call leaves no frame. Times
 * can: a task's calls since the entry of one that now returns have all run inside it.
 */
#include <stdlib.h>

#include "lib/util.h"
#include "self_time.h"
#include "stream/identity.h"

/* Calls that have no probed caller are never claimed, so past this many they are merged. */
#define SPANS_MOST	(256UL * 1024)
#define NEWEST_KEPT	8

/* Calls that follow one another, and that no caller has claimed yet. */
struct span {
	uint64_t entry_ns;
	uint64_t return_ns;
	uint64_t busy_ns;		/* the sum of their durations */
	uint32_t frames;		/* of the shallowest stack */
	uint32_t probe;
};

struct spans {
	struct span *items;
	size_t count;
	size_t capacity;
};

/*
 * A caller that is still open began where the stacks got deeper, as a rule. Such places
 * are kept, and claim() shares out a span that a caller turns out to have begun within.
 */
static void merge_spans(struct spans *spans)
{
	struct span *kept = spans->items;

	if (spans->count <= NEWEST_KEPT)
		return;
	for (size_t i = 1; i < spans->count; i++) {
		const struct span *span = &spans->items[i];

		if (span->frames > kept->frames || i >= spans->count - NEWEST_KEPT) {
			*++kept = *span;
			continue;
		}
		kept->return_ns = span->return_ns;
		kept->busy_ns += span->busy_ns;
		kept->frames = span->frames;
	}
	spans->count = kept - spans->items + 1;
	spans->capacity = spans->count;
	spans->items = xreallocarray(spans->items, spans->capacity, sizeof(*kept));
}

static void merge_all(struct self_times *times)
{
	times->nr_spans = 0;
	for (size_t i = 0; i < times->tasks.capacity; i++) {
		struct spans *spans = times->tasks.slots[i].value;

		if (!spans)
			continue;
		merge_spans(spans);
		times->nr_spans += spans->count;
	}
	times->nr_merged = times->nr_spans;
}

static struct spans *spans_of(struct self_times *times, const struct task *task,
			      const struct host *host)
{
	/* The idle tasks of all CPUs have the id 0. */
	uint64_t id = task->host_tid ?: (1ULL << 32) + task->cpu;
	uint64_t key = identity_add(host->realtime_offset_ns, id);
	struct spans *spans = map_get(&times->tasks, key);

	if (!spans) {
		spans = xcalloc(1, sizeof(*spans));
		map_put(&times->tasks, key, spans);
	}
	return spans;
}

/* Time goes back where another recording of the same task begins. */
static bool can_precede(const struct span *span, const struct span *next)
{
	if (span->return_ns != next->return_ns)
		return span->return_ns < next->return_ns;
	return span->probe != next->probe || span->frames != next->frames;
}

/* Removes what lies inside @call, and returns how long that took. */
static uint64_t claim(struct spans *spans, const struct span *call)
{
	uint64_t inside_ns = 0, part_ns;
	struct span *last;

	while (spans->count && spans->items[spans->count - 1].entry_ns >= call->entry_ns)
		inside_ns += spans->items[--spans->count].busy_ns;
	if (!spans->count)
		return inside_ns;

	last = &spans->items[spans->count - 1];
	if (last->return_ns <= call->entry_ns)
		return inside_ns;
	part_ns = (__uint128_t)last->busy_ns * (last->return_ns - call->entry_ns) /
		  (last->return_ns - last->entry_ns);
	last->busy_ns -= part_ns;
	last->return_ns = call->entry_ns;
	return inside_ns + part_ns;
}

uint64_t self_times_add(struct self_times *times, const struct call *call, const struct host *host)
{
	const struct span span = { call->entry_ns, call->entry_ns + call->duration_ns,
				   call->duration_ns, call->stack->nr_frames, call->probe->id };
	struct spans *spans = spans_of(times, &call->task, host);
	uint64_t inside_ns;

	times->nr_spans -= spans->count;
	if (spans->count && !can_precede(&spans->items[spans->count - 1], &span))
		spans->count = 0;
	inside_ns = claim(spans, &span);
	if (spans->count == spans->capacity) {
		spans->capacity = 2 * spans->capacity + 1;
		spans->items = xreallocarray(spans->items, spans->capacity, sizeof(span));
	}
	spans->items[spans->count++] = span;
	times->nr_spans += spans->count;
	if (times->nr_spans >= SPANS_MOST + 2 * times->nr_merged)
		merge_all(times);
	return call->duration_ns - min_u64(inside_ns, call->duration_ns);
}

static void free_spans(void *spans)
{
	free(((struct spans *)spans)->items);
	free(spans);
}

void self_times_free(struct self_times *times)
{
	map_free(&times->tasks, free_spans);
	*times = (struct self_times){};
}
