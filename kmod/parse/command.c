// SPDX-License-Identifier: GPL-2.0
/* Turns one line into a struct ks_command. */

#include <linux/kernel.h>
#include <linux/string.h>

#include "command.h"
#include "text.h"

static const char *const verbs[KS_NR_VERBS] = {
	[KS_VERB_NONE] = "",
	[KS_VERB_ADD] = "add",
	[KS_VERB_CHECK] = "check",
	[KS_VERB_DEL] = "del",
	[KS_VERB_ENABLE] = "enable",
	[KS_VERB_DISABLE] = "disable",
	[KS_VERB_MEMBER] = "member",
	[KS_VERB_OMIT] = "omit",
	[KS_VERB_RESUME] = "resume",
	[KS_VERB_SET] = "set",
	[KS_VERB_START] = "start",
	[KS_VERB_STOP] = "stop",
	[KS_VERB_CLEAR] = "clear",
	[KS_VERB_DUMP] = "dump",
	[KS_VERB_BRANCH] = "branch",
	[KS_VERB_ORIGINAL] = "original",
	[KS_VERB_FAULT] = "fault",
};

static const char *const dumps[] = {
	[KS_DUMP_STATS] = "stats",
	[KS_DUMP_COUNTS] = "counts",
	[KS_DUMP_INFLIGHT] = "inflight",
	[KS_DUMP_FUNCTIONS] = "functions",
	[KS_DUMP_MODULES] = "modules",
};

/* The length of the blank at @text. Editors and web pages leave the invisible ones. */
static size_t find_blank(const char *text)
{
	static const char *const blanks[] = {
		" ", "\t",
		"\xc2\xa0",	/* no-break space */
		"\xe2\x80\x8b",	/* zero-width space */
		"\xef\xbb\xbf",	/* byte order mark */
	};

	for (size_t i = 0; i < ARRAY_SIZE(blanks); i++)
		if (*text == *blanks[i] && !strncmp(text, blanks[i], strlen(blanks[i])))
			return strlen(blanks[i]);
	return 0;
}

static inline size_t blank_len(const char *text)
{
	if (*text == ' ')
		return 1;
	return *text & 0x80 || *text == '\t' ? find_blank(text) : 0;
}

/* Neither a blank, a quote nor the start of a comment. */
static inline bool is_plain(char c)
{
	return c > '#' && c <= '~';
}

/* Cuts the next word from @line, without its quotes. It is NULL at the end. */
static int next_word(char **line, char **word, struct ks_error *err)
{
	char *in = *line, *out;
	bool quoted = false;

	while (blank_len(in))
		in += blank_len(in);
	*word = *in && *in != '#' ? in : NULL;
	if (!*word)
		return 0;

	while (is_plain(*in))
		in++;
	for (out = in; *in && (quoted || !(blank_len(in) || *in == '#')); in++) {
		if (*in == '"')
			quoted = !quoted;
		else
			*out++ = *in;
	}
	if (quoted)
		return ks_fail(err, -EINVAL, "a quote is not closed");

	if (*in == '#')
		*in = '\0';
	*line = in + blank_len(in);
	*out = '\0';
	return 0;
}

static int check_set_name(const char *text, struct ks_error *err)
{
	size_t len = *text == '%';

	while (ks_is_word_char(text[len]) && (text[len] < 'A' || text[len] > 'Z'))
		len++;
	if (*text != '%' || text[len] || len < 2 || len >= KS_SET_LEN)
		return ks_fail(err, -EINVAL,
			       "a set's name is %% and up to %d small letters, digits or _, not '%s'",
			       KS_SET_LEN - 2, text);
	return 0;
}

/**
 * ks_spec_name_parse() - parse a pattern, or the name of a set, which counts as a glob
 * @name: the result
 * @text: what was written
 * @err: why it failed
 *
 * Context: any.
 * Return: 0, -EINVAL or -E2BIG.
 */
