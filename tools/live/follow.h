/* SPDX-License-Identifier: GPL-2.0 */
/* What read and trace share. */
#ifndef KRETSTACK_FOLLOW_H
#define KRETSTACK_FOLLOW_H

#include "format/output.h"
#include "stream/source.h"

/*
 * Prints a live source's calls, up to --limit, and its stats, and closes @out.
 * @filter is NULL if the kernel has applied it. Returns 0 or -1.
 */
int follow(struct source *source, struct output *out, const struct filter *filter);

#endif
