/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps secrets out of a run that saves arguments without having been asked to. It edits the
 * module's records before anything decodes, prints or saves them. A string stays only if it is
 *
 *  - the name of an object: a field, or an argument that the kernel declares as a name or path;
 *  - a constant of the kernel or of a module;
 *  - a part of a text that the user has already, such as the command line.
 *
 * Any other leaves its length and a number: see KS_STRING_WITHHELD. One that later turns out to
 * be of those kinds is then revealed, by that number.
 */
#ifndef KRETSTACK_STREAM_WITHHOLD_H
#define KRETSTACK_STREAM_WITHHOLD_H

#include "tree.h"

/* All zeroes but for the last two is a new one. */
struct withholder {
	struct map strings;		/* those seen lately, by their hash */
	char *public_text;
	uint32_t last_id;
	/* @fact is for revealed_add(). */
	void (*reveal)(void *owner, const char *fact);
	void *owner;
};

/* Replaces the text that the user has, and reveals the strings that are in it. */
void withholder_publish(struct withholder *withholder, const char *text);

/* @record is whole, but not yet checked. @probes is the decoder's map. */
void withholder_edit(struct withholder *withholder, const struct map *probes, struct ks_rec *record);
void withholder_free(struct withholder *withholder);

/* @revealed holds strings to free(), by their numbers. */
void revealed_add(struct map *revealed, const char *fact);

/* Puts them back in their places. */
void tree_reveal(struct tree *tree, const struct map *revealed);

#endif
