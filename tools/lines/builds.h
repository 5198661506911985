/* SPDX-License-Identifier: GPL-2.0 */
/* Which build of the kernel and of each module was running. Build ids are in hex. */
#ifndef KRETSTACK_LINES_BUILDS_H
#define KRETSTACK_LINES_BUILDS_H

#include "lib/module_file.h"

/* In place of a module's name. */
#define BUILD_KERNEL ""

/* All zeroes is a table that knows only what it is told. */
struct builds {
	void *tree;
	const struct module_files *live;	/* not NULL if it asks the running kernel */
};

/* Makes the table follow the running kernel. Call it before tracing starts. */
void builds_watch(struct builds *builds, const struct module_files *files);

/* Returns "" if the build is not known. The string is valid until the next call. */
const char *builds_get(struct builds *builds, const char *module);
void builds_set(struct builds *builds, const char *module, const char *id);
void builds_free(struct builds *builds);

#endif
