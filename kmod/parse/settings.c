// SPDX-License-Identifier: GPL-2.0
/* Parses and prints settings, from one table of keys. */

#include <linux/kernel.h>
#include <linux/string.h>
#include <uapi/kretstack_errno.h>

#include "settings.h"
#include "syntax.h"
#include "test.h"
#include "text.h"

struct output {
	char *dst;
	size_t size;
	size_t len;
};

#define put(out, ...) \
	((out)->len += scnprintf((out)->dst + (out)->len, (out)->size - (out)->len, __VA_ARGS__))

struct key_info;

struct syntax {
	/* @field is zeroed beforehand. */
	int (*parse)(const struct key_info *key, char *text, void *field, struct ks_error *err);
	void (*print)(const struct key_info *key, const void *field, struct output *out);
};

struct key_info {
	const char *name;
	const struct syntax *syntax;
	const char *preset;
	size_t offset;
	size_t size;
	u32 min;
	u32 max;
	const char *const *words;
};

static const char *const type_names[] = { KS_TYPE_NAMES };

/* Cuts the next item from a list. Empty ones, as after a last comma, are skipped. */
static char *next_item(char **list)
{
	while (*list) {
		char *item = *list, *end = item + ks_length_before(item, ',');

		*list = *end ? end + 1 : NULL;
		*end = '\0';
		item = strim(item);
		if (*item)
			return item;
	}
	return NULL;
}

static int parse_number(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	u32 *number = field;

	if (kstrtouint(text, 10, number) || *number < key->min || *number > key->max)
		return ks_fail(err, -EINVAL, "%s takes a number from %u to %u, not '%s'",
			       key->name, key->min, key->max, text);
	return 0;
}

static void print_number(const struct key_info *key, const void *field, struct output *out)
{
	put(out, "%u", *(const u32 *)field);
}

static int parse_depth(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	if (!strcasecmp(text, "full"))
		*(u32 *)field = KS_DEPTH_FULL;
	else if (parse_number(key, text, field, err))
		return ks_fail(err, -EINVAL, "depth takes 'full' or a number from 0 to %u, not '%s'",
			       key->max, text);
	return 0;
}

static void print_depth(const struct key_info *key, const void *field, struct output *out)
{
	if (*(const u32 *)field == KS_DEPTH_FULL)
		put(out, "full");
	else
		print_number(key, field, out);
}

/* Strings are copied at entry, so only an argument can be one. */
static bool takes_word(const struct key_info *key, u32 index)
{
	return key->offset != offsetof(struct ks_settings, ret) || !ks_type_is_string(index);
}

static int parse_word(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	struct output out = { err->reason, KS_REASON_LEN };
	int index = key->words == type_names ? ks_type_parse(text) : -EINVAL;

	for (u32 i = 0; index < 0 && i <= key->max; i++)
		if (ks_is_word(text, key->words[i]))
			index = (int)i;
	if (index >= 0 && takes_word(key, index)) {
		*(u32 *)field = index;
		return 0;
	}

	put(&out, "%s takes one of", key->name);
	for (u32 i = 0; i <= key->max; i++)
		if (takes_word(key, i))
			put(&out, " %s", key->words[i]);
	put(&out, ", not '%s'", text);
	return -EINVAL;
}

static void print_word(const struct key_info *key, const void *field, struct output *out)
{
	put(out, "%s", key->words[*(const u32 *)field]);
}

static int parse_args(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	struct ks_arg_types *args = field;
	char *item;
	u32 type;

	while ((item = next_item(&text))) {
		if (args->nr == KS_MAX_ARGS)
			return ks_fail(err, -E2BIG, "args takes at most %d types", KS_MAX_ARGS);
		if (parse_word(key, item, &type, err))
			return -EINVAL;
		args->types[args->nr++] = type;
	}
	return 0;
}

