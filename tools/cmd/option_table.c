// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "option_table.h"
#include "parse/syntax.h"
#include "stream/where.h"

#include <uapi/kretstack_fault.h>

static bool set_flag(const struct option_value *value)
{
	*(bool *)value->field = true;
	return true;
}

static bool set_string(const struct option_value *value)
{
	*(const char **)value->field = value->text;
	return true;
}

static bool set_u64(const struct option_value *value)
{
	return parse_number(value->text, value->row->min, value->row->max, value->field);
}

static bool set_u32(const struct option_value *value)
{
	uint64_t number;

	if (!parse_number(value->text, value->row->min, value->row->max, &number))
		return false;
	*(uint32_t *)value->field = number;
	return true;
}

static bool set_size(const struct option_value *value)
{
	uint64_t kb;

	if (!parse_size(value->text, &kb) || kb < value->row->min || kb > value->row->max)
		return false;
	*(uint32_t *)value->field = kb;
	return true;
}

static bool set_user_size(const struct option_value *value)
{
	value->options->session.channel.user_stacks = true;
	return set_size(value);
}

static bool set_period(const struct option_value *value)
{
	return parse_duration(value->text, NS_PER_S, value->field) && *(uint64_t *)value->field;
}

static bool set_time(const struct option_value *value)
{
	return parse_duration(value->text, 0, value->field);
}

/* Finds the text's place among the row's expected words, which read "a, b or c". */
static bool find_choice(const struct option_value *value, int *place)
{
	const char *word = value->row->expected;

	for (*place = 0; *word; ++*place) {
		size_t length = strcspn(word, ", ");

		if (length == strlen(value->text) && !strncmp(word, value->text, length))
			return true;
		word += length + strspn(word + length, ", ");
		word += strncmp(word, "or ", 3) ? 0 : 3;
	}
	return false;
}

/* The row's words must be in the order of the field's enum. */
static bool set_enum(const struct option_value *value)
{
	return find_choice(value, value->field);
}

static bool set_word(const struct option_value *value)
{
	return find_choice(value, &(int){ 0 }) && set_string(value);
}

static bool add_string(const struct option_value *value)
{
	strings_add(value->field, value->text);
	return true;
}

static bool add_file(const struct option_value *value)
{
	return !access(value->text, R_OK) && add_string(value);
}

static bool add_patterns_from(const struct option_value *value)
{
	return !read_patterns(value->field, value->text);
}

static bool add_outcome(const struct option_value *value)
{
	struct filter *filter = value->field;
	int32_t outcome = (int32_t)ks_failure_parse(value->text);

	if (outcome == KS_OUTCOME_OK || filter->nr_outcomes == MAX_OUTCOMES)
		return false;
	filter->errors = true;
	filter->outcomes[filter->nr_outcomes++] = outcome;
	return true;
}

static bool add_pid(const struct option_value *value)
{
	struct filter *filter = value->field;
	uint64_t pid;

	if (!parse_number(value->text, 1, INT_MAX, &pid) || filter->nr_pids == MAX_PIDS)
		return false;
	filter->pids[filter->nr_pids++] = pid;
	return true;
}

static bool set_arg_types(const struct option_value *value)
{
	struct strings words = {};
	bool valid;

	split_words(&words, value->text);
	valid = words.count && words.count <= KS_MAX_ARGS;
	for (size_t i = 0; valid && i < words.count; i++)
		valid = ks_type_parse(words.items[i]) >= 0;
	strings_free(&words);
	value->options->probe.args = true;
	return valid && set_string(value);
}

static bool add_expression(const struct option_value *value)
{
	struct mistake mistake = {};

	if (expression_check(value->text, strlen(value->text), &mistake))
		return !mistake_report(&mistake, value->row->name, value->text);
	return strings_contain(value->field, value->text) || add_string(value);
}

/* Like the other filters, several must all be met. */
static bool add_condition(const struct option_value *value)
{
	struct where **where = value->field, *earlier = *where;
	struct mistake mistake = {};
	char *both;

	*where = where_parse(value->text, &mistake);
	if (!*where)
		mistake_report(&mistake, value->row->name, value->text);
	if (*where && earlier) {
		both = xasprintf("(%s) && (%s)", earlier->text, value->text);
		where_free(*where);
		*where = where_parse(both, &mistake);
		if (!*where)
			mistake_report(&mistake, value->row->name, both);
		free(both);
	}
	where_free(earlier);
	return *where;
}

static bool set_ret(const struct option_value *value)
{
	int type = ks_type_parse(value->text);

	return type >= 0 && !ks_type_is_string(type) && set_string(value);
}

static bool set_depth(const struct option_value *value)
{
	*(int *)value->field = DEPTH_FULL;
	return !strcmp(value->text, "full") || set_u32(value);
}

