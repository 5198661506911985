/* SPDX-License-Identifier: GPL-2.0 */
/* The modules that patterns name, and the files of those that are not loaded yet. */
#ifndef KRETSTACK_SELECT_MODULES_H
#define KRETSTACK_SELECT_MODULES_H

#include "lib/module_file.h"
#include "symbols.h"

enum presence { MODULE_LOADED, MODULE_BUILT_IN, MODULE_ABSENT };

struct module {
	struct module *next;
	char *name;
	unsigned int number;		/* from 1 */
	enum presence presence;

	/* These are set for an absent module whose file was found and fits this kernel. */
	char *path;
	bool named;			/* on the command line */
	struct symbols functions;
	int image;			/* the file, uncompressed, if it has usable BTF; or -1 */
};

/* Finds the module in @list, or adds it. */
struct module *module_get(struct module **list, const char *name, const struct module_files *files);
void modules_free(struct module *list);

#endif
