// SPDX-License-Identifier: GPL-2.0
/* A step is written as a field, whose name is the verb and the kind. */

#include <linux/kernel.h>
#include <linux/string.h>

#include "link.h"

static const char *const verbs[KS_NR_LINK_VERBS] = {
	"if", "interrupt", "keep", "watch", "give", "claim", "free", "take", "run", "hold", "release",
};

static const char *const kinds[KS_NR_LINK_KINDS] = { KS_LINK_NAMES };

/* Gives @nr if it is none of them. */
static __u8 index_of(const char *const *words, __u8 nr, const char *text, size_t len)
{
	__u8 index = 0;

	while (index < nr && (strncmp(words[index], text, len) != 0 || words[index][len]))
		index++;
	return index;
}

static bool kind_fits(const struct ks_link_step *step)
{
	if (step->verb < KS_DO_GIVE)
		return !step->kind;
	if (step->verb >= KS_DO_HOLD)
		return step->kind == KS_LINK_MUTEX || step->kind == KS_LINK_RWSEM;
	return step->kind && step->kind < KS_LINK_WAKE;
}

static int parse_step(struct ks_link_step *step, const struct ks_field *field, struct ks_error *err)
{
	size_t len = strcspn(field->name, ".=, \t");

	*step = (struct ks_link_step){ field->fetch, index_of(verbs, KS_NR_LINK_VERBS, field->name, len) };
	if (len < field->name_len)
		step->kind = index_of(kinds, KS_NR_LINK_KINDS, field->name + len + 1,
				      field->name_len - len - 1);
	if (step->verb == KS_NR_LINK_VERBS || !kind_fits(step))
		return ks_fail(err, -EINVAL, "'%.*s' is no step of a link", (int)field->name_len,
			       field->name);
	if (!ks_fetch_is_number(&step->fetch) || step->fetch.source > KS_SOURCE_ARG)
		return ks_fail(err, -EINVAL, "'%.*s' takes a number, or one that an argument leads to",
			       (int)field->name_len, field->name);
	return 0;
}

/**
 * ks_link_parse() - parse a link setting
 * @steps: the result; or NULL, to check and count them
 * @text: what was written
 * @err: why it failed
 *
 * Context: Any.
 * Return: their number, -EINVAL or -E2BIG.
 */
int ks_link_parse(struct ks_link_step *steps, const char *text, struct ks_error *err)
{
	struct ks_field fields[KS_LINK_MAX_STEPS];
	int nr = ks_fields_parse(NULL, text, err);

	if (nr > KS_LINK_MAX_STEPS)
		return ks_fail(err, -E2BIG, "link takes at most %d steps", KS_LINK_MAX_STEPS);
	if (nr > 0)
		nr = ks_fields_parse(fields, text, err);
	for (int i = 0; i < nr; i++) {
		struct ks_link_step step;
		int ret = parse_step(steps ? &steps[i] : &step, &fields[i], err);

		if (ret)
			return ret;
	}
	return nr;
}
