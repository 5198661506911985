// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <stdlib.h>

#include "units.h"

struct unit_range {
	Dwarf_Addr start;
	Dwarf_Addr end;
	size_t unit;
};

static void add_unit(struct units *units, struct unit unit)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t at = 0;

	while ((at = dwarf_ranges(&unit.skeleton, at, &base, &start, &end)) > 0) {
		if (start >= end)
			continue;
		units->ranges = xgrow(units->ranges, units->nr_ranges, sizeof(*units->ranges));
		units->ranges[units->nr_ranges++] = (struct unit_range){ start, end, units->count };
	}
	units->items = xgrow(units->items, units->count, sizeof(*units->items));
	units->items[units->count++] = unit;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	return compare_numbers(a->start, b->start);
}

void units_read(struct units *units, Dwarf *dwarf, Dwarf_Addr bias)
{
	Dwarf_CU *header = NULL;
	Dwarf_Die die, split;
	uint8_t type;

	*units = (struct units){ .bias = bias };
	while (dwarf && !dwarf_get_units(dwarf, header, &header, NULL, &type, &die, &split)) {
		bool has_dwo = type == DW_UT_skeleton && split.addr;

		add_unit(units, (struct unit){
			.die = has_dwo ? split : die,
			.skeleton = die,
			.lacks_dwo = type == DW_UT_skeleton && !has_dwo,
		});
	}
	if (units->nr_ranges)
		qsort(units->ranges, units->nr_ranges, sizeof(*units->ranges), compare_ranges);
}

void units_free(struct units *units)
{
	for (size_t i = 0; i < units->count; i++)
		map_free(&units->items[i].functions, free);
	free(units->items);
	free(units->ranges);
}

static int compare_with_range(const void *key, const void *item)
{
	const struct unit_range *range = item;
	const Dwarf_Addr *address = key;

	return *address < range->start ? -1 : *address >= range->end;
}

struct unit *units_find(const struct units *units, Dwarf_Addr address)
{
	const struct unit_range *range;

	if (!units->nr_ranges)
		return NULL;
	range = bsearch(&address, units->ranges, units->nr_ranges, sizeof(*range),
			compare_with_range);
	return range ? &units->items[range->unit] : NULL;
}

static int add_function(Dwarf_Die *die, void *functions)
{
	Dwarf_Addr base, start, end;

	/* The first range holds the entry; a second is the part that was moved out as cold. */
	if (dwarf_ranges(die, 0, &base, &start, &end) > 0)
		free(map_put(functions, end - 1, xmemdup(die, sizeof(*die))));
	return DWARF_CB_OK;
}

const struct map *unit_functions(struct unit *unit)
{
	if (!unit->listed)
		dwarf_getfuncs(&unit->die, add_function, &unit->functions, 0);
	unit->listed = true;
	return &unit->functions;
}

/* Moves @scope to its child that holds @pc, if it has one. */
static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr pc)
{
	Dwarf_Die child, inner;

	if (dwarf_child(scope, &child))
		return false;
	do {
		if (dwarf_haspc(&child, pc) > 0) {
			*scope = child;
			return true;
		}
		/* clang and rustc put functions inside their namespaces, which have no addresses. */
		inner = child;
		if (dwarf_tag(&child) == DW_TAG_namespace && enter_scope(&inner, pc)) {
			*scope = inner;
			return true;
		}
	} while (!dwarf_siblingof(&child, &child));
	return false;
}

Dwarf_Die *unit_scopes(struct unit *unit, Dwarf_Addr pc, size_t *count)
{
	Dwarf_Die scope = unit->die, *scopes = NULL;

	for (*count = 0; enter_scope(&scope, pc); scopes[(*count)++] = scope)
		scopes = xgrow(scopes, *count, sizeof(*scopes));
	return scopes;
}

const char *unit_file_of(struct unit *unit, Dwarf_Die *function)
{
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word index;

	if (unit->die.addr == unit->skeleton.addr)
		return dwarf_decl_file(function);
	/* In a split unit that function fails an assertion, in elfutils 0.188. */
	if (dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute), &index) ||
	    dwarf_getsrcfiles(&unit->skeleton, &files, NULL))
		return NULL;
	return dwarf_filesrc(files, index, NULL, NULL);
}
