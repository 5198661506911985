// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "answer/blockers/examiner.h"
#include "blocked.h"
#include "format/json.h"
#include "format/text.h"
#include "stream/syscall.h"

/* How many tasks of one stack the text names. */
#define NAMED_MOST 8

/* A shorter sleep is no hang. */
#define LONG_SLEEP_NS NS_PER_S

/* Sleepers with the same state and stack, longest blocked first. */
struct crowd {
	const struct sleeper *first;
	size_t count;
};

static int compare_places(const struct sleeper *a, const struct sleeper *b)
{
	return a->state != b->state ? a->state - b->state : strcmp(a->text, b->text);
}

static int by_place_then_time(const void *left, const void *right)
{
	const struct sleeper *a = left, *b = right;
	int order = compare_places(a, b);

	if (!order)
		order = compare_numbers(b->blocked_ns, a->blocked_ns);
	return order ? order : compare_numbers(a->task.tid, b->task.tid);
}

static int commonest_first(const void *left, const void *right)
{
	const struct crowd *a = left, *b = right;

	if (a->count != b->count)
		return compare_numbers(b->count, a->count);
	return compare_numbers(b->first->blocked_ns, a->first->blocked_ns);
}

static void print_text(struct output *out, const struct crowd *crowd, struct examiner *examiner)
{
	char buffer[DURATION_SIZE];

	fprintf(out->file, "%zu task%s in state %c\n", crowd->count, plural(crowd->count),
		crowd->first->state);
	for (size_t i = 0; i < crowd->count && i < NAMED_MOST; i++) {
		const struct sleeper *sleeper = &crowd->first[i];

		text_task(out, &sleeper->task);
		if (sleeper->blocked_ns != TIME_UNKNOWN)
			fprintf(out->file, " blocked for %s", text_duration(sleeper->blocked_ns, buffer));
		putc('\n', out->file);
		examiner_print(examiner, out, &sleeper->task);
	}
	if (crowd->count > NAMED_MOST)
		fprintf(out->file, "and %zu more, which -f json lists\n", crowd->count - NAMED_MOST);
	text_stack(out, crowd->first->stack);
	putc('\n', out->file);
}

static void print_json(struct output *out, const struct crowd *crowd, uint64_t now_ns, struct examiner *examiner)
{
	FILE *file = out->file;

	fprintf(file, "{\"type\":\"blocked\",\"state\":\"%c\"", crowd->first->state);
	json_number_member(file, "time_ns", now_ns);
	json_number_member(file, "count", crowd->count);
	for (size_t i = 0; i < crowd->count; i++) {
		const struct sleeper *sleeper = &crowd->first[i];

		fprintf(file, "%s{\"state\":\"%c\"", i ? "," : ",\"tasks\":[", sleeper->state);
		json_task(file, &sleeper->task);
		if (sleeper->blocked_ns != TIME_UNKNOWN)
			json_number_member(file, "blocked_ns", sleeper->blocked_ns);
		examiner_print(examiner, out, &sleeper->task);
		putc('}', file);
	}
	putc(']', file);
	json_stack(file, crowd->first->stack);
	fputs("}\n", file);
}

/* Gives an array to free(). Those that are too young come last among their like. */
static struct crowd *gather(struct scan *scan, size_t *count)
{
	struct crowd *crowds = xcalloc(scan->count + 1, sizeof(*crowds));

	*count = 0;
	if (scan->count)
		qsort(scan->sleepers, scan->count, sizeof(*scan->sleepers), by_place_then_time);
	for (size_t i = 0; i < scan->count; i++) {
		const struct sleeper *sleeper = &scan->sleepers[i];

		if (sleeper->blocked_ns < scan->filter->min_ns)
			continue;
		if (!*count || compare_places(crowds[*count - 1].first, sleeper))
			crowds[(*count)++].first = sleeper;
		crowds[*count - 1].count++;
	}
	qsort(crowds, *count, sizeof(*crowds), commonest_first);
	return crowds;
}

/* Returns how many tasks it has shown. */
static size_t print_crowds(struct output *out, struct scan *scan, uint64_t limit)
{
	uint64_t now_ns = monotonic_ns();
	size_t count, shown = 0;
	struct crowd *crowds = gather(scan, &count);
	struct examiner examiner = {};

	for (size_t i = 0; i < count && (!limit || i < limit); i++) {
		shown += crowds[i].count;
		if (out->settings.format == &format_json)
			print_json(out, &crowds[i], now_ns, &examiner);
		else
			print_text(out, &crowds[i], &examiner);
	}
	output_flush(out);
	examiner_free(&examiner);
	free(crowds);
	return shown;
}

void blocked_print(struct output *out, struct scan *scan, uint64_t limit)
{
	size_t shown = print_crowds(out, scan, limit);

	if (shown == scan->count)
		note("%zu task%s in state %s", shown, plural(shown), scan->states);
	else
		note("%zu task%s in state %s, %zu shown", scan->count, plural(scan->count),
		     scan->states, shown);
}

/* A kernel thread is in no system call, and a full pipe is its reader's business. */
static bool is_unusual(const struct sleeper *sleeper)
{
	const char *call = stack_syscall(sleeper->stack);
	enum purpose purpose = syscall_purpose(call);

	return call && purpose != PURPOSE_RECEIVE && purpose != PURPOSE_SLEEP && purpose != PURPOSE_JOIN &&
	       !strstr(sleeper->text, "pipe_write");
}

int blocked_print_sleepers(struct output *out, const struct filter *given, uint64_t limit)
{
	struct filter filter = *given;
	struct scan scan = { .filter = &filter, .states = "S", .keeps = is_unusual };
	size_t shown = 0;
	int ret = 0;

	filter.min_ns = filter.min_ns ?: LONG_SLEEP_NS;
	/* A program that reads the list expects only the states that it has asked for. */
	if (out->settings.format != &format_json)
		ret = scan_tasks(&scan);
	if (!ret)
		shown = print_crowds(out, &scan, limit);
	scan_free(&scan);
	if (shown)
		note("%zu task%s in state S slept for long in a call that is not meant for waiting", shown,
		     plural(shown));
	if (!ret)
		note("a task can also hang in state S, as on FUSE, a lock or the network; --state S --min-time 10s lists all long sleeps");
	return ret;
}
