/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own table of symbols, read from its memory at a tenth of the cost of /proc/kallsyms. */
#ifndef KRETSTACK_SELECT_KERNEL_TABLE_H
#define KRETSTACK_SELECT_KERNEL_TABLE_H

#include "symbols.h"

/*
 * Fills the empty @symbols with the functions of the kernel proper, as symbols_read() would, but
 * with no addresses. Returns false, quietly, if the table cannot be read or is of an unknown form.
 */
bool kernel_table_read(struct symbols *symbols);

#endif
