/* SPDX-License-Identifier: GPL-2.0 */
/* Finds, reads and loads the files of kernel modules. */
#ifndef KRETSTACK_LIB_MODULE_FILE_H
#define KRETSTACK_LIB_MODULE_FILE_H

#include <gelf.h>

#include "util.h"

/* Where the command line names files of modules. */
struct module_files {
	struct strings paths;		/* from --module-file */
	char **command;			/* the COMMAND, which may run insmod; or NULL */
};

enum module_origin { ORIGIN_UNKNOWN, ORIGIN_COMMAND_LINE, ORIGIN_INSTALLED, ORIGIN_BUILT_IN };

/* Whether /sys/module/NAME/FILE exists. Some built-in modules have the directory too. */
bool module_has_sysfs(const char *name, const char *file);
#define module_in_sysfs(name)	module_has_sysfs(name, "")
#define module_is_loaded(name)	module_has_sysfs(name, "initstate")

/*
 * Returns the path, to be freed, of the file that the command line names or else of the
 * one that modprobe would load. Returns NULL if there is none for the running kernel.
 */
char *module_find(const char *name, const struct module_files *files, enum module_origin *origin);

/* The kernel release that modprobe's file of a module was built for, to be freed; or NULL. */
char *module_installed_release(const char *name);

/* Does what modprobe does. Returns 0, -ENODATA if it knows no such module, or another errno. */
int module_load(const char *name);

/* Uncompresses the file if need be. Unless it returns NULL, elf_end() it and close @fd. */
Elf *module_elf_open(const char *path, int *fd);
Elf_Scn *module_elf_section(Elf *elf, const char *name, GElf_Shdr *header);

#endif
