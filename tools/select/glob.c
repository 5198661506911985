// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "glob.h"
#include "syscalls.h"

static int by_name(const void *left, const void *right)
{
	const struct match *a = *(const struct match *const *)left;
	const struct match *b = *(const struct match *const *)right;
	int order = strcmp(a->function, b->function);

	if (!order)
		order = strcmp(a->module ?: "", b->module ?: "");
	return order ?: compare_numbers(a->address, b->address);
}

static void add_skipped(struct search *search, const struct match *match)
{
	if (!search->optional)
		strings_take(&search->skipped, xasprintf("%s %s", match->function, match->unfit));
}

static bool are_namesakes(const struct match *a, const struct match *b)
{
	return !strcmp(a->function, b->function) && same_module(a, b);
}

/* Adds @count functions that one spec names, which are sorted by module. */
static void add_spec(struct search *search, const struct pattern *pattern,
		     const struct match *const *run, size_t count)
{
	const char *spec = run[0]->function;
	size_t fit = 0;

	if (pattern->module && run[0]->module) {
		strings_take(&search->specs, xasprintf("%s:%s", run[0]->module, spec));
		spec = search->specs.items[search->specs.count - 1];
	}
	for (size_t i = 0; i < count; i++)
		fit += !run[i]->unfit;
	if (!fit)
		add_skipped(search, run[0]);
	for (size_t i = 0; i < count; i++) {
		struct match *added = run[i]->unfit ? NULL : search_add(search, run[i], spec, fit);

		if (!added)
			continue;
		added->ambiguous = false;
		added->has_namesake = (i && are_namesakes(run[i - 1], run[i])) ||
				      (i + 1 < count && are_namesakes(run[i], run[i + 1]));
	}
}

static bool share_spec(const struct pattern *pattern, const struct match *a, const struct match *b)
{
	return pattern->module ? are_namesakes(a, b) : !strcmp(a->function, b->function);
}

static void use_answer(struct search *search, const struct pattern *pattern, struct check *check)
{
	const struct match **shared = NULL;
	size_t count = 0, end;

	for (size_t i = 0; !check->used && i < check->count; i++) {
		const struct match *match = &check->matches[i];

		/* The record of a skipped function does not say whether its name is unique. */
		if (match->ambiguous || match->unfit) {
			shared = xgrow(shared, count, sizeof(*shared));
			shared[count++] = match;
		} else {
			add_spec(search, pattern, &match, 1);
		}
	}
	check->used = true;
	if (count)
		qsort(shared, count, sizeof(*shared), by_name);
	for (size_t first = 0; first < count; first = end) {
		end = first + 1;
		while (end < count && share_spec(pattern, shared[first], shared[end]))
			end++;
		add_spec(search, pattern, shared + first, end - first);
	}
	free(shared);
}

/* The module knows a system call that has no arguments by just one of its three names. */
static int add_second_names(struct search *search, const struct pattern *pattern)
{
	struct strings names = {};
	int ret = syscalls_second_names(&search->checks, search->catalog->channel, pattern, &names);
	int count = 0;

	for (size_t i = 0; i < names.count; i++)
		checks_get(&search->checks, VMLINUX, names.items[i], 0);
	if (!ret)
		ret = checks_run(&search->checks, search->catalog->channel);
	for (size_t i = 0; !ret && i < names.count; i++) {
		const struct check *check = checks_get(&search->checks, VMLINUX, names.items[i], 0);

		if (check->count == 1) {
			search_add(search, check->matches, check->matches->function, 1);
			count++;
		}
	}
	strings_free(&names);
	return ret ? -1 : count;
}

int search_glob(struct search *search, const struct pattern *pattern)
{
	char *clones = pattern_clones(pattern);
	const char *const globs[2] = { pattern->function, clones };
	struct check *checks[ARRAY_SIZE(globs)];
	size_t nr_globs = clones ? 2 : 1;
	int count;

	for (size_t i = 0; i < nr_globs; i++)
		checks[i] = checks_get(&search->checks, pattern->module, globs[i], 0);
	free(clones);
	if (checks_run(&search->checks, search->catalog->channel))
		return -1;
	count = add_second_names(search, pattern);
	for (size_t i = 0; count >= 0 && i < nr_globs; i++) {
		if (checks[i]->error == EACCES || checks[i]->error == ENOMEM)
			return fail("%s", checks[i]->reason);
		use_answer(search, pattern, checks[i]);
		count += (int)checks[i]->count;
	}
	return count;
}
