/* SPDX-License-Identifier: GPL-2.0 */
/* --lines: gives frames their source, only ever from a file of the build that ran. */
#ifndef KRETSTACK_LINES_LINES_H
#define KRETSTACK_LINES_LINES_H

#include "builds.h"
#include "stream/model.h"

struct image;
struct lines;

struct lines_settings {
	bool enabled;
	const char *vmlinux;		/* a file or a directory, or NULL */
	const struct module_files *modules;
};

/* Returns NULL after reporting that a file named in @settings cannot be used. */
struct lines *lines_open(const struct lines_settings *settings);

/* Finds the kernel's file ahead of the first stack, since that can take long. */
void lines_prepare(struct lines *lines, struct builds *builds, const struct host *host);

/* The debug information of a module or of BUILD_KERNEL, which @lines owns; or NULL. */
struct image *lines_image(struct lines *lines, struct builds *builds, const struct host *host,
			  const char *module);

/* Lets it read a program from @fd, which stays the caller's, as @path may not lead to it. */
void lines_offer(struct lines *lines, const char *path, const char *build_id, int fd);

void lines_annotate(struct lines *lines, struct builds *builds, const struct host *host,
		    struct stack *stack);
/* The same for the frames of @only, unless that is NULL. The kernel's file is slow to open. */
void lines_annotate_module(struct lines *lines, struct builds *builds, const struct host *host,
			   struct stack *stack, const char *only);

/*
 * Warns once of each build whose frames were shown without lines. The stacks' source lines
 * go with it. @lines may be NULL.
 */
void lines_close(struct lines *lines);

#endif
