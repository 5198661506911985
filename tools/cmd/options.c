// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "format/output.h"
#include "lib/parse.h"
#include "select/pattern.h"

/* An option with no letter has one of these for getopt_long() to return. */
enum {
	OPT_FROM = UCHAR_MAX + 1, OPT_ERRNO, OPT_MIN_TIME, OPT_COMM, OPT_CGROUP, OPT_FOLLOW,
	OPT_SYSTEM_WIDE, OPT_ARG_TYPES, OPT_RET, OPT_MAXACTIVE, OPT_DEPTH, OPT_BUFFER, OPT_STACKS,
	OPT_UNWINDER, OPT_INTERVAL, OPT_COLOR, OPT_VMLINUX, OPT_VIEW, OPT_WEIGHT, OPT_FREE,
	OPT_MODULE, OPT_INDIRECT, OPT_NAMES, OPT_MODULE_FILE,
};

static const struct known_option {
	const char *name;
	int key;
	unsigned int set;		/* 0: every command takes it */
	const char *value;
	const char *help;
} known[] = {
	{ "inside", 'i', OPTS_INSIDE, "PATTERN", "look for the error's origin in these functions" },
	{ "free", OPT_FREE, OPTS_LEAKS, "SPEC[,arg=N]", "a function that releases its argument N" },
	{ "module", OPT_MODULE, OPTS_LEAKS, "NAME", "watch what this module allocates" },
	{ "indirect", OPT_INDIRECT, OPTS_LEAKS, NULL, "and what the kernel allocates for it" },
	{ "view", OPT_VIEW, OPTS_VIEW, "trace|count", "each call, or totals" },
	{ "names", OPT_NAMES, OPTS_LIST, NULL, "print only names, unchecked; needs no root" },
	{ "exclude", 'x', OPTS_SELECT, "PATTERN", "leave these functions out" },
	{ "from", OPT_FROM, OPTS_SELECT, "FILE", "read patterns from FILE, or - for stdin" },
	{ "module-file", OPT_MODULE_FILE, OPTS_SELECT | OPTS_LINES, "FILE",
	  "a .ko yet to be loaded, or for --lines" },
	{ "errors", 'e', OPTS_OUTCOME, NULL, "keep only calls that fail" },
	{ "errno", OPT_ERRNO, OPTS_OUTCOME, "LIST", "keep only these failures: ENOENT,13,NULL" },
	{ "min-time", OPT_MIN_TIME, OPTS_MIN_TIME, "TIME", "keep only calls this long: 5ms" },
	{ "pid", 'p', OPTS_TASK, "LIST", "keep only these processes" },
	{ "follow", OPT_FOLLOW, OPTS_LIVE_TASK, NULL, "and the children that they fork" },
	{ "comm", OPT_COMM, OPTS_TASK, "GLOB", "keep only tasks of this name" },
	{ "cgroup", OPT_CGROUP, OPTS_LIVE_TASK, "PATH", "keep only tasks in or below this cgroup" },
	{ "system-wide", OPT_SYSTEM_WIDE, OPTS_COMMAND, NULL, "trace all tasks, not just COMMAND" },
	{ "args", 'a', OPTS_ARGS, NULL, "save arguments and strings at entry" },
	{ "arg-types", OPT_ARG_TYPES, OPTS_ARGS, "LIST", "the same, with these types: int,ustr" },
	{ "ret", OPT_RET, OPTS_PROBE, "TYPE", "read the value as int, long, ptr, bool, u32..." },
	{ "duration", 'd', OPTS_DURATION, "TIME", "stop after this long: 10s" },
	{ "limit", 'n', OPTS_LIMIT, "N", "show at most N" },
	{ "interval", OPT_INTERVAL, OPTS_INTERVAL, "TIME", "print again this often" },
	{ "output", 'o', OPTS_OUTPUT, "FILE", "write to FILE" },
	{ "format", 'f', OPTS_FORMAT, "NAME", "text, json, or totals as folded, svg or pprof" },
	{ "color", OPT_COLOR, OPTS_FORMAT, "WHEN", "auto, always or never" },
	{ "weight", OPT_WEIGHT, OPTS_WEIGHT, "calls|time", "what a stack is weighed by" },
	{ "lines", 'l', OPTS_LINES, NULL, "add file:line and inlined functions" },
	{ "vmlinux", OPT_VMLINUX, OPTS_LINES, "PATH",
	  "the same, with debug information from PATH" },
	{ "maxactive", OPT_MAXACTIVE, OPTS_PROBE, "N", "calls of one function open at once" },
	{ "depth", OPT_DEPTH, OPTS_PROBE, "N|full", "keep the innermost N frames, 0 to 127" },
	{ "buffer", OPT_BUFFER, OPTS_PROBE, "SIZE", "the kernel's buffer for each CPU: 32M" },
	{ "stacks", OPT_STACKS, OPTS_PROBE, "N", "distinct stacks in the kernel's table" },
	{ "unwinder", OPT_UNWINDER, OPTS_PROBE, "NAME", "auto, kernel or verify" },
	{ "help", 'h', 0, NULL, "show this help" },
};

