// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

#include "arm.h"
#include "format/print.h"
#include "lib/parse.h"

/* 200,000 calls take 17 MB. With many CPUs, the reader's backlog makes up the difference. */
#define BUFFER_KB		(20ULL * 1024)
#define BUFFER_KB_LEAST		256
#define ALL_BUFFERS_KB		(128ULL * 1024)
#define COUNTING_BUFFER_KB	64

#define ALL_SLOTS_KB		(256ULL * 1024)
#define SLOT_BYTES		2048
/* More than a string takes, as it may double the slab object. */
#define SLOT_STRING_BYTES	1024
#define MAXACTIVE_MOST		4096
#define MAXACTIVE_LEAST		8
/* What a MODULE:GLOB is taken to match when nothing is known of the module. */
#define GLOB_FUNCTIONS		500

#define PROGRESS_NS		(250 * NS_PER_MS)

static uint64_t clamp(uint64_t value, uint64_t least, uint64_t most)
{
	return value < least ? least : value > most ? most : value;
}

struct budget budget_for(uint64_t free_kb, unsigned int cpus, size_t functions, size_t strings)
{
	uint64_t buffers_kb = clamp(free_kb / 4, 0, ALL_BUFFERS_KB);
	uint64_t slots_kb = clamp(free_kb / 3, 0, ALL_SLOTS_KB);
	/* The pool keeps a pointer to each slot for each CPU. */
	uint64_t each = functions * (SLOT_BYTES + 2 * sizeof(void *) * cpus) +
			strings * SLOT_STRING_BYTES;

	return (struct budget){
		.buffer_kb = clamp(buffers_kb / cpus, BUFFER_KB_LEAST, BUFFER_KB),
		.maxactive = clamp(slots_kb * 1024 / (each ?: 1), MAXACTIVE_LEAST, MAXACTIVE_MOST),
	};
}

static void print_types(FILE *file, const struct target *target, const struct probe_settings *probe)
{
	const struct prototype *prototype = target->prototype;
	bool own = target->group.own_types;
	struct strings types = {};

	if (probe->ret && !own)
		fprintf(file, " ret=%s", probe->ret);
	else if (prototype)
		fprintf(file, " ret=%s", type_name(prototype->ret.type));
	if (own || !probe->args)
		return;
	if (probe->arg_types)
		split_words(&types, probe->arg_types);
	for (size_t i = 0; !probe->arg_types && prototype && i < prototype->nr_args; i++)
		strings_add(&types, type_name(prototype->args[i].type));
	for (size_t i = 0; i < types.count; i++)
		fprintf(file, "%s%s", i ? "," : " args=", types.items[i]);
	strings_free(&types);
}

static void print_call_filter(FILE *file, const struct filter *filter)
{
	char buffer[OUTCOME_NAME_SIZE];

	if (filter->errors && !filter->nr_outcomes)
		fputs(" errors=all", file);
	for (size_t i = 0; i < filter->nr_outcomes; i++)
		fprintf(file, "%s%s", i ? "," : " errors=",
			outcome_name(filter->outcomes[i], buffer));
	if (filter->min_ns)
		fprintf(file, " min_us=%llu", (filter->min_ns + NS_PER_US - 1) / NS_PER_US);
}

char *task_settings(const struct filter *filter, pid_t child)
{
	struct rendering text;
	FILE *file = rendering_open(&text);

	for (size_t i = 0; i < filter->nr_pids; i++)
		fprintf(file, "%s%u", i ? "," : " pid=", filter->pids[i]);
	if (filter->nr_pids && filter->follow)
		fputs(" follow=1", file);
	if (!filter->nr_pids && child)
		fprintf(file, " pid=%d follow=1", child);
	if (filter->comm)
		fprintf(file, " comm=\"%s\"", filter->comm);
	if (filter->cgroup)
		fprintf(file, " cgroup=\"%s\"", filter->cgroup);
	rendering_close(file);
	return text.bytes;
}

char *target_settings(const struct target *target, const struct probe_settings *probe,
		      uint32_t maxactive)
{
	const struct group *group = &target->group;
	struct rendering text;
	FILE *file = rendering_open(&text);

	fprintf(file, "maxactive=%u", maxactive);
	if (probe->depth != DEPTH_FULL)
		fprintf(file, " depth=%d", probe->depth);
	print_types(file, target, probe);
	if (!group->all_calls)
		print_call_filter(file, probe->filter);
	if (group->all_tasks)
		fputs(" pid= follow= comm= cgroup=", file);
	if (!target->function)
		fputs(" unique=1", file);
	if (target->exclude && *target->exclude)
		fprintf(file, " exclude=%s", target->exclude);
	if (*group->settings)
		fprintf(file, " %s", group->settings);
	rendering_close(file);
	return text.bytes;
}

