// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "answer/leaks/allocators.h"
#include "answer/leaks/helpers.h"
#include "answer/leaks/pair.h"
#include "answer/leaks/spec.h"
#include "run.h"

#define POLL_NS		(100 * NS_PER_MS)
/* Time for what a module left to a worker or to RCU, in polls. */
#define SETTLE_POLLS	10

/* With --fail-on-leak. */
#define EXIT_LEAK	3
#define EXIT_UNSURE	4

struct leaks {
	struct consumer consumer;
	const struct options *options;
	struct ledger ledger;
	struct leak_report report;
	struct releases releases;
	struct pair pair;
	struct module_watch watch;	/* its module is NULL without --module */
	struct helpers helpers;
	struct strings probed;		/* the known allocators and releases that this kernel has */
	enum leak_verdict verdict;
	uint64_t dropped;		/* records of addresses, which no function counts */
	bool was_loaded;
	unsigned int polls_gone;
};

/* The types that save argument @arg, counted from 1, as the last. */
static const char *types_up_to(size_t arg)
{
	static const char types[] = "void,void,void,void,void,void,void,ptr";

	return types + (KS_MAX_ARGS - arg) * strlen("void,");
}

/*
 * A release counts whoever makes it, this program included, and its stack is of no use.
 * @watched ones are recorded only for the addresses that the module watches.
 */
static int add_releases(struct session *session, const struct strings *patterns, size_t arg,
			bool watched)
{
	char *settings = xasprintf("depth=0 self=1 ret=void args=%s%s", types_up_to(arg),
				   watched ? " scope=release" : "");
	int count = session_add(session, &(struct group){
		.patterns = patterns, .settings = settings, .tag = GROUP_RELEASE,
		.all_tasks = true, .all_calls = true, .own_types = true, .optional = watched,
	});

	free(settings);
	return count < 0 ? -1 : 0;
}

/* Releases go first, so that a glob of allocators leaves them out. */
static int choose_pair(struct consumer *consumer, struct session *session)
{
	struct leaks *leaks = container_of(consumer, struct leaks, consumer);
	const struct group allocators = {
		.patterns = &leaks->options->operands,
		.settings = answer_depth(leaks->options),
		.tag = GROUP_ALLOCATE, .all_calls = true,
	};

	for (size_t i = 0; i < KS_MAX_ARGS; i++)
		if (leaks->releases.by_arg[i].count &&
		    add_releases(session, &leaks->releases.by_arg[i], i + 1, false))
			return -1;
	return session_add(session, &allocators);
}

static int add_known_releases(struct session *session)
{
	int ret = 0;

	for (unsigned int arg = 1; !ret && arg <= RELEASE_ARG_MOST; arg++) {
		struct strings patterns = {};

		allocators_list_releases(arg, &patterns);
		ret = add_releases(session, &patterns, arg, true);
		strings_free(&patterns);
	}
	return ret;
}

static int add_known_allocators(struct session *session)
{
	struct strings patterns = {};
	int count;

	allocators_list(&patterns);
	count = session_add(session, &(struct group){
		.patterns = &patterns, .tag = GROUP_ALLOCATE,
		.settings = "scope=allocate depth=127 ret=ptr args=u64,u64,u64,u64,u64,u64",
		.all_tasks = true, .all_calls = true, .own_types = true, .optional = true,
	});
	strings_free(&patterns);
	if (!count)
		return fail("this kernel's allocators are unknown; name them, and use --free");
	return count < 0 ? -1 : 0;
}

/* Its calls only mark where allocations count. A void function never fails, so none is sent. */
static int add_module(struct session *session, const char *module)
{
	char *glob = xasprintf("%s:*", module);
	int count = session_add(session, &(struct group){
		.patterns = &(struct strings){ &glob, 1 }, .tag = GROUP_MODULE,
		.settings = "scope=outer depth=127 ret=void errors=all",
		.all_tasks = true, .all_calls = true, .own_types = true, .optional = true,
	});

	free(glob);
	return count < 0 ? -1 : 0;
}

/* A load is held for only so long, and the module may be loaded already. */
static void probe_helpers_of_file(void *owner, const struct arming *arming)
{
	struct leaks *leaks = owner;
	struct catalog *catalog = &arming->selection->catalog;
	const struct module *module = module_get(&catalog->modules, leaks->watch.module, catalog->files);
	enum module_origin origin;
	char *path = leaks->report.late ? module_find(module->name, catalog->files, &origin) : NULL;

	leaks->helpers = (struct helpers){ .watch = &leaks->watch, .arming = arming };
	if (path || module->path)
		helpers_probe(&leaks->helpers, path ?: module->path);
	free(path);
}

/* Now the modules that it depends on are loaded, and it is known which build it is. */
static void probe_helpers_at_load(void *owner, const struct symbols *symbols UNUSED)
{
	struct leaks *leaks = owner;

	helpers_probe(&leaks->helpers, NULL);
}

