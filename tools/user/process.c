// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "lib/util.h"
#include "process.h"

static void process_free(void *value)
{
	struct process *process = value;

	if (!process)
		return;
	for (size_t i = 0; i < process->nr_mappings; i++)
		file_put(process->mappings[i].file);
	free(process->mappings);
	free(process);
}

void processes_free(struct map *processes)
{
	map_free(processes, process_free);
}

/* Adds what @mapping has between @start and @end, to a process that has nothing above that. */
static void append_part(struct process *process, struct mapping mapping, uint64_t start, uint64_t end)
{
	if (start > mapping.extent.start) {
		mapping.offset += start - mapping.extent.start;
		mapping.extent.start = start;
	}
	mapping.extent.end = min_u64(mapping.extent.end, end);
	if (mapping.extent.start >= mapping.extent.end)
		return;

	if (mapping.file)
		mapping.file->users++;
	process->mappings = xgrow(process->mappings, process->nr_mappings, sizeof(mapping));
	process->mappings[process->nr_mappings++] = mapping;
}

static void append_parts(struct process *process, const struct process *from, uint64_t start,
			 uint64_t end)
{
	for (size_t i = 0; from && i < from->nr_mappings; i++)
		append_part(process, from->mappings[i], start, end);
}

static struct process *process_new(pid_t pid)
{
	return xmemdup(&(struct process){ .pid = pid }, sizeof(struct process));
}

/* Nothing tells of an munmap(), but no code runs there until another mapping replaces it. */
static void add_mapping(struct map *processes, pid_t pid, const struct mapping *mapping)
{
	struct process *old = map_get(processes, pid), *process = process_new(pid);

	process->exiting = old && old->exiting;
	append_parts(process, old, 0, mapping->extent.start);
	append_part(process, *mapping, 0, UINT64_MAX);
	append_parts(process, old, mapping->extent.end, UINT64_MAX);
	process_free(map_put(processes, pid, process));
	file_put(mapping->file);
}

void processes_apply(struct map *processes, const struct change *change)
{
	struct process *process;

	switch (change->type) {
	case CHANGE_MAP:
		add_mapping(processes, change->pid, &change->mapping);
		break;
	case CHANGE_FORK:
		process = process_new(change->pid);
		append_parts(process, map_get(processes, change->parent), 0, UINT64_MAX);
		process_free(map_put(processes, change->pid, process));
		break;
	case CHANGE_EXIT:
		process = map_get(processes, change->pid);
		if (process)
			process->exiting = true;
		break;
	case CHANGE_CLEAR:
		process_free(map_remove(processes, change->pid));
		break;
	case CHANGE_GAP:
		processes_free(processes);
		break;
	}
}

static int compare_with_mapping(const void *key, const void *item)
{
	const struct mapping *mapping = item;
	const uint64_t *address = key;

	return *address < mapping->extent.start ? -1 : *address >= mapping->extent.end;
}

struct mapping *process_mapping(const struct process *process, uint64_t address)
{
	if (!process || !process->nr_mappings)
		return NULL;
	return bsearch(&address, process->mappings, process->nr_mappings,
		       sizeof(*process->mappings), compare_with_mapping);
}
