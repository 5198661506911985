// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "diagnose.h"
#include "expr/plan.h"
#include "select/syscalls.h"
#include "session.h"
#include "tally.h"
#include "user/source.h"

/* A callee's stack ends at its parent in the tree, which is seldom further away. */
#define CALLEE_DEPTH 16

struct session {
	struct live live;
	struct source *user;		/* with --user-stack, it reads @live */
	struct selection selection;
	struct session_settings settings;
	struct arming arming;
	struct tally tally;
	struct strings root_excludes;
	struct loads loads;
	char *coming;			/* the module of the last EVENT_MODULE */
	struct sites *sites;
	void (*when_armed)(void *owner, const struct arming *arming);
	void *when_armed_owner;
	int chosen;
	int armed;
	bool cannot_run;
};

/* The event goes on, as what was known of the code at its addresses is now wrong. */
static int take_module(struct session *session, struct event *event)
{
	free(session->coming);
	session->coming = xstrdup(event->module);
	/* Sending a command can move the record. */
	event->module = session->coming;
	event->record = NULL;
	if (session->settings.is_repeated && strings_contain(&session->tally.modules, event->module))
		return channel_send(&session->live.channel, "resume %s", event->module) ? -1 : 1;
	strings_add_once(&session->tally.modules, event->module);
	return arm_module(&session->selection, event->module) ? -1 : 1;
}

static int annotate(void *owner, struct event *event)
{
	struct session *session = owner;
	const struct load *load;

	if (event->type == EVENT_MODULE)
		return take_module(session, event);
	load = loads_take(&session->loads, event->record);
	if (!load)
		return tally_take(&session->tally, event);
	if (session->sites)
		sites_arm_module(session->sites, &session->live.channel, load);
	return 0;
}

static bool insert(void *owner, struct event *event)
{
	struct session *session = owner;

	return tally_next(&session->tally, event);
}

struct session *session_open(const struct session_settings *settings)
{
	struct session *session = xcalloc(1, sizeof(*session));
	int shared;

	if (live_open(&session->live, &settings->live, true)) {
		free(session);
		return NULL;
	}
	session->live.channel.withholder = settings->withholder;
	session->live.annotate = annotate;
	session->live.insert = insert;
	session->live.owner = session;
	session->selection.settings = settings->probe;
	session->selection.catalog.files = settings->modules;
	session->selection.catalog.debug.settings = settings->live.lines;
	session->selection.catalog.channel = &session->live.channel;
	session->settings = *settings;
	/* Only what the user has started is slowed, and an answer needs all of it. */
	if (!settings->channel.max_cpu && (settings->is_repeated || (settings->command.argv && !settings->system_wide)))
		session->settings.channel.max_cpu = 100;
	session->tally.keeps_others = settings->is_repeated;
	session->tally.selection = &session->selection;
	session->arming.selection = &session->selection;
	session->arming.settings = &session->settings.channel;
	shared = choose_attachment(&session->live.channel, settings->channel.attach,
				   &session->arming.obstacle);
	if (shared < 0) {
		session_close(session, true);
		return NULL;
	}
	session->arming.shared = shared;
	/* While this process is small, as the child's exec is traced, and frees its copy of it. */
	if (settings->command.argv && child_prepare(&session->live.child, &session->settings.command))
		session->cannot_run = true;
	return session;
}

int session_add(struct session *session, const struct group *group)
{
	int added = selection_add(&session->selection, group);
	struct set *set = session->selection.sets;

	while (set->next)
		set = set->next;
	if (added > 0)
		added = plan_set(&session->selection, set);
	if (added > 0)
		session->chosen += added;
	return added;
}

/* All system calls, and with processes the other ways in which the kernel refuses a program. */
static int add_all_entries(struct session *session, bool processes, struct strings *patterns)
{
	struct channel *channel = &session->live.channel;
	struct strings others = {};
	int ret = syscalls_add_all(channel, patterns, &session->root_excludes);

	if (ret || !processes)
		return ret;
	strings_add(&others, "__seccomp_filter");
	strings_add(&others, "handle_mm_fault");
	strings_add(&others, "bad_area_access_error");
	ret = functions_add_existing(channel, &others, patterns);
	strings_free(&others);
	return ret;
}

static bool names_entries(const struct tree_settings *trees)
{
	return trees->entries && trees->entries->count;
}

/* The module takes a process's output at the return of write(2), from a spec that has that. */
static bool roots_follow_processes(const struct tree_settings *trees)
{
	return trees->processes && (!names_entries(trees) || strings_contain(trees->entries, "write"));
}