static void print_args(const struct key_info *key, const void *field, struct output *out)
{
	const struct ks_arg_types *args = field;

	for (u32 i = 0; i < args->nr; i++)
		put(out, "%s%s", i ? "," : "", type_names[args->types[i]]);
}

static void add_outcomes(struct ks_outcomes *set, u32 first, u32 last)
{
	for (u32 i = first; i <= last; i++)
		set->bits[i / 64] |= 1ULL << (i % 64);
}

static int parse_errors(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	bool off = !strcasecmp(text, "off");
	bool empty = true;
	char *item;

	if (off || !strcasecmp(text, "all")) {
		add_outcomes(field, off ? KS_OUTCOME_OK : 1, KS_OUTCOME_NULL);
		return 0;
	}

	while ((item = next_item(&text))) {
		u32 outcome = ks_failure_parse(item);

		if (outcome == KS_OUTCOME_OK)
			return ks_fail(err, -EINVAL,
				       "errors takes all, off, or NULL and errnos by name or from 1 to %d, not '%s'",
				       KS_MAX_ERRNO, item);
		add_outcomes(field, outcome, outcome);
		empty = false;
	}
	return empty ? ks_fail(err, -EINVAL, "errors names no outcome") : 0;
}

static void print_errors(const struct key_info *key, const void *field, struct output *out)
{
	const char *separator = "";
	s32 outcome = 1;

	while (outcome <= KS_OUTCOME_NULL && ks_outcomes_have(field, outcome))
		outcome++;
	if (outcome > KS_OUTCOME_NULL) {
		put(out, "%s", ks_outcomes_have(field, KS_OUTCOME_OK) ? "off" : "all");
		return;
	}

	for (outcome = 1; outcome <= KS_OUTCOME_NULL; outcome++) {
		const char *name = ks_outcome_name(outcome);

		if (!ks_outcomes_have(field, outcome))
			continue;
		if (name)
			put(out, "%s%s", separator, name);
		else
			put(out, "%s%d", separator, outcome);
		separator = ",";
	}
}

static int parse_pids(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	struct ks_pid_list *list = field;
	char *item;

	while ((item = next_item(&text))) {
		if (list->nr == KS_MAX_PIDS)
			return ks_fail(err, -E2BIG, "pid takes at most %d processes", KS_MAX_PIDS);
		if (parse_number(key, item, &list->pids[list->nr++], err))
			return -EINVAL;
	}
	return 0;
}

static void print_pids(const struct key_info *key, const void *field, struct output *out)
{
	const struct ks_pid_list *list = field;

	for (u32 i = 0; i < list->nr; i++)
		put(out, "%s%u", i ? "," : "", list->pids[i]);
}

static int parse_text(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	size_t len = strlen(text);

	if (len >= key->size)
		return ks_fail(err, -E2BIG, "%s takes at most %zu bytes", key->name, key->size - 1);
	for (const char *at = text; *at; at++)
		if (*at == '"' || *at == '\r' || *at == '\n')
			return ks_fail(err, -EINVAL, "%s cannot hold a quote or a line break", key->name);
	memcpy(field, text, len + 1);
	return 0;
}

static int parse_fetch(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	int ret = ks_fields_parse(NULL, text, err);

	return ret < 0 ? ret : parse_text(key, text, field, err);
}

static int parse_where(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	int ret = *text ? ks_tests_parse(NULL, NULL, text, err) : 0;

	return ret < 0 ? ret : parse_text(key, text, field, err);
}

static int parse_link(const struct key_info *key, char *text, void *field, struct ks_error *err)
{
	int ret = ks_link_parse(NULL, text, err);

	return ret < 0 ? ret : parse_text(key, text, field, err);
}

static void print_text(const struct key_info *key, const void *field, struct output *out)
{
	const char *text = field;
	const char *quote = "";

	for (const unsigned char *c = field; *c; c++)
		if (*c <= ' ' || *c > '~' || *c == '#')
			quote = "\"";
	put(out, "%s%s%s", quote, text, quote);
}

