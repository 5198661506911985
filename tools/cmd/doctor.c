// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>

#include "command.h"
#include "format/text.h"
#include "lib/escape.h"
#include "lib/system.h"
#include "live/diagnose.h"
#include "select/types.h"

#include <uapi/kretstack_version.h>

struct examination {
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
static bool report(struct examination *exam, const char *topic, char *problem, const char *healthy)
{
	bool well = !problem;

	print_line(&exam->out, well ? STYLE_GOOD : STYLE_BAD, well ? "ok" : "FAIL", topic,
		   problem ?: healthy);
	exam->problems += !well;
	free(problem);
	return well;
}

/* For what tracing can do without. */
static void remark(struct examination *exam, const char *topic, bool well, const char *healthy,
		   const char *lack)
{
	print_line(&exam->out, well ? STYLE_GOOD : STYLE_BOLD, well ? "ok" : "note", topic,
		   well ? healthy : lack);
}

/* A probe can be refused for reasons that no file shows, so the module is asked. */
static char *try_probe(struct channel *channel)
{
	struct refusal refusal;

	if (!channel_try(channel, "add vfs_read maxactive=1", &refusal))
		return NULL;
	return xasprintf("the module cannot probe vfs_read: %s", refusal.reason);
}

static void examine_tracefs(struct examination *exam)
{
	const char *events = tracefs_events();
	char *syscalls = events ? xasprintf("%s/syscalls", events) : NULL;

	remark(exam, "tracefs", syscalls && path_exists(syscalls),
	       "system calls have their arguments", events ?
	       "system calls' arguments are unknown; use a kernel with CONFIG_FTRACE_SYSCALLS" :
	       "system calls' arguments are unknown; run 'mount -t tracefs none /sys/kernel/tracing'");
	free(syscalls);
}

static void examine_module(struct examination *exam)
{
	struct channel channel;
	char *problem = NULL;
	int result;

	if (!report(exam, "module", diagnose_module(), "loaded"))
		return;
	result = channel_open(&channel, KS_DEVICE, O_RDWR);
	if (result)
		problem = result < 0 ? diagnose_open(KS_DEVICE, -result) :
			  xstrdup("this tool cannot read it; install the same version of both, then run 'rmmod kretstack'");
	if (!report(exam, "device", problem, KS_DEVICE))
		return;
	report(exam, "version", diagnose_version(channel.hello.module_version),
	       "module and tool are " KS_VERSION);
	if (!exam->problems)
		report(exam, "probe", try_probe(&channel), "one was armed and removed");
	channel_close(&channel);
}

static int run(const struct options *options)
{
	struct examination exam = {};
	bool root;

	if (output_open(&exam.out, options))
		return -1;
	root = report(&exam, "root", diagnose_privileges(), "yes");
	report(&exam, "lockdown", diagnose_lockdown(), "nothing shows that it forbids kprobes");
	report(&exam, "ftrace", diagnose_ftrace(), "on");
	if (report(&exam, "debugfs", diagnose_debugfs(), "mounted") && root)
		report(&exam, "kprobes", diagnose_kprobes(), "not switched off");
	remark(&exam, "BTF", path_exists(BTF_DIR "/vmlinux"),
	       "values and arguments have their types",
	       "none, so values are read as auto; use --ret, or a kernel with CONFIG_DEBUG_INFO_BTF");
	if (root) {
		examine_tracefs(&exam);
		examine_module(&exam);
	}
	return output_close(&exam.out) || exam.problems ? -1 : 0;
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