/* For text that is sent to the module between quotes. */
static bool set_quotable(const struct option_value *value)
{
	return !strpbrk(value->text, "\"\r\n") && set_string(value);
}

static bool set_states(const struct option_value *value)
{
	const char *text = value->text;

	return text[strspn(text, ",")] && !text[strspn(text, "DSITtP,")] && set_string(value);
}

static bool set_comm(const struct option_value *value)
{
	struct options *options = value->options;

	if (!set_quotable(value))
		return false;
	/* The kernel keeps 15 bytes of a task's name. */
	snprintf(options->comm, sizeof(options->comm), "%s", value->text);
	if (!ks_is_glob(value->text))
		options->filter.comm = options->comm;
	return true;
}

static bool set_user(const struct option_value *value)
{
	return find_user(value->text) && set_string(value);
}

static bool set_output(const struct option_value *value)
{
	value->options->has_output = true;
	*(const char **)value->field = strcmp(value->text, "-") ? value->text : NULL;
	return true;
}

static bool set_record(const struct option_value *value)
{
	value->options->has_record = true;
	return strcmp(value->text, "-") != 0 && set_string(value);
}

static bool set_weight(const struct option_value *value)
{
	value->options->output.has_weight = true;
	return set_enum(value);
}

static bool set_format(const struct option_value *value)
{
	const struct format *const *format = formats;

	while (*format && strcmp((*format)->name, value->text) != 0)
		format++;
	*(const struct format **)value->field = *format;
	return *format && find_choice(value, &(int){ 0 });
}

/* JUnit's XML has no calls, and so is not among the formats. */
static bool set_report(const struct option_value *value)
{
	value->options->junit = !strcmp(value->text, "junit");
	if (!value->options->junit)
		return set_format(value);
	*(const struct format **)value->field = &format_text;
	return true;
}

static bool set_trial(const struct option_value *value)
{
	return !fnmatch("+([[:xdigit:]])*(.+([[:xdigit:]]))", value->text, FNM_EXTMATCH) && set_string(value);
}

#define FIELD(member) .offset = offsetof(struct options, member)

