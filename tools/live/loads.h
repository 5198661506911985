/* SPDX-License-Identifier: GPL-2.0 */
/* Where the code of each module is, or was. */
#ifndef KRETSTACK_LIVE_LOADS_H
#define KRETSTACK_LIVE_LOADS_H

#include "stream/channel.h"

/* The kernel places these apart, so their distance differs from load to load. */
enum text_part { TEXT_CORE, TEXT_INIT, NR_TEXT_PARTS };

/* One load of a module. */
struct load {
	char *name;
	uint64_t start[NR_TEXT_PARTS];
	uint64_t size[NR_TEXT_PARTS];
};

/* All zeroes is an empty list. */
struct loads {
	struct load *items;	/* the oldest first */
	size_t count;
};

/* Adds those that are loaded now. @channel has no specs yet. Returns 0, or -1 after reporting. */
int loads_ask(struct loads *loads, struct channel *channel);

/* Adds the load that @record tells of and returns it; or NULL if it is of another type. */
const struct load *loads_take(struct loads *loads, const struct ks_rec *record);

/* The last load that had code at @address, or NULL. */
const struct load *loads_find(const struct loads *loads, uint64_t address, enum text_part *part);
void loads_free(struct loads *loads);

#endif