static bool takes(const struct command *command, const struct known_option *option)
{
	return !option->set || (command->options & option->set);
}

static void print_help(const struct command *command)
{
	printf("Usage: kretstack %s%s%s\n  %s\n", command->name, *command->usage ? " " : "",
	       command->usage, command->summary);
	if (command->help)
		printf("\n%s", command->help);
	puts("\nOptions:");
	for (const struct known_option *option = known; option < known + ARRAY_SIZE(known);
	     option++) {
		int width;

		if (!takes(command, option))
			continue;
		width = option->key <= UCHAR_MAX ? printf("  -%c, ", option->key) :
						   printf("%6s", "");
		width += printf("--%s %s", option->name, option->value ?: "");
		printf("%*s%s\n", 28 - width, "", option->help);
	}
	printf("\nExamples:\n%s", command->examples);
}

/* Each setter returns NULL, or what it expected. */
static const char *set_number(uint32_t *field, const char *text, uint32_t most, const char *wanted)
{
	uint64_t number;

	if (!parse_number(text, 1, most, &number))
		return wanted;
	*field = number;
	return NULL;
}

static const char *set_period(uint64_t *field, const char *text)
{
	if (!parse_duration(text, NS_PER_S, field) || !*field)
		return "a time such as 10s or 500ms";
	return NULL;
}

static const char *add_outcome(struct options *options, const char *word)
{
	struct filter *filter = &options->filter;

	filter->errors = true;
	if (filter->nr_outcomes == MAX_OUTCOMES)
		return "at most 64 errors";
	if (!parse_outcome(word, &filter->outcomes[filter->nr_outcomes++]))
		return "names or numbers of errors, such as ENOENT,13,NULL";
	return NULL;
}

static const char *add_pid(struct options *options, const char *word)
{
	struct filter *filter = &options->filter;

	if (filter->nr_pids == MAX_PIDS)
		return "at most 64 processes";
	return set_number(&filter->pids[filter->nr_pids++], word, INT_MAX, "ids of processes");
}

static const char *check_arg_type(struct options *options UNUSED, const char *word)
{
	enum ks_type type;

	return parse_type(word, &type) ? NULL : "types such as int,ustr,ptr,u64";
}

static const char *set_list(struct options *options, const char *text, size_t most,
			    const char *(*add)(struct options *options, const char *word))
{
	struct strings words = {};
	const char *wanted;

	split_words(&words, text);
	wanted = !words.count ? "a list that is not empty" : NULL;
	if (words.count > most)
		wanted = "a shorter list";
	for (size_t i = 0; !wanted && i < words.count; i++)
		wanted = add(options, words.items[i]);
	strings_free(&words);
	return wanted;
}

static const char *set_selection(struct options *options, int key, const char *text)
{
	switch (key) {
	case 'i':
		split_words(&options->inside, text);
		break;
	case 'x':
		split_words(&options->excludes, text);
		break;
	case OPT_FREE:
		strings_add(&options->frees, text);
		break;
	case OPT_MODULE_FILE:
		strings_add(&options->module_files, text);
		return access(text, R_OK) ? "a file that can be read" : NULL;
	case OPT_MODULE:
		options->module = text;
		break;
	case OPT_ERRNO:
		return set_list(options, text, SIZE_MAX, add_outcome);
	case 'p':
		return set_list(options, text, SIZE_MAX, add_pid);
	case OPT_MIN_TIME:
		if (!parse_duration(text, 0, &options->filter.min_ns))
			return "a time with its unit, such as 5ms or 200us";
		break;
	case OPT_COMM:
		/* The kernel keeps 15 bytes of a task's name. */
		snprintf(options->comm, sizeof(options->comm), "%s", text);
		options->filter.comm = is_glob(text) ? text : options->comm;
		return strpbrk(text, "\"\r\n") ? "a glob, with ? for a quote or line break" : NULL;
	case OPT_CGROUP:
		options->filter.cgroup = text;
		return strpbrk(text, "\"\r\n") ? "a path with no quote or line break" : NULL;
	}
	return NULL;
}

