/* SPDX-License-Identifier: GPL-2.0 */
/* Has the module expand a glob, which is far quicker than reading /proc/kallsyms. */
#ifndef KRETSTACK_SELECT_GLOB_H
#define KRETSTACK_SELECT_GLOB_H

#include "match.h"

/* Adds the loaded functions that match. Returns how many, 0 if all are unfit, or -1. */
int search_glob(struct search *search, const struct pattern *pattern);

#endif
