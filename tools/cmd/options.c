// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "lib/system.h"
#include "option_table.h"
#include "stream/where.h"

#define MAX_OPTIONS 128

/* What getopt_long() returns for an option: its letter, or else a number past all letters. */
static int key_of(const struct option_row *row)
{
	return row->letter ? row->letter : UCHAR_MAX + 1 + (int)(row - option_table);
}

static bool takes(const struct command *command, const struct option_row *row)
{
	return !row->sets || (command->options & row->sets);
}

/* Prefers a row that @command takes. */
static const struct option_row *find_key(const struct command *command, int key)
{
	const struct option_row *found = NULL;

	for (const struct option_row *row = option_table; row->name; row++)
		if (key_of(row) == key && (!found || !takes(command, found)))
			found = row;
	return found;
}

static void print_help(const struct command *command)
{
	printf("Usage: kretstack %s%s%s\n  %s\n", command->name, *command->usage ? " " : "",
	       command->usage, command->summary);
	if (command->help)
		printf("\n%s", command->help);
	puts("\nOptions:");
	for (const struct option_row *row = option_table; row->name; row++) {
		int width;

		if (!takes(command, row) || find_key(command, key_of(row)) != row)
			continue;
		width = row->letter ? printf("  -%c, ", row->letter) : printf("%6s", "");
		width += printf("--%s %s", row->name, row->value ?: "");
		printf("%*s%s\n", 28 - width, "", row->help);
	}
	printf("\nExamples:\n%s", command->examples);
}

static bool set_each(struct option_value value)
{
	struct strings words = {};
	bool valid;

	split_words(&words, value.text);
	valid = words.count;
	for (size_t i = 0; valid && i < words.count; i++) {
		value.text = words.items[i];
		valid = value.row->set(&value);
	}
	strings_free(&words);
	return valid;
}

/*
 * The words must mean the same in another process. Standard input can be read only once, so the
 * patterns of --from are kept as operands; and the shell's >(...) is one of our own descriptors.
 */
static void keep_word(struct options *options, const struct option_row *row, const char *text)
{
	char *word;

	if (row->offset == offsetof(struct options, operands))
		return;
	if (!text)
		word = xasprintf("--%s", row->name);
	else if (!fnmatch("@(/dev|/proc/self)/fd/+([0-9])", text, FNM_EXTMATCH))
		word = xasprintf("--%s=/proc/%d/fd/%s", row->name, getpid(), basename(text));
	else
		word = xasprintf("--%s=%s", row->name, text);
	strings_add(&options->words, word);
	free(word);
}

static int set_option(struct options *options, const struct option_row *row, const char *text)
{
	const struct option_value value = { row, options, (char *)options + row->offset, text };

	if (!takes(options->command, row))
		return usage_error(options, "%s does not take --%s", options->command->name,
				   row->name);
	if (row->value && !*text)
		return usage_error(options, "--%s needs a value", row->name);
	keep_word(options, row, row->value ? text : NULL);
	if (row->list ? set_each(value) : row->set(&value))
		return 0;
	if (row->expected)
		usage_error(options, "--%s takes %s, not '%s'", row->name, row->expected, text);
	return -1;
}

static int reject(const struct options *options, int key, const char *word)
{
	const struct option_row *option = find_key(options->command, optopt);

	if (option)
		usage_error(options, "--%s %s", option->name,
			    key == ':' ? "needs a value" : "takes no value");
	else if (optopt)
		usage_error(options, "unknown option -%c", optopt);
	else
		usage_error(options, "unknown option %s", word);
	return -1;
}