static int choose_module(struct consumer *consumer, struct session *session)
{
	struct leaks *leaks = container_of(consumer, struct leaks, consumer);
	const char *module = leaks->watch.module;

	leaks->report.late = module_is_loaded(module);
	if (leaks->report.late)
		warning("%s is loaded already: what it has allocated so far will not show", module);
	else if (module_in_sysfs(module))
		return fail("%s is built into the kernel; name its allocators, and use --free",
			    module);
	if (add_known_releases(session) || add_known_allocators(session))
		return -1;
	leaks->watch.kcore = kcore_open();
	session_when_armed(session, probe_helpers_of_file, leaks);
	session_watch_modules(session, probe_helpers_at_load, leaks);
	return add_module(session, module);
}

static void poll_module(struct leaks *leaks)
{
	if (module_is_loaded(leaks->watch.module)) {
		leaks->was_loaded = true;
		leaks->polls_gone = 0;
	} else if (leaks->was_loaded && ++leaks->polls_gone > SETTLE_POLLS) {
		source_stop(leaks->consumer.source);
	}
}

static void take_probe(struct leaks *leaks, const struct probe *probe)
{
	if (!leaks->watch.module)
		pair_take_probe(&leaks->pair, probe);
	else if (probe->tag == GROUP_MODULE)
		map_put(&leaks->watch.symbols, probe->address, leaks);
	else if (probe->tag != GROUP_HELPER)
		strings_add(&leaks->probed, probe->function);
}

static void take_call(struct leaks *leaks, const struct call *call)
{
	leaks->was_loaded = true;
	if (!leaks->watch.module)
		pair_take_call(&leaks->pair, call);
	else if (call->probe->tag == GROUP_HELPER)
		module_watch_helper(&leaks->watch, call);
	else
		module_watch_allocation(&leaks->watch, call);
}

static void take_stats(struct leaks *leaks, const struct stats *stats)
{
	struct leak_report *report = &leaks->report;

	/* A release that was still running at the end has sent no record either. */
	if (stats->tag == GROUP_RELEASE)
		report->missed_releases += stats->nmissed + stats->dropped + stats->unreturned;
	else
		report->missed_allocations += stats->nmissed + stats->dropped;
	if (stats->calls && stats->tag == GROUP_MODULE)
		report->idle = false;
	if (stats->state == KS_STATE_FAILED && !stats->from_glob)
		leaks_note(leaks_notes_for(report, stats->tag), "%s was not probed: %s", stats->spec,
			   stats->reason);
	pair_take_stats(&leaks->pair, stats);
	leaks->dropped -= min_u64(leaks->dropped, stats->dropped);
}

static int handle_event(struct consumer *consumer, const struct event *event)
{
	struct leaks *leaks = container_of(consumer, struct leaks, consumer);

	if (event->type == EVENT_CALL)
		take_call(leaks, &event->call);
	else if (event->type == EVENT_ADDRESS)
		module_watch_address(&leaks->watch, event->address);
	else if (event->type == EVENT_PROBE)
		take_probe(leaks, event->probe);
	else if (event->type == EVENT_TICK)
		poll_module(leaks);
	else if (event->type == EVENT_STATS)
		take_stats(leaks, &event->stats);
	else if (event->type == EVENT_LOSS)
		leaks->dropped += event->loss->dropped;
	else if (event->type == EVENT_END)
		leaks->report.now_ns = event->end->time_ns;
	return 0;
}

static void advise(const struct leaks *leaks)
{
	const struct ledger *ledger = &leaks->ledger;
	uint64_t repeats = ledger_repeats(ledger);

	if (leaks->watch.module && leaks->report.idle && !leaks->report.late)
		warning("saw no allocation by %s; was it loaded?", leaks->watch.module);
	if (leaks->watch.module)
		return;
	if (leaks->report.allocations && ledger->releases && !ledger->paired)
		warning("no release matched an allocation; check --free and its arg=");
	if (repeats)
		note("%" PRIu64 " pointer%s returned again while outstanding: either references are counted, or --free lacks a function",
		     repeats, repeats == 1 ? " was" : "s were");
}

static void note_missing(struct leaks *leaks)
{
	struct strings allocators = {}, releases = {};

	allocators_missing(&leaks->probed, &allocators);
	for (size_t i = 0; i < allocators.count; i++)
		leaks_note(&leaks->report.unwatched, "this kernel has no %s to probe, so leaks can go unseen",
			   allocators.items[i]);
	allocators_missing_releases(&leaks->probed, &releases);
	for (size_t i = 0; i < releases.count; i++)
		leaks_note(&leaks->report.unpaired, "this kernel has no %s to probe, so releases can go unseen",
			   releases.items[i]);
	strings_free(&allocators);
	strings_free(&releases);
}

/* Lists what is at least --min-time old. */
static void list_leaks(struct leaks *leaks)
{
	struct leak_report *report = &leaks->report;
	uint64_t min_ns = leaks->options->filter.min_ns;
	uint64_t returned_by_ns = report->now_ns > min_ns ? report->now_ns - min_ns : 0;

	report->leaks = ledger_leaks(&leaks->ledger, returned_by_ns);
	if (leaks->ledger.accounts.count && leaks->ledger.first_ns > returned_by_ns)
		leaks_note(&report->unwatched, "tracing ended before any allocation was as old as --min-time");
}

