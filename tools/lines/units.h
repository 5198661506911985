/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds compilation units and their functions by address. libdw's own search
 * needs .debug_aranges, which clang does not write.
 */
#ifndef KRETSTACK_LINES_UNITS_H
#define KRETSTACK_LINES_UNITS_H

#include <elfutils/libdw.h>

#include "lib/map.h"
#include "lib/util.h"

struct unit {
	Dwarf_Die die;			/* its children are the functions */
	Dwarf_Die skeleton;		/* has the line table; the same, unless DWARF is split */
	bool lacks_dwo;			/* it is split, and the file with the functions is missing */
	struct map functions;		/* see unit_functions() */
	bool listed;
};

struct unit_range;

/* Addresses are DWARF's: add @bias to get those of the symbols. */
struct units {
	struct unit *items;
	size_t count;
	Dwarf_Addr bias;
	struct unit_range *ranges;	/* by address */
	size_t nr_ranges;
};

/* @dwarf may be NULL, which gives no units. */
void units_read(struct units *units, Dwarf *dwarf, Dwarf_Addr bias);
void units_free(struct units *units);

/* Returns NULL if no unit has code there. */
struct unit *units_find(const struct units *units, Dwarf_Addr address);

/*
 * The Dwarf_Die of those that have code of their own, by their last byte: on arm64, gcc
 * starts a function after ftrace's NOPs, and its symbol before them. Read at first use.
 */
const struct map *unit_functions(struct unit *unit);

/* The function that has @pc, and then the blocks and inlined calls in it that have. To be freed. */
Dwarf_Die *unit_scopes(struct unit *unit, Dwarf_Addr pc, size_t *count);

/* The path of the file that declares one of its functions, or NULL. */
const char *unit_file_of(struct unit *unit, Dwarf_Die *function);

#endif
