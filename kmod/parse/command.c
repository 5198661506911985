// SPDX-License-Identifier: GPL-2.0
/* Turns one line into a struct ks_command. */

#include <linux/kernel.h>
#include <linux/string.h>

#include "command.h"

static const char *const verbs[KS_NR_VERBS] = {
	[KS_VERB_NONE] = "",
	[KS_VERB_ADD] = "add",
	[KS_VERB_CHECK] = "check",
	[KS_VERB_DEL] = "del",
	[KS_VERB_ENABLE] = "enable",
	[KS_VERB_DISABLE] = "disable",
	[KS_VERB_SET] = "set",
	[KS_VERB_START] = "start",
	[KS_VERB_STOP] = "stop",
	[KS_VERB_CLEAR] = "clear",
	[KS_VERB_DUMP] = "dump",
};

static const char *const dumps[] = {
	[KS_DUMP_STATS] = "stats",
	[KS_DUMP_COUNTS] = "counts",
	[KS_DUMP_INFLIGHT] = "inflight",
};

/* The length of the blank at @text. Editors and web pages leave the invisible ones. */
static size_t blank_len(const char *text)
{
	static const char *const blanks[] = {
		" ", "\t",
		"\xc2\xa0",	/* no-break space */
		"\xe2\x80\x8b",	/* zero-width space */
		"\xef\xbb\xbf",	/* byte order mark */
	};

	for (size_t i = 0; i < ARRAY_SIZE(blanks); i++)
		if (!strncmp(text, blanks[i], strlen(blanks[i])))
			return strlen(blanks[i]);
	return 0;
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

/* As ks_pattern_parse(), but a glob must stay inside one named module. */
int ks_spec_name_parse(struct ks_spec_name *name, const char *text, struct ks_error *err)
{
	int ret = ks_pattern_parse(name, text, err);

	if (ret)
		return ret;
	if (strpbrk(name->module, "*?["))
		return ks_fail(err, -EINVAL, "'%s' does not start with a module's name", text);
	if (name->glob && !name->module[0])
		return ks_fail(err, -EINVAL,
			       "the glob '%s' needs a MODULE: before it; the kretstack tool takes any glob",
			       text);
	return 0;
}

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
	key = ks_settings_set(&cmd->settings, word, value, err);
	if (key < 0)
		return key;
	if (cmd->verb != KS_VERB_SET && (KS_KEYS_CHANNEL & 1U << key))
		return ks_fail(err, -EINVAL, "%s belongs to the whole channel: use 'set'", word);

	cmd->given |= 1U << key;
	cmd->bare = false;
	return 0;
}

static int parse_operand(struct ks_command *cmd, char **line, struct ks_error *err)
{
	char *word;
	int ret;

	if (cmd->verb >= KS_VERB_SET && cmd->verb != KS_VERB_DUMP)
		return 0;

	ret = next_word(line, &word, err);
	if (ret)
		return ret;

	if (cmd->verb == KS_VERB_DUMP) {
		ret = match_string(dumps, ARRAY_SIZE(dumps), word ?: "");
		if (ret < 0)
			return ks_fail(err, -EINVAL, "dump takes stats, counts or inflight");
		cmd->dump = ret;
		return 0;
	}

	if (!word)
		return ks_fail(err, -EINVAL, "%s needs a function", verbs[cmd->verb]);
	return ks_spec_name_parse(&cmd->spec, word, err);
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
 * @defaults: the values of the keys that are not on the line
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
	cmd->settings = *defaults;

	if (memchr(line, '\0', len))
		return ks_fail(err, -EINVAL, "the line has a NUL byte; save it as UTF-8, not UTF-16");

	ret = next_word(&line, &word, err);
	if (ret || !word)
		return ret;

	ret = parse_verb(cmd, word, &line, err);
	while (!ret) {
		ret = next_word(&line, &word, err);
		if (ret || !word)
			break;
		if (cmd->verb != KS_VERB_ADD && cmd->verb != KS_VERB_CHECK &&
		    cmd->verb != KS_VERB_SET)
			return ks_fail(err, -EINVAL, "unexpected '%s' after %s", word,
				       verbs[cmd->verb]);
		ret = parse_setting(cmd, word, err);
	}

	if (!ret && cmd->verb == KS_VERB_SET && !cmd->given)
		return ks_fail(err, -EINVAL, "set needs key=value");
	return ret;
}
