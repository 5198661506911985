// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "arm.h"
#include "budget.h"
#include "commands.h"
#include "lib/headroom.h"
#include "expr/plan.h"
#include "format/print.h"
#include "lib/parse.h"

/* What a MODULE:GLOB is taken to match when nothing is known of the module. */
#define GLOB_FUNCTIONS		500

/* Each costs a pass over all of the kernel's ftrace sites. */
#define KRETPROBES_MOST		2048
/* The most slots in one pool. Only that of callees is worth the module's whole limit. */
#define POOL_MOST		65536
#define CALLEE_POOL_MOST	262144
/* Open at once, when every function is probed. */
#define CALLS_PER_THREAD	32
/* How long a module's load may wait for the types of its functions. */
#define HOLD_MS			10000

/* The lock's holder counts as suspended if, in this time, nobody takes even the smallest buffer. */
#define LOCK_WAIT_NS		(20 * NS_PER_S)
#define LOCK_PROGRESS_KB	64

/* A run's sizes, and what they were worked out from. */
struct sizing {
	struct demand demand;
	struct budget budget;
	uint64_t limit_kb;		/* the module's, for all runs together */
};

/* The module's reasons name its settings, where the user typed options. To be freed. */
static char *with_option_names(const char *reason)
{
	static const char *const names[][2] = {
		{ "buffer_kb", "--buffer" }, { "maxactive", "--maxactive" }, { "depth", "--depth" },
		{ "stacks", "--stacks" }, { "comm", "--comm" }, { "cgroup", "--cgroup" },
		{ "pid", "--pid" }, { "user_buffer_kb", "--user-buffer" },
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

/*
 * The module knows only which allocation came last, and that is seldom the one to blame.
 * To be freed.
 */
static char *explain_shortage(const struct sizing *sizing, const struct refusal *refusal)
{
	struct expense largest = largest_expense(&sizing->demand, &sizing->budget);
	bool capped = strstr(refusal->reason, "memory_mb");

	return xasprintf("not enough memory: %s take about %" PRIu64 " KiB, and the whole run can have %" PRIu64 " of the module's limit of %" PRIu64 " KiB; %s, or %s",
			 largest.what, largest.kb, sizing->demand.cap_left_kb, sizing->limit_kb,
			 largest.remedy,
			 capped ? "raise /sys/module/kretstack/parameters/memory_mb" : "free some memory");
}

/* @sizing is NULL before there is one. To be freed. */
static char *explain(const struct sizing *sizing, const struct refusal *refusal)
{
	if (sizing && refusal->error == ENOMEM)
		return explain_shortage(sizing, refusal);
	return with_option_names(refusal->reason);
}

/* Sends "set" with @settings, which it frees. */
static int send_settings(struct channel *channel, const struct sizing *sizing, char *settings)
{
	char *command = xasprintf("set%s", settings), *reason;
	struct refusal refusal;
	int ret = 0;

	if (*settings && channel_try(channel, command, &refusal)) {
		reason = explain(sizing, &refusal);
		ret = fail("%s", reason);
		free(reason);
	}
	free(command);
	free(settings);
	return ret;
}

static int ask_memory(struct channel *channel, uint64_t *limit_kb, uint64_t *free_kb)
{
	struct event event;
	int result;

	if (channel_send(channel, "dump stats"))
		return -1;
	while ((result = channel_answer(channel, &event)) > 0) {
		if (event.type != EVENT_CHANNEL)
			continue;
		*limit_kb = event.channel->memory_limit_kb;
		*free_kb = *limit_kb - min_u64(*limit_kb, event.channel->memory_kb);
	}
	return result;
}

static bool has_callees(const struct set *set)
{
	return strstr(set->group.settings, "scope=callee");
}

static size_t functions_of(const struct target *target)
{
	if (target->left_out && target->function)
		return 0;
	return target->untyped && !target->function ? GLOB_FUNCTIONS : target->functions;
}

/* How many times @set's pools hold maxactive calls. */
static size_t shares_of(const struct arming *arming, const struct set *set, uint64_t threads)
{
	const struct selection *selection = arming->selection;
	size_t functions = 0;

	for (size_t i = 0; i < selection->count; i++)
		if (selection->targets[i]->set == set)
			functions += functions_of(selection->targets[i]);
	if (!arming->shared)
		return functions;
	if (has_callees(set))
		return min_u64(functions, CALLEE_SHARES_MOST);
	/* A thread is in one root at a time, as a rule. */
	if (arming->settings->trees && threads && !selection->settings->maxactive)
		return min_u64(functions, 1);
	/* Few functions are called at once, so a pool need not grow with their number for long. */
	return min_u64(functions, SHARES_MOST);
}

static size_t count_strings(const struct target *target)
{
	const struct prototype *prototype = target->prototype;
	size_t count = 0;

	if (target->plan)
		return target->strings;
	for (const char *at = target->set->probe.arg_types; at && (at = strstr(at, "str")); at++)
		count++;
	for (size_t i = 0; prototype && set_has_typed_args(target->set) && i < prototype->nr_args; i++)
		count += ks_type_is_string(prototype->args[i].type);
	return count;
}

/* The most that a function of @set saves, or else @least. */
static size_t most_strings(const struct selection *selection, const struct set *set, size_t least)
{
	for (size_t i = 0; i < selection->count; i++) {
		const struct target *target = selection->targets[i];

		if (target->set == set && functions_of(target) && count_strings(target) > least)
			least = count_strings(target);
	}
	return least;
}

/* Gives 0 unless the run keeps only a command or some processes. */
static uint64_t count_threads(const struct filter *filter, pid_t child)
{
	uint64_t threads = child ? 1 : 0;

	for (size_t i = 0; i < filter->nr_pids; i++) {
		char *path = xasprintf("/proc/%u/task", filter->pids[i]);
		struct stat status;

		threads += stat(path, &status) ? 1 : status.st_nlink;
		free(path);
	}
	return threads;
}

/* Before 6.7 each instance of a kretprobe came from kmalloc(). */
static bool kernel_rounds_slots(void)
{
	struct utsname kernel;

	return !uname(&kernel) && strverscmp(kernel.release, "6.7") < 0;
}

static struct demand demand_of(const struct arming *arming, pid_t child)
{
	const struct channel_settings *settings = arming->settings;
	const struct selection *selection = arming->selection;
	struct demand demand = {
		.available_kb = memory_available() / 1024,
		.cpus = get_nprocs_conf(),
		.threads = count_threads(selection->settings->filter, child),
		.rounds_slots = kernel_rounds_slots(),
		.counting = settings->counting,
		.user_stacks = settings->user_stacks,
		.trees = settings->trees,
		.given = {
			.buffer_kb = settings->buffer_kb,
			.maxactive = selection->settings->maxactive,
			.stacks = settings->stacks,
			.tree_kb = settings->tree_kb,
			.tree_max_kb = settings->tree_max_kb,
			.user_buffer_kb = settings->user_stacks ? settings->user_buffer_kb : 0,
		},
	};

	for (const struct set *set = selection->sets; set; set = set->next) {
		if (has_callees(set)) {
			demand.callee_shares += shares_of(arming, set, demand.threads);
		} else {
			demand.shares += shares_of(arming, set, demand.threads);
			demand.strings = most_strings(selection, set, demand.strings);
		}
	}
	for (size_t i = 0; i < selection->count; i++)
		demand.functions += functions_of(selection->targets[i]);
	return demand;
}

static bool needs_holds(const struct arming *arming)
{
	for (const struct set *set = arming->selection->sets; set; set = set->next)
		if (set->follows_modules)
			return true;
	/* A tree's call can run the code of any module, probed or not. */
	return arming->settings->trees;
}

static int choose_sizes(const struct arming *arming, pid_t child, struct sizing *sizing)
{
	struct demand *demand = &sizing->demand;

	/* What choosing the functions has freed is to count as available. */
	malloc_trim(0);
	*demand = demand_of(arming, child);
	if (ask_memory(arming->selection->catalog.channel, &sizing->limit_kb, &demand->cap_left_kb))
		return -1;
	if (!demand->given.maxactive && !budget_is_possible(demand))
		return fail("only %" PRIu64 " KiB of memory are available, too little for even the smallest buffers of %zu function%s; probe fewer, or free some memory",
			    demand->available_kb, demand->functions, plural(demand->functions));
	sizing->budget = budget_for(demand);
	return 0;
}

static int prepare_channel(const struct arming *arming, const struct sizing *sizing)
{
	const struct channel_settings *settings = arming->settings;
	struct channel *channel = arming->selection->catalog.channel;
	const struct budget *budget = &sizing->budget;
	char user[64] = "";

	if (settings->trees &&
	    send_settings(channel, sizing, xasprintf(" tree_max_kb=%u", budget->tree_max_kb)))
		return -1;
	if (settings->max_cpu && send_settings(channel, sizing, xasprintf(" max_cpu=%u", settings->max_cpu)))
		return -1;
	if (settings->user_stacks)
		snprintf(user, sizeof(user), " user_kb=%u user_buffer_kb=%u",
			 settings->user_kb ?: DEFAULT_USER_KB, budget->user_buffer_kb);
	/* In one line: each change of the channel's keys makes new buffers before the old are freed. */
	return send_settings(channel, sizing,
			     xasprintf(" mode=%s buffer_kb=%u stacks=%u tree_kb=%u hold_ms=%d unwinder=%s%s",
				       settings->counting ? "count" : "stream", budget->buffer_kb,
				       budget->stacks, budget->tree_kb, needs_holds(arming) ? HOLD_MS : 0,
				       settings->unwinder ?: "auto", user));
}

static bool wait_for_lock(int fd)
{
	uint64_t deadline = monotonic_ns() + LOCK_WAIT_NS;

	while (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		if (monotonic_ns() >= deadline)
			return false;
		usleep(20000);
	}
	return true;
}

/* Tools that start together size their buffers in turn, each from what the others left. */
static int lock_sizing(struct channel *channel)
{
	uint64_t before_kb = UINT64_MAX;

	if (!flock(channel->fd, LOCK_EX | LOCK_NB))
		return 0;
	for (;;) {
		uint64_t limit_kb, left_kb = 0;

		if (ask_memory(channel, &limit_kb, &left_kb))
			return -1;
		if (left_kb + LOCK_PROGRESS_KB > before_kb || wait_for_lock(channel->fd))
			return 0;
		before_kb = left_kb;
	}
}

static int check_min_time(const struct selection *selection)
{
	for (const struct set *set = selection->sets; set; set = set->next)
		if (!set->group.all_calls && set->probe.filter->min_ns > UINT_MAX * NS_PER_US)
			return fail("--min-time takes at most 71 minutes when tracing");
	return 0;
}

static size_t count_functions(const struct selection *selection)
{
	size_t count = 0;

	for (const struct set *set = selection->sets; set; set = set->next)
		count += set->functions;
	return count;
}

static int check_fallback(const struct arming *arming)
{
	size_t count = count_functions(arming->selection);

	if (arming->obstacle && count > KRETPROBES_MOST)
		return fail("%zu functions would take minutes to arm and to remove, as %s; name at most %d, or insist with --attach kretprobe",
			    count, arming->obstacle, KRETPROBES_MOST);
	if (arming->obstacle && count > 1)
		note("each function gets a kretprobe of its own, as %s", arming->obstacle);
	return 0;
}

static void warn_of_cost(const struct selection *selection, pid_t child)
{
	const struct filter *filter = selection->settings->filter;
	size_t count = count_functions(selection);

	if (count >= WIDE_FUNCTIONS && !child && !filter->nr_pids && !filter->comm && !filter->cgroup)
		warning("probing %zu functions in all tasks can make the whole host's kernel code 10 to 50 times slower until tracing ends; a COMMAND, --pid, --comm or --cgroup spares the other tasks",
			count);
}

static uint32_t pool_size(const struct arming *arming, const struct sizing *sizing,
			  const struct set *set)
{
	uint64_t threads = sizing->demand.threads, maxactive = sizing->budget.maxactive;
	uint64_t shares = shares_of(arming, set, threads);

	if (!arming->shared)
		return maxactive;
	/* However few threads there are now, a tree that lacks calls can mislead. */
	if (has_callees(set))
		return clamp_u64(maxactive * shares, 1, CALLEE_POOL_MOST);
	/* A few threads cannot fill a pool that is sized for all of a host's. */
	if (threads && !sizing->demand.given.maxactive && !set->group.all_tasks)
		shares = min_u64(shares, 1 + threads * CALLS_PER_THREAD / maxactive);
	return clamp_u64(maxactive * shares, 1, POOL_MOST);
}

static int arm_set(const struct arming *arming, const struct sizing *sizing, const struct set *set)
{
	char *settings = set_settings(set, pool_size(arming, sizing, set)), *reason;
	struct channel *channel = arming->selection->catalog.channel;
	bool slow = !arming->shared && set->functions >= MANY_KRETPROBES;
	struct rendering commands;
	FILE *file = rendering_open(&commands);
	struct refusal refusal;
	int ret;

	print_members(file, arming->selection, set);
	fprintf(file, "add %s %s", set->name, settings);
	rendering_close(file);
	if (slow)
		progress("arming %zu kretprobes", set->functions);
	ret = channel_try(channel, commands.bytes, &refusal);
	if (slow)
		progress_end();
	if (ret) {
		reason = explain(sizing, &refusal);
		fail("cannot probe %s%s: %s", set->texts.items[0],
		     set->texts.count > 1 ? " and the rest" : "", reason);
		free(reason);
	}
	free(commands.bytes);
	free(settings);
	return ret || channel_fill(channel) < 0 ? -1 : 0;
}

int arm(struct arming *arming, pid_t child)
{
	struct selection *selection = arming->selection;
	struct channel *channel = selection->catalog.channel;
	struct sizing sizing = {};

	if (check_min_time(selection) || check_fallback(arming))
		return -1;
	warn_of_cost(selection, child);
	/* Specs inherit the task filter, and so share one set of followed processes. */
	if (send_settings(channel, NULL, task_settings(selection->settings->filter, child)))
		return -1;
	if (lock_sizing(channel) || choose_sizes(arming, child, &sizing) ||
	    prepare_channel(arming, &sizing))
		return -1;
	for (const struct set *set = selection->sets; set; set = set->next)
		if (set->functions && arm_set(arming, &sizing, set))
			return -1;
	flock(channel->fd, LOCK_UN);
	return (int)count_functions(selection);
}

struct update {
	struct selection *selection;
	FILE *file;
};

static void add_update(struct target *target, void *data)
{
	const struct update *update = data;

	if (!target->set->functions)
		return;
	plan_late(update->selection, target);
	print_member(update->file, target);
}

int arm_module(struct selection *selection, const char *module)
{
	struct rendering commands;
	FILE *file = rendering_open(&commands);
	struct refusal refusal;
	int ret = 0;

	selection_module_coming(selection, module, add_update, &(struct update){ selection, file });
	fprintf(file, "resume %s", module);
	rendering_close(file);
	if (channel_try(selection->catalog.channel, commands.bytes, &refusal)) {
		warning("some functions of %s are read without their types: %s", module,
			refusal.reason);
		ret = channel_send(selection->catalog.channel, "resume %s", module);
	}
	free(commands.bytes);
	return ret;
}
