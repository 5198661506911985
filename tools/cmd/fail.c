// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "answer/fail/fallible.h"
#include "answer/fail/print.h"
#include "answer/leaks/spec.h"
#include "lib/system.h"
#include "live/diagnose.h"
#include "parse/syntax.h"
#include "run.h"
#include "stream/where.h"

#define TICK_NS		(100 * NS_PER_MS)
/* Each load of the module has stacks of its own. */
#define STACKS		65536

struct failing {
	struct consumer consumer;
	const struct options *options;
	struct campaign campaign;
	char *path;			/* of the module's file, or NULL */
	char *function;			/* without --module: the one that was armed */
	char *result;			/* and what it is to give; NULL after reporting that it cannot */
	enum fail_verdict verdict;
};

/* The user's choice, or else that of the table; NULL after reporting. */
static char *choose_result(const struct options *options, const char *function, const struct prototype *prototype)
{
	int32_t outcome = options->filter.nr_outcomes ? options->filter.outcomes[0] : KS_OUTCOME_OK;
	enum ks_type type = options->probe.ret ? (enum ks_type)ks_type_parse(options->probe.ret) :
			    prototype ? prototype->ret.type : KS_TYPE_AUTO;
	const struct fallible *row = fallible_named(function);
	enum gives gives = row ? row->gives : GIVES_NOTHING;
	bool is_number = type == KS_TYPE_S32 || type == KS_TYPE_S64;
	const char *problem = NULL;

	if (!is_number && type != KS_TYPE_AUTO && type != KS_TYPE_U64 && type != KS_TYPE_PTR) {
		fail("%s returns %s, which is neither an errno nor a pointer", function, type_name(type));
		return NULL;
	}
	if (outcome == KS_OUTCOME_NULL && gives != GIVES_NULL && (is_number || gives))
		problem = "does not fail with NULL";
	else if (ks_outcome_is_errno(outcome) && gives == GIVES_NULL)
		problem = "fails only with NULL";
	else if (outcome == KS_OUTCOME_OK && !gives && !is_number)
		problem = "may fail with an errno or with NULL: say which, as with --errno ENOMEM or --errno NULL";
	if (problem) {
		fail("%s %s", function, problem);
		return NULL;
	}
	if (outcome != KS_OUTCOME_OK)
		return xasprintf("%d", outcome == KS_OUTCOME_NULL ? 0 : -outcome);
	return gives ? fallible_result(row) : xasprintf("%d", -EIO);
}

static void learn_function(void *owner, const struct arming *arming)
{
	const struct target *target = arming->selection->targets[0];
	struct failing *failing = owner;

	failing->function = xstrdup(target->function ?: target->spec);
	failing->result = choose_result(failing->options, failing->function, target->prototype);
}

static int choose(struct consumer *consumer, struct session *session)
{
	struct failing *failing = container_of(consumer, struct failing, consumer);
	const struct options *options = failing->options;
	struct rig *rig = &failing->campaign.rig;
	int count;

	rig->session = session;
	if (access("/dev/kmsg", R_OK))
		return fail("cannot read /dev/kmsg, and so would miss the kernel's warnings: %m");
	if (rig->subject.module) {
		failing->path = module_find(rig->subject.module, &options->modules, &(enum module_origin){ 0 });
		if (!failing->path && module_is_loaded(rig->subject.module))
			return fail("%s is loaded already, so name its file with --module-file", rig->subject.module);
		return rig_choose(rig, session);
	}
	session_when_armed(session, learn_function, failing);
	count = session_add(session, &(struct group){
		.patterns = &options->operands, .all_calls = true,
		.settings = options->probe.depth == DEPTH_FULL ? "fail=1 depth=127" : "fail=1",
	});
	if (count > 1)
		return fail("%s is %d functions; 'kretstack list' shows how to name one", options->operands.items[0], count);
	return count;
}

static void report_trial(struct campaign *campaign, struct trial *trial)
{
	struct failing *failing = container_of(campaign, struct failing, campaign);
	struct output *out = failing->consumer.out;

	site_add_lines(&campaign->rig.subject, trial->stack);
	if (out->settings.format == &format_json) {
		fail_print_json_trial(out->file, campaign, trial);
		output_flush(out);
	}
}

