// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "answer/check/twin.h"
#include "run.h"
#include "select/syscalls.h"
#include "why_rerun.h"

#ifdef __x86_64__
#define CAN_RERUN true
#else
#define CAN_RERUN false
#endif

struct rerun {
	struct consumer consumer;
	const struct options *options;
	struct cause *cause;
	struct finding *finding;

	struct strings entry;		/* patterns */
	struct strings inside;
	struct strings jumps;		/* names */
	bool needs_all;			/* a function is in a module */

	struct tree *tree;		/* the best match so far, held */
	const struct node *twin;
};

int rerun_check_options(const struct options *options)
{
	struct stat status;

	if (options->source && !options->rerun)
		return usage_error(options, "--source needs --rerun");
	if (options->source && (stat(options->source, &status) || !S_ISDIR(status.st_mode)))
		return usage_error(options, "--source takes a directory, not '%s'", options->source);
	if (options->rerun && !CAN_RERUN)
		return fail("--rerun works only on x86-64, since it reads the kernel's machine code");
	return 0;
}

void rerun_suggest(const struct options *options)
{
	if (CAN_RERUN)
		note("--rerun finds the test that failed, by %s",
		     options->session.command.argv ? "running the command a second time" :
						     "waiting for the next such failure");
}

static void plan_call(void *owner, const struct node *node, bool jumps)
{
	const struct probe *probe = node->probe;
	char *pattern = xasprintf("%s:%s", probe->module ?: VMLINUX, probe->function);
	struct rerun *rerun = owner;

	strings_add_once(node->parent ? &rerun->inside : &rerun->entry, pattern);
	if (jumps)
		strings_add_once(&rerun->jumps, probe->function);
	free(pattern);

	/* Even a module that is loaded now may be loaded anew, and its __init code with it. */
	rerun->needs_all |= probe->module != NULL;
}

/* The functions on the failure's way are enough, and are much quicker to arm than all. */
static int choose(struct rerun *rerun, struct session *session)
{
	const struct options *options = rerun->options;
	char *settings = xasprintf("errors=all %s", answer_depth(options));
	char *branches = strings_join(&rerun->jumps, ",");
	int count;

	if (!rerun->inside.count)
		strings_add(&rerun->inside, rerun->entry.items[0]);
	count = session_add_trees(session, &(struct tree_settings){
		.entries = rerun->needs_all ? &options->operands : &rerun->entry,
		.inside = rerun->needs_all ? &options->inside : &rerun->inside,
		.failures = true, .all_calls = true, .root_settings = settings, .branches = branches,
	});
	free(branches);
	free(settings);
	return count < 0 ? -1 : 0;
}

static void note_other_failure(struct rerun *rerun, const struct tree *tree)
{
	const struct tree *first = rerun->cause->tree;

	if (node_failed(tree_root(tree)) &&
	    !strcmp(tree_root(tree)->probe->function, tree_root(first)->probe->function) &&
	    roots_have_same_strings(first, tree))
		rerun->finding->other_outcome = node_value(tree_root(tree)).outcome;
}

/* Of several such failures the last one counts, but first one that was given the same strings. */
static int take_tree(struct consumer *consumer, const struct event *event)
{
	struct rerun *rerun = container_of(consumer, struct rerun, consumer);
	const struct tree *first = rerun->cause->tree;
	const struct node *twin;
	struct tree *tree;

	if (event->type != EVENT_CALL || !event->call.tree)
		return 0;
	tree = event->call.tree;
	twin = twin_of_origin(rerun->cause, tree);
	if (!twin) {
		note_other_failure(rerun, tree);
		return 0;
	}

	if (!rerun->tree || roots_have_same_strings(first, tree) ||
	    !roots_have_same_strings(first, rerun->tree)) {
		tree_release(rerun->tree);
		rerun->tree = tree_hold(tree);
		rerun->twin = twin;
	}
	if (!rerun->options->session.command.argv)
		source_stop(consumer->source);
	return 0;
}

/* The first session has the debug information open, so this one goes without. */
static int trace_again(struct rerun *rerun)
{
	struct session_settings settings = rerun->options->session;
	struct probe_settings probe = rerun->options->probe;
	struct lines_settings lines = *settings.live.lines;
	struct session *session;
	int ret;

	lines.enabled = false;
	probe.args = true;
	settings.live.lines = &lines;
	settings.probe = &probe;
	session = session_open(&settings);
	if (!session)
		return -1;

	ret = choose(rerun, session);
	if (!ret)
		ret = session_start(session);
	if (!ret)
		ret = consume(&rerun->consumer, session_source(session), NULL);
	if (!ret && rerun->twin)
		finding_make(rerun->finding, rerun->cause, rerun->twin);
	tree_release(rerun->tree);
	summary_free(&rerun->consumer.summary);
	session_close(session, ret < 0);
	return ret;
}

static void add_lines(const struct options *options, struct session *first, struct finding *finding)
{
	if (!finding->stack)
		return;

	session_add_lines(first, finding->stack);
	frame_shown(finding->stack->frames);
	finding_read_source(finding, options->source);
	if (!finding->stack->frames->file)
		note("%sthe kernel's scripts/faddr2line takes %s+0x%x",
		     options->lines.enabled ? "" : "--lines gives the test's file and line; or ",
		     finding->stack->frames->function, finding->stack->frames->offset);
}

static void note_spent_input(void)
{
	struct stat status;

	if (!fstat(STDIN_FILENO, &status) && S_ISFIFO(status.st_mode))
		note("the first run may have used up the pipe on standard input; a file there is read again");
}

int rerun(const struct options *options, struct session *first, struct cause *cause,
	  struct finding *finding)
{
	struct rerun rerun = {
		.consumer.event = take_tree, .options = options, .cause = cause, .finding = finding,
	};
	bool command = options->session.command.argv;
	int ret;

	if (command && session_was_interrupted(first))
		return fail("the command was interrupted, so it is not run again");
	if (session_disarm(first))
		return -1;

	note("%s, with probes inside %s",
	     command ? "running the command again" : "waiting for the next such failure",
	     cause->origin->probe->function);
	finding_plan(cause, plan_call, &rerun);
	ret = trace_again(&rerun);
	if (!ret)
		add_lines(options, first, finding);
	if (!ret && command && !finding->repeated)
		note_spent_input();

	strings_free(&rerun.entry);
	strings_free(&rerun.inside);
	strings_free(&rerun.jumps);
	return ret;
}
