/* SPDX-License-Identifier: GPL-2.0 */
/* The debug information of the running kernel and its modules, for choosing functions. */
#ifndef KRETSTACK_SELECT_DEBUG_H
#define KRETSTACK_SELECT_DEBUG_H

#include "lines/image.h"
#include "lines/lines.h"

/* An empty one has only @settings set. */
struct debug_files {
	const struct lines_settings *settings;
	struct lines *lines;
	struct builds builds;
	struct host host;
	bool opened;
};

/* Looks where --lines does. @module is NULL for the kernel. Returns NULL if there is none. */
struct image *debug_image(struct debug_files *debug, const char *module);
/* The same with --lines or --vmlinux, and otherwise NULL: it is slow to open. */
struct image *debug_image_if_asked(struct debug_files *debug, const char *module);
void debug_files_free(struct debug_files *debug);

#endif