static const struct syntax as_number = { parse_number, print_number };
static const struct syntax as_depth = { parse_depth, print_depth };
static const struct syntax as_word = { parse_word, print_word };
static const struct syntax as_args = { parse_args, print_args };
static const struct syntax as_errors = { parse_errors, print_errors };
static const struct syntax as_pids = { parse_pids, print_pids };
static const struct syntax as_text = { parse_text, print_text };
static const struct syntax as_fetch = { parse_fetch, print_text };
static const struct syntax as_where = { parse_where, print_text };
static const struct syntax as_link = { parse_link, print_text };

static const char *const scopes[] = {
	"any", "outer", "inner", "allocate", "release", "root", "callee", "helper", "library", "leaf",
};
static const char *const attachments[] = { "auto", "kretprobe", "shared" };
static const char *const trees[] = { "whole", "failures" };
static const char *const modes[] = { "stream", "count" };
static const char *const unwinders[] = { "auto", "kernel", "verify" };

#define KEY(member, syntax, preset, ...) \
	{ #member, &(syntax), preset, offsetof(struct ks_settings, member), \
	  sizeof_field(struct ks_settings, member), __VA_ARGS__ }

static const struct key_info keys[KS_NR_KEYS] = {
	[KS_KEY_MAXACTIVE] = KEY(maxactive, as_number, "1024", 1, 1 << 18),
	[KS_KEY_DEPTH]	   = KEY(depth, as_depth, "full", 0, KS_MAX_FRAMES),
	[KS_KEY_RET]	   = KEY(ret, as_word, "auto", 0, KS_TYPE_LAST, type_names),
	[KS_KEY_ARGS]	   = KEY(args, as_args, "", 0, KS_TYPE_LAST, type_names),
	[KS_KEY_FETCH]	   = KEY(fetch, as_fetch, ""),
	[KS_KEY_WHERE]	   = KEY(where, as_where, ""),
	[KS_KEY_LINK]	   = KEY(link, as_link, ""),
	[KS_KEY_ERRORS]	   = KEY(errors, as_errors, "off"),
	[KS_KEY_MIN_US]	   = KEY(min_us, as_number, "0", 0, UINT_MAX),
	[KS_KEY_PID]	   = KEY(pid, as_pids, "", 1, INT_MAX),
	[KS_KEY_FOLLOW]	   = KEY(follow, as_number, "0", 0, 1),
	[KS_KEY_COMM]	   = KEY(comm, as_text, ""),
	[KS_KEY_CGROUP]	   = KEY(cgroup, as_text, ""),
	[KS_KEY_EXCLUDE]   = KEY(exclude, as_text, ""),
	[KS_KEY_UNIQUE]	   = KEY(unique, as_number, "0", 0, 1),
	[KS_KEY_SELF]	   = KEY(self, as_number, "0", 0, 1),
	[KS_KEY_SCOPE]	   = KEY(scope, as_word, "any", 0, KS_SCOPE_LEAF, scopes),
	[KS_KEY_ATTACH]	   = KEY(attach, as_word, "auto", 0, KS_ATTACH_SHARED, attachments),
	[KS_KEY_TREE]	   = KEY(tree, as_word, "whole", 0, KS_TREE_FAILURES, trees),
	[KS_KEY_TREE_MAX_KB] = KEY(tree_max_kb, as_number, "4096", 4, 1 << 20),
	[KS_KEY_USER_KB]   = KEY(user_kb, as_number, "0", 0, KS_USER_KB_MAX),
	[KS_KEY_PROCESSES] = KEY(processes, as_number, "0", 0, 1),
	[KS_KEY_FAIL]	   = KEY(fail, as_number, "0", 0, 1),
	[KS_KEY_MODE]	   = KEY(mode, as_word, "stream", 0, KS_MODE_COUNT, modes),
	[KS_KEY_BUFFER_KB] = KEY(buffer_kb, as_number, "1024", 8, 1 << 20),
	[KS_KEY_STACKS]	   = KEY(stacks, as_number, "16384", 1, 1 << 20),
	[KS_KEY_UNWINDER]  = KEY(unwinder, as_word, "auto", 0, KS_UNWINDER_VERIFY, unwinders),
	[KS_KEY_TREE_KB]   = KEY(tree_kb, as_number, "0", 0, 1 << 20),
	[KS_KEY_HOLD_MS]   = KEY(hold_ms, as_number, "0", 0, 10000),
	[KS_KEY_USER_BUFFER_KB] = KEY(user_buffer_kb, as_number, "0", 0, 1 << 20),
	[KS_KEY_MAX_CPU]   = KEY(max_cpu, as_number, "50", 1, 100),
};