static const char *set_probing(struct options *options, int key, const char *text)
{
	enum ks_type type;
	uint64_t number;

	switch (key) {
	case OPT_ARG_TYPES:
		options->args = true;
		options->arg_types = text;
		return set_list(options, text, KS_MAX_ARGS, check_arg_type);
	case OPT_RET:
		options->ret = text;
		if (!parse_type(text, &type) || ks_type_is_string(type))
			return "auto, void, bool, ptr, int, long, s8 to u64, or plain64";
		break;
	case OPT_MAXACTIVE:
		return set_number(&options->maxactive, text, 65536, "a number from 1 to 65536");
	case OPT_STACKS:
		return set_number(&options->stacks, text, 1 << 20, "a number from 1 to 1048576");
	case OPT_DEPTH:
		options->depth = DEPTH_FULL;
		if (parse_number(text, 0, KS_MAX_FRAMES, &number))
			options->depth = (int)number;
		else if (strcmp(text, "full") != 0)
			return "full, or a number from 0 to 127";
		break;
	case OPT_BUFFER:
		if (!parse_size(text, &number) || number < 8 || number > 1 << 20)
			return "a size from 8K to 1G";
		options->buffer_kb = number;
		break;
	case OPT_UNWINDER:
		options->unwinder = text;
		if (strcmp(text, "auto") != 0 && strcmp(text, "kernel") != 0 &&
		    strcmp(text, "verify") != 0)
			return "auto, kernel or verify";
		break;
	}
	return NULL;
}

static const char *set_choice(struct options *options, int key, const char *text)
{
	if (key == OPT_COLOR && !strcmp(text, "auto"))
		options->color = COLOR_AUTO;
	else if (key == OPT_COLOR && !strcmp(text, "always"))
		options->color = COLOR_ALWAYS;
	else if (key == OPT_COLOR && !strcmp(text, "never"))
		options->color = COLOR_NEVER;
	else if (key == OPT_COLOR)
		return "auto, always or never";
	else if (key == OPT_VIEW && !strcmp(text, "trace"))
		options->view = VIEW_TRACE;
	else if (key == OPT_VIEW && !strcmp(text, "count"))
		options->view = VIEW_COUNT;
	else if (key == OPT_VIEW)
		return "trace or count";
	else if (key == OPT_WEIGHT && !strcmp(text, "calls"))
		options->weight = WEIGHT_CALLS;
	else if (key == OPT_WEIGHT && !strcmp(text, "time"))
		options->weight = WEIGHT_TIME;
	else if (key == OPT_WEIGHT)
		return "calls or time";
	return NULL;
}

static const char *set_output(struct options *options, int key, const char *text)
{
	switch (key) {
	case 'd':
		return set_period(&options->duration_ns, text);
	case OPT_INTERVAL:
		return set_period(&options->interval_ns, text);
	case 'n':
		if (!parse_number(text, 1, UINT64_MAX, &options->limit))
			return "a number above 0";
		break;
	case 'o':
		options->output = strcmp(text, "-") ? text : NULL;
		options->output_dash = !options->output;
		break;
	case 'f':
		options->format = format_find(text);
		return options->format ? NULL : "text, json, folded, svg or pprof";
	case OPT_VMLINUX:
		options->lines = true;
		options->vmlinux = text;
		break;
	}
	return NULL;
}

static void set_flag(struct options *options, int key)
{
	options->filter.errors |= key == 'e';
	options->filter.follow |= key == OPT_FOLLOW;
	options->system_wide |= key == OPT_SYSTEM_WIDE;
	options->args |= key == 'a';
	options->lines |= key == 'l';
	options->indirect |= key == OPT_INDIRECT;
	options->names |= key == OPT_NAMES;
}

