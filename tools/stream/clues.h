/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A clue is a member of a struct that explains a refusal, such as an inode's mode. It is saved at
 * the entry of a few functions, since by the end of a run the struct may be gone. expr/clues.c
 * has the table. Argument N's are fields called "$N._NAME", which no output shows.
 */
#ifndef KRETSTACK_STREAM_CLUES_H
#define KRETSTACK_STREAM_CLUES_H

#include "tree.h"

#define CLUE_MARK '_'

/* Returns false if @call has no such clue, or it could not be read. */
bool clue_number(const struct node *call, const char *name, uint64_t *number);
/* The same for a string, which is to be freed; or NULL. */
char *clue_string(const struct node *call, const char *name);

static inline bool has_clue(const struct node *call, const char *name)
{
	return clue_number(call, name, &(uint64_t){ 0 });
}

#endif
