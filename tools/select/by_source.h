/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that a pattern such as ':fs/open.c' or 'ext4::inode.c' stands for. */
#ifndef KRETSTACK_SELECT_BY_SOURCE_H
#define KRETSTACK_SELECT_BY_SOURCE_H

#include "match.h"

/*
 * Gives a function whose name is not unique in its module its address as its
 * place, and any other 0. The names are the catalog's, so free only the array.
 * Returns 0, or -1 after reporting; finding nothing is a failure.
 */
int find_by_source(struct catalog *catalog, const struct pattern *pattern, struct symbols *found);

#endif