static int ask_free_memory(struct channel *channel, uint64_t *free_kb)
{
	struct event event;
	int result;

	if (channel_send(channel, "dump stats"))
		return -1;
	while ((result = channel_answer(channel, &event)) > 0)
		if (event.type == EVENT_CHANNEL &&
		    event.channel->memory_limit_kb > event.channel->memory_kb)
			*free_kb = event.channel->memory_limit_kb - event.channel->memory_kb;
	return result;
}

static size_t count_strings(const struct target *target, const struct probe_settings *probe)
{
	const struct prototype *prototype = target->prototype;
	size_t count = 0;

	for (const char *at = probe->arg_types; at && (at = strstr(at, "str")); at++)
		count++;
	for (size_t i = 0; !probe->arg_types && prototype && i < prototype->nr_args; i++)
		count += probe->args && ks_type_is_string(prototype->args[i].type);
	return count;
}

static int prepare_channel(struct selection *selection, const struct channel_settings *settings,
			   uint32_t *maxactive)
{
	const struct probe_settings *probe = selection->settings;
	struct channel *channel = selection->catalog.channel;
	size_t functions = 0, strings = 0;
	char stacks[32] = "";
	struct budget budget;
	uint64_t free_kb = 0;

	for (size_t i = 0; i < selection->count; i++) {
		const struct target *target = selection->targets[i];
		size_t count = !target->function && target->untyped ? GLOB_FUNCTIONS :
								      target->functions;

		functions += count;
		strings += count * count_strings(target, probe);
	}
	if (ask_free_memory(channel, &free_kb))
		return -1;
	budget = budget_for(free_kb, get_nprocs_conf(), functions, strings);
	*maxactive = probe->maxactive ?: budget.maxactive;
	if (settings->counting)
		budget.buffer_kb = COUNTING_BUFFER_KB;
	if (settings->stacks)
		snprintf(stacks, sizeof(stacks), " stacks=%u", settings->stacks);
	return channel_send(channel, "set mode=%s buffer_kb=%u unwinder=%s%s",
			    settings->counting ? "count" : "stream",
			    settings->buffer_kb ?: budget.buffer_kb, settings->unwinder ?: "auto",
			    stacks);
}

/* Specs inherit these, and so share one set of followed processes. */
static int set_tasks(const struct selection *selection, pid_t child)
{
	char *settings = task_settings(selection->settings->filter, child);
	char *command = xasprintf("set%s", settings);
	struct refusal refusal;
	int result = 0;

	if (*settings && channel_try(selection->catalog.channel, command, &refusal))
		result = fail("%s", refusal.reason);
	free(command);
	free(settings);
	return result;
}

/* Is it the function that was refused, rather than a setting or the whole run? */
static bool is_skippable(const struct target *target, int error)
{
	bool unfit = error == EPERM || error == EOPNOTSUPP;

	/* A MODULE:GLOB may have nothing left after its functions' own specs. */
	if (!target->function)
		return !target->untyped && (unfit || error == ENOENT);
	return unfit && (!target->exact || target->group.optional);
}

/* Returns 1, 0 if it was skipped, or -1 with the reason in @problem. */
static int arm_target(struct selection *selection, const struct target *target, uint32_t maxactive,
		      char **problem)
{
	char *settings = target_settings(target, selection->settings, maxactive);
	char *command = xasprintf("add %s %s", target->spec, settings);
	struct refusal refusal;
	int result = 1;

	if (channel_try(selection->catalog.channel, command, &refusal)) {
		result = is_skippable(target, refusal.error) ? 0 : -1;
		if (result)
			*problem = xasprintf("cannot probe %s: %s", target->spec, refusal.reason);
		else if (!target->group.optional && target->function)
			strings_add(&selection->skipped, refusal.reason);
	}
	free(command);
	free(settings);
	return result;
}

int arm(struct selection *selection, const struct channel_settings *settings, pid_t child)
{
	uint64_t shown_ns = monotonic_ns();
	char *problem = NULL;
	bool shown = false;
	uint32_t maxactive;
	int armed = 0;

	if (prepare_channel(selection, settings, &maxactive) || set_tasks(selection, child))
		return -1;
	for (size_t i = 0; !problem && i < selection->count; i++) {
		const struct target *target = selection->targets[i];

		if (arm_target(selection, target, maxactive, &problem) > 0)
			armed += (int)target->functions;
		if (channel_fill(selection->catalog.channel) < 0)
			return -1;
		if (selection->count > 1 && monotonic_ns() - shown_ns > PROGRESS_NS) {
			progress("arming %zu of %zu", i + 1, selection->count);
			shown_ns = monotonic_ns();
			shown = true;
		}
	}
	if (shown)
		progress_end();
	if (problem)
		armed = fail("%s", problem);
	free(problem);
	return armed;
}
