// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "arm.h"
#include "budget.h"
#include "format/print.h"
#include "lib/parse.h"

/* What a MODULE:GLOB is taken to match when nothing is known of the module. */
#define GLOB_FUNCTIONS		500

#define PROGRESS_NS		(250 * NS_PER_MS)
/* The holder of the lock may have been suspended, so nobody waits longer. */
#define LOCK_WAIT_NS		(20 * NS_PER_S)

/* The module's reasons name its settings, where the user typed options. To be freed. */
static char *with_option_names(const char *reason)
{
	static const char *const names[][2] = {
		{ "buffer_kb", "--buffer" }, { "maxactive", "--maxactive" }, { "depth", "--depth" },
		{ "stacks", "--stacks" }, { "comm", "--comm" }, { "cgroup", "--cgroup" },
		{ "pid", "--pid" }, { "exclude", "--exclude" },
	};
	struct rendering text;
	FILE *file = rendering_open(&text);
	bool is_key = true;		/* a key starts the reason, or follows "lower" or "or" */

	while (*reason) {
		size_t length = strcspn(reason, " ,;:") ?: 1;
		char *word = xstrndup(reason, length);
		const char *shown = word;

		for (size_t i = 0; is_key && i < ARRAY_SIZE(names); i++)
			if (!strcmp(word, names[i][0]))
				shown = names[i][1];
		fputs(shown, file);
		if (*word != ' ')
			is_key = !strcmp(word, "lower") || !strcmp(word, "or");
		free(word);
		reason += length;
	}
	rendering_close(file);
	return text.bytes;
}

/* Sends "set" with @settings, which it frees. */
static int send_settings(struct channel *channel, char *settings)
{
	char *command = xasprintf("set%s", settings), *reason;
	struct refusal refusal;
	int ret = 0;

	if (*settings && channel_try(channel, command, &refusal)) {
		reason = with_option_names(refusal.reason);
		ret = fail("%s", reason);
		free(reason);
	}
	free(command);
	free(settings);
	return ret;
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
	struct demand demand = { .available_kb = available_memory_kb(), .cpus = get_nprocs_conf(),
				 .counting = settings->counting };
	struct budget budget;

	for (size_t i = 0; i < selection->count; i++) {
		const struct target *target = selection->targets[i];
		size_t count = !target->function && target->untyped ? GLOB_FUNCTIONS :
								      target->functions;

		demand.functions += count;
		demand.strings += count * count_strings(target, probe);
	}
	if (ask_free_memory(channel, &demand.cap_left_kb))
		return -1;
	budget = budget_for(&demand);
	if (!probe->maxactive && budget.least_kb > demand.available_kb / 4)
		return fail("only %" PRIu64 " KiB of memory are available, too little for even the smallest buffers of %zu function%s; probe fewer, or free some memory",
			    demand.available_kb, demand.functions, plural(demand.functions));
	*maxactive = probe->maxactive ?: budget.maxactive;
	return send_settings(channel, xasprintf(" mode=%s buffer_kb=%u stacks=%u unwinder=%s",
						settings->counting ? "count" : "stream",
						settings->buffer_kb ?: budget.buffer_kb,
						settings->stacks ?: budget.stacks,
						settings->unwinder ?: "auto"));
}

/* Tools that start together size their buffers in turn, each from what the others left. */
static void lock_sizing(const struct channel *channel)
{
	uint64_t deadline = monotonic_ns() + LOCK_WAIT_NS;

	while (flock(channel->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK &&
	       monotonic_ns() < deadline)
		usleep(20000);
}

static int check_min_time(const struct selection *selection)
{
	for (size_t i = 0; i < selection->count; i++)
		if (!selection->targets[i]->group.all_calls &&
		    selection->settings->filter->min_ns > UINT_MAX * NS_PER_US)
			return fail("--min-time takes at most 71 minutes when tracing");
	return 0;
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
		char *reason = with_option_names(refusal.reason);

		result = is_skippable(target, refusal.error) ? 0 : -1;
		if (result)
			*problem = xasprintf("cannot probe %s: %s", target->spec, reason);
		else if (!target->group.optional && target->function)
			strings_add(&selection->skipped, refusal.reason);
		free(reason);
	}
	free(command);
	free(settings);
	return result;
}

int arm(struct selection *selection, const struct channel_settings *settings, pid_t child)
{
	struct channel *channel = selection->catalog.channel;
	uint64_t shown_ns = monotonic_ns();
	char *problem = NULL;
	bool shown = false;
	uint32_t maxactive = 0;
	int armed = 0;

	if (check_min_time(selection))
		return -1;
	/* Specs inherit the task filter, and so share one set of followed processes. */
	if (send_settings(channel, task_settings(selection->settings->filter, child)))
		return -1;
	lock_sizing(channel);
	if (prepare_channel(selection, settings, &maxactive))
		return -1;
	for (size_t i = 0; !problem && i < selection->count; i++) {
		const struct target *target = selection->targets[i];

		if (arm_target(selection, target, maxactive, &problem) > 0)
			armed += (int)target->functions;
		/* The buffers and one pool now exist. The rest may take minutes. */
		if (!i)
			flock(channel->fd, LOCK_UN);
		if (channel_fill(channel) < 0)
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