static int open_journal(struct failing *failing, const struct host *host)
{
	struct campaign *campaign = &failing->campaign;
	struct strings words = {};
	char *subject;
	int ret;

	strings_add(&words, host->release);
	strings_add(&words, campaign->rig.subject.module ?: failing->function);
	strings_add(&words, "--");
	for (char **word = campaign->rig.command.argv; *word; word++)
		strings_add(&words, *word);
	subject = strings_join(&words, " ");
	ret = journal_open(&campaign->journal, campaign->settings.journal, subject, host->boot_id, &campaign->trials);
	free(subject);
	strings_free(&words);
	return ret;
}

/* The rig reads the source itself, and leaves only the stats. */
static int run_trials(struct consumer *consumer)
{
	struct failing *failing = container_of(consumer, struct failing, consumer);
	struct campaign *campaign = &failing->campaign;
	int ret = -1;

	campaign->rig.source = consumer->source;
	campaign->rig.subject.host = &consumer->source->host;
	if ((failing->result || campaign->rig.subject.module) &&
	    (!campaign->settings.journal || !open_journal(failing, &consumer->source->host)))
		ret = failing->result ? campaign_run_function(campaign, failing->function, failing->result) :
					campaign_run_module(campaign);
	source_stop(consumer->source);
	return ret;
}

static int take_stats(struct consumer *consumer, const struct event *event)
{
	struct failing *failing = container_of(consumer, struct failing, consumer);
	const struct stats *stats = &event->stats;

	/* What a helper that went unseen has allocated has an unknown owner, and that is a doubt of its own. */
	if (event->type == EVENT_STATS && stats->nmissed && !is_spec_of_helpers(stats->spec))
		strings_take(&failing->campaign.doubts,
			     xasprintf("%" PRIu64 " call%s of %s went unseen", stats->nmissed, plural(stats->nmissed),
				       stats->spec));
	return 0;
}

static int answer(struct consumer *consumer)
{
	struct failing *failing = container_of(consumer, struct failing, consumer);
	const struct options *options = failing->options;
	struct campaign *campaign = &failing->campaign;
	struct fail_report report = { .campaign = campaign, .shows_all = options->all };

	if (summary_gap(&consumer->summary))
		strings_add(&campaign->doubts, summary_gap(&consumer->summary));
	if (failing->path && !campaign->settings.only)
		unreached_find(&report.unreached, &campaign->rig, failing->path);
	else if (campaign->rig.subject.module && !failing->path)
		note("the calls that were never reached are not listed: name the module's file with --module-file");
	report.totals = fail_add_up(campaign);
	if (options->junit)
		fail_print_junit(consumer->out, &report);
	else if (consumer->out->settings.format == &format_json)
		fail_print_json(consumer->out->file, &report);
	else
		fail_print_text(consumer->out, &report);
	output_flush(consumer->out);
	failing->verdict = report.totals.verdict;
	unreached_free(&report.unreached);
	return 0;
}

static int check_function_options(const struct options *options)
{
	const struct campaign_settings *settings = &options->campaign;

	if (options->operands.count != 1 || ks_is_glob(options->operands.items[0]))
		return usage_error(options, "fail needs one FUNCTION, or --module");
	if (settings->only || settings->trials || settings->faults)
		return usage_error(options, "--only, --trials and --faults need --module");
	if (options->filter.nr_outcomes > 1)
		return usage_error(options, "a function fails with one --errno");
	if (options->probe.where && where_uses_result(options->probe.where))
		return usage_error(options, "--where cannot test ret, as a call that fails never runs");
	return 0;
}

static int check_options(const struct options *options)
{
	const struct filter *filter = &options->filter;
	int ret = options->module ? 0 : check_function_options(options);

	if (ret)
		return ret;
	if (options->module && (options->operands.count || options->probe.excludes.count))
		return usage_error(options, "--module chooses its own functions");
	if (options->module && (filter->nr_pids || filter->comm || filter->cgroup || filter->nr_outcomes ||
				options->probe.where || options->campaign.nth))
		return usage_error(options, "--module chooses its own calls: the filters, --errno and --nth are for a FUNCTION");
	if (!options->session.command.argv)
		return usage_error(options, "fail needs a COMMAND after --");
	if (options->session.system_wide)
		return usage_error(options, "fail never fails the calls of all tasks");
	if (!options->may_crash)
		return usage_error(options, "fail can crash this machine, so run it in one that you can lose, with --may-crash");
	return 0;
}

