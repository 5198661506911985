// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "expr/links.h"
#include "format/text.h"
#include "lib/escape.h"
#include "lib/system.h"
#include "live/diagnose.h"
#include "select/syscalls.h"
#include "select/types.h"

#include <uapi/kretstack_version.h>

struct checkup {
	struct output out;
	unsigned int problems;
};

static void print_line(struct output *out, enum style style, const char *verdict, const char *topic,
		       const char *text)
{
	text_style(out, style);
	fprintf(out->file, "%-5s", verdict);
	text_style(out, STYLE_PLAIN);
	fprintf(out->file, "%-10s", topic);
	escape_controls(out->file, text);
	fputc('\n', out->file);
}

/* Frees @problem, and returns true if there was none. */
static bool report(struct checkup *checkup, const char *topic, char *problem, const char *healthy)
{
	bool ok = !problem;

	print_line(&checkup->out, ok ? STYLE_GOOD : STYLE_BAD, ok ? "ok" : "FAIL", topic,
		   problem ?: healthy);
	checkup->problems += !ok;
	free(problem);
	return ok;
}

/* For what tracing can do without. */
static void remark(struct checkup *checkup, const char *topic, bool ok, const char *healthy,
		   const char *lack)
{
	print_line(&checkup->out, ok ? STYLE_GOOD : STYLE_BOLD, ok ? "ok" : "note", topic,
		   ok ? healthy : lack);
}

/* A probe can be refused for reasons that no file shows, so the module is asked. */
static char *try_probe(struct channel *channel)
{
	struct refusal refusal;

	if (!channel_try(channel, "add vfs_read maxactive=1", &refusal))
		return NULL;
	return xasprintf("the module cannot probe vfs_read: %s", refusal.reason);
}

static void check_sharing(struct checkup *checkup, struct channel *channel)
{
	char *obstacle = diagnose_sharing(channel);
	char *lack = xasprintf("%s; each gets its own, so wide patterns are slow or refused",
			       obstacle ?: "");

	remark(checkup, "sharing", !obstacle, "any number of functions can be probed at once", lack);
	free(lack);
	free(obstacle);
}

static bool can_follow(const struct handover *row, struct channel *channel, struct types *types)
{
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(row->functions) && row->functions[i] && !found; i++) {
		struct prototype *prototype = types_lookup(types, NULL, NULL, row->functions[i], NULL);
		struct scope scope = scope_for(types, NULL, row->functions[i], prototype);
		const struct strings name = { (char **)&row->functions[i], 1 };
		char *link = link_for(row, &scope);
		struct strings existing = {};

		found = link && !functions_add_existing(channel, &name, &existing) && existing.count;
		strings_free(&existing);
		free(link);
		prototype_free(prototype);
	}
	return found;
}

static void check_handovers(struct checkup *checkup, struct channel *channel)
{
	struct strings lacking = {};
	struct types types = {};
	const char *last = "";
	char *list, *lack;

	for (const struct handover *row = handovers; row->steps; row++) {
		if (!row->needed_for || !strcmp(row->needed_for, last) || can_follow(row, channel, &types))
			continue;
		last = row->needed_for;
		strings_take(&lacking, xasprintf("%s (%s)", last, row->functions[0]));
	}
	list = strings_join(&lacking, ", ");
	lack = xasprintf("for want of a function or its types, 'why' cannot follow an error into: %s", list);
	remark(checkup, "links", !lacking.count, "errors are followed into other tasks, block devices and the network",
	       lack);
	free(lack);
	free(list);
	strings_free(&lacking);
	types_free(&types);
}

static void check_tracefs(struct checkup *checkup)
{
	const char *events = tracefs_events();
	char *syscalls = events ? xasprintf("%s/syscalls", events) : NULL;

	remark(checkup, "tracefs", syscalls && path_exists(syscalls),
	       "system calls have their arguments", events ?
	       "system calls' arguments are unknown; use a kernel with CONFIG_FTRACE_SYSCALLS" :
	       "system calls' arguments are unknown; run 'mount -t tracefs none /sys/kernel/tracing'");
	free(syscalls);
}

static void check_module(struct checkup *checkup)
{
	struct channel channel;
	char *problem = NULL;
	int result;

	if (!report(checkup, "module", diagnose_module(), "loaded"))
		return;
	result = channel_open(&channel, KS_DEVICE, O_RDWR);
	if (result)
		problem = result < 0 ? diagnose_open(KS_DEVICE, -result) :
			  xstrdup("this tool cannot read it; install the same version of both, then run 'rmmod kretstack'");
	if (!report(checkup, "device", problem, KS_DEVICE))
		return;
	report(checkup, "version", diagnose_version(channel.hello.module_version),
	       "module and tool are " KS_VERSION);
	if (!checkup->problems &&
	    report(checkup, "probe", try_probe(&channel), "one was armed and removed")) {
		check_sharing(checkup, &channel);
		check_handovers(checkup, &channel);
	}
	channel_close(&channel);
}

static int run(const struct options *options)
{
	struct checkup checkup = {};
	bool root;

	if (output_open(&checkup.out, &options->output))
		return -1;
	output_begin(&checkup.out);
	root = report(&checkup, "root", diagnose_privileges(), "yes");
	report(&checkup, "lockdown", diagnose_lockdown(), "nothing shows that it forbids kprobes");
	report(&checkup, "ftrace", diagnose_ftrace(), "on");
	if (report(&checkup, "debugfs", diagnose_debugfs(), "mounted") && root)
		report(&checkup, "kprobes", diagnose_kprobes(), "not switched off");
	remark(&checkup, "BTF", path_exists(BTF_DIR "/vmlinux"),
	       "values and arguments have their types",
	       "none, so values are read as auto; use --ret, or a kernel with CONFIG_DEBUG_INFO_BTF");
	if (root) {
		check_tracefs(&checkup);
		check_module(&checkup);
	}
	return output_close(&checkup.out) || checkup.problems ? -1 : 0;
}

const struct command command_doctor = {
	.name = "doctor",
	.usage = "",
	.summary = "check that this host can trace, and say what to do if it cannot",
	.help = "Like the other commands, it loads the module if need be. It fails if any check does.\n",
	.examples = "  sudo kretstack doctor\n",
	.no_operands = true,
	.run = run,
};
