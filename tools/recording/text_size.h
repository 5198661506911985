/* SPDX-License-Identifier: GPL-2.0 */
/* Estimates how much text an event stands for: what a view may print or search because of it. */
#ifndef KRETSTACK_RECORDING_TEXT_SIZE_H
#define KRETSTACK_RECORDING_TEXT_SIZE_H

#include "lib/map.h"
#include "stream/model.h"

/* All zeroes is an empty one. */
struct text_sizes {
	struct map probes;		/* by id */
	struct map stacks;
};

/* Takes each event of one file, and returns its size in bytes. */
uint64_t text_size_of(struct text_sizes *sizes, const struct event *event);
void text_sizes_free(struct text_sizes *sizes);

#endif
