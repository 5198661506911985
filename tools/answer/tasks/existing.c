// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "existing.h"
#include "format/json.h"
#include "format/text.h"
#include "stream/identity.h"

/* A function's cold part has a name of its own. */
static uint64_t name_key(const char *function, const char *module)
{
	const char *cold = strstr(function, ".cold");
	uint64_t key = 0;

	for (; *function && function != cold; function++)
		key = identity_add(key, (unsigned char)*function);
	key = identity_add(key, 0);
	for (; module && *module; module++)
		key = identity_add(key, (unsigned char)*module);
	return key;
}

static uint64_t frame_key(const struct frame *frame)
{
	return name_key(frame->function ? frame->function : "", frame->module);
}

int existing_begin(struct existing *existing)
{
	const struct scan *scan = &existing->scan;

	if (scan_tasks(&existing->scan))
		return -1;
	for (const struct sleeper *at = scan->sleepers; at < scan->sleepers + scan->count; at++)
		for (size_t i = 0; i < at->stack->nr_frames; i++)
			map_put(&existing->earlier,
				identity_add(frame_key(&at->stack->frames[i]), at->task.tid), existing);
	return 0;
}

void existing_add_probe(struct existing *existing, const struct probe *probe)
{
	map_put(&existing->probes, name_key(probe->function, probe->module), (void *)probe);
}

void existing_exclude(struct existing *existing, const struct call *call)
{
	map_remove(&existing->earlier,
		   identity_add(name_key(call->probe->function, call->probe->module), call->task.tid));
}

static void print_text(struct output *out, const struct sleeper *sleeper, const struct probe *probe)
{
	char buffer[DURATION_SIZE];

	text_task(out, &sleeper->task);
	fputs(": ", out->file);
	text_name(out->file, probe->function);
	fputs(" in flight (age unknown", out->file);
	if (sleeper->blocked_ns != TIME_UNKNOWN)
		fprintf(out->file, ", blocked for %s", text_duration(sleeper->blocked_ns, buffer));
	fputs(")\n", out->file);
	text_stack(out, sleeper->stack);
}

/* A stack in /proc has no addresses, so of several functions of a name none is singled out. */
static void print_json(FILE *file, const struct sleeper *sleeper, const struct probe *probe)
{
	fputs("{\"type\":\"inflight\",\"existing\":true", file);
	json_number_member(file, "time_ns", monotonic_ns());
	json_task(file, &sleeper->task);
	json_string_member(file, "function", probe->function);
	if (probe->module)
		json_string_member(file, "module", probe->module);
	if (sleeper->blocked_ns != TIME_UNKNOWN)
		json_number_member(file, "blocked_ns", sleeper->blocked_ns);
	json_stack(file, sleeper->stack);
	fputs("}\n", file);
}

/* Moves the task's calls from @earlier to @still, and prints them, outermost first. */
static void print_task(struct existing *existing, struct output *out, const struct sleeper *sleeper,
		       struct map *still, uint64_t limit)
{
	for (size_t i = sleeper->stack->nr_frames; i--;) {
		uint64_t name = frame_key(&sleeper->stack->frames[i]);
		uint64_t key = identity_add(name, sleeper->task.tid);
		const struct probe *probe = map_get(&existing->probes, name);

		if (!probe || !map_remove(&existing->earlier, key))
			continue;
		map_put(still, key, existing);
		if (still->count > limit)
			continue;
		if (out->settings.format == &format_json)
			print_json(out->file, sleeper, probe);
		else
			print_text(out, sleeper, probe);
	}
}

int existing_print(struct existing *existing, struct output *out, uint64_t limit, uint64_t *found)
{
	struct map still = {};

	if (!existing->earlier.count)
		return 0;
	if (scan_tasks(&existing->scan))
		return -1;
	for (size_t i = 0; i < existing->scan.count; i++)
		print_task(existing, out, &existing->scan.sleepers[i], &still, limit);
	map_free(&existing->earlier, NULL);
	existing->earlier = still;
	*found += still.count;
	return 0;
}

void existing_free(struct existing *existing)
{
	scan_free(&existing->scan);
	map_free(&existing->probes, NULL);
	map_free(&existing->earlier, NULL);
}