int ks_spec_name_parse(struct ks_spec_name *name, const char *text, struct ks_error *err)
{
	if (*text != '%')
		return ks_pattern_parse(name, text, err);
	if (check_set_name(text, err))
		return -EINVAL;

	*name = (struct ks_spec_name){ .glob = true };
	memcpy(name->text, text, strlen(text));
	memcpy(name->function, text, strlen(text));
	return 0;
}

/**
 * ks_spec_name_equal() - do two names mean the same spec, however they were written?
 * @a: one
 * @b: the other
 *
 * Context: any.
 * Return: true if so.
 */
bool ks_spec_name_equal(const struct ks_spec_name *a, const struct ks_spec_name *b)
{
	return a->address == b->address && !strcmp(a->function, b->function) &&
	       !strcmp(a->module, b->module);
}

static int parse_setting(struct ks_command *cmd, char *word, struct ks_error *err)
{
	char *value = strchr(word, '=');
	int key;

	if (!value && cmd->bare)
		return ks_fail(err, -EINVAL,
			       "unknown command '%s'; try add, del, enable, disable, set, start, stop or clear",
			       cmd->spec.text);
	if (!value)
		return ks_fail(err, -EINVAL, "'%s' is not key=value", word);

	*value++ = '\0';
	if (*word == 'b' && !strcmp(word, "branches"))
		return ks_fail(err, -EINVAL,
			       "branches is not a key: write a line 'branch [MODULE:]ADDRESS [OPERAND [OPERAND]]' for each instruction");
	key = ks_settings_set(&cmd->settings, word, value, err);
	if (key < 0)
		return key;
	if (cmd->verb != KS_VERB_SET && (KS_KEYS_CHANNEL & 1U << key))
		return ks_fail(err, -EINVAL, "%s belongs to the whole channel: use 'set'", word);
	if (cmd->verb == KS_VERB_MEMBER && !(KS_KEYS_MEMBER & 1U << key))
		return ks_fail(err, -EINVAL,
			       "a member takes only ret, args, fetch, where and link: give %s to 'add'", word);

	cmd->given |= 1U << key;
	cmd->bare = false;
	return 0;
}

static int parse_member(struct ks_command *cmd, const char *set, char **line, struct ks_error *err)
{
	char *word;

	if (check_set_name(set, err) || next_word(line, &word, err))
		return -EINVAL;
	if (!word)
		return ks_fail(err, -EINVAL, "%s needs a function after %s", verbs[cmd->verb], set);

	memcpy(cmd->set, set, strlen(set) + 1);
	return ks_pattern_parse(&cmd->spec, word, err);
}

static int parse_branch(struct ks_command *cmd, const char *address, char **line,
			struct ks_error *err)
{
	char *word;

	if (ks_code_address_parse(&cmd->at, address, err))
		return -EINVAL;
	for (size_t i = 0; i < KS_MAX_OPERANDS; i++)
		if (next_word(line, &word, err) ||
		    ks_operand_parse(&cmd->operands[i], word ? word : "-", err))
			return -EINVAL;
	return 0;
}

static int parse_original(struct ks_command *cmd, const char *address, char **line,
			  struct ks_error *err)
{
	char *word;

	cmd->size = 0;
	if (ks_code_address_parse(&cmd->at, address, err) || next_word(line, &word, err))
		return -EINVAL;
	if (word && (kstrtouint(word, 10, &cmd->size) || !cmd->size ||
		     cmd->at.address + cmd->size - 1 < cmd->at.address))
		return ks_fail(err, -EINVAL, "'%.64s' is not the size of code at that address", word);
	return 0;
}

static int parse_faults(struct ks_command *cmd, char *word, char **line, struct ks_error *err)
{
	for (cmd->nr_faults = 0; word; cmd->nr_faults++) {
		if (cmd->nr_faults == KS_MAX_FAULTS)
			return ks_fail(err, -E2BIG, "fault takes at most %d steps", KS_MAX_FAULTS);
		if (ks_fault_step_parse(&cmd->faults[cmd->nr_faults], word, err) || next_word(line, &word, err))
			return -EINVAL;
	}
	return 0;
}

