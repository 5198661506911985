/* SPDX-License-Identifier: GPL-2.0 */
/* The modules that patterns name, and the files of those that are not loaded yet. */
#ifndef KRETSTACK_MODULES_H
#define KRETSTACK_MODULES_H

#include "cmd/options.h"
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
struct module *module_get(struct module **list, const char *name, const struct options *options);
void modules_free(struct module *list);

/* The file that the command line names or modprobe would load, to be freed; or NULL. */
char *module_file(const char *name, const struct options *options);

#endif
