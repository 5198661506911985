/* SPDX-License-Identifier: GPL-2.0 */
/* From source files to the functions that were compiled from them. */
#ifndef KRETSTACK_LINES_SOURCES_H
#define KRETSTACK_LINES_SOURCES_H

#include "image.h"

struct routines {
	struct routine *items;		/* by name; to be freed, but the names are the image's */
	size_t count;
};

/*
 * @glob is a path from the top of the kernel's tree, in which a star also matches
 * slashes. It may be a directory or a file's bare name, and in a module any end
 * of a path. Clones and aliases are found under their symbols' names.
 *
 * A file that is only included is found if the file that includes it is in the
 * same directory. Returns 0, even if nothing matches, or -1 after reporting that
 * the image, which messages call @name, has no debug information.
 */
int sources_find(struct image *image, const char *name, const char *glob, struct routines *found);

#endif
