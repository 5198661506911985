/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that a module calls outside itself, and where its own symbols are. */
#ifndef KRETSTACK_ANSWER_LEAKS_IMPORTS_H
#define KRETSTACK_ANSWER_LEAKS_IMPORTS_H

#include "lib/map.h"
#include "select/symbols.h"

/* Adds the undefined symbols of a module's file to @names. One that cannot be read has none. */
void imports_of_file(const char *path, struct strings *names);

/*
 * Finds each of @names among the functions of the kernel and of the loaded modules, and adds
 * it to @found. If @module is being loaded, kallsyms has its undefined symbols, which count
 * too. The addresses of its other symbols become keys of @own. Returns 0, or -1 after reporting.
 */
int imports_find(const char *module, const struct strings *names, struct symbols *found,
		 struct map *own);

#endif