/* An operand of leaks may have a setting after a comma, so leaks parses its own. */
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
	struct option longs[MAX_OPTIONS + 1] = {};
	char shorts[2 * MAX_OPTIONS + 3] = "-:", *end = shorts + 2;
	int key, next = 1;

	for (size_t i = 0; i < MAX_OPTIONS && option_table[i].name; i++) {
		const struct option_row *row = &option_table[i];

		longs[i] = (struct option){ row->name, !!row->value, NULL, key_of(row) };
		if (row->letter)
			end += sprintf(end, "%c%s", row->letter, row->value ? ":" : "");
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
		else if (set_option(options, find_key(options->command, key), optarg))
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

static int check_options(const struct options *options)
{
	const struct command *command = options->command;

	if (check_patterns(options, &options->probe.excludes) ||
	    check_patterns(options, &options->inside) ||
	    (takes_patterns(command) && check_patterns(options, &options->operands)))
		return -1;
	if (options->session.command.argv && !*options->session.command.argv)
		usage_error(options, "a COMMAND must follow --");
	else if (command->operand && !options->operands.count)
		usage_error(options, "%s needs a %s", command->name, command->operand);
	else if (command->no_operands && options->operands.count)
		usage_error(options, "%s does not take '%s'", command->name,
			    options->operands.items[0]);
	else if (options->filter.follow && !options->filter.nr_pids && !options->session.command.argv)
		usage_error(options, "--follow needs --pid");
	else if (options->session.command.user && !options->session.command.argv)
		usage_error(options, "--user needs a COMMAND");
	else if (options->session.command.user && geteuid())
		usage_error(options, "--user is for root; without it the command runs as you");
	else if (options->output.path && options->record.path &&
		 !strcmp(options->output.path, options->record.path))
		usage_error(options, "-o would overwrite the recording of --record");
	else
		return 0;
	return -1;
}

/* The format that the ending of @path stands for, or NULL. */
static const char *format_named_by(const char *path)
{
	static const char *const endings[][2] = {
		{ "*.perfetto?(.json)", "perfetto" },
		{ "*.@(json|jsonl|ndjson)", "json" },
		{ "*.folded", "folded" },
		{ "*.svg", "svg" },
		{ "*.@(pb|pprof)?(.gz)", "pprof" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (!fnmatch(endings[i][0], path, FNM_EXTMATCH | FNM_CASEFOLD))
			return endings[i][1];
	return NULL;
}

/* For a command line without -f. */
static int choose_format(struct options *options)
{
	const struct option_row *row = find_key(options->command, 'f');
	const char *path = options->output.path, *name;

	options->output.format = &format_text;
	if (!path || !takes(options->command, row))
		return 0;
	if (!fnmatch("*.ks", path, 0) && !path_exists(path))
		warning("%s will hold text; 'kretstack record' makes a recording", path);
	name = format_named_by(path);
	if (name && !row->set(&(struct option_value){ row, options, &options->output.format, name }))
		return usage_error(options, "%s cannot write %s as %s: choose %s with -f",
				   options->command->name, path, name, row->expected);
	return 0;
}

static bool has_contents(const char *path)
{
	struct stat status;

	return path && !stat(path, &status) && status.st_size;
}

/* Points the settings of each layer at those that it shares with others. */
static void link_settings(struct options *options)
{
	struct session_settings *session = &options->session;
	struct output_settings *output = &options->output;
	bool text = (options->command->options & OPTS_FORMAT) && output->format == &format_text;

	options->modules.command = session->command.argv;
	options->probe.filter = &options->filter;
	options->lines.modules = &options->modules;
	options->lines.enabled |= options->lines.vmlinux &&
				  (options->command->options & OPTS_LINES);
	options->lines.enabled |= options->source != NULL;
	output->lines = options->lines.enabled;
	output->by = &options->probe.by;
	output->max_stacks = options->limit;
	session->probe = &options->probe;
	session->modules = &options->modules;
	session->command.output_to_stderr = !text && !output->path;
	/* A file is not replaced for the sake of a COMMAND that never ran. */
	session->command.confirm_exec = has_contents(output->path) ||
					has_contents(options->record.path);
	session->live.lines = &options->lines;
	session->live.uses_stdout = !output->path;
}

int options_parse(struct options *options, const struct command *command, int argc, char **argv)
{
	bool dashes = false;
	int result;

	*options = (struct options){ .command = command, .probe.depth = DEPTH_FULL,
				     .view = VIEW_DEFAULT };
	strings_add(&options->words, command->name);
	/* sudo does not pass the variable on. */
	if ((command->options & OPTS_FORMAT) && *(getenv("NO_COLOR") ?: ""))
		strings_add(&options->words, "--color=never");
	result = parse_words(options, argc, argv, &dashes);
	if (result)
		return result;
	if (dashes && (command->options & OPTS_COMMAND))
		options->session.command.argv = argv + optind;
	else
		for (int i = optind; i < argc; i++)
			add_operand(options, argv[i]);
	for (size_t i = 0; i < options->operands.count; i++)
		strings_add(&options->words, options->operands.items[i]);
	if (!options->output.format && choose_format(options))
		return -1;
	link_settings(options);
	return check_options(options);
}

void options_free(struct options *options)
{
	strings_free(&options->words);
	strings_free(&options->operands);
	strings_free(&options->probe.excludes);
	strings_free(&options->probe.expressions);
	strings_free(&options->probe.by);
	where_free(options->probe.where);
	strings_free(&options->modules.paths);
	strings_free(&options->inside);
	strings_free(&options->frees);
}
