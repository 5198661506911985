// SPDX-License-Identifier: GPL-2.0
/* The parsers that the module and the tool share. They may be called in any context. */

#include <linux/kernel.h>
#include <linux/string.h>
#include <uapi/kretstack_errno.h>

#include "syntax.h"
#include "text.h"

/* What a name can have besides letters, digits and underscores. */
#define MODULE_CHARS	"-"
#define SYMBOL_CHARS	".$"
#define GLOB_CHARS	SYMBOL_CHARS "*?[]!-"

/* Reads "ENOENT", "-enoent", "2", "E600" or "NULL". Gives KS_OUTCOME_OK for anything else. */
u32 ks_failure_parse(const char *text)
{
	static const struct {
		const char *name;
		u32 outcome;
	} aliases[] = { KS_ERRNO_ALIASES };
	u32 outcome;

	if (*text == '-')
		text++;
	if (!kstrtouint(text + (*text == 'E' || *text == 'e'), 10, &outcome))
		return outcome <= KS_MAX_ERRNO ? outcome : KS_OUTCOME_OK;

	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
		if (!strcasecmp(text, aliases[i].name))
			return aliases[i].outcome;

	for (outcome = KS_OUTCOME_NULL; outcome != KS_OUTCOME_OK; outcome--) {
		const char *name = ks_outcome_name((s32)outcome);

		if (name && !strcasecmp(text, name))
			break;
	}
	return outcome;
}

/* Gives an enum ks_type, or -EINVAL. */
int ks_type_parse(const char *text)
{
	static const char *const names[] = { KS_TYPE_NAMES };

	if (ks_is_word(text, "int"))
		return KS_TYPE_S32;
	if (ks_is_word(text, "long"))
		return KS_TYPE_S64;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (ks_is_word(text, names[i]))
			return (int)i;
	return -EINVAL;
}

/* Whether the first @len bytes of @text are a glob, or else a name that may have @chars. */
static bool is_name(const char *text, size_t len, const char *chars)
{
	bool glob = false, name = true;

	for (size_t i = 0; i < len; i++) {
		if (ks_is_word_char(text[i]))
			continue;
		if (!strchr(GLOB_CHARS, text[i]))
			return false;
		glob = glob || strchr("*?[", text[i]);
		name = name && strchr(chars, text[i]);
	}
	return len && (glob || name);
}

/* The kernel spells a module's dashes as underscores. A dash in brackets is a range. */
static void copy_module(char *module, const char *text, size_t len)
{
	bool range = false;

	for (size_t i = 0; i < len; i++) {
		range = text[i] == '[' || (range && text[i] != ']');
		module[i] = (char)(text[i] == '-' && !range ? '_' : text[i]);
	}
	module[len] = '\0';
}

/* Copies what @text has before its colon to @module, which has room for KS_MODULE_LEN bytes. */
int ks_module_name_parse(char *module, const char *text, struct ks_error *err)
{
	size_t len = ks_length_before(text, ':');

	if (!is_name(text, len, MODULE_CHARS) || len >= KS_MODULE_LEN)
		return ks_fail(err, -EINVAL, "'%s' does not start with a module's name", text);
	copy_module(module, text, len);
	return 0;
}

/**
 * ks_pattern_parse() - parse [MODULE:]FUNCTION[@ADDRESS], where either name may be a glob
 * @name: the result
 * @text: what was written
 * @err: why it failed
 *
 * Return: 0, -EINVAL or -E2BIG.
 */
int ks_pattern_parse(struct ks_spec_name *name, const char *text, struct ks_error *err)
{
	const char *function = text;
	size_t len = ks_length_before(text, ':'), size = len + strlen(text + len) + 1;

	name->text[0] = '\0';
	name->module[0] = '\0';
	name->function[0] = '\0';
	name->address = 0;
	if (text[len]) {
		if (ks_module_name_parse(name->module, text, err))
			return -EINVAL;
		function += len + 1;
	}

	len = ks_length_before(function, '@');
	name->glob = ks_is_glob(text);
	if (!is_name(function, len, SYMBOL_CHARS))
		return ks_fail(err, -EINVAL, "'%s' is not [MODULE:]FUNCTION[@ADDRESS]", text);
	if (len >= KS_FUNCTION_LEN || size > KS_SPEC_LEN)
		return ks_fail(err, -E2BIG, "a function's name has at most %d bytes",
			       KS_FUNCTION_LEN - 1);
	if (function[len] && (kstrtou64(function + len + 1, 16, &name->address) || !name->address))
		return ks_fail(err, -EINVAL, "'%s' is not an address in hex", function + len + 1);
	if (name->glob && name->address)
		return ks_fail(err, -EINVAL, "a glob cannot have an address");

	memcpy(name->function, function, len);
	name->function[len] = '\0';
	memcpy(name->text, text, size);
	return 0;
}
