// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "answer/why/answer.h"
#include "answer/why/explainer.h"
#include "answer/why/source_lines.h"
#include "answer/why/tee.h"
#include "explain/dictionary.h"
#include "lib/invoker.h"
#include "live/tracer.h"
#include "recording/replay.h"
#include "stream/withhold.h"
#include "why_rerun.h"

struct why {
	struct consumer consumer;
	const struct options *options;
	struct session *session;	/* NULL for a recording */
	struct tee *tee;		/* NULL without a COMMAND */
	struct withholder withholder;
	struct map revealed;
	struct analysis_pass pass;
	struct scanner scanner;
	struct explainer explainer;
	struct losses losses;
	struct ending ending;
	uint64_t entries;		/* calls of the roots */
};

/* What the module's stream lacks comes this way both live and from a recording. */
static void learn(struct why *why, const char *key, const char *text)
{
	if (!strcmp(key, "entries")) {
		why->scanner.named_entries = true;
	} else if (!strcmp(key, "word")) {
		strings_add(&why->ending.words, text);
	} else if (!strcmp(key, "string")) {
		revealed_add(&why->revealed, text);
	} else if (!strcmp(key, "status")) {
		why->ending.status = (int)strtol(text, NULL, 10);
	} else if (!strcmp(key, "stderr")) {
		free(why->ending.output);
		why->ending.output = xstrdup(text);
	}
}

static void tell(struct why *why, const char *key, const char *text)
{
	source_fact(why->consumer.source, key, text);
	learn(why, key, text);
}

static void reveal_string(void *owner, const char *fact)
{
	tell(owner, "string", fact);
}

/* The roots' filters are applied here, since a failure inside one that succeeds counts too. */
static int choose(struct consumer *consumer, struct session *session)
{
	struct why *why = container_of(consumer, struct why, consumer);
	const struct options *options = why->options;
	char *settings = xasprintf("errors=all %s", answer_depth(options));
	int count = session_add_trees(session, &(struct tree_settings){
		.entries = &options->operands, .inside = &options->inside, .failures = true,
		.callee_args = true, .all_calls = true,
		.root_settings = settings, .tree_max_kb = options->tree_kb,
		.tree_kb = memory_for_trees(options),
	});

	why->session = session;
	free(settings);
	return count < 0 ? -1 : 0;
}

static int begin_live(struct consumer *consumer)
{
	struct why *why = container_of(consumer, struct why, consumer);
	const struct options *options = why->options;
	char *command_line;

	for (char **word = options->session.command.argv; word && *word; word++)
		tell(why, "word", *word);
	command_line = strings_join(&why->ending.words, " ");
	withholder_publish(&why->withholder, command_line);
	free(command_line);
	if (options->operands.count)
		tell(why, "entries", "");
	return 0;
}

static void note_ending(struct why *why)
{
	char *text = xasprintf("%d", session_command_status(why->session));

	tell(why, "status", text);
	free(text);
	text = tee_finish(why->tee);
	tell(why, "stderr", text);
	withholder_publish(&why->withholder, text);
	free(text);
}

static int handle_event(struct consumer *consumer, const struct event *event)
{
	struct why *why = container_of(consumer, struct why, consumer);

	losses_add(&why->losses, event);
	if (event->type == EVENT_CALL && event->call.tree) {
		tree_reveal(event->call.tree, &why->revealed);
		scanner_add(&why->scanner, event->call.tree);
		if (scanner_is_at_limit(&why->scanner) && why->session)
			source_stop(consumer->source);
	} else if (event->type == EVENT_FACT) {
		learn(why, event->fact.key, event->fact.text);
		facts_add(&why->explainer.facts, &event->fact);
	} else if (event->type == EVENT_STOPPED && why->tee) {
		note_ending(why);
	} else if (event->type == EVENT_STATS && event->stats.tag == TAG_ROOT) {
		why->entries += event->stats.calls - min_u64(event->stats.calls, event->stats.unreturned);
	}
	return 0;
}

static void module_coming(struct consumer *consumer)
{
	struct why *why = container_of(consumer, struct why, consumer);

	explainer_module_coming(&why->explainer, &why->scanner.failures);
}

/* A report may ask for any of the failures, so a recording gets the tests of all. */
static void explain_failures(struct why *why, const struct answer *answer)
{
	bool saves = why->options->has_record;

	for (struct failure **failure = answer->ranked; *failure; failure++) {
		if (saves || answer_shows_tests(answer, *failure))
			explainer_explain(&why->explainer, *failure);
		if (saves && (*failure)->explained)
			facts_save_explanation(why->consumer.source, *failure);
	}
}

static void add_second_run(struct why *why, const struct answer *answer)
{
	struct failure *best = answer_best(answer);
	struct second_run second;

	if (why->options->rerun && best && !rerun(&why->pass, why->session, best, &second)) {
		facts_save_second_run(why->consumer.source, best, &second);
		second_run_apply(&second, best);
	}
	for (struct failure **failure = answer->ranked; *failure; failure++)
		if (!why->options->no_rerun &&
		    facts_get_second_run(&why->explainer.facts, *failure, &second))
			second_run_apply(&second, *failure);
}

static void add_lines_to_stack(void *owner, struct stack *stack)
{
	struct why *why = owner;

	if (why->session)
		session_add_lines(why->session, stack);
	else
		replay_add_lines(why->consumer.source, stack);
}

/* A source file can only be tied to the running kernel, so a report has no text. */
static void add_lines(struct why *why, const struct answer *answer)
{
	for (struct failure **failure = answer->ranked; *failure; failure++) {
		struct strings reasons = {};

		if (!answer_shows_tests(answer, *failure))
			continue;
		failure_add_lines(*failure, add_lines_to_stack, why);
		if (why->session)
			failure_read_source(*failure, why->options->source, &reasons);
		for (size_t i = 0; *failure == answer_best(answer) && i < reasons.count; i++)
			note("no source text: %s", reasons.items[i]);
		strings_free(&reasons);
	}
}

