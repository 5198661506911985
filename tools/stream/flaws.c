// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "flaws.h"
#include "lib/util.h"

void flaws_add(struct flaws *flaws, const struct flaw *flaw)
{
	struct flaw copy = *flaw;

	copy.message = xstrdup(flaw->message);
	copy.file = xstrdup(flaw->file);
	flaws->items = xgrow(flaws->items, flaws->count, sizeof(copy));
	flaws->items[flaws->count++] = copy;
}

void flaws_free(struct flaws *flaws)
{
	for (size_t i = 0; i < flaws->count; i++) {
		free(flaws->items[i].message);
		free(flaws->items[i].file);
	}
	free(flaws->items);
	*flaws = (struct flaws){};
}
