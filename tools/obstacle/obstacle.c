// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "grounds.h"

/* Of a name and of a text, so that both fit in a fact of a recording. */
#define TEXT_MOST 1500

const char *const obstacle_kinds[NR_OBSTACLE_KINDS] = {
	[OBSTACLE_PATH] = "path",
	[OBSTACLE_MOUNT] = "mount",
	[OBSTACLE_CAPABILITY] = "capability",
	[OBSTACLE_POLICY] = "policy",
	[OBSTACLE_SECCOMP] = "seccomp",
	[OBSTACLE_LIMIT] = "limit",
	[OBSTACLE_POSSIBLE_LIMIT] = "possible_limit",
	[OBSTACLE_HOLDER] = "holder",
	[OBSTACLE_MAPPING] = "mapping",
	[OBSTACLE_SPACE] = "space",
	[OBSTACLE_UNMAPPED_ID] = "unmapped_id",
	[OBSTACLE_EARLIER] = "earlier",
	[OBSTACLE_DEVICE] = "device",
};

static char *one_line(const char *text)
{
	char *line = xstrndup(text, TEXT_MOST);

	for (char *at = line; (at = strchr(at, '\n'));)
		*at = '?';
	return line;
}

void obstacles_add(struct obstacles *obstacles, enum obstacle_kind kind, const char *name,
		   const char *format, ...)
{
	struct obstacle new = { .kind = kind };
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	new.text = one_line(text);
	free(text);
	for (size_t i = 0; i < obstacles->count; i++) {
		if (!strcmp(obstacles->items[i].text, new.text)) {
			free(new.text);
			return;
		}
	}
	new.name = one_line(name);
	obstacles->items = xgrow(obstacles->items, obstacles->count, sizeof(new));
	obstacles->items[obstacles->count++] = new;
}

bool obstacles_have(const struct obstacles *obstacles, enum obstacle_kind kind)
{
	for (size_t i = 0; i < obstacles->count; i++)
		if (obstacles->items[i].kind == kind)
			return true;
	return false;
}

bool obstacles_are_the_cause(const struct obstacles *obstacles)
{
	/* A capability or a setting can be the last of several conditions, and a holder is by the way. */
	return obstacles_have(obstacles, OBSTACLE_PATH) || obstacles_have(obstacles, OBSTACLE_MOUNT) ||
	       obstacles_have(obstacles, OBSTACLE_POLICY) || obstacles_have(obstacles, OBSTACLE_SECCOMP) ||
	       obstacles_have(obstacles, OBSTACLE_EARLIER);
}

struct obstacles obstacles_joined(const struct obstacles *first, const struct obstacles *second)
{
	const struct obstacles *lists[] = { first, second };
	struct obstacles all = {};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		for (size_t j = 0; lists[i] && j < lists[i]->count; j++)
			obstacles_add(&all, lists[i]->items[j].kind, lists[i]->items[j].name, "%s",
				      lists[i]->items[j].text);
	return all;
}

void obstacles_free(struct obstacles *obstacles)
{
	for (size_t i = 0; i < obstacles->count; i++) {
		free(obstacles->items[i].name);
		free(obstacles->items[i].text);
	}
	free(obstacles->items);
	*obstacles = (struct obstacles){};
}

void obstacles_find(struct obstacles *obstacles, const struct inquiry *inquiry)
{
	struct grounds grounds;

	grounds_gather(&grounds, inquiry);
	find_mapping(obstacles, &grounds);
	find_policy(obstacles, &grounds);
	find_path(obstacles, &grounds);
	find_earlier_error(obstacles, &grounds);
	find_deferral(obstacles, &grounds);
	find_mount_flag(obstacles, &grounds);
	find_full_mount(obstacles, &grounds);
	find_unmapped_id(obstacles, &grounds);
	find_cut_write(obstacles, &grounds);
	find_counted_limits(obstacles, &grounds);
	if (!obstacles_have(obstacles, OBSTACLE_LIMIT))
		find_limits(obstacles, &grounds);
	/* One that would override a file's mode is no advice. */
	if (!obstacles_have(obstacles, OBSTACLE_PATH))
		find_capability(obstacles, &grounds);
	if (!obstacles->count)
		find_switches(obstacles, &grounds);
	grounds_free(&grounds);
}
