// SPDX-License-Identifier: GPL-2.0
#include <fts.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "image.h"
#include "lib/distribution.h"
#include "lines.h"
#include "programs.h"

/* The kernel or a module, in one build. */
struct object {
	char *module;
	char *build_id;
	struct image *image;		/* NULL if it has no debug information */
	char *release;			/* of the kernel that it ran in */
	bool missed;			/* a frame of it was shown without lines */
	bool explained;			/* the user was told why */
};

struct lines {
	const struct module_files *modules;
	struct strings paths;		/* the files and directories that the user gave */
	void *objects;
	struct programs programs;
};

/* Keeps @image if it is the build wanted, with lines. */
static struct image *accept_image(struct image *image, const char *build_id)
{
	if (image && !strcmp(image_build_id(image), build_id) && image_has_lines(image))
		return image;
	image_close(image);
	return NULL;
}

/* As "dir/my-driver.ko.xz" is for my_driver. */
static bool is_named_for(const char *path, const char *module)
{
	const char *name = basename(path);

	if (!*module)
		return !strncmp(name, "vmlinux", strlen("vmlinux"));
	for (; *module; module++, name++)
		if (*name != *module && (*name != '-' || *module != '_'))
			return false;
	return !strcmp(name, ".ko") || !strncmp(name, ".ko.", strlen(".ko."));
}

static struct image *try_file(const char *path, const struct object *object, bool given)
{
	struct image *image = image_open(path, NULL);

	if (image && given && is_named_for(path, object->module) &&
	    strcmp(image_build_id(image), object->build_id) != 0)
		warning("%s is not the build that was traced: its build id is %s, not %s", path,
			*image_build_id(image) ? image_build_id(image) : "missing",
			object->build_id);
	return accept_image(image, object->build_id);
}

/* @path is a file of any name, or a directory to search by name. */
static struct image *search(char *path, const struct object *object, bool given)
{
	FTS *walk = fts_open((char *[]){ path, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	struct image *image = NULL;

	while (walk && !image) {
		const FTSENT *entry = fts_read(walk);

		if (!entry)
			break;
		if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP)
			continue;
		if (!entry->fts_level || is_named_for(entry->fts_name, object->module))
			image = try_file(entry->fts_path, object, given && !entry->fts_level);
	}
	if (walk)
		fts_close(walk);
	return image;
}

/* Where debug packages, and kernels and modules built by hand, have their files. */
static struct image *search_installed(const struct object *object, const char *release)
{
	static const struct {
		const char *before, *after;
		bool modules;
	} places[] = {
		{ "/usr/lib/debug/boot/vmlinux-", "", false },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux", false },
		{ "/lib/modules/", "/build/vmlinux", false },
		{ "/usr/lib/debug/lib/modules/", "", true },
		{ "/lib/modules/", "/updates", true },
		{ "/lib/modules/", "/extra", true },
	};
	struct image *image = NULL;

	/* It may come from someone else's recording. */
	if (!*release || *release == '.' || strchr(release, '/'))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(places) && !image; i++) {
		char *path = xasprintf("%s%s%s", places[i].before, release, places[i].after);

		if (places[i].modules == (*object->module != '\0'))
			image = search(path, object, false);
		free(path);
	}
	return image;
}

static struct image *find_image(const struct lines *lines, const struct object *object,
				const struct host *host, bool live)
{
	struct image *image = NULL;

	for (size_t i = 0; i < lines->paths.count && !image; i++)
		image = search(lines->paths.items[i], object, true);
	if (!image && *object->module && live) {
		enum module_origin origin;
		char *path = module_find(object->module, lines->modules, &origin);

		image = path ? try_file(path, object, false) : NULL;
		free(path);
	}
	if (!image)
		image = search_installed(object, host->release);
	if (!image)
		image = accept_image(image_find(object->build_id), object->build_id);
	return image;
}

static void explain_absence(struct object *object)
{
	char *package = debug_package(object->release);

	object->explained = true;
	if (!*object->build_id)
		warning("no source lines for %s%s: it is not known which build ran%s",
			*object->module ? "module " : "the kernel", object->module,
			*object->module ? "; give its file with --module-file when tracing" : "");
	else if (*object->module)
		warning("no source lines for module %s (build id %s): give its file, built with -g, with --module-file, or install %s if it came with the kernel",
			object->module, object->build_id, package);
	else
		warning("no source lines for kernel %s (build id %s): install %s, give --vmlinux, or set DEBUGINFOD_URLS",
			object->release, object->build_id, package);
	free(package);
}

static int compare_objects(const void *left, const void *right)
{
	const struct object *a = left, *b = right;

	return strcmp(a->module, b->module) ?: strcmp(a->build_id, b->build_id);
}

static struct object *object_of(struct lines *lines, struct builds *builds,
				const struct host *host, const char *module)
{
	const struct object key = {
		.module = (char *)module, .build_id = (char *)builds_get(builds, module),
	};
	struct object **found = tfind(&key, &lines->objects, compare_objects);
	struct object *object;

	if (found)
		return *found;
	object = xcalloc(1, sizeof(*object));
	object->module = xstrdup(key.module);
	object->build_id = xstrdup(key.build_id);
	object->release = xstrdup(host->release);
	if (*object->build_id)
		object->image = find_image(lines, object, host, builds->live);
	xtsearch(object, &lines->objects, compare_objects);
	return object;
}

