// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "format/print.h"

#define VERB	"check "
#define BATCH	512

static int compare(const void *a, const void *b)
{
	return strcmp(((const struct check *)a)->spec, ((const struct check *)b)->spec);
}

static struct check *find(const struct checks *checks, const char *spec)
{
	const struct check key = { .spec = (char *)spec };
	struct check **found = tfind(&key, &checks->by_spec, compare);

	return found ? *found : NULL;
}

struct check *checks_get(struct checks *checks, const char *module, const char *function,
			 uint64_t address)
{
	char at[sizeof("@0123456789abcdef")] = "";
	struct check *check;
	char *spec;

	if (address)
		snprintf(at, sizeof(at), "@%" PRIx64, address);
	spec = xasprintf("%s%s%s%s", module ?: "", module ? ":" : "", function, at);
	check = find(checks, spec);
	if (check) {
		free(spec);
		return check;
	}
	check = xcalloc(1, sizeof(*check));
	check->spec = spec;
	xtsearch(check, &checks->by_spec, compare);
	checks->pending = xgrow(checks->pending, checks->nr_pending, sizeof(*checks->pending));
	checks->pending[checks->nr_pending++] = check;
	return check;
}

static void add_answer(struct checks *checks, const char *spec, struct match match)
{
	struct check *check = checks->answered;

	if (!check || strcmp(check->spec, spec) != 0)
		check = find(checks, spec);
	if (!check)
		return;
	checks->answered = check;
	match.function = arena_string(&checks->texts, match.function);
	match.module = arena_string(&checks->texts, match.module);
	match.unfit = arena_string(&checks->texts, match.unfit);
	match.identity = match.address;
	check->matches = xgrow(check->matches, check->count, sizeof(*check->matches));
	check->matches[check->count++] = match;
}

static void take_probe(struct checks *checks, const struct event *event)
{
	const struct probe *probe = event->probe;

	add_answer(checks, probe->spec, (struct match){
		.function = probe->function,
		.module = probe->module,
		.address = probe->address,
		.ambiguous = probe->ambiguous,
		.syscall = probe->syscall,
		.cloned = event->record->flags & KS_PROBE_CLONED,
	});
}

static void take_skipped(struct checks *checks, const struct skipped *skipped)
{
	add_answer(checks, skipped->spec, (struct match){
		.function = (char *)skipped->function,
		.module = (char *)skipped->module,
		.address = skipped->address,
		.unfit = skipped->why,
	});
}

static int take_refusal(struct checks *checks, const struct refusal *refusal)
{
	struct check *check = strncmp(refusal->command, VERB, strlen(VERB)) ? NULL :
			      find(checks, refusal->command + strlen(VERB));

	if (!check || check->reason)
		return fail("%s", refusal->reason);
	check->error = refusal->error;
	check->reason = xstrdup(refusal->reason);
	return 0;
}

static int run_batch(struct checks *checks, struct channel *channel, size_t first, size_t end)
{
	struct rendering lines;
	FILE *file = rendering_open(&lines);
	struct refusal refusal;
	struct event event;
	int result;

	for (size_t i = first; i < end; i++)
		fprintf(file, "%s" VERB "%s", i > first ? "\n" : "", checks->pending[i]->spec);
	rendering_close(file);
	result = channel_try(channel, lines.bytes, &refusal);
	free(lines.bytes);
	if (result)
		return fail("the module cannot check functions: %s", refusal.reason);
	while ((result = channel_answer(channel, &event)) > 0) {
		if (event.type == EVENT_PROBE)
			take_probe(checks, &event);
		else if (event.type == EVENT_SKIPPED)
			take_skipped(checks, &event.skipped);
		else if (event.type == EVENT_REFUSAL && take_refusal(checks, &event.refusal))
			return -1;
	}
	return result;
}

int checks_run(struct checks *checks, struct channel *channel)
{
	size_t count = checks->nr_pending;
	int result = 0;

	for (size_t first = 0; !result && first < count; first += BATCH) {
		if (first)
			progress("checking %zu of %zu", first, count);
		result = run_batch(checks, channel, first, min_u64(first + BATCH, count));
	}
	if (count > BATCH)
		progress_end();
	checks->nr_pending = 0;
	return result;
}

static void check_free(void *node)
{
	struct check *check = node;

	free(check->matches);
	free(check->reason);
	free(check->spec);
	free(check);
}

void checks_free(struct checks *checks)
{
	tdestroy(checks->by_spec, check_free);
	free(checks->pending);
	arena_free(&checks->texts);
}
