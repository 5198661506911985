// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "answer/ending/kernel_log.h"
#include "answer/ending/stalls.h"
#include "answer/ending/transcript.h"
#include "answer/handover/follow.h"
#include "answer/handover/probes.h"
#include "answer/blockers/proc.h"
#include "answer/why/answer.h"
#include "answer/why/explainer.h"
#include "answer/why/order.h"
#include "answer/why/source_lines.h"
#include "expr/objects.h"
#include "lib/invoker.h"
#include "lib/kmsg.h"
#include "live/tracer.h"
#include "obstacle/sysctls.h"
#include "recording/replay.h"
#include "stream/withhold.h"
#include "why_rerun.h"

/* So many of the threads that are in a call at the end have their stacks read. */
#define MAX_STACKS_READ 64

struct why {
	struct consumer consumer;
	const struct options *options;
	struct session *session;	/* NULL for a recording */
	struct withholder withholder;
	struct analysis_pass pass;
	struct scanner scanner;
	struct follower follower;
	struct history history;
	struct stalls stalls;
	struct objects objects;
	struct circumstances circumstances;
	struct explainer explainer;
	struct losses losses;
	struct host host;
	uint64_t entries;		/* calls of the roots */
	bool has_seen_module;
	int log;			/* for kernel_log_read() */
	char *text;			/* the answer, if it waits to be printed last */
};

static void tell(struct why *why, const char *key, const char *text)
{
	source_fact(why->consumer.source, key, text);
	circumstances_learn(&why->circumstances, key, text);
}

static void tell_and_free(struct why *why, const char *key, char *text)
{
	tell(why, key, text);
	free(text);
}

static void save_remark(void *owner, const char *remark)
{
	source_fact(((struct why *)owner)->consumer.source, "said", remark);
}

static void count_failure(void *owner, struct failure *failure, const struct tree *tree, bool is_first)
{
	struct why *why = owner;

	ties_add_attempt(&why->history, failure, tree);
	if (is_first)
		explainer_look_now(&why->explainer, failure, history_process(&why->history, &tree->task));
}

static void reveal_string(void *owner, const char *fact)
{
	tell(owner, "string", fact);
}

static bool names_tasks(const struct options *options)
{
	const struct filter *filter = &options->filter;

	return options->session.command.argv || filter->nr_pids || filter->comm || filter->cgroup ||
	       options->session.system_wide;
}

/* Otherwise the user asks about certain failures, whatever the command ended of. */
static bool asks_about_ending(const struct why *why)
{
	const struct options *options = why->options;

	return why->circumstances.words.count && !why->scanner.named_entries && !options->limit &&
	       !options->filter.nr_outcomes && !options->filter.min_ns && !options->probe.where &&
	       !options->filter.nr_pids && !options->filter.comm && !options->filter.cgroup;
}

