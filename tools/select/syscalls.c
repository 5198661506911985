// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "lib/names.h"
#include "syscalls.h"

#ifdef __aarch64__
#define SYSCALL_PREFIX "__arm64_sys_"
static const char *const abis[] = { SYSCALL_PREFIX, "__arm64_compat_sys_" };
#else
#define SYSCALL_PREFIX "__x64_sys_"
static const char *const abis[] = { SYSCALL_PREFIX, "__ia32_sys_", "__ia32_compat_sys_" };
#endif

/* On x86-64 these are one function if the call has no arguments. The best comes first. */
static const char *const prefixes[] = { SYSCALL_PREFIX, "__ia32_sys_", "__do_sys_" };

static bool may_match_wrapper(const struct pattern *pattern)
{
	size_t literal = strcspn(pattern->function, "*?[");

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (!strncmp(pattern->function, prefixes[i], min_u64(literal, strlen(prefixes[i]))))
			return pattern_matches_module(pattern, NULL);
	return false;
}

/* The system call's name in that of its wrapper, or NULL. */
static const char *call_name(const char *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (!strncmp(function, prefixes[i], strlen(prefixes[i])))
			return strchr(function, '.') ? NULL : function + strlen(prefixes[i]);
	return NULL;
}

static void add_second_name(const struct names *listed, const struct pattern *pattern, const char *call,
			    struct strings *names)
{
	char *name[ARRAY_SIZE(prefixes)];
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		name[i] = xcalloc(1, strlen(prefixes[i]) + strlen(call) + 1);
		stpcpy(stpcpy(name[i], prefixes[i]), call);
		count += names_have(listed, name[i]);
	}
	for (size_t i = 0; count == 1 && i < ARRAY_SIZE(prefixes); i++) {
		if (!pattern_matches(pattern, NULL, name[i]))
			continue;
		if (!names_have(listed, name[i]))
			strings_add(names, name[i]);
		break;
	}
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		free(name[i]);
}

int syscalls_second_names(struct checks *checks, struct channel *channel,
			  const struct pattern *pattern, struct strings *names)
{
	const struct check *wrappers;
	struct names listed = {};

	if (!may_match_wrapper(pattern))
		return 0;
	wrappers = checks_get(checks, VMLINUX, "__[adix]*_sys_*", 0);
	if (checks_run(checks, channel))
		return -1;
	for (size_t i = 0; i < wrappers->count; i++)
		names_intern(&listed, wrappers->matches[i].function);
	for (size_t i = 0; i < wrappers->count; i++) {
		const char *call = call_name(wrappers->matches[i].function);

		if (call)
			add_second_name(&listed, pattern, call, names);
	}
	names_free(&listed);
	return 0;
}

/* The kernel keeps some names for older versions of the calls. */
static const char *kernel_name(const char *call)
{
	static const char *const renamed[][2] = {
		{ "stat", "newstat" }, { "lstat", "newlstat" }, { "fstat", "newfstat" },
		{ "fstatat", "newfstatat" }, { "uname", "newuname" }, { "umount2", "umount" },
		{ "sendfile", "sendfile64" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++)
		if (!strcmp(call, renamed[i][0]))
			return renamed[i][1];
	return call;
}

static struct check *check_wrapper(struct checks *checks, const char *prefix, const char *call)
{
	char *wrapper = xasprintf("%s%s", prefix, kernel_name(call));
	struct check *check = checks_get(checks, VMLINUX, wrapper, 0);

	free(wrapper);
	return check;
}

static bool may_be_call(const char *given)
{
	return *given != '_' && !strpbrk(given, "*?[:@(");
}

int syscalls_resolve(struct channel *channel, const struct strings *given, struct strings *patterns)
{
	struct checks checks = {};
	int ret;

	for (size_t i = 0; i < given->count; i++)
		for (size_t abi = 0; may_be_call(given->items[i]) && abi < ARRAY_SIZE(abis); abi++)
			check_wrapper(&checks, abis[abi], given->items[i]);
	ret = checks_run(&checks, channel);

	for (size_t i = 0; i < given->count; i++) {
		size_t before = patterns->count;

		for (size_t abi = 0; may_be_call(given->items[i]) && abi < ARRAY_SIZE(abis); abi++) {
			const struct check *check = check_wrapper(&checks, abis[abi], given->items[i]);

			if (check->count)
				strings_add(patterns, check->matches->function);
		}
		if (patterns->count == before)
			strings_add(patterns, given->items[i]);
	}
	checks_free(&checks);
	return ret;
}

int functions_add_existing(struct channel *channel, const struct strings *names,
			   struct strings *patterns)
{
	struct checks checks = {};
	int ret;

	for (size_t i = 0; i < names->count; i++)
		checks_get(&checks, VMLINUX, names->items[i], 0);
	ret = checks_run(&checks, channel);
	for (size_t i = 0; i < names->count; i++) {
		const struct check *check = checks_get(&checks, VMLINUX, names->items[i], 0);

		if (check->count)
			strings_add(patterns, check->spec);
	}
	checks_free(&checks);
	return ret;
}

int syscalls_add_all(struct channel *channel, struct strings *patterns, struct strings *excludes)
{
	static const char *const endless[] = { "exit", "exit_group", "sigreturn", "rt_sigreturn" };
	struct strings globs = {};
	int ret;

	for (size_t abi = 0; abi < ARRAY_SIZE(abis); abi++) {
		strings_take(&globs, xasprintf("%s*", abis[abi]));
		for (size_t i = 0; i < ARRAY_SIZE(endless); i++)
			strings_take(excludes, xasprintf("%s%s", abis[abi], endless[i]));
	}
	ret = functions_add_existing(channel, &globs, patterns);
	strings_free(&globs);
	return ret;
}
