// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>

#include "answer/leaks/allocators.h"
#include "answer/leaks/module.h"
#include "answer/leaks/pair.h"
#include "answer/leaks/spec.h"
#include "run.h"

#define POLL_NS		(100 * NS_PER_MS)
/* Time for what a module left to a worker or to RCU, in polls. */
#define SETTLE_POLLS	10

struct leaks {
	struct consumer consumer;
	const struct options *options;
	struct ledger ledger;
	struct leak_report report;
	struct releases releases;
	struct pair pair;
	struct module_leaks module;	/* its watch has no module without --module */
	enum leak_verdict verdict;
	uint64_t dropped;		/* records of addresses, which no function counts */
	bool was_loaded;
	unsigned int polls_gone;
};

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
		    leaks_add_releases(session, &leaks->releases.by_arg[i], i + 1, false))
			return -1;
	return session_add(session, &allocators);
}

static int choose_module(struct consumer *consumer, struct session *session)
{
	struct leaks *leaks = container_of(consumer, struct leaks, consumer);
	const char *module = leaks->module.watch.module;

	leaks->report.late = module_is_loaded(module);
	if (leaks->report.late)
		warning("%s is loaded already: what it has allocated so far will not show", module);
	else if (module_in_sysfs(module))
		return fail("%s is built into the kernel; name its allocators, and use --free",
			    module);
	return module_leaks_choose(&leaks->module, session);
}

static void poll_module(struct leaks *leaks)
{
	if (module_is_loaded(leaks->module.watch.module)) {
		leaks->was_loaded = true;
		leaks->polls_gone = 0;
	} else if (leaks->was_loaded && ++leaks->polls_gone > SETTLE_POLLS) {
		source_stop(leaks->consumer.source);
	}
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

	leaks->was_loaded |= event->type == EVENT_CALL;
	if (leaks->module.watch.module)
		module_leaks_take(&leaks->module, event);
	else if (event->type == EVENT_CALL)
		pair_take_call(&leaks->pair, &event->call);
	else if (event->type == EVENT_PROBE)
		pair_take_probe(&leaks->pair, event->probe);

	if (event->type == EVENT_TICK)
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

	if (leaks->module.watch.module && leaks->report.idle && !leaks->report.late)
		warning("saw no allocation by %s; was it loaded?", leaks->module.watch.module);
	if (leaks->module.watch.module)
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

	allocators_missing(&leaks->module.probed, &allocators);
	for (size_t i = 0; i < allocators.count; i++)
		leaks_note(&leaks->report.unwatched, "this kernel has no %s to probe, so leaks can go unseen",
			   allocators.items[i]);
	allocators_missing_releases(&leaks->module.probed, &releases);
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
	const struct module_watch *watch = &leaks->module.watch;
	struct leak_report *report = &leaks->report;

	if (watch->module) {
		module_watch_end(&leaks->module.watch);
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
	report->gap = summary_gap(&consumer->summary);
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
	leaks->module.watch = (struct module_watch){ .module = name, .ledger = &leaks->ledger };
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
		return EXIT_FOUND;
	return !status && verdict == LEAKS_UNSURE ? EXIT_UNSURE : status;
}

static int run(const struct options *options)
{
	struct leaks leaks = { .consumer = { .event = handle_event, .end = answer },
			       .options = options, .report.idle = true };
	int status = options->module ? run_module(&leaks, options) : run_pair(&leaks, options);

	module_leaks_free(&leaks.module);
	pair_free(&leaks.pair);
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