static int set_key(struct ks_settings *settings, const struct key_info *key, char *value,
		   struct ks_error *err)
{
	void *field = (char *)settings + key->offset;
	char preset[8];

	if (!*value)
		snprintf(preset, sizeof(preset), "%s", key->preset);
	memset(field, 0, key->size);
	return key->syntax->parse(key, *value ? value : preset, field, err);
}

/**
 * ks_settings_init() - give every key its default
 * @settings: the result
 *
 * Context: any.
 */
void ks_settings_init(struct ks_settings *settings)
{
	struct ks_error err;
	char empty[] = "";

	memset(settings, 0, sizeof(*settings));
	for (int i = 0; i < KS_NR_KEYS; i++)
		set_key(settings, &keys[i], empty, &err);
}

/**
 * ks_settings_set() - set one key
 * @settings: is of no use after a failure, so pass a copy
 * @name: the key
 * @value: is cut up; an empty one is the default
 * @err: why it failed
 *
 * Return: the enum ks_key, or a negative errno.
 */
int ks_settings_set(struct ks_settings *settings, const char *name, char *value,
		    struct ks_error *err)
{
	struct output out = { err->reason, KS_REASON_LEN };

	for (int i = 0; i < KS_NR_KEYS; i++) {
		int ret;

		if (*name != *keys[i].name || strcmp(name, keys[i].name))
			continue;
		ret = set_key(settings, &keys[i], value, err);
		return ret ? ret : i;
	}

	put(&out, "unknown key '%.32s'; the keys are", name);
	for (int i = 0; i < KS_NR_KEYS; i++)
		put(&out, " %s", keys[i].name);
	return -EINVAL;
}

/**
 * ks_settings_diff() - compare two sets of settings
 * @a: one
 * @b: the other
 *
 * Context: any.
 * Return: a bit for each key whose values differ.
 */
u32 ks_settings_diff(const struct ks_settings *a, const struct ks_settings *b)
{
	u32 mask = 0;

	for (int i = 0; i < KS_NR_KEYS; i++)
		if (memcmp((const char *)a + keys[i].offset, (const char *)b + keys[i].offset,
			   keys[i].size))
			mask |= 1U << i;
	return mask;
}

/**
 * ks_settings_key_name() - name a key
 * @key: any
 *
 * Context: any.
 * Return: a constant string.
 */
const char *ks_settings_key_name(enum ks_key key)
{
	return keys[key].name;
}

/**
 * ks_settings_format() - write " key=value" for some keys, as scnprintf() would
 * @settings: the values
 * @mask: a bit for each key
 * @dst: the result
 * @size: its room
 *
 * Context: any.
 * Return: its length.
 */
size_t ks_settings_format(const struct ks_settings *settings, u32 mask, char *dst, size_t size)
{
	struct output out = { dst, size };

	*dst = '\0';
	for (int i = 0; i < KS_NR_KEYS; i++) {
		if (!(mask & 1U << i))
			continue;
		put(&out, " %s=", keys[i].name);
		keys[i].syntax->print(&keys[i], (const char *)settings + keys[i].offset, &out);
	}
	return out.len;
}
