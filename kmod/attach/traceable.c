// SPDX-License-Identifier: GPL-2.0
/*
 * The one exported way to ask ftrace is to set a filter, which is slow, and fails as a
 * whole if one address has no site. So the instructions are looked at first, and ftrace
 * is asked about many likely functions at once.
 */

#include <linux/ftrace.h>
#include <linux/sched.h>

#include "arch/arch.h"
#include "traceable.h"

#define BATCH	64

static noinline_for_stack int all_have_sites(unsigned long *addrs, size_t nr)
{
	struct ftrace_ops ops = {};
	int ret = ftrace_set_filter_ips(&ops, addrs, nr, 0, 0);

	ftrace_free_filter(&ops);
	return ret;
}

/* Gives 0 for a function that surely has no site. */
static unsigned long address_to_ask(unsigned long function)
{
	bool may_be_padding = false;
	unsigned long question = ks_ftrace_question(function, &may_be_padding);
	unsigned long site = may_be_padding ? ks_ftrace_site(function) : 0;

	return site && all_have_sites(&site, 1) == -EINVAL ? 0 : question;
}

/* Sets those of @addrs to 0 that have no site. */
static int bisect(unsigned long *addrs, size_t nr)
{
	int ret = nr ? all_have_sites(addrs, nr) : 0;

	if (ret != -EINVAL)
		return ret;
	if (nr == 1) {
		*addrs = 0;
		return 0;
	}

	ret = bisect(addrs, nr / 2);
	if (ret)
		return ret;
	return bisect(addrs + nr / 2, nr - nr / 2);
}

static int check_batch(unsigned long *functions, size_t nr)
{
	unsigned long addrs[BATCH];
	size_t likely = 0;
	int ret;

	for (size_t i = 0; i < nr; i++) {
		addrs[likely] = functions[i] ? address_to_ask(functions[i]) : 0;
		if (addrs[likely])
			likely++;
		else
			functions[i] = 0;
	}

	ret = bisect(addrs, likely);
	likely = 0;
	for (size_t i = 0; i < nr; i++)
		if (functions[i] && !addrs[likely++])
			functions[i] = 0;
	return ret;
}

/**
 * ks_traceable_check() - find the functions that have no ftrace site at their entry
 * @functions: their addresses, or 0. Those that have none are set to 0.
 * @nr: how many
 *
 * Context: process context.
 * Return: 0, -ENOMEM, or -ENODEV if ftrace has shut itself down.
 */
int ks_traceable_check(unsigned long *functions, size_t nr)
{
	for (size_t first = 0; first < nr; first += BATCH) {
		int ret = check_batch(functions + first, min_t(size_t, nr - first, BATCH));

		if (ret)
			return ret;
		cond_resched();
	}
	return 0;
}