const struct option_row option_table[] = {
	{ "inside", 'i', OPTS_INSIDE, "PATTERN", "follow only these functions inside a call",
	  add_string, FIELD(inside), "patterns", .list = true },
	{ "free", 0, OPTS_LEAKS, "SPEC[,arg=N]", "a function that releases its argument N",
	  add_string, FIELD(frees) },
	{ "module", 0, OPTS_LEAKS | OPTS_FAIL, "NAME", "the module to watch",
	  set_string, FIELD(module) },
	{ "may-crash", 0, OPTS_FAIL, NULL, "this machine can be lost", set_flag, FIELD(may_crash) },
	{ "journal", 0, OPTS_FAIL, "FILE", "note each trial there, to go on after a crash",
	  set_string, FIELD(campaign.journal) },
	{ "only", 0, OPTS_FAIL, "ID", "repeat one trial, and show its output",
	  set_trial, FIELD(campaign.only), "the id of a trial or its start, such as 7f3a" },
	{ "trials", 0, OPTS_FAIL, "N", "run at most N",
	  set_u32, FIELD(campaign.trials), "a number above 0", 1, UINT32_MAX },
	{ "faults", 0, OPTS_FAIL, "N", "in one trial, for paths that a fault reveals: 2",
	  set_u32, FIELD(campaign.faults), "a number from 1 to 4", 1, KS_MAX_FAULTS },
	{ "timeout", 0, OPTS_FAIL, "TIME", "a run that takes longer has hung",
	  set_period, FIELD(campaign.timeout_ns), "a time such as 10s or 500ms" },
	{ "nth", 0, OPTS_FAIL, "N", "fail only this call of FUNCTION",
	  set_u32, FIELD(campaign.nth), "a number above 0", 1, INT_MAX },
	{ "indirect", 0, OPTS_LEAKS, NULL, "with what the kernel allocates for the module",
	  set_flag, FIELD(indirect) },
	{ "fail-on-leak", 0, OPTS_LEAKS, NULL, "exit with 3 for a leak, or 4 if unsure",
	  set_flag, FIELD(fail_on_leak) },
	{ "existing", 0, OPTS_EXISTING, NULL, "add the tasks that are inside already",
	  set_flag, FIELD(existing) },
	{ "state", 0, OPTS_EXISTING, "LETTERS", "with no PATTERN: tasks in these states, not D",
	  set_states, FIELD(states), "letters of task states, such as D or D,S: any of D S I T t P" },
	{ "view", 0, OPTS_VIEW, "NAME", "trace, count, tree, why or inflight",
	  set_enum, FIELD(view), "trace, count, tree, why or inflight" },
	{ "no-rerun", 0, OPTS_VIEW, NULL, "--view why: leave out the second run",
	  set_flag, FIELD(no_rerun) },
	{ "tree", 0, OPTS_TREE, NULL, "save each call with all that it called",
	  set_flag, FIELD(tree) },
	{ "all", 0, OPTS_ALL, NULL, "fold nothing, and leave nothing out", set_flag, FIELD(all) },
	{ "verbose", 'v', OPTS_VERBOSE, NULL, "why: give the whole answer, and list other failures",
	  set_flag, FIELD(verbose) },
	{ "rerun", 0, OPTS_RERUN, NULL, "trace again, to see the test and its operands",
	  set_flag, FIELD(rerun) },
	{ "source", 0, OPTS_RERUN, "DIR", "the kernel's source; implies --lines",
	  set_string, FIELD(source) },
	{ "max-depth", 0, OPTS_MAX_DEPTH, "N", "show N levels of a tree's callees",
	  set_u32, FIELD(max_depth), "a number from 1 to 1024", 1, 1024 },
	{ "names", 0, OPTS_LIST, NULL, "print only names, unchecked; needs no root",
	  set_flag, FIELD(names) },
	{ "exclude", 'x', OPTS_SELECT, "PATTERN", "leave these functions out",
	  add_string, FIELD(probe.excludes), "patterns", .list = true },
	{ "from", 0, OPTS_SELECT, "FILE", "read patterns from FILE, or - for stdin",
	  add_patterns_from, FIELD(operands) },
	{ "module-file", 0, OPTS_SELECT | OPTS_LINES, "FILE", "a .ko yet to be loaded, or for --lines",
	  add_file, FIELD(modules.paths), "a file that can be read" },
	{ "errors", 'e', OPTS_OUTCOME, NULL, "keep only calls that fail",
	  set_flag, FIELD(filter.errors) },
	{ "errno", 0, OPTS_OUTCOME | OPTS_FAIL, "LIST", "only these failures: ENOENT,13,NULL",
	  add_outcome, FIELD(filter), "names or numbers of errors, such as ENOENT,13,NULL (at most 64)",
	  .list = true },
	{ "min-time", 0, OPTS_MIN_TIME, "TIME", "keep only calls this long: 5ms",
	  set_time, FIELD(filter.min_ns), "a time with its unit, such as 5ms or 200us" },
	{ "where", 0, OPTS_WHERE, "CONDITION", "keep only calls that meet it: 'count > 8'",
	  add_condition, FIELD(probe.where) },
	{ "pid", 'p', OPTS_TASK, "LIST", "keep only these processes",
	  add_pid, FIELD(filter), "at most 64 ids of processes", .list = true },
	{ "follow", 0, OPTS_LIVE_TASK, NULL, "and the children that they fork",
	  set_flag, FIELD(filter.follow) },
	{ "comm", 0, OPTS_TASK, "GLOB", "keep only tasks of this name",
	  set_comm, FIELD(filter.comm), "a glob, with ? for a quote or line break" },
	{ "cgroup", 0, OPTS_LIVE_TASK, "PATH", "keep only tasks in or below this cgroup",
	  set_quotable, FIELD(filter.cgroup), "a path with no quote or line break" },
	{ "system-wide", 0, OPTS_COMMAND, NULL, "trace all tasks, not just COMMAND",
	  set_flag, FIELD(session.system_wide) },
	{ "user", 0, OPTS_COMMAND, "NAME", "as root: run COMMAND as this user",
	  set_user, FIELD(session.command.user), "the name or number of a user" },
	{ "args", 'a', OPTS_ARGS, NULL, "save arguments and strings at entry",
	  set_flag, FIELD(probe.args) },
	{ "arg", 0, OPTS_ARGS, "EXPR", "save this too: 'file->f_inode->i_ino'",
	  add_expression, FIELD(probe.expressions), .list = true },
	{ "arg-types", 0, OPTS_ARGS, "LIST", "the same, with these types: int,ustr",
	  set_arg_types, FIELD(probe.arg_types), "at most 8 types such as int,ustr,ptr,u64" },
	{ "user-stack", 'u', OPTS_USER, NULL, "continue each stack into the program",
	  set_flag, FIELD(session.channel.user_stacks) },
	{ "user-copy", 0, OPTS_USER, "SIZE", "the same, copying this much of it: 64K",
	  set_user_size, FIELD(session.channel.user_kb), "a size from 1K to 256K", 1, KS_USER_KB_MAX },
	{ "user-buffer", 0, OPTS_USER, "SIZE", "the same, with this buffer for copies: 64M",
	  set_user_size, FIELD(session.channel.user_buffer_kb), "a size from 8K to 1G", 8, 1 << 20 },
	{ "ret", 0, OPTS_PROBE, "TYPE", "read the value as int, long, ptr, bool, u32...",
	  set_ret, FIELD(probe.ret), "auto, void, bool, ptr, int, long, or s8 to u64" },
	{ "duration", 'd', OPTS_DURATION, "TIME", "stop after this long: 10s",
	  set_period, FIELD(session.live.duration_ns), "a time such as 10s or 500ms" },
	{ "limit", 'n', OPTS_LIMIT, "N", "show at most N",
	  set_u64, FIELD(limit), "a number above 0", 1, UINT64_MAX },
	{ "interval", 0, OPTS_INTERVAL, "TIME", "print again this often",
	  set_period, FIELD(session.live.tick_ns), "a time such as 10s or 500ms" },
	{ "output", 'o', OPTS_OUTPUT, "FILE", "write to FILE", set_output, FIELD(output.path) },
	{ "record", 0, OPTS_RECORD, "FILE", "also save a recording, for 'report'",
	  set_record, FIELD(record.path), "the name of a file" },
	{ "format", 'f', OPTS_TIMELINE, "NAME", "text, json, perfetto, or totals as folded, svg or pprof",
	  set_format, FIELD(output.format), "text, json, perfetto, folded, svg or pprof" },
	{ "format", 'f', OPTS_TOTALS, "NAME", "text, json, or totals as folded, svg or pprof",
	  set_format, FIELD(output.format), "text, json, folded, svg or pprof" },
	{ "format", 'f', OPTS_FAIL, "NAME", "text, json or junit",
	  set_report, FIELD(output.format), "text, json or junit" },
	{ "format", 'f', OPTS_FORMAT, "NAME", "text or json",
	  set_format, FIELD(output.format), "text or json" },
	{ "color", 0, OPTS_FORMAT, "WHEN", "auto, always or never",
	  set_enum, FIELD(output.color), "auto, always or never" },
	{ "by", 0, OPTS_BY, "EXPR", "split the totals by it, or by comm, pid or ret",
	  add_expression, FIELD(probe.by), .list = true },
	{ "weight", 0, OPTS_TOTALS, "calls|time", "what a stack is weighed by",
	  set_weight, FIELD(output.weight), "calls or time" },
	{ "lines", 'l', OPTS_LINES, NULL, "add file:line and inlined functions",
	  set_flag, FIELD(lines.enabled) },
	{ "vmlinux", 0, OPTS_SELECT | OPTS_LINES, "PATH", "debug information; implies any --lines",
	  set_string, FIELD(lines.vmlinux) },
	{ "maxactive", 0, OPTS_PROBE, "N", "calls of one function open at once",
	  set_u32, FIELD(probe.maxactive), "a number from 1 to 65536", 1, 65536 },
	{ "depth", 0, OPTS_PROBE, "N|full", "keep the innermost N frames, 0 to 127",
	  set_depth, FIELD(probe.depth), "full, or a number from 0 to 127", 0, KS_MAX_FRAMES },
	{ "buffer", 0, OPTS_PROBE, "SIZE", "the kernel's buffer for each CPU: 32M",
	  set_size, FIELD(session.channel.buffer_kb), "a size from 8K to 1G", 8, 1 << 20 },
	{ "tree-size", 0, OPTS_TREE_SIZE, "SIZE", "cut a tree here; 40M holds a million calls",
	  set_size, FIELD(tree_kb), "a size from 4K to 512M", 4, 1 << 19 },
	{ "stacks", 0, OPTS_PROBE, "N", "distinct stacks in the kernel's table",
	  set_u32, FIELD(session.channel.stacks), "a number from 1 to 1048576", 1, 1 << 20 },
	{ "memory", 0, OPTS_PROBE | OPTS_VIEW | OPTS_TOTALS, "SIZE", "the most that the tool itself may grow by",
	  set_size, FIELD(memory_kb), "a size from 1M to 1024G", 1 << 10, 1 << 30 },
	{ "max-cpu", 0, OPTS_PROBE, "PERCENT", "stop if the probes take more of a CPU for 5 s",
	  set_u32, FIELD(session.channel.max_cpu), "a number from 1 to 100", 1, 100 },
	{ "attach", 0, OPTS_PROBE, "HOW", "auto, kretprobe or shared",
	  set_word, FIELD(session.channel.attach), "auto, kretprobe or shared" },
	{ "unwinder", 0, OPTS_PROBE, "NAME", "auto, kernel or verify",
	  set_word, FIELD(session.channel.unwinder), "auto, kernel or verify" },
	{ .name = "help", .letter = 'h', .help = "show this help" },
	{}
};
