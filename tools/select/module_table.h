/* SPDX-License-Identifier: GPL-2.0 */
/* A loaded module's table of symbols, read from memory. /proc/kallsyms has it only after the kernel's. */
#ifndef KRETSTACK_SELECT_MODULE_TABLE_H
#define KRETSTACK_SELECT_MODULE_TABLE_H

#include "symbols.h"

struct btf;

/*
 * Fills the empty @symbols with the functions of @module, as symbols_read() would, but with no
 * addresses. @btf is the kernel's. Returns false, quietly, if the table cannot be read.
 */
bool module_table_read(struct symbols *symbols, const struct btf *btf, const char *module);

#endif
