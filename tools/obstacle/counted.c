// SPDX-License-Identifier: GPL-2.0
/*
 * Limits that the kernel checks in a loop over a hierarchy, of user namespaces or of cgroups.
 * There the test reads no fixed place, so these are found by their clues.
 */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "grounds.h"
#include "sysctls.h"

#define CGROUP_LEVELS 4

static bool numbered_clue(const struct node *call, const char *name, uint64_t index, uint64_t *number)
{
	char clue[32];

	snprintf(clue, sizeof(clue), "%s%" PRIu64, name, index);
	return clue_number(call, clue, number);
}

/* inc_ucount(namespace, uid, type) */
static void find_ucount(struct obstacles *obstacles, const struct inquiry *inquiry, const struct node *call)
{
	int64_t first = inquiry->dictionary ? kernel_offset(inquiry->dictionary, "user_namespace", "ucount_max") : -1;
	uint64_t type = call_argument(call, 2), level, most;
	const struct sysctl *sysctl;

	if (first < 0 || !clue_number(call, "level", &level) || !numbered_clue(call, "max", type, &most))
		return;
	sysctl = sysctl_in(inquiry->sysctls, "struct user_namespace", first + type * sizeof(long));
	if (!sysctl)
		return;
	if (level)
		sysctl = sysctl_of_user_namespace(inquiry->sysctls, sysctl);

	if (!level)
		obstacles_add(obstacles, OBSTACLE_LIMIT, sysctl->name,
			      "it ran into the sysctl %s, which is %" PRIu64, sysctl->name, most);
	/* That is what a new namespace starts with. */
	else if (most >= INT_MAX)
		obstacles_add(obstacles, OBSTACLE_LIMIT, sysctl->name,
			      "it ran into the sysctl %s of a user namespace outside the caller's own",
			      sysctl->name);
	else
		obstacles_add(obstacles, OBSTACLE_LIMIT, sysctl->name,
			      "it ran into the sysctl %s, which is %" PRIu64 " in the caller's user namespace, or else into that of an outer one",
			      sysctl->name, most);
}

/* The path of the cgroup at @level above the task's, as far as its clues reach. To be freed. */
static char *cgroup_path(const struct node *call, unsigned int level)
{
	char *path = xstrdup(""), *longer;

	for (; level < CGROUP_LEVELS; level++) {
		char clue[] = { 'c', 'g', 'r', 'o', 'u', 'p', (char)('0' + level), '\0' };
		char *name = clue_string(call, clue);

		/* The root has an empty name. */
		if (!name || !*name) {
			free(name);
			return path;
		}
		longer = xasprintf("/%s%s", name, path);
		free(name);
		free(path);
		path = longer;
	}
	longer = xasprintf("...%s", path);
	free(path);
	return longer;
}

static void find_pids(struct obstacles *obstacles, const struct node *call)
{
	uint64_t limit, count;

	for (unsigned int level = 0; level < CGROUP_LEVELS; level++) {
		char *path;

		if (!numbered_clue(call, "limit", level, &limit) || !numbered_clue(call, "count", level, &count) ||
		    count < limit)
			continue;
		path = cgroup_path(call, level);
		obstacles_add(obstacles, OBSTACLE_LIMIT, "pids.max",
			      "it ran into pids.max of the cgroup %s, which is %" PRIu64, path, limit);
		free(path);
		return;
	}
	obstacles_add(obstacles, OBSTACLE_LIMIT, "pids.max",
		      "it ran into pids.max of the caller's cgroup, or of one above it");
}

void find_counted_limits(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct node *ucount = grounds_find(grounds, "inc_ucount");
	const struct node *pids = grounds_find(grounds, "pids_can_fork");

	if (ucount && node_failed(ucount))
		find_ucount(obstacles, grounds->inquiry, ucount);
	if (pids && node_failed(pids))
		find_pids(obstacles, pids);
}