static int answer(struct consumer *consumer)
{
	struct leaks *leaks = container_of(consumer, struct leaks, consumer);
	const struct module_watch *watch = &leaks->watch;
	struct leak_report *report = &leaks->report;

	if (watch->module) {
		module_watch_end(&leaks->watch);
		note_missing(leaks);
	} else {
		pair_end(&leaks->pair);
	}
	list_leaks(leaks);
	report->allocations = ledger_allocations(&leaks->ledger, report->indirect);
	report->missed_allocations += watch->unseen;
	report->missed_releases += leaks->dropped;
	consumer->summary.total.calls += leaks->dropped;
	consumer->summary.total.dropped += leaks->dropped;
	report->blind = consumer->summary.blind;
	report->module = watch->module;
	report->loaded = watch->module && module_is_loaded(watch->module);
	if (consumer->out->settings.format == &format_json)
		leaks_print_json(consumer->out, report);
	else
		leaks_print_text(consumer->out, report);
	output_flush(consumer->out);
	advise(leaks);
	leaks->verdict = leaks_verdict(report);
	free(report->leaks);
	return 0;
}

static int run_module(struct leaks *leaks, const struct options *options)
{
	struct session_settings settings = options->session;
	const struct filter *filter = &options->filter;
	char *name;
	int status;

	if (options->operands.count || options->frees.count || options->probe.excludes.count)
		return usage_error(options, "--module chooses its own functions");
	if (filter->nr_pids || filter->comm || filter->cgroup)
		return usage_error(options, "--module watches every task");
	name = module_name_parse(options->module);
	if (!name)
		return usage_error(options, "'%s' is not a module's name", options->module);
	leaks->ledger.exclusive = true;
	leaks->watch = (struct module_watch){ .module = name, .ledger = &leaks->ledger };
	leaks->report.indirect = options->indirect;
	if (settings.command.argv)
		settings.live.linger_ns = SETTLE_POLLS * POLL_NS;
	else
		settings.live.tick_ns = POLL_NS;
	status = run_session(options, &settings, choose_module, &leaks->consumer);
	free(name);
	return status;
}

static int run_pair(struct leaks *leaks, const struct options *options)
{
	if (!options->operands.count || !options->frees.count)
		return usage_error(options, "leaks needs an ALLOC and --free, or --module");
	if (options->indirect)
		return usage_error(options, "--indirect needs --module");
	for (size_t i = 0; i < options->frees.count; i++)
		if (!releases_add(&leaks->releases, options->frees.items[i]))
			return usage_error(options, "--free takes SPEC[,arg=N], N from 1 to %d, not '%s'",
					   KS_MAX_ARGS, options->frees.items[i]);
	leaks->pair = (struct pair){ .ledger = &leaks->ledger, .report = &leaks->report };
	return run_session(options, &options->session, choose_pair, &leaks->consumer);
}

/* A leak outranks a COMMAND that failed, since a failing init is where many are. */
static int gate(int status, enum leak_verdict verdict)
{
	if (status >= 0 && verdict == LEAKS_FOUND)
		return EXIT_LEAK;
	return !status && verdict == LEAKS_UNSURE ? EXIT_UNSURE : status;
}

static int run(const struct options *options)
{
	struct leaks leaks = { .consumer = { .event = handle_event, .end = answer },
			       .options = options, .report.idle = true };
	int status = options->module ? run_module(&leaks, options) : run_pair(&leaks, options);

	helpers_free(&leaks.helpers);
	module_watch_free(&leaks.watch);
	pair_free(&leaks.pair);
	strings_free(&leaks.probed);
	strings_free(&leaks.report.unwatched);
	strings_free(&leaks.report.unpaired);
	releases_free(&leaks.releases);
	ledger_free(&leaks.ledger);
	return options->fail_on_leak ? gate(status, leaks.verdict) : status;
}

const struct command command_leaks = {
	.name = "leaks",
	.usage = "{ALLOC... --free SPEC[,arg=N]... | --module NAME} [OPTIONS] [-- COMMAND...]",
	.summary = "list pointers that were returned and never released",
	.help = "Pairs each pointer that ALLOC returns with the --free call that is passed it, as\n"
		"argument N (1 if not given), and lists the rest by stack when tracing ends.\n"
		"Filters apply to ALLOC alone, and --min-time is the least age to list.\n"
		"--module watches a module's memory and objects until it is unloaded.\n",
	.examples = "  kretstack leaks alloc_empty_file --free __fput -d 10s\n"
		    "  kretstack leaks --module brd --fail-on-leak -- sh -c 'modprobe brd; rmmod brd'\n",
	.options = OPTS_LIVE | OPTS_LEAKS | OPTS_MIN_TIME | OPTS_FORMAT | OPTS_LINES,
	.run = run,
};