static int add_roots(struct session *session, const struct tree_settings *trees)
{
	struct probe_settings probe = *session->settings.probe;
	struct strings patterns = {}, *excludes = &session->root_excludes;
	char *settings;
	int ret;

	for (size_t i = 0; i < probe.excludes.count; i++)
		strings_add(excludes, probe.excludes.items[i]);
	if (names_entries(trees))
		ret = syscalls_resolve(&session->live.channel, trees->entries, &patterns);
	else
		ret = add_all_entries(session, trees->processes, &patterns);
	probe.excludes = *excludes;
	probe.clues = trees->clues;
	settings = xasprintf("scope=root tree=%s processes=%d %s", trees->failures ? "failures" : "whole",
			     roots_follow_processes(trees), trees->root_settings ?: "");
	if (!ret)
		ret = session_add(session, &(struct group){
			.patterns = &patterns, .settings = settings, .probe = &probe,
			.tag = TAG_ROOT, .all_calls = trees->all_calls,
		});
	free(settings);
	strings_free(&patterns);
	return ret;
}

/* For roots that do not follow processes themselves. None of these calls is sent. */
static int add_writes(struct session *session)
{
	const struct probe_settings probe = { .filter = session->settings.probe->filter,
					      .depth = KS_MAX_FRAMES };
	struct strings writes = {}, patterns = {};
	int ret;

	strings_add(&writes, "write");
	strings_add(&writes, "writev");
	ret = syscalls_resolve(&session->live.channel, &writes, &patterns);
	strings_free(&writes);
	if (!ret)
		ret = session_add(session, &(struct group){
			.patterns = &patterns, .settings = "processes=1 " NO_RETURNS, .probe = &probe,
			.tag = TAG_WRITE, .all_calls = true, .optional = true,
		});
	strings_free(&patterns);
	return ret;
}

static int add_callees(struct session *session, const struct tree_settings *trees)
{
	const struct probe_settings *given = session->settings.probe;
	const struct probe_settings probe = { .excludes = given->excludes, .filter = given->filter,
					      .args = trees->callee_args, .clues = trees->clues,
					      .links = trees->links, .depth = CALLEE_DEPTH };
	const struct strings all = { (char *[]){ "*:*" }, 1 };
	bool named = trees->inside && trees->inside->count;

	return session_add(session, &(struct group){
		.patterns = named ? trees->inside : &all, .probe = &probe,
		.settings = trees->failures ? "scope=callee tree=failures" : "scope=callee",
		.tag = TAG_CALLEE, .all_calls = true,
		.optional = !named || trees->inside_is_optional,
	});
}

int session_add_trees(struct session *session, const struct tree_settings *trees)
{
	struct channel_settings *channel = &session->settings.channel;
	int roots = add_roots(session, trees), callees;

	if (roots <= 0)
		return roots;
	if (trees->processes && !roots_follow_processes(trees) && add_writes(session) < 0)
		return -1;
	channel->trees = true;
	channel->tree_kb = trees->tree_kb;
	channel->tree_max_kb = trees->tree_max_kb;
	callees = add_callees(session, trees);
	if (callees < 0 || loads_ask(&session->loads, &session->live.channel))
		return -1;
	session->sites = trees->sites;
	if (session->sites)
		sites_arm(session->sites, &session->live.channel, &session->loads);
	return roots + callees;
}

const struct loads *session_loads(const struct session *session)
{
	return &session->loads;
}

void session_watch_modules(struct session *session,
			   void (*watch)(void *watcher, const struct symbols *symbols), void *watcher)
{
	session->selection.watch = watch;
	session->selection.watcher = watcher;
}

void session_when_armed(struct session *session,
			void (*armed)(void *owner, const struct arming *arming), void *owner)
{
	session->when_armed = armed;
	session->when_armed_owner = owner;
}

static int report_nothing(const struct strings *skipped)
{
	if (!skipped->count)
		return fail("--exclude leaves no function to probe");
	return fail("none of the functions that match can be probed: %s", skipped->items[0]);
}

static int open_user_source(struct session *session)
{
	struct live *live = &session->live;

	session->user = user_source_open(&(struct user_source_settings){
		.live = &live->source, .lines = live->lines, .builds = &live->builds,
		.filter = session->settings.probe->filter,
		.child = session->settings.system_wide ? 0 : live->child.pid,
		.pass_ticks = live->settings.tick_ns,
	});
	if (!live->settings.tick_ns)
		live->settings.tick_ns = USER_TICK_NS;
	return session->user ? 0 : -1;
}

