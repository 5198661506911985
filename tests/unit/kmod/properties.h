/* SPDX-License-Identifier: GPL-2.0 */
/* What holds for any line at all. The seeded test and the fuzzer both check it. */
#ifndef _TEST_PROPERTIES_H
#define _TEST_PROPERTIES_H

#include <linux/string.h>

#include "parse/command.h"

/* Parses a copy of exactly the line's size, so that ASan sees any read past it. */
static int parse_bytes(struct ks_command *cmd, const void *line, size_t len, struct ks_error *err)
{
	char *copy = calloc(1, len + 1);
	struct ks_settings defaults;
	int ret;

	if (!copy)
		abort();
	memcpy(copy, line, len);
	ks_settings_init(&defaults);
	err->reason[0] = '\0';
	ret = ks_command_parse(cmd, copy, len, &defaults, err);
	free(copy);
	return ret;
}

/* The handler indexes, shifts and copies by these numbers without looking at them again. */
static bool is_safe_operand(const struct ks_operand *operand)
{
	if (operand->reg > KS_NO_REG || operand->index > KS_NO_REG)
		return false;
	if (operand->kind == KS_OPERAND_REGISTER && operand->reg == KS_NO_REG)
		return false;
	return operand->kind == KS_OPERAND_NONE ||
	       (operand->size && operand->shift + 8 * operand->size <= 64);
}

/* Gives the property that @line breaks, or NULL. */
static const char *broken_property(const void *line, size_t len, bool *accepted)
{
	static char text[8 * KS_LINE_MAX] = "set";
	struct ks_command cmd, again;
	struct ks_settings defaults;
	struct ks_error err;
	int ret;

	/* A member leaves the keys that are not on its line as they were. */
	ks_settings_init(&defaults);
	cmd.settings = defaults;
	ret = parse_bytes(&cmd, line, len, &err);
	*accepted = !ret;
	if (ret)
		return (ret == -EINVAL || ret == -E2BIG) && err.reason[0] ?
		       NULL : "a refusal has a known error and a reason";

	if (ks_settings_diff(&cmd.settings, &defaults) & ~cmd.given)
		return "only the keys on the line change";

	len = 3 + ks_settings_format(&cmd.settings, KS_KEYS_ALL, text + 3, sizeof(text) - 3);
	if (parse_bytes(&again, text, len, &err) || ks_settings_diff(&cmd.settings, &again.settings))
		return "printed settings read back the same";

	for (size_t i = 0; cmd.verb == KS_VERB_BRANCH && i < KS_MAX_OPERANDS; i++)
		if (!is_safe_operand(&cmd.operands[i]))
			return "an operand lies within a register or a word";

	if (cmd.verb != KS_VERB_NONE && cmd.verb < KS_VERB_SET &&
	    (ks_spec_name_parse(&again.spec, cmd.spec.text, &err) ||
	     !ks_spec_name_equal(&cmd.spec, &again.spec)))
		return "a printed spec reads back the same";
	return NULL;
}

#endif
