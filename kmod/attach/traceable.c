// SPDX-License-Identifier: GPL-2.0
/*
 * The one exported way to ask ftrace is to set a filter, which is slow, and fails as a
 * whole if one address has no site. So the instructions are looked at first, and ftrace
 * is asked about many likely functions at once.
 */

#include <linux/ftrace.h>
#include <linux/sched.h>
#include <linux/uaccess.h>

#include "traceable.h"

#define BATCH	64

static noinline_for_stack int all_have_sites(unsigned long *addrs, size_t nr)
{
	struct ftrace_ops ops = {};
	int ret = ftrace_set_filter_ips(&ops, addrs, nr, 0, 0);

	ftrace_free_filter(&ops);
	return ret;
}

#ifdef CONFIG_X86_64

#define ENDBR_SIZE	4
#define INT3		0xcc

/* A site is a call or a no-op of five bytes, or a breakpoint while it is being patched. */
static bool looks_like_site(unsigned long addr)
{
	static const u8 nop[] = { 0x0f, 0x1f, 0x44, 0x00, 0x00 };
	u8 code[sizeof(nop)];

	if (copy_from_kernel_nofault(code, (const void *)addr, sizeof(code)))
		return false;
	/* Some kernels jump from there to a BPF trampoline. */
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_JMP) && code[0] == 0xe9)
		return true;
	return code[0] == 0xe8 || code[0] == INT3 || !memcmp(code, nop, sizeof(nop));
}

/**
 * ks_traceable_site() - where a function's ftrace site is, if it has one
 * @function: its address
 *
 * Context: any.
 * Return: the address that ftrace gives a callback.
 */
unsigned long ks_traceable_site(unsigned long function)
{
	if (IS_ENABLED(CONFIG_X86_KERNEL_IBT) && !looks_like_site(function))
		return function + ENDBR_SIZE;
	return function;
}

/* Given a function's start, ftrace would also accept a site further down in it. */
static unsigned long address_to_ask(unsigned long function)
{
	unsigned long site = ks_traceable_site(function);
	u8 first;

	if (!looks_like_site(site) || get_kernel_nofault(first, (const u8 *)site))
		return 0;
	/* A linker's symbol can name the last byte of the padding before a function. */
	if (first == INT3 && all_have_sites(&site, 1) == -EINVAL)
		return 0;
	return site + 1;
}

#else

static unsigned long address_to_ask(unsigned long function)
{
	return function;
}

#endif /* CONFIG_X86_64 */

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
