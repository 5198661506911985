/* SPDX-License-Identifier: GPL-2.0 */
/* The command line. Only cmd/ sees all of it: other folders get their own settings. */
#ifndef KRETSTACK_CMD_OPTIONS_H
#define KRETSTACK_CMD_OPTIONS_H

#include "answer/fail/settings.h"
#include "format/output.h"
#include "live/session.h"
#include "recording/recorder.h"

struct command;

/* Sets of options. A command lists the sets that it takes, and --help follows. */
enum option_set {
	OPTS_SELECT	= 1 << 0,	/* --exclude --from --module-file */
	OPTS_PROBE	= 1 << 1,	/* --maxactive --depth --ret --buffer --stacks --unwinder */
	OPTS_ARGS	= 1 << 2,	/* --args --arg --arg-types */
	OPTS_OUTCOME	= 1 << 3,	/* --errors --errno */
	OPTS_MIN_TIME	= 1 << 4,	/* --min-time */
	OPTS_TASK	= 1 << 5,	/* --pid --comm */
	OPTS_LIVE_TASK	= 1 << 6,	/* --cgroup --follow */
	OPTS_COMMAND	= 1 << 7,	/* -- COMMAND, --system-wide --user */
	OPTS_DURATION	= 1 << 8,	/* --duration */
	OPTS_LIMIT	= 1 << 9,	/* --limit */
	OPTS_OUTPUT	= 1 << 10,	/* --output */
	OPTS_FORMAT	= 1 << 11,	/* --format --color */
	OPTS_LINES	= 1 << 12,	/* --lines --vmlinux --module-file */
	OPTS_TOTALS	= 1 << 13,	/* --weight, and the formats that show only totals */
	OPTS_INTERVAL	= 1 << 14,	/* --interval */
	OPTS_VIEW	= 1 << 15,	/* --view --no-rerun */
	OPTS_INSIDE	= 1 << 16,	/* --inside */
	OPTS_LEAKS	= 1 << 17,	/* --free --module --indirect --fail-on-leak */
	OPTS_LIST	= 1 << 18,	/* --names */
	OPTS_TIMELINE	= 1 << 19,	/* --format perfetto */
	OPTS_ALL	= 1 << 20,	/* --all */
	OPTS_MAX_DEPTH	= 1 << 21,	/* --max-depth */
	OPTS_RECORD	= 1 << 22,	/* --record */
	OPTS_TREE_SIZE	= 1 << 23,	/* --tree-size */
	OPTS_TREE	= 1 << 24,	/* --tree */
	OPTS_USER	= 1 << 25,	/* --user-stack --user-copy --user-buffer */
	OPTS_WHERE	= 1 << 26,	/* --where */
	OPTS_BY		= 1 << 27,	/* --by */
	OPTS_RERUN	= 1 << 28,	/* --rerun --source */
	OPTS_VERBOSE	= 1 << 29,	/* --verbose */
	OPTS_EXISTING	= 1 << 30,	/* --existing --state */

	/* What every command that arms probes takes. */
	OPTS_LIVE	= OPTS_SELECT | OPTS_PROBE | OPTS_TASK | OPTS_LIVE_TASK | OPTS_COMMAND |
			  OPTS_DURATION | OPTS_OUTPUT,
};

/* --may-crash --only --trials --faults --timeout --journal --nth. An enum's values must fit an int. */
#define OPTS_FAIL (1U << 31)

enum view { VIEW_TRACE, VIEW_COUNT, VIEW_TREE, VIEW_WHY, VIEW_INFLIGHT, VIEW_DEFAULT };

/* A number that was not given is 0 and a string NULL, unless it says otherwise. */
struct options {
	const struct command *command;
	struct strings words;		/* a command line, up to "--", that gives the same again */
	struct strings operands;	/* patterns, those of --from too; for report, files */
	struct filter filter;
	char comm[KS_COMM_LEN];		/* holds filter.comm */
	struct module_files modules;
	struct probe_settings probe;
	struct lines_settings lines;
	struct session_settings session;
	struct output_settings output;
	struct recorder_settings record;
	bool has_output;		/* -o was given, if only as "-o -" */
	bool has_record;
	uint64_t limit;
	uint32_t max_depth;
	uint32_t tree_kb;
	uint32_t memory_kb;
	bool all;
	bool verbose;

	/* These belong to one command each. */
	enum view view;
	struct strings inside;
	const char *source;
	struct strings frees;
	const char *module;
	const char *states;
	struct campaign_settings campaign;
	bool may_crash;
	bool junit;
	bool rerun;
	bool no_rerun;
	bool tree;
	bool indirect;
	bool fail_on_leak;
	bool existing;
	bool names;
};

/* @argv starts at the command's name. Returns 0, 1 after --help, or -1 on wrong usage. */
int options_parse(struct options *options, const struct command *command, int argc, char **argv);
void options_free(struct options *options);

#endif