/* --where, and what the table knows of when the function cannot fail. NULL if that adds nothing. */
static struct where *narrow_condition(const struct options *options)
{
	const char *name = options->operands.items[0], *function = strchr(name, ':') ? strchr(name, ':') + 1 : name;
	const struct fallible *row = fallible_named(function);
	struct types types = {};
	struct prototype *prototype = row && row->gives ? types_lookup(&types, NULL, NULL, function, NULL) : NULL;
	char *own = prototype ? fallible_condition(&types, row, prototype, "arg") : xstrdup("");
	char *both = options->probe.where ? xasprintf("%s && (%s)", own, options->probe.where->text) : xstrdup(own);
	struct mistake mistake = {};
	struct where *where = *own ? where_parse(both, &mistake) : NULL;

	free(mistake.reason);
	free(both);
	free(own);
	prototype_free(prototype);
	types_free(&types);
	return where;
}

/* Each run of the COMMAND is a new child of this process, whose own calls the module leaves out. */
static int run_campaign(struct failing *failing, const char *module)
{
	const struct options *options = failing->options;
	struct session_settings session = options->session;
	struct probe_settings probe = options->probe;
	struct filter filter = options->filter;
	struct rig *rig = &failing->campaign.rig;
	struct where *narrower;
	int status;

	*rig = (struct rig){
		.subject = { module, lines_open(&options->lines), .wants_lines = options->lines.enabled },
		.command = session.command, .timeout_ns = options->campaign.timeout_ns ?: UINT64_MAX,
	};
	if (!rig->subject.lines)
		return -1;
	builds_watch(&rig->subject.builds, &options->modules);
	rig->command.output_to_stderr |= options->junit && !options->output.path;
	rig->command.confirm_exec = true;
	if (!filter.nr_pids) {
		filter.pids[filter.nr_pids++] = getpid();
		filter.follow = true;
	}
	filter.errors = true;
	probe.filter = &filter;
	narrower = module ? NULL : narrow_condition(options);
	probe.where = narrower ?: probe.where;
	session.probe = &probe;
	session.command.argv = NULL;
	session.is_repeated = true;
	session.live.tick_ns = TICK_NS;
	session.live.lines = &(struct lines_settings){ .vmlinux = options->lines.vmlinux, .modules = &options->modules };
	session.channel.stacks = session.channel.stacks ?: module ? STACKS : 0;

	child_save_start();
	status = run_session(options, &session, choose, &failing->consumer);
	campaign_free(&failing->campaign);
	where_free(narrower);
	lines_close(rig->subject.lines);
	builds_free(&rig->subject.builds);
	return status;
}

static int run(const struct options *options)
{
	struct failing failing = {
		.consumer = { .begin = run_trials, .event = take_stats, .end = answer, .hides_stats = true },
		.options = options,
		.campaign = { .settings = options->campaign, .report = report_trial },
	};
	int status = check_options(options);
	char *module;

	if (status)
		return status;
	module = options->module ? module_name_parse(options->module) : NULL;
	if (options->module && !module)
		return usage_error(options, "'%s' is not a module's name", options->module);
	if (is_locked_down())
		status = fail("kernel lockdown forbids making calls fail");
	else
		status = run_campaign(&failing, module);
	free(failing.path);
	free(failing.function);
	free(failing.result);
	free(module);
	if (status || failing.verdict == FAIL_CLEAN)
		return status;
	return failing.verdict == FAIL_FOUND ? EXIT_FOUND : EXIT_UNSURE;
}

const struct command command_fail = {
	.name = "fail",
	.usage = "{--module NAME | FUNCTION} --may-crash [OPTIONS] -- COMMAND...",
	.summary = "make kernel calls fail, to test error paths",
	.help = "--module runs COMMAND once for each call of the module's that can fail, with that\n"
		"call failing, and looks for leaks, held locks, warnings, hangs and crashes.\n"
		"With a FUNCTION it runs COMMAND once, and fails its calls of that.\n"
		"The status is 0, 3 for findings, or 4 if unsure.\n",
	.examples = "  kretstack fail --module brd --may-crash -- sh -c 'modprobe brd; rmmod brd'\n"
		    "  kretstack fail vfs_fsync_range --errno ENOSPC --may-crash -- ./save-file\n",
	.options = OPTS_SELECT | OPTS_PROBE | OPTS_TASK | OPTS_LIVE_TASK | OPTS_COMMAND | OPTS_OUTPUT | OPTS_WHERE |
		   OPTS_FORMAT | OPTS_LINES | OPTS_ALL | OPTS_FAIL,
	.is_for_root = true,
	.run = run,
};
