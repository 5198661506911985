// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "sources.h"
#include "units.h"

/* Every kernel has this unit, so its name shows where the tree was. */
#define LANDMARK "init/main.c"

struct query {
	char *glob;
	char *directory;		/* the glob's; NULL if it has none */
	char *root;			/* of the kernel's tree; NULL in a module */
	struct map ends;		/* the last bytes of the functions found */
};

static char *find_root(const struct units *units)
{
	for (size_t i = 0; i < units->count; i++) {
		const char *path = dwarf_diename(&units->items[i].die);
		const char *tail = path ? strstr(path, LANDMARK) : NULL;

		if (tail && !strcmp(tail, LANDMARK) && (tail == path || tail[-1] == '/'))
			return xstrndup(path, tail - path);
	}
	return NULL;
}

/* FNM_LEADING_DIR in @flags lets the glob stand for a directory above the file. */
static bool path_matches(const struct query *query, const char *glob, const char *path, int flags)
{
	if (query->root && query->directory && *glob != '/') {
		if (!strncmp(path, query->root, strlen(query->root)))
			path += strlen(query->root);
		return !fnmatch(glob, path, flags);
	}
	if (!query->directory)
		return !fnmatch(glob, basename(path), flags);
	while (fnmatch(glob, path, flags)) {
		path = strchr(path, '/');
		if (!path++)
			return false;
	}
	return true;
}

/* Reading a unit's table of files is slow, so only the likely ones are asked. */
static bool may_include(const struct query *query, const char *path)
{
	const char *slash = strrchr(path, '/');
	char *directory;
	bool matches;

	if (!query->directory || !slash)
		return false;
	directory = xstrndup(path, slash - path);
	matches = path_matches(query, query->directory, directory, 0);
	free(directory);
	return matches;
}

/* A function's file is named in full, even where its unit's name is relative. */
static bool is_declared_in(const struct query *query, struct unit *unit, Dwarf_Die *function)
{
	struct query anywhere = { .directory = query->directory };
	const char *path = unit_file_of(unit, function);

	return path && path_matches(&anywhere, query->glob, path, 0);
}

static void search_unit(struct query *query, struct unit *unit, Dwarf_Addr bias)
{
	const char *path = dwarf_diename(&unit->die);
	const struct map *functions;
	bool whole;

	if (!path)
		return;
	whole = path_matches(query, query->glob, path, FNM_LEADING_DIR);
	if (!whole && !may_include(query, path))
		return;
	functions = unit_functions(unit);
	for (size_t i = 0; i < functions->capacity; i++) {
		const struct map_slot *slot = &functions->slots[i];

		if (slot->value && (whole || is_declared_in(query, unit, slot->value)))
			map_put(&query->ends, slot->key + bias, unit);
	}
}

static void query_init(struct query *query, const struct units *units, const char *glob)
{
	const char *slash;

	while (!strncmp(glob, "./", 2))
		glob += 2;
	slash = strrchr(glob, '/');
	*query = (struct query){ .root = find_root(units) };
	query->glob = xasprintf("%s%s", glob, slash && !slash[1] ? "*" : "");
	if (slash)
		query->directory = xstrndup(glob, slash - glob);
}

static void list_symbols(struct image *image, const struct map *ends, struct routines *found)
{
	size_t count;
	const struct routine *symbols = image_all_symbols(image, &count);

	for (size_t i = 0; i < count; i++) {
		/* A label without a size only marks the start of a section. */
		if (!symbols[i].size || !map_get(ends, routine_last_byte(&symbols[i])))
			continue;
		found->items = xgrow(found->items, found->count, sizeof(*found->items));
		found->items[found->count++] = symbols[i];
	}
}

int sources_find(struct image *image, const char *name, const char *glob, struct routines *found)
{
	const struct units *units = image_units(image);
	struct query query;

	*found = (struct routines){};
	if (!units->count)
		return fail("cannot find the functions of %s: %s has no debug information", glob,
			    name);
	query_init(&query, units, glob);
	for (size_t i = 0; i < units->count; i++)
		search_unit(&query, &units->items[i], units->bias);
	if (query.ends.count)
		list_symbols(image, &query.ends, found);
	map_free(&query.ends, NULL);
	free(query.glob);
	free(query.directory);
	free(query.root);
	return 0;
}