/* Whoever types sudo only to trace may forget that root is refused nothing. */
static void name_user(const struct child_settings *command)
{
	uid_t invoker;

	if (!command->argv || tracer_has_launcher() || !invoker_find(&invoker, &(gid_t){ 0 }))
		return;
	if (command->user)
		note("the command ran as %s", command->user);
	else
		note("the command ran as root%s",
		     invoker ? "; without sudo, kretstack runs it as you and raises only the tracing" : "");
}

static int print_answer(struct consumer *consumer)
{
	struct why *why = container_of(consumer, struct why, consumer);
	const struct answer answer = {
		.view = { .out = consumer->out, .losses = &why->losses,
			  .args = why->options->probe.args },
		.scanner = &why->scanner,
		.ending = &why->ending,
		.ranked = failures_ranked(&why->scanner.failures, &why->ending),
		.entries = why->entries,
		.all = why->options->all,
		.may_rerun = why->session && !why->options->rerun,
	};
	struct failure *best = answer_best(&answer);

	/* A pager that left the screen later would take the answer with it. */
	if (why->session)
		session_end_command(why->session);
	losses_finish(&why->losses, &why->scanner);
	explain_failures(why, &answer);
	add_second_run(why, &answer);
	if (why->options->lines.enabled)
		add_lines(why, &answer);
	answer_print(&answer);
	if (!best || !why->ending.status)
		name_user(&why->options->session.command);
	free(answer.ranked);
	return 0;
}

static void why_init(struct why *why, const struct options *options)
{
	*why = (struct why){
		.consumer = { .event = handle_event, .end = print_answer },
		.options = options,
		.pass = { .next = &why->consumer, .module_coming = module_coming },
		.explainer.analysis = &why->pass.analysis,
		.scanner = { .failures = { .words = &why->ending.words, .revealed = &why->revealed },
			     .analysis = &why->pass.analysis, .filter = &options->filter,
			     .limit = options->limit },
		.ending.status = NO_STATUS,
		.withholder = { .reveal = reveal_string, .owner = why },
	};
}

static void why_free(struct why *why)
{
	scanner_free(&why->scanner);
	facts_free(&why->explainer.facts);
	dictionary_close(why->explainer.dictionary);
	analysis_pass_free(&why->pass);
	withholder_free(&why->withholder);
	map_free(&why->revealed, free);
	strings_free(&why->ending.words);
	free(why->ending.output);
}

int why_report(const struct options *options)
{
	struct options unfiltered = *options;
	struct why why;
	int status;

	if (options->operands.count > 1)
		return usage_error(options, "--view why reads one recording at a time");
	unfiltered.filter.errors = false;
	unfiltered.filter.nr_outcomes = 0;
	why_init(&why, options);
	status = analyse_replay(&why.pass, &unfiltered, true);
	why_free(&why);
	return status;
}

static bool names_tasks(const struct options *options)
{
	const struct filter *filter = &options->filter;

	return options->session.command.argv || filter->nr_pids || filter->comm || filter->cgroup ||
	       options->session.system_wide;
}

static int run(const struct options *options)
{
	struct session_settings settings = options->session;
	struct probe_settings probe = options->probe;
	struct why why;
	struct tee tee;
	int status;

	if (!options->operands.count && !names_tasks(options))
		return usage_error(options, "why needs a COMMAND, --pid, --comm, or a function or system call");
	status = rerun_check_options(options);
	if (status)
		return status;
	why_init(&why, options);
	why.consumer.begin = begin_live;
	if (!probe.args) {
		probe.args = true;
		settings.withholder = &why.withholder;
	}
	settings.probe = &probe;
	if (settings.command.argv) {
		if (tee_open(&tee, &settings.command))
			return -1;
		why.tee = &tee;
	}
	why.explainer.dictionary = dictionary_open(&(struct dictionary_settings){
		.add_lines = options->lines.enabled ? add_lines_to_stack : NULL, .owner = &why,
	});
	why.pass.dictionary = why.explainer.dictionary;
	status = analyse_session(&why.pass, options, &settings, choose);
	if (why.tee)
		tee_close(&tee);
	why_free(&why);
	return status;
}

const struct command command_why = {
	.name = "why",
	.usage = "[ENTRY...] [-i PATTERN...] [OPTIONS] [-- COMMAND...]",
	.summary = "find the kernel function and the test that made a command fail",
	.help = "Watches every kernel function inside the system calls of COMMAND, --pid or\n"
		"--comm, and explains the failure that mattered when tracing ends: where its\n"
		"error began, and what was tested there. ENTRY names the system calls or\n"
		"functions to ask about, and -i the only functions to probe inside them.\n"
		"--limit stops after N failures.\n",
	.examples = "  kretstack why -- mount -t tmpfs -o huge=bogus none /mnt\n"
		    "  kretstack why --rerun --lines -- ip link add b0 type bridge group_fwd_mask 1\n"
		    "  kretstack why connect --errno ENETUNREACH -p 812 -n 1\n"
		    "  kretstack why do_init_module -i 'nbd:*' -- modprobe nbd max_part=-1\n",
	.options = OPTS_LIVE | OPTS_INSIDE | OPTS_ARGS | OPTS_OUTCOME | OPTS_MIN_TIME |
		   OPTS_LIMIT | OPTS_FORMAT | OPTS_LINES | OPTS_ALL | OPTS_RECORD | OPTS_RERUN |
		   OPTS_WHERE | OPTS_USER | OPTS_TREE_SIZE,
	.run = run,
};