/* The roots' filters are applied here, since a failure inside one that succeeds counts too. */
static int choose(struct consumer *consumer, struct session *session)
{
	struct why *why = container_of(consumer, struct why, consumer);
	const struct options *options = why->options;
	char *settings = xasprintf("errors=all %s", answer_depth(options));
	int count = session_add_trees(session, &(struct tree_settings){
		.entries = &options->operands, .inside = &options->inside, .failures = true,
		.processes = names_tasks(options), .clues = true, .links = true,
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

	if (options->session.command.argv)
		tell_and_free(why, "pid", xasprintf("%d", session_command_pid(why->session)));
	for (char **word = options->session.command.argv; word && *word; word++)
		tell(why, "word", *word);
	command_line = strings_join(&why->circumstances.words, " ");
	withholder_publish(&why->withholder, command_line);
	free(command_line);
	if (options->operands.count)
		tell(why, "entries", "");
	return 0;
}

static void note_stop(struct why *why)
{
	char *tail = transcript_tail(&why->history);

	tell_and_free(why, "status", xasprintf("%d", session_command_status(why->session)));
	if (session_interrupted_at(why->session))
		tell_and_free(why, "interrupted", xasprintf("%" PRIu64, session_interrupted_at(why->session)));
	withholder_publish(&why->withholder, tail);
	free(tail);
}

/* A call's own stack is that of its entry. Where it sleeps, only /proc can say. */
static void note_open_call(struct why *why, const struct call *call)
{
	bool only_joins = syscall_purpose(wrapped_syscall(call->probe->function)) == PURPOSE_JOIN;
	char *stack;

	if (why->history.asleep.count >= (only_joins ? MAX_STACKS_READ / 2 : MAX_STACKS_READ))
		return;
	stack = proc_read_stack(&call->task);
	if (stack && *stack)
		tell_and_free(why, "asleep", xasprintf("%u\n%s", call->task.tid, stack));
	free(stack);
}

static int handle_event(struct consumer *consumer, const struct event *event)
{
	struct why *why = container_of(consumer, struct why, consumer);
	bool has_command = why->session && why->circumstances.words.count;

	if (!*why->host.release)
		why->host = *event->host;
	losses_add(&why->losses, event);
	history_add(&why->history, event);
	if (event->type == EVENT_CALL && event->call.tree) {
		tree_reveal(event->call.tree, &why->circumstances.revealed);
		follower_add(&why->follower, event->call.tree);
		inquest_add_tree(&why->stalls.inquest, event->call.tree);
		if (scanner_is_at_limit(&why->scanner) && why->session)
			source_stop(consumer->source);
	} else if (event->type == EVENT_FACT) {
		circumstances_learn(&why->circumstances, event->fact.key, event->fact.text);
		facts_add(&why->explainer.facts, &event->fact);
	} else if (event->type == EVENT_TICK && has_command) {
		stalls_look(&why->stalls, &why->history, false);
	} else if (event->type == EVENT_STOPPING && has_command) {
		/* A probe can outlast the command that has caused it. */
		if (session_command_pid(why->session))
			stalls_look(&why->stalls, &why->history, true);
		else if (why->has_seen_module || follower_expects_probes(&why->follower))
			probes_await();
		return source_dump(consumer->source, KS_DUMP_INFLIGHT);
	} else if (event->type == EVENT_INFLIGHT && has_command && session_command_pid(why->session)) {
		note_open_call(why, &event->call);
	} else if (event->type == EVENT_STOPPED && has_command) {
		note_stop(why);
	} else if (event->type == EVENT_STATS && event->stats.tag == TAG_ROOT) {
		why->entries += event->stats.calls - min_u64(event->stats.calls, event->stats.unreturned);
	}
	return 0;
}

static void module_coming(struct consumer *consumer)
{
	struct why *why = container_of(consumer, struct why, consumer);

	why->has_seen_module = true;
	follower_catch_up(&why->follower);
	explainer_module_coming(&why->explainer, &why->scanner.failures);
}

/* A report may ask for any of the failures, so a recording gets the tests of all. */
static void explain_failures(struct why *why, const struct answer *answer)
{
	bool saves = why->options->has_record;

	for (struct failure **failure = answer->ordered; *failure; failure++) {
		if (saves || answer_shows_tests(answer, *failure))
			explainer_explain(&why->explainer, *failure);
		if (saves && (*failure)->explained)
			facts_save_explanation(why->consumer.source, *failure);
		if (saves)
			facts_save_obstacles(why->consumer.source, *failure);
	}
}

static void add_second_run(struct why *why, const struct answer *answer)
{
	struct failure *best = answer_best(answer);
	struct second_run second;

	if (why->options->rerun && best && best->form != FAILED_CALL) {
		note("no second run is made, as that is only for a call that returns an errno");
	} else if (why->options->rerun && best && best->tree->nr_joints) {
		note("no second run is made, as that does not follow an error into another task");
	} else if (why->options->rerun && best && !rerun(&why->pass, why->session, best, &second)) {
		facts_save_second_run(why->consumer.source, best, &second);
		second_run_apply(&second, best);
	}
	for (struct failure **failure = answer->ordered; *failure; failure++)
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
	for (struct failure **failure = answer->ordered; *failure; failure++) {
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

/* The kernel names a process by its id in the initial namespace. */
static void read_log(struct why *why, const struct ending *ending)
{
	const struct ks_rec_signal *signal = ending->signal ? &ending->signal->about : NULL;
	struct strings lines = {};

	if (ending->kind == ENDING_SIGNAL && signal)
		kernel_log_read(why->log, signal->host_pid, signal->host_tid, &lines);
	else if (ending->failure && obstacles_have(&ending->failure->obstacles, OBSTACLE_POLICY))
		kernel_log_read(why->log, ending_process(ending)->task.host_tid,
				ending->failure->tree->task.host_tid, &lines);
	for (size_t i = 0; i < lines.count; i++)
		tell(why, "log", lines.items[i]);
	strings_free(&lines);
}

static void tell_blockers(struct why *why, const struct wait *wait)
{
	struct blockers *blockers = stalls_find(&why->stalls, wait);

	for (size_t i = 0; blockers && i < blockers->count; i++) {
		blocker_name_lock(&blockers->items[i], why->explainer.dictionary);
		tell_and_free(why, "blocker", blocker_fact(&blockers->items[i]));
	}
}

static void write_answer(struct why *why, const struct answer *answer)
{
	struct output *out = why->consumer.out;

	if (out->settings.format == &format_json) {
		answer_print_json(answer);
	} else if (out->settings.path) {
		char *text = answer_text(answer);

		fputs(text, out->file);
		free(text);
	} else {
		why->text = answer_text(answer);
	}
	output_flush(out);
}

static int give_answer(struct consumer *consumer)
{
	struct why *why = container_of(consumer, struct why, consumer);
	const struct options *options = why->options;
	struct answer answer = {
		.out = consumer->out, .host = &why->host, .losses = &why->losses,
		.circumstances = &why->circumstances, .entries = why->entries,
		.args = options->probe.args, .all = options->all,
		.verbose = options->verbose || options->probe.args || options->lines.enabled,
		.may_rerun = why->session && !options->rerun,
	};
	struct ending ending = {};

	/* A pager that left the screen later would take the answer with it. */
	if (why->session)
		session_end_command(why->session);
	follower_finish(&why->follower);
	losses_finish(&why->losses, &why->scanner);
	if (asks_about_ending(why)) {
		ending = ending_find(&why->history, why->circumstances.status);
		answer.ending = &ending;
	}
	failures_finish(&why->scanner.failures);
	answer.ordered = failures_in_order(&why->scanner.failures, ending.failure);
	explain_failures(why, &answer);
	if (why->session && answer.ending)
		read_log(why, &ending);
	if (why->session && ending.kind == ENDING_STUCK && ending.wait.call && !ending.failure)
		tell_blockers(why, &ending.wait);
	add_second_run(why, &answer);
	if (options->lines.enabled)
		add_lines(why, &answer);
	write_answer(why, &answer);
	answer_advise(&answer);
	if (!why->circumstances.status || (!answer_best(&answer) && ending.kind <= ENDING_STATUS))
		name_user(&options->session.command);
	free(answer.ordered);
	return 0;
}

static void why_init(struct why *why, const struct options *options)
{
	*why = (struct why){
		.consumer = { .event = handle_event, .end = give_answer },
		.options = options,
		.pass = { .next = &why->consumer, .module_coming = module_coming },
		.explainer = { .analysis = &why->pass.analysis, .start_log = -1 },
		.scanner = {
			.failures = { .words = &why->circumstances.words, .revealed = &why->circumstances.revealed,
				      .counted = count_failure, .owner = why },
			.analysis = &why->pass.analysis, .filter = &options->filter, .limit = options->limit,
		},
		.follower.scanner = &why->scanner,
		.stalls.inquest.objects = &why->objects,
		.history = { .failures = &why->scanner.failures, .save = save_remark, .owner = why },
		.circumstances = { .scanner = &why->scanner, .history = &why->history, .status = NO_STATUS },
		.withholder = { .reveal = reveal_string, .owner = why },
		.log = -1,
	};
}

/* Prints the answer if that has waited for the tool's last note. Gives @status, or -1 if it cannot. */
static int why_finish(struct why *why, int status)
{
	struct output out;

	if (why->text && !output_open(&out, &why->options->output)) {
		output_begin(&out);
		fputs(why->text, out.file);
		status = output_close(&out) ? -1 : status;
	}
	free(why->text);
	history_free(&why->history);
	stalls_free(&why->stalls);
	objects_free(&why->objects);
	follower_free(&why->follower);
	scanner_free(&why->scanner);
	facts_free(&why->explainer.facts);
	sysctls_close(why->explainer.sysctls);
	dictionary_close(why->explainer.dictionary);
	analysis_pass_free(&why->pass);
	withholder_free(&why->withholder);
	circumstances_free(&why->circumstances);
	if (why->log >= 0)
		close(why->log);
	if (why->explainer.start_log >= 0)
		close(why->explainer.start_log);
	return status;
}

int why_report(const struct options *options)
{
	struct options unfiltered = *options;
	struct why why;

	if (options->operands.count > 1)
		return usage_error(options, "--view why reads one recording at a time");
	unfiltered.filter.errors = false;
	unfiltered.filter.nr_outcomes = 0;
	why_init(&why, options);
	return why_finish(&why, analyse_replay(&why.pass, &unfiltered, false));
}

static int run(const struct options *options)
{
	struct session_settings settings = options->session;
	struct probe_settings probe = options->probe;
	struct why why;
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
		why.log = kmsg_open(false);
		settings.live.tick_ns = STALL_TICK_NS;
	}
	why.explainer.objects = &why.objects;
	why.explainer.start_log = kmsg_open(false);
	why.explainer.dictionary = dictionary_open(&(struct dictionary_settings){
		.add_lines = options->lines.enabled ? add_lines_to_stack : NULL, .owner = &why,
	});
	why.pass.dictionary = why.explainer.dictionary;
	why.explainer.sysctls = sysctls_open(why.explainer.dictionary);
	return why_finish(&why, analyse_session(&why.pass, options, &settings, choose));
}

const struct command command_why = {
	.name = "why",
	.usage = "[ENTRY...] [-i PATTERN...] [OPTIONS] [-- COMMAND...]",
	.summary = "find why a command failed, was killed or did not end",
	.help = "Watches every kernel function inside the system calls of COMMAND, and works\n"
		"back from how it ended to the cause: a failed call with the test that decided,\n"
		"a signal, a seccomp filter, or the call that it was stuck in. With --pid, --comm\n"
		"or an ENTRY, which names system calls or functions, it explains their failures.\n"
		"-i names the only functions to probe inside them. --limit stops after N failures.\n",
	.examples = "  kretstack why -- mount -t tmpfs -o huge=bogus none /mnt\n"
		    "  kretstack why --rerun --lines -- ip link add b0 type bridge group_fwd_mask 1\n"
		    "  kretstack why connect --errno ENETUNREACH -p 812 -n 1\n"
		    "  kretstack why do_init_module -i 'nbd:*' -- modprobe nbd max_part=-1\n",
	.options = OPTS_LIVE | OPTS_INSIDE | OPTS_ARGS | OPTS_OUTCOME | OPTS_MIN_TIME |
		   OPTS_LIMIT | OPTS_FORMAT | OPTS_LINES | OPTS_ALL | OPTS_RECORD | OPTS_RERUN |
		   OPTS_WHERE | OPTS_USER | OPTS_TREE_SIZE | OPTS_VERBOSE,
	.run = run,
};