struct image *lines_image(struct lines *lines, struct builds *builds, const struct host *host,
			  const char *module)
{
	return object_of(lines, builds, host, module)->image;
}

/* The kernel's size of a function runs to the next symbol, so it includes padding. */
static bool fits(const struct routine *symbol, const struct frame *frame)
{
	return !symbol->size || (frame->offset <= symbol->size && symbol->size <= frame->size);
}

/* How far the frame's function was moved when it was loaded, if it is @symbol. */
static uint64_t shift_of(const struct frame *frame, const struct routine *symbol)
{
	return frame->address - frame->offset - symbol->address;
}

/*
 * Functions of one section move together. So of several functions of one name,
 * the frame's is the one that moved as far as a neighbour whose name is unique.
 */
static bool moved_with_neighbour(struct image *image, const struct stack *stack,
				 const struct frame *frame, const struct routine *symbol)
{
	for (size_t i = 0; i < stack->nr_frames; i++) {
		const struct frame *other = &stack->frames[i];
		const struct routine *anchor;
		size_t count;

		if (!other->function || strcmp(other->module ?: "", frame->module ?: "") != 0)
			continue;
		anchor = image_symbols(image, other->function, &count);
		if (count == 1 && anchor->section == symbol->section &&
		    shift_of(other, anchor) == shift_of(frame, symbol))
			return true;
	}
	return false;
}

static uint64_t address_in(struct image *image, const struct routine *symbol,
			   const struct frame *frame)
{
	uint64_t address = symbol->address + frame->offset, first;

	/* A return address is after its call, maybe on another line or in another function. */
	if (!frame->exact && frame->offset)
		return address - 1;
	first = image_first_line(image, symbol);
	return address > first ? address : first;
}

static void annotate_frame(struct image *image, const struct stack *stack, struct frame *frame)
{
	size_t count;
	const struct routine *symbols = image_symbols(image, frame->function, &count);

	for (size_t i = 0; i < count; i++)
		if (fits(&symbols[i], frame) &&
		    (count == 1 || moved_with_neighbour(image, stack, frame, &symbols[i])))
			image_describe(image, address_in(image, &symbols[i], frame), frame);
}

void lines_annotate_module(struct lines *lines, struct builds *builds, const struct host *host,
			   struct stack *stack, const char *only)
{
	for (size_t i = 0; i < stack->nr_frames; i++) {
		struct frame *frame = &stack->frames[i];
		const char *module = frame->module ?: BUILD_KERNEL;
		struct object *object;

		if (only && strcmp(module, only) != 0)
			continue;
		if (frame->user) {
			programs_annotate(&lines->programs, frame);
			continue;
		}
		/* Code that the kernel generates has these in place of a module, and no file. */
		if (!frame->function || !strcmp(module, "bpf") || !strncmp(module, "__builtin", 9))
			continue;
		object = object_of(lines, builds, host, module);
		if (object->image)
			annotate_frame(object->image, stack, frame);
		else
			frame->missed = &object->missed;
	}
}

void lines_annotate(struct lines *lines, struct builds *builds, const struct host *host,
		    struct stack *stack)
{
	lines_annotate_module(lines, builds, host, stack, NULL);
}

void lines_offer(struct lines *lines, const char *path, const char *build_id, int fd)
{
	programs_offer(&lines->programs, path, build_id, fd);
}

void lines_prepare(struct lines *lines, struct builds *builds, const struct host *host)
{
	struct object *object = object_of(lines, builds, host, BUILD_KERNEL);
	size_t count;

	if (object->image)
		image_symbols(object->image, "", &count);
	else
		explain_absence(object);
}

static int add_path(struct lines *lines, const char *path)
{
	const char *reason = NULL;
	struct stat status;

	if (stat(path, &status) || !S_ISDIR(status.st_mode))
		image_close(image_open(path, &reason));
	if (reason)
		return fail("cannot read debug information from %s: %s", path, reason);
	strings_add(&lines->paths, path);
	return 0;
}

struct lines *lines_open(const struct lines_settings *settings)
{
	struct lines *lines = xcalloc(1, sizeof(*lines));
	int err = settings->vmlinux ? add_path(lines, settings->vmlinux) : 0;

	lines->modules = settings->modules;
	lines->programs.given = &lines->paths;
	for (size_t i = 0; i < lines->modules->paths.count && !err; i++)
		err = add_path(lines, lines->modules->paths.items[i]);
	if (!err)
		return lines;
	lines_close(lines);
	return NULL;
}

static void free_object(void *node)
{
	struct object *object = node;

	image_close(object->image);
	free(object->release);
	free(object->module);
	free(object->build_id);
	free(object);
}

static void explain_object(const void *node, VISIT visit, int depth UNUSED)
{
	struct object *object = *(struct object *const *)node;

	if (visit != postorder && visit != leaf)
		return;
	image_explain(object->image);
	if (object->missed && !object->explained)
		explain_absence(object);
}

void lines_close(struct lines *lines)
{
	if (!lines)
		return;
	twalk(lines->objects, explain_object);
	programs_explain(&lines->programs);
	tdestroy(lines->objects, free_object);
	programs_free(&lines->programs);
	strings_free(&lines->paths);
	free(lines);
}
