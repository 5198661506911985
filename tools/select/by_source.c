// SPDX-License-Identifier: GPL-2.0
#include <libkmod.h>
#include <stdlib.h>
#include <string.h>

#include "by_source.h"
#include "lines/sources.h"

/* How many functions are tried, to find one that the module gives an address for. */
#define ANCHORS_MOST	32
/* Below this, installed modules lie as their sources do. */
#define MODULE_TREE	"/kernel/"

struct finder {
	struct catalog *catalog;
	const char *glob;
	struct symbols *found;
	struct strings blind;		/* what could have matched, but has no debug information */
};

static bool is_unique(struct image *image, const struct routine *routine)
{
	size_t count;

	image_symbols(image, routine->name, &count);
	return count == 1;
}

/* A section moves as a whole, so a function of it whose name is unique shows how far. */
static uint64_t loaded_address(struct catalog *catalog, struct image *image, const char *module,
			       const struct routine *routine)
{
	const struct routine *anchors[ANCHORS_MOST], *symbols;
	struct check *answers[ANCHORS_MOST];
	size_t nr_symbols, count = 0;
	struct checks checks = {};
	uint64_t address = 0;

	symbols = image_all_symbols(image, &nr_symbols);
	/* The names that sort first start with underscores, and few of those can be probed. */
	for (size_t i = 0; i < nr_symbols && count < ANCHORS_MOST; i++) {
		const struct routine *other = &symbols[(i + nr_symbols / 2) % nr_symbols];

		if (other->section != routine->section || !other->size ||
		    is_fragment(other->name) || !is_unique(image, other))
			continue;
		anchors[count] = other;
		answers[count++] = checks_get(&checks, module, other->name, 0);
	}
	if (!checks_run(&checks, catalog->channel))
		for (size_t i = 0; i < count && !address; i++)
			if (answers[i]->count == 1 && !answers[i]->matches->module == !module)
				address = answers[i]->matches->address - anchors[i]->address +
					  routine->address;
	checks_free(&checks);
	return address;
}

/* @module is NULL for the kernel proper. */
static int search_image(struct finder *finder, const struct module *module)
{
	char *name = module ? module->name : NULL;
	struct image *image = debug_image(&finder->catalog->debug, name);
	bool loaded = !module || module->presence == MODULE_LOADED;
	struct symbols *found = finder->found;
	struct routines routines;
	uint32_t section = 0;
	uint64_t shift = 0;

	if (!image) {
		strings_add(&finder->blind, name ?: "the kernel");
		return 0;
	}
	if (sources_find(image, name ?: "the kernel", finder->glob, &routines))
		return -1;
	for (size_t i = 0; i < routines.count; i++) {
		const struct routine *routine = &routines.items[i];
		struct symbol symbol = { .name = (char *)routine->name, .module = name };

		if (is_fragment(routine->name))
			continue;
		if (loaded && !is_unique(image, routine)) {
			if (routine->section != section)
				shift = loaded_address(finder->catalog, image, name, routine) -
					routine->address;
			symbol.place = routine->address + shift;
			section = symbol.place ? routine->section : 0;
			/* Nothing in its section can be probed, as in init code that was freed. */
			if (!symbol.place)
				continue;
		}
		found->items = xgrow(found->items, found->count, sizeof(symbol));
		found->items[found->count++] = symbol;
	}
	free(routines.items);
	return 0;
}

/* A module's debug information is slow to open, so one from elsewhere in the tree is spared. */
static bool may_hold(const char *path, const char *glob)
{
	const char *directory = path ? strstr(path, MODULE_TREE) : NULL;
	size_t literal = strcspn(glob, "*?["), length;

	if (!directory || !strchr(glob, '/') || *glob == '/' || *glob == '.')
		return true;
	directory += strlen(MODULE_TREE);
	length = basename(directory) - directory;
	return !strncmp(directory, glob, length < literal ? length : literal);
}

static int search_loaded_modules(struct finder *finder, const struct pattern *pattern)
{
	struct kmod_ctx *context = kmod_new(NULL, NULL);
	struct catalog *catalog = finder->catalog;
	struct kmod_list *list = NULL, *item;
	int ret = 0;

	if (!context || kmod_module_new_from_loaded(context, &list) < 0)
		ret = fail("cannot list the loaded modules");
	kmod_list_foreach(item, list) {
		struct kmod_module *module = kmod_module_get_module(item);
		const char *name = kmod_module_get_name(module);

		if (!ret && strcmp(name, "kretstack") != 0 && pattern_matches_module(pattern, name) &&
		    (pattern->module || may_hold(kmod_module_get_path(module), finder->glob)))
			ret = search_image(finder,
					   module_get(&catalog->modules, name, catalog->files));
		kmod_module_unref(module);
	}
	kmod_module_unref_list(list);
	kmod_unref(context);
	return ret;
}

static int explain(const struct finder *finder, const struct pattern *pattern)
{
	const struct strings *blind = &finder->blind;
	char *others;

	if (!blind->count && finder->found->count)
		return 0;
	if (!blind->count)
		return fail("no function was compiled from %s; give a path from the top of the kernel's tree, and MODULE::%s for a module that is not loaded",
			    pattern->source, pattern->source);
	others = blind->count == 1 ? xstrdup("") :
		 xasprintf(" and %zu more module%s", blind->count - 1, plural(blind->count - 1));
	if (finder->found->count)
		note("'%s' was not looked for in %s%s, for lack of debug information",
		     pattern->text, blind->items[0], others);
	else
		fail("'%s' needs debug information, and there is none for %s%s: install the kernel's debug package, or give --vmlinux or --module-file",
		     pattern->text, blind->items[0], others);
	free(others);
	return finder->found->count ? 0 : -1;
}

int find_by_source(struct catalog *catalog, const struct pattern *pattern, struct symbols *found)
{
	struct finder finder = { .catalog = catalog, .glob = pattern->source, .found = found };
	const struct module *module = pattern_module(catalog, pattern);
	int ret = 0;

	if (module) {
		ret = search_image(&finder, module->presence == MODULE_BUILT_IN ? NULL : module);
	} else {
		if (pattern_matches_module(pattern, NULL))
			ret = search_image(&finder, NULL);
		if (!ret)
			ret = search_loaded_modules(&finder, pattern);
	}
	if (!ret)
		ret = explain(&finder, pattern);
	strings_free(&finder.blind);
	return ret;
}