static int parse_operand(struct ks_command *cmd, char **line, struct ks_error *err)
{
	char *word;
	int ret;

	if (cmd->verb >= KS_VERB_SET && cmd->verb < KS_VERB_DUMP)
		return 0;

	ret = next_word(line, &word, err);
	if (ret)
		return ret;

	switch (cmd->verb) {
	case KS_VERB_DUMP:
		ret = match_string(dumps, ARRAY_SIZE(dumps), word ? word : "");
		if (ret < 0)
			return ks_fail(err, -EINVAL,
				       "dump takes stats, counts, inflight, functions or modules");
		cmd->dump = ret;
		return 0;
	case KS_VERB_MEMBER:
	case KS_VERB_OMIT:
		return parse_member(cmd, word ? word : "", line, err);
	case KS_VERB_BRANCH:
		return parse_branch(cmd, word ? word : "", line, err);
	case KS_VERB_ORIGINAL:
		return parse_original(cmd, word ? word : "", line, err);
	case KS_VERB_FAULT:
		return parse_faults(cmd, word, line, err);
	default:
		if (!word)
			return ks_fail(err, -EINVAL, "%s needs a %s", verbs[cmd->verb],
				       cmd->verb == KS_VERB_RESUME ? "module" : "function");
		return ks_spec_name_parse(&cmd->spec, word, err);
	}
}

static int parse_verb(struct ks_command *cmd, const char *word, char **line, struct ks_error *err)
{
	int verb = match_string(verbs, KS_NR_VERBS, word);

	cmd->bare = verb <= KS_VERB_NONE;
	cmd->verb = cmd->bare ? KS_VERB_ADD : verb;
	if (!cmd->bare)
		return parse_operand(cmd, line, err);
	if (strchr(word, '='))
		return ks_fail(err, -EINVAL, "a setting needs a command, as in 'set %s'", word);
	return ks_spec_name_parse(&cmd->spec, word, err);
}

/**
 * ks_command_parse() - parse one line
 * @cmd: the result; only its verb is set after a failure
 * @line: without its line break, and with a NUL after it; is cut up
 * @len: its length
 * @defaults: the values of the keys that are not on the line. A member has only those that are.
 * @err: why it failed
 *
 * Return: 0, -EINVAL or -E2BIG.
 */
int ks_command_parse(struct ks_command *cmd, char *line, size_t len,
		     const struct ks_settings *defaults, struct ks_error *err)
{
	char *word;
	int ret;

	cmd->verb = KS_VERB_NONE;
	cmd->given = 0;

	if (memchr(line, '\0', len))
		return ks_fail(err, -EINVAL, "the line has a NUL byte; save it as UTF-8, not UTF-16");

	ret = next_word(&line, &word, err);
	if (!ret && word)
		ret = parse_verb(cmd, word, &line, err);
	/* They take several kilobytes, and a set can have a member for every function. */
	if (cmd->verb != KS_VERB_MEMBER)
		cmd->settings = *defaults;
	while (!ret && word) {
		ret = next_word(&line, &word, err);
		if (ret || !word)
			break;
		if (cmd->verb != KS_VERB_ADD && cmd->verb != KS_VERB_CHECK &&
		    cmd->verb != KS_VERB_SET && cmd->verb != KS_VERB_MEMBER)
			return ks_fail(err, -EINVAL, "unexpected '%s' after %s", word,
				       verbs[cmd->verb]);
		ret = parse_setting(cmd, word, err);
	}

	if (!ret && cmd->verb == KS_VERB_SET && !cmd->given)
		return ks_fail(err, -EINVAL, "set needs key=value");
	return ret;
}
