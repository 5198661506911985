// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "headroom.h"
#include "util.h"

#define UNLIMITED UINT64_MAX

/* The files of the memory controller, in one version of cgroups. */
struct controller {
	const char *marker;		/* what precedes the path in /proc/self/cgroup */
	const char *mount;
	const char *limits[2];
	const char *usage;
	const char *page_cache[2];	/* keys of memory.stat */
};

static const struct controller controllers[] = {
	{ "::", "/sys/fs/cgroup", { "memory.max", "memory.high" }, "memory.current",
	  { "inactive_file", "active_file" } },
	{ ":memory:", "/sys/fs/cgroup/memory", { "memory.limit_in_bytes" }, "memory.usage_in_bytes",
	  { "total_inactive_file", "total_active_file" } },
};

/* The number on the line that starts with @key, which may be empty; or else @fallback. */
static uint64_t read_number(const char *directory, const char *name, const char *key,
			    uint64_t fallback)
{
	char *path = xasprintf("%s/%s", directory, name);
	FILE *file = fopen(path, "re");
	uint64_t number = fallback;
	char line[256];

	free(path);
	while (file && fgets(line, sizeof(line), file)) {
		const char *value;

		if (strncmp(line, key, strlen(key)) != 0)
			continue;
		value = line + strlen(key);
		value += strspn(value, " \t");
		if (isdigit((unsigned char)*value))
			number = strtoull(value, NULL, 10) * (strstr(value, "kB") ? 1024 : 1);
	}
	if (file)
		fclose(file);
	return number;
}

static uint64_t left_of(uint64_t limit, uint64_t used)
{
	return limit == UNLIMITED ? UNLIMITED : limit - min_u64(limit, used);
}

static uint64_t left_in_cgroup(const struct controller *controller, const char *directory)
{
	uint64_t limit = UNLIMITED, used = read_number(directory, controller->usage, "", 0);

	for (size_t i = 0; i < ARRAY_SIZE(controller->limits) && controller->limits[i]; i++)
		limit = min_u64(limit, read_number(directory, controller->limits[i], "", UNLIMITED));
	/* The kernel gives up cached files before it kills. */
	for (size_t i = 0; limit != UNLIMITED && i < ARRAY_SIZE(controller->page_cache); i++)
		used = left_of(used, read_number(directory, "memory.stat", controller->page_cache[i], 0));
	return left_of(limit, used);
}

/* The limit of each ancestor holds too. */
static uint64_t left_in_hierarchy(const struct controller *controller, const char *path)
{
	char *directory = xasprintf("%s%.*s", controller->mount, (int)strcspn(path, "\n"), path);
	uint64_t left = UNLIMITED;

	while (strlen(directory) >= strlen(controller->mount)) {
		left = min_u64(left, left_in_cgroup(controller, directory));
		*strrchr(directory, '/') = '\0';
	}
	free(directory);
	return left;
}

static uint64_t left_in_cgroups(void)
{
	FILE *file = fopen("/proc/self/cgroup", "re");
	uint64_t left = UNLIMITED;
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return left;
	while (getline(&line, &size, file) > 0) {
		const char *rest = line + strcspn(line, ":");

		for (size_t i = 0; i < ARRAY_SIZE(controllers); i++) {
			size_t length = strlen(controllers[i].marker);

			if (!strncmp(rest, controllers[i].marker, length))
				left = min_u64(left, left_in_hierarchy(&controllers[i], rest + length));
		}
	}
	free(line);
	fclose(file);
	return left;
}

static uint64_t left_in_rlimit(int resource, const char *usage_key)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit) || limit.rlim_cur == RLIM_INFINITY)
		return UNLIMITED;
	return left_of(limit.rlim_cur, read_number("/proc/self", "status", usage_key, 0));
}

uint64_t memory_available(void)
{
	return read_number("/proc", "meminfo", "MemAvailable:", UNLIMITED);
}

uint64_t memory_headroom(void)
{
	uint64_t left = min_u64(memory_available(), left_in_cgroups());

	left = min_u64(left, left_in_rlimit(RLIMIT_AS, "VmSize:"));
	return min_u64(left, left_in_rlimit(RLIMIT_DATA, "VmData:"));
}
