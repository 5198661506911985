// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "image.h"
#include "lib/system.h"
#include "programs.h"

/* A trace of the whole system meets many programs without debug information. */
#define WARNINGS_MOST 3

struct build {
	char id[BUILD_ID_SIZE];
	struct image *image;		/* NULL while no file with lines is known */
	bool searched;
};

/* A file whose frames have no lines. */
struct gap {
	char *path;
	char build_id[BUILD_ID_SIZE];
	bool missed;			/* one of them was shown */
};

static int compare_builds(const void *a, const void *b)
{
	return strcmp(((const struct build *)a)->id, ((const struct build *)b)->id);
}

static struct build *build_of(struct programs *programs, const char *id)
{
	struct build key = {}, **found, *build;

	snprintf(key.id, sizeof(key.id), "%s", id);
	found = tfind(&key, &programs->builds, compare_builds);
	if (found)
		return *found;
	build = xmemdup(&key, sizeof(key));
	xtsearch(build, &programs->builds, compare_builds);
	return build;
}

static void try_image(struct build *build, struct image *image)
{
	if (image && !strcmp(image_build_id(image), build->id) && image_has_lines(image))
		build->image = image;
	else
		image_close(image);
}

/* Takes @fd over, which may be -1. */
static void try_file(struct build *build, const char *path, int fd)
{
	if (fd >= 0)
		try_image(build, image_adopt(path, fd, NULL));
}

void programs_offer(struct programs *programs, const char *path, const char *build_id, int fd)
{
	struct build *build = build_of(programs, build_id);

	if (*build_id && !build->image)
		try_file(build, path, fcntl(fd, F_DUPFD_CLOEXEC, 0));
}

static void search(const struct programs *programs, struct build *build, const char *path)
{
	const struct strings *given = programs->given;

	build->searched = true;
	for (size_t i = 0; i < given->count && !build->image; i++)
		try_file(build, given->items[i], open_regular(given->items[i]));
	if (!build->image)
		try_file(build, path, open_regular(path));
	if (!build->image)
		try_image(build, image_find(build->id));
}

static int compare_gaps(const void *a, const void *b)
{
	return strcmp(((const struct gap *)a)->path, ((const struct gap *)b)->path);
}

static struct gap *gap_of(struct programs *programs, const struct frame *frame)
{
	struct gap **found = tfind(&(struct gap){ .path = (char *)frame->module }, &programs->gaps,
				   compare_gaps);
	struct gap *gap;

	if (found)
		return *found;
	gap = xcalloc(1, sizeof(*gap));
	gap->path = xstrdup(frame->module);
	snprintf(gap->build_id, sizeof(gap->build_id), "%s", frame->build_id ?: "");
	xtsearch(gap, &programs->gaps, compare_gaps);
	return gap;
}

static void explain_gap(const void *node, VISIT visit, void *data)
{
	const struct gap *gap = *(const struct gap *const *)node;
	size_t *warnings = data;

	if ((visit != postorder && visit != leaf) || !gap->missed || *warnings > WARNINGS_MOST)
		return;
	if (++*warnings > WARNINGS_MOST)
		warning("more programs than these have no source lines");
	else if (*gap->build_id)
		warning("no source lines for %s (build id %s): install its debug package, give its file, built with -g, with --module-file, or set DEBUGINFOD_URLS",
			gap->path, gap->build_id);
	else
		warning("no source lines for %s: it has no build id, or could not be read", gap->path);
}

static void explain_build(const void *node, VISIT visit, int depth UNUSED)
{
	if (visit == postorder || visit == leaf)
		image_explain((*(const struct build *const *)node)->image);
}

void programs_explain(struct programs *programs)
{
	size_t warnings = 0;

	twalk_r(programs->gaps, explain_gap, &warnings);
	twalk(programs->builds, explain_build);
}

static struct image *image_of(struct programs *programs, const struct frame *frame)
{
	struct build *build = frame->build_id ? build_of(programs, frame->build_id) : NULL;

	if (build && !build->image && !build->searched)
		search(programs, build, frame->module);
	return build ? build->image : NULL;
}

void programs_annotate(struct programs *programs, struct frame *frame)
{
	struct image *image;

	if (!frame->module)
		return;
	image = image_of(programs, frame);
	/* A return address is after its call, maybe on another line. */
	if (image)
		image_describe(image, frame->address + image_bias(image) - !frame->exact, frame);
	else
		frame->missed = &gap_of(programs, frame)->missed;
}

static void free_build(void *build)
{
	image_close(((struct build *)build)->image);
	free(build);
}

static void free_gap(void *gap)
{
	free(((struct gap *)gap)->path);
	free(gap);
}

void programs_free(struct programs *programs)
{
	tdestroy(programs->builds, free_build);
	tdestroy(programs->gaps, free_gap);
}
