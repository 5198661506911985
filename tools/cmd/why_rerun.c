// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "select/syscalls.h"
#include "stream/withhold.h"
#include "why_rerun.h"

struct rerun {
	struct consumer consumer;
	struct analysis_pass pass;
	struct session *first;
	const struct failure *failure;
	struct second_run *result;

	struct sites sites;
	struct map planned;		/* the calls whose functions and callees are to be probed */
	struct strings entry;		/* patterns */
	struct strings inside;
};

int rerun_check_options(const struct options *options)
{
	struct stat status;

	if (options->source && (stat(options->source, &status) || !S_ISDIR(status.st_mode)))
		return usage_error(options, "--source takes a directory, not '%s'", options->source);
	return 0;
}

/* A module is taken whole: it may be loaded anew, with __init functions that have no name now. */
static void add_function(struct strings *patterns, const struct probe *probe)
{
	char *pattern = probe->module ? xasprintf("%s:*", probe->module) :
					xasprintf(VMLINUX ":%s", probe->function);

	strings_add_once(patterns, pattern);
	free(pattern);
}

/* The analyser follows a call by its callees' results, so those are probed too. */
static void plan_call(struct rerun *rerun, const struct node *call)
{
	for (; call && !map_put(&rerun->planned, (uintptr_t)call, rerun); call = call->parent) {
		add_function(call->parent ? &rerun->inside : &rerun->entry, call->probe);
		for_each_child(child, call)
			if (node_is_call(child) && !child->interrupt)
				add_function(&rerun->inside, child->probe);
	}
}

static void plan_site(void *owner, const struct site *site)
{
	struct rerun *rerun = owner;

	sites_add(&rerun->sites, session_loads(rerun->first), site);
	plan_call(rerun, site->call);
}

static void plan(struct rerun *rerun, struct analysis *analysis)
{
	const struct cause *cause = &rerun->failure->cause;

	second_run_sites(rerun->failure, analysis, plan_site, rerun);
	plan_call(rerun, cause->failed);
	plan_call(rerun, cause->reader);
	plan_call(rerun, cause->origin);
	for (size_t i = 0; i < cause->nr_alternatives; i++)
		plan_call(rerun, cause->alternatives[i].origin);
	/* None would mean all. */
	if (!rerun->inside.count)
		strings_add(&rerun->inside, rerun->entry.items[0]);
}

/* It never probes more than the first run did, or the paths of the two would differ. */
static int choose(struct rerun *rerun, const struct options *options, struct session *session)
{
	bool entry_in_module = tree_root(rerun->failure->tree)->probe->module;
	char *settings = xasprintf("errors=all %s", answer_depth(options));
	int count = session_add_trees(session, &(struct tree_settings){
		.entries = entry_in_module ? &options->operands : &rerun->entry,
		.inside = options->inside.count ? &options->inside : &rerun->inside,
		.failures = true, .callee_args = true, .all_calls = true, .root_settings = settings,
		.sites = &rerun->sites, .inside_is_optional = true, .tree_max_kb = options->tree_kb,
		.tree_kb = memory_for_trees(options),
	});

	free(settings);
	return count < 0 ? -1 : 0;
}

static int take_tree(struct consumer *consumer, const struct event *event)
{
	struct rerun *rerun = container_of(consumer, struct rerun, consumer);

	if (event->type != EVENT_CALL || !event->call.tree)
		return 0;
	second_run_add(rerun->result, rerun->failure, event->call.tree, &rerun->pass.analysis,
		       rerun->pass.dictionary);
	if (rerun->result->origin && !rerun->pass.options->session.command.argv)
		source_stop(consumer->source);
	return 0;
}

static void note_spent_input(void)
{
	struct stat status;

	if (!fstat(STDIN_FILENO, &status) && S_ISFIFO(status.st_mode))
		note("the first run may have used up the pipe on standard input; a file there is read again");
}

static int trace(struct rerun *rerun, const struct options *options, struct session *session)
{
	struct consumer *consumer = analysis_pass_join(&rerun->pass, options, session);
	const char *function = rerun->failure->cause.origin->probe->function;
	bool command = options->session.command.argv;
	struct sites_state state;
	int ret;

	if (choose(rerun, options, session))
		return -1;
	state = sites_state(&rerun->sites, NULL);
	if (!state.armed && !state.waiting) {
		note("no second run is made, as no comparison in %s could be probed: %s", function,
		     strerror(state.error));
		*rerun->result = second_run_skipped(rerun->failure, true);
		return 0;
	}

	note("%s, with probes inside %s",
	     command ? "running the command again" : "waiting for the next such failure", function);
	*rerun->result = second_run_new(command);
	ret = session_start(session);
	if (!ret)
		ret = consume(consumer, session_source(session), NULL);
	summary_free(&consumer->summary);
	if (ret)
		explanation_free(&rerun->result->explanation);
	else if (command && !rerun->result->origin)
		note_spent_input();
	return ret;
}

static void reveal_nothing(void *owner UNUSED, const char *fact UNUSED)
{
}

/* The first session has the debug information open, so this one goes without. */
static int run_again(struct rerun *rerun, const struct options *options)
{
	struct withholder withholder = { .reveal = reveal_nothing };
	struct session_settings settings = options->session;
	struct lines_settings lines = *settings.live.lines;
	struct probe_settings probe = options->probe;
	struct session *session;
	int ret = -1;

	lines.enabled = false;
	probe.args = true;
	settings.live.lines = &lines;
	settings.probe = &probe;
	if (!options->probe.args)
		settings.withholder = &withholder;
	session = session_open(&settings);
	if (session) {
		ret = trace(rerun, options, session);
		session_close(session, ret < 0);
	}
	withholder_free(&withholder);
	return ret;
}

int rerun(struct analysis_pass *pass, struct session *first, const struct failure *failure,
	  struct second_run *result)
{
	struct rerun rerun = {
		.consumer.event = take_tree,
		.pass = { .next = &rerun.consumer, .dictionary = pass->dictionary,
			  .analysis.some_probed = true },
		.first = first, .failure = failure, .result = result,
	};
	int ret = 0;

	if (pass->options->session.command.argv && session_interrupted_at(first))
		return fail("the command was interrupted, so it is not run again");

	/* The code says which functions had probes, so it is read before they go. */
	plan(&rerun, &pass->analysis);
	if (!rerun.sites.count) {
		note("no second run is made, as no comparison to probe was found in %s",
		     failure->cause.origin->probe->function);
		*result = second_run_skipped(failure, false);
	} else {
		ret = session_disarm(first) ?: run_again(&rerun, pass->options);
	}

	analysis_pass_free(&rerun.pass);
	sites_free(&rerun.sites);
	map_free(&rerun.planned, NULL);
	strings_free(&rerun.entry);
	strings_free(&rerun.inside);
	return ret;
}
