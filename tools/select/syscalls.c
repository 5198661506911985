// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "syscalls.h"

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

static int compare(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void add_second_name(void **listed, const struct pattern *pattern, const char *call,
			    struct strings *names)
{
	char *name[ARRAY_SIZE(prefixes)];
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		name[i] = xasprintf("%s%s", prefixes[i], call);
		count += !!tfind(name[i], listed, compare);
	}
	for (size_t i = 0; count == 1 && i < ARRAY_SIZE(prefixes); i++) {
		if (!pattern_matches(pattern, NULL, name[i]))
			continue;
		if (!tfind(name[i], listed, compare))
			strings_add(names, name[i]);
		break;
	}
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		free(name[i]);
}

static void keep_name(void *name UNUSED)
{
}

int syscalls_second_names(struct checks *checks, struct channel *channel,
			  const struct pattern *pattern, struct strings *names)
{
	const struct check *wrappers;
	void *listed = NULL;

	if (!may_match_wrapper(pattern))
		return 0;
	wrappers = checks_get(checks, VMLINUX, "__[adix]*_sys_*", 0);
	if (checks_run(checks, channel))
		return -1;
	for (size_t i = 0; i < wrappers->count; i++)
		xtsearch(wrappers->matches[i].function, &listed, compare);
	for (size_t i = 0; i < wrappers->count; i++) {
		const char *call = call_name(wrappers->matches[i].function);

		if (call)
			add_second_name(&listed, pattern, call, names);
	}
	tdestroy(listed, keep_name);
	return 0;
}

/* To be freed. */
static char *wrapper_of(const char *call)
{
	/* The kernel keeps these names for older versions of the calls. */
	static const char *const renamed[][2] = {
		{ "stat", "newstat" }, { "lstat", "newlstat" }, { "fstat", "newfstat" },
		{ "fstatat", "newfstatat" }, { "uname", "newuname" }, { "umount2", "umount" },
		{ "sendfile", "sendfile64" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++)
		if (!strcmp(call, renamed[i][0]))
			return xasprintf(SYSCALL_PREFIX "%s", renamed[i][1]);
	return xasprintf(SYSCALL_PREFIX "%s", call);
}

int syscalls_resolve(struct channel *channel, const struct strings *given, struct strings *patterns)
{
	struct check **wrappers = xcalloc(given->count, sizeof(*wrappers));
	struct checks checks = {};
	int ret;

	for (size_t i = 0; i < given->count; i++) {
		char *wrapper = wrapper_of(given->items[i]);

		if (!strpbrk(wrapper, "*?[:@(") && *given->items[i] != '_')
			wrappers[i] = checks_get(&checks, VMLINUX, wrapper, 0);
		free(wrapper);
	}
	ret = checks_run(&checks, channel);
	for (size_t i = 0; i < given->count; i++)
		strings_add(patterns, wrappers[i] && wrappers[i]->count ?
				      wrappers[i]->matches->function : given->items[i]);
	checks_free(&checks);
	free(wrappers);
	return ret;
}