int session_start(struct session *session)
{
	const struct session_settings *settings = &session->settings;
	const struct strings *skipped = &session->selection.skipped;
	struct live *live = &session->live;

	if (!session->chosen)
		return report_nothing(skipped);
	if (session->cannot_run)
		return -1;
	selection_advise(&session->selection);
	session->armed = arm(&session->arming, settings->system_wide ? 0 : live->child.pid);
	if (session->armed < 0)
		return -1;
	if (session->when_armed)
		session->when_armed(session->when_armed_owner, &session->arming);
	if (skipped->count)
		note("skipped %zu function%s that cannot be probed; 'kretstack list' says why",
		     skipped->count, plural(skipped->count));
	selection_trim(&session->selection);
	live->channel.drops.nr_probes = session->armed;
	for (const struct set *set = session->selection.sets; set; set = set->next)
		if (set->functions)
			strings_add(&live->specs, set->name);
	if (settings->channel.user_stacks && open_user_source(session))
		return -1;
	if (live_begin(live) || channel_send(&live->channel, "start"))
		return -1;
	note("tracing %d function%s", session->armed, plural(session->armed));
	if (child_release(&live->child)) {
		session->cannot_run = true;
		return -1;
	}
	return live_guard(live);
}

struct source *session_source(struct session *session)
{
	return session->user ?: &session->live.source;
}

int session_send(struct session *session, const char *verb, const char *operands)
{
	int ret;

	pthread_mutex_lock(&session->live.watchdog.lock);
	ret = channel_send(&session->live.channel, "%s %s", verb, operands);
	pthread_mutex_unlock(&session->live.watchdog.lock);
	return ret;
}

void session_tick_now(struct session *session)
{
	pthread_mutex_lock(&session->live.watchdog.lock);
	session->live.next_tick_ns = 0;
	pthread_mutex_unlock(&session->live.watchdog.lock);
}

int session_command_status(struct session *session)
{
	const struct child *child = &session->live.child;

	return child->gate && !child->pid ? child->status : -1;
}

pid_t session_command_pid(const struct session *session)
{
	return session->live.child.pid;
}

uint64_t session_interrupted_at(const struct session *session)
{
	return session->live.interrupted_ns;
}

void session_set_ending(struct session *session, enum live_ending ending)
{
	session->live.ending = ending;
}

/* Whether the COMMAND is still running though nobody has interrupted it. If so, says why it ends. */
static bool cuts_command_short(struct live *live)
{
	static const char *const causes[] = {
		[END_LIMIT] = "--limit is reached",
		[END_DURATION] = "--duration has passed",
		[END_OUTPUT_CLOSED] = "the output was closed",
		[END_FAILURE] = "tracing has failed",
	};

	if (!live->child.pid || live->interrupted_ns || child_reap(&live->child))
		return false;
	if (live->child.released)
		note("%s, so the command is ended with SIGTERM", causes[live->ending]);
	return true;
}

void session_end_command(struct session *session)
{
	struct live *live = &session->live;
	bool cut_short;

	pthread_mutex_lock(&live->watchdog.lock);
	cut_short = cuts_command_short(live);
	child_end(&live->child);
	/* If it has not ended by now, it is not waited for again. */
	live->child.pid = 0;
	if (cut_short)
		live->child.status = 0;
	pthread_mutex_unlock(&live->watchdog.lock);
}

int session_disarm(struct session *session)
{
	watchdog_stop(&session->live.watchdog);
	return channel_send(&session->live.channel, "del *");
}

void session_add_lines(struct session *session, struct stack *stack)
{
	struct live *live = &session->live;

	if (live->lines)
		lines_annotate(live->lines, &live->builds, &live->source.host, stack);
}

int session_close(struct session *session, bool failed)
{
	struct live *live = &session->live;
	bool slow = !session->arming.shared && session->armed >= MANY_KRETPROBES;
	bool cut_short;
	int status;

	watchdog_stop(&live->watchdog);
	/* A COMMAND that the tool cuts short has not failed. */
	cut_short = cuts_command_short(live);

	/*
	 * Closing the channel removes the probes in one batch. A child that has not
	 * been released has a copy of its descriptor, so that must end first.
	 */
	if (!live->child.released)
		child_end(&live->child);
	if (slow)
		progress("removing %d probes", session->armed);
	channel_close(&live->channel);
	if (slow)
		progress_end();
	child_end(&live->child);
	user_source_close(session->user);
	live_close(live);

	status = cut_short ? 0 : live->child.status;
	if ((failed || live->throttled) && !session->cannot_run)
		status = -1;
	tally_free(&session->tally);
	selection_free(&session->selection);
	strings_free(&session->root_excludes);
	loads_free(&session->loads);
	free(session->coming);
	free(session->arming.obstacle);
	free(session);
	return status;
}
