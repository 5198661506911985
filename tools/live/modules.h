/* SPDX-License-Identifier: GPL-2.0 */
/* Where the code of each module is, or was. */
#ifndef KRETSTACK_LIVE_MODULES_H
#define KRETSTACK_LIVE_MODULES_H

#include "stream/channel.h"

/* The kernel places these apart, so their distance differs from load to load. */
enum text_part { TEXT_CORE, TEXT_INIT, NR_TEXT_PARTS };

/* One load of a module. */
struct module_text {
	char *name;
	uint64_t start[NR_TEXT_PARTS];
	uint64_t size[NR_TEXT_PARTS];
};

/* All zeroes is an empty list. */
struct modules {
	struct module_text *loads;	/* the oldest first */
	size_t count;
};

/* Adds those that are loaded now. @channel has no specs yet. Returns 0, or -1 after reporting. */
int modules_ask(struct modules *modules, struct channel *channel);

/* Adds the load that @record tells of and returns it; or NULL if it is of another type. */
const struct module_text *modules_take(struct modules *modules, const struct ks_rec *record);

/* The last load that had code at @address, or NULL. */
const struct module_text *modules_find(const struct modules *modules, uint64_t address,
				       enum text_part *part);
void modules_free(struct modules *modules);

#endif
