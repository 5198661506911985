/* SPDX-License-Identifier: GPL-2.0 */
/* The command line. */
#ifndef KRETSTACK_OPTIONS_H
#define KRETSTACK_OPTIONS_H

#include "lib/util.h"
#include "stream/model.h"

struct command;
struct format;

/* Sets of options. A command lists the sets that it takes, and --help follows. */
enum option_set {
	OPTS_SELECT	= 1 << 0,	/* --exclude --from --module-file */
	OPTS_PROBE	= 1 << 1,	/* --maxactive --depth --ret --buffer --stacks --unwinder */
	OPTS_ARGS	= 1 << 2,	/* --args --arg-types */
	OPTS_OUTCOME	= 1 << 3,	/* --errors --errno */
	OPTS_MIN_TIME	= 1 << 4,	/* --min-time */
	OPTS_TASK	= 1 << 5,	/* --pid --comm */
	OPTS_LIVE_TASK	= 1 << 6,	/* --cgroup --follow */
	OPTS_COMMAND	= 1 << 7,	/* -- COMMAND, --system-wide */
	OPTS_DURATION	= 1 << 8,	/* --duration */
	OPTS_LIMIT	= 1 << 9,	/* --limit */
	OPTS_OUTPUT	= 1 << 10,	/* --output */
	OPTS_FORMAT	= 1 << 11,	/* --format --color */
	OPTS_LINES	= 1 << 12,	/* --lines --vmlinux --module-file */
	OPTS_WEIGHT	= 1 << 13,	/* --weight */
	OPTS_INTERVAL	= 1 << 14,	/* --interval */
	OPTS_VIEW	= 1 << 15,	/* --view */
	OPTS_INSIDE	= 1 << 16,	/* --inside */
	OPTS_LEAKS	= 1 << 17,	/* --free --module --indirect */
	OPTS_LIST	= 1 << 18,	/* --names */

	/* What every command that arms probes takes. */
	OPTS_LIVE	= OPTS_SELECT | OPTS_PROBE | OPTS_TASK | OPTS_LIVE_TASK | OPTS_COMMAND |
			  OPTS_DURATION | OPTS_OUTPUT,
};

enum color { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };
enum view { VIEW_DEFAULT, VIEW_TRACE, VIEW_COUNT };
enum weight { WEIGHT_CALLS, WEIGHT_TIME };

#define MAX_PIDS	64
#define MAX_OUTCOMES	64
#define DEPTH_FULL	(-1)

/* Which calls to keep. All zeroes keeps all. */
struct filter {
	bool errors;			/* only failures; --errno sets it too */
	int32_t outcomes[MAX_OUTCOMES];	/* only these, if there are any */
	size_t nr_outcomes;
	uint32_t pids[MAX_PIDS];
	size_t nr_pids;
	const char *comm;
	const char *cgroup;		/* only the kernel can apply this and @follow */
	bool follow;
	uint64_t min_ns;
};

bool filter_keeps_outcome(const struct filter *filter, int32_t outcome);
bool filter_keeps(const struct filter *filter, const struct call *call);

/* A number that was not given is 0 and a string NULL, unless it says otherwise. */
struct options {
	const struct command *command;
	struct strings operands;	/* patterns, those of --from too; for report, files */
	struct strings excludes;
	struct strings module_files;
	char **child;			/* what follows "--", or NULL */
	bool system_wide;
	struct filter filter;
	char comm[KS_COMM_LEN];		/* holds filter.comm */

	bool args;
	const char *arg_types;
	const char *ret;
	uint32_t maxactive;
	int depth;			/* DEPTH_FULL if not given */
	uint32_t buffer_kb;
	uint32_t stacks;
	const char *unwinder;

	uint64_t duration_ns;
	uint64_t interval_ns;
	uint64_t limit;

	const char *output;
	bool output_dash;		/* standard output was asked for, by -o - */
	const struct format *format;	/* text if not given */
	enum color color;
	bool lines;
	const char *vmlinux;
	enum view view;
	enum weight weight;

	struct strings inside;
	struct strings frees;
	const char *module;
	bool indirect;
	bool names;
};

/* @argv starts at the command's name. Returns 0, 1 after --help, or -1 on wrong usage. */
int options_parse(struct options *options, const struct command *command, int argc, char **argv);
void options_free(struct options *options);

#endif