static int set_option(struct options *options, const struct known_option *option, const char *text)
{
	int key = option->key;
	const char *wanted;

	if (!takes(options->command, option))
		return usage_error(options, "%s does not take --%s", options->command->name,
				   option->name);
	if (!option->value) {
		set_flag(options, key);
		return 0;
	}
	if (!*text)
		return usage_error(options, "--%s needs a value", option->name);
	if (key == OPT_FROM)
		return read_patterns(&options->operands, text);
	wanted = set_selection(options, key, text) ?: set_probing(options, key, text) ?:
		 set_choice(options, key, text) ?: set_output(options, key, text);
	if (wanted)
		return usage_error(options, "--%s takes %s, not '%s'", option->name, wanted, text);
	return 0;
}

static const struct known_option *find_key(int key)
{
	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (known[i].key == key)
			return &known[i];
	return NULL;
}

static int reject(const struct options *options, int key, const char *word)
{
	const struct known_option *option = find_key(optopt);

	if (option)
		usage_error(options, "--%s %s", option->name,
			    key == ':' ? "needs a value" : "takes no value");
	else if (optopt)
		usage_error(options, "unknown option -%c", optopt);
	else
		usage_error(options, "unknown option %s", word);
	return -1;
}

/* Those of leaks may have a setting after a comma, so it parses them itself. */
static bool takes_patterns(const struct command *command)
{
	return (command->options & (OPTS_SELECT | OPTS_LEAKS)) == OPTS_SELECT;
}

static void add_operand(struct options *options, const char *word)
{
	if (takes_patterns(options->command))
		split_words(&options->operands, word);
	else
		strings_add(&options->operands, word);
}

/* Stops after "--", or at the end. */
static int parse_words(struct options *options, int argc, char **argv, bool *dashes)
{
	struct option longs[ARRAY_SIZE(known) + 1] = {};
	char shorts[2 * ARRAY_SIZE(known) + 3] = "-:", *end = shorts + 2;
	int key, next = 1;

	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		longs[i] = (struct option){ known[i].name, !!known[i].value, NULL, known[i].key };
		if (known[i].key <= UCHAR_MAX)
			end += sprintf(end, "%c%s", known[i].key, known[i].value ? ":" : "");
	}
	optind = 0;
	while ((key = getopt_long(argc, argv, shorts, longs, NULL)) != -1) {
		if (key == 'h') {
			print_help(options->command);
			return 1;
		}
		if (key == '?' || key == ':')
			return reject(options, key, argv[optind - 1]);
		if (key == 1)
			add_operand(options, optarg);
		else if (set_option(options, find_key(key), optarg))
			return -1;
		next = optind;
	}
	*dashes = optind > next;
	return 0;
}

static int check_patterns(const struct options *options, const struct strings *texts)
{
	for (size_t i = 0; i < texts->count; i++) {
		struct pattern pattern;
		bool valid = pattern_parse(&pattern, texts->items[i]);

		pattern_free(&pattern);
		if (!valid)
			return usage_error(options, "'%.200s' is not [MODULE:]FUNCTION[@ADDRESS] or a glob",
					   texts->items[i]);
	}
	return 0;
}

static int check_whole(const struct options *options)
{
	const struct command *command = options->command;

	if (check_patterns(options, &options->excludes) ||
	    check_patterns(options, &options->inside) ||
	    (takes_patterns(command) && check_patterns(options, &options->operands)))
		return -1;
	if (options->child && !*options->child)
		usage_error(options, "a COMMAND must follow --");
	else if (command->operand && !options->operands.count)
		usage_error(options, "%s needs a %s", command->name, command->operand);
	else if (command->no_operands && options->operands.count)
		usage_error(options, "%s does not take '%s'", command->name,
			    options->operands.items[0]);
	else if (options->filter.follow && !options->filter.nr_pids && !options->child)
		usage_error(options, "--follow needs --pid");
	else
		return 0;
	return -1;
}

int options_parse(struct options *options, const struct command *command, int argc, char **argv)
{
	bool dashes = false;
	int result;

	*options = (struct options){ .command = command, .depth = DEPTH_FULL,
				     .format = &format_text };
	result = parse_words(options, argc, argv, &dashes);
	if (result)
		return result;
	if (dashes && (command->options & OPTS_COMMAND))
		options->child = argv + optind;
	else
		for (int i = optind; i < argc; i++)
			add_operand(options, argv[i]);
	return check_whole(options);
}

void options_free(struct options *options)
{
	strings_free(&options->operands);
	strings_free(&options->excludes);
	strings_free(&options->module_files);
	strings_free(&options->inside);
	strings_free(&options->frees);
}
