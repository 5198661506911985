// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "units.h"
#include "variables.h"

struct listing {
	struct variable *variables;
	size_t count;
	Dwarf_Addr pc;
	Dwarf_Die *function;
};

/*
 * Returns how many operations the location at @pc has. The ranges of a list exclude their ends,
 * which gives the state after all the statements that have @pc and no code of their own.
 */
static size_t location_at(Dwarf_Die *die, unsigned int name, Dwarf_Addr pc, Dwarf_Op **operations)
{
	Dwarf_Attribute attribute;
	size_t count;

	if (dwarf_getlocation_addr(dwarf_attr(die, name, &attribute), pc, operations, &count, 1) != 1)
		return 0;
	return count;
}

static bool is_among(const Dwarf_Op *operation, unsigned int first, unsigned int last)
{
	return operation->atom >= first && operation->atom <= last;
}

static enum storage find_storage(const struct listing *listing, Dwarf_Die *die, struct variable *variable)
{
	Dwarf_Op *location, *base;
	size_t count = location_at(die, DW_AT_location, listing->pc, &location);
	bool computed = count == 2 && location[1].atom == DW_OP_stack_value;

	if (count != 1 && !computed)
		return NO_STORAGE;
	if (is_among(location, DW_OP_reg0, DW_OP_reg31)) {
		variable->reg = location->atom - DW_OP_reg0;
		return IN_REGISTER;
	}
	variable->offset = (int64_t)location->number;
	if (is_among(location, DW_OP_breg0, DW_OP_breg31)) {
		variable->reg = location->atom - DW_OP_breg0;
		return computed ? FROM_REGISTER : AT_REGISTER;
	}
	if (computed || location->atom != DW_OP_fbreg ||
	    location_at(listing->function, DW_AT_frame_base, listing->pc, &base) != 1)
		return NO_STORAGE;
	/* gcc counts from the frame, and Clang from a register. */
	if (is_among(base, DW_OP_reg0, DW_OP_reg31)) {
		variable->reg = base->atom - DW_OP_reg0;
		return AT_REGISTER;
	}
	return base->atom == DW_OP_call_frame_cfa ? AT_FRAME : NO_STORAGE;
}

static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type);
}

/* A reader would take the "dentry" of a helper such as d_unhashed() for its caller's. */
static void drop_hiding(struct listing *listing, const char *name)
{
	size_t kept = 0;

	for (size_t i = 0; i < listing->count; i++)
		if (!listing->variables[i].in_header || strcmp(listing->variables[i].name, name) != 0)
			listing->variables[kept++] = listing->variables[i];
	listing->count = kept;
}

static void list_scope(struct listing *listing, Dwarf_Die *scope, bool in_header)
{
	Dwarf_Die child;

	for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
		struct variable variable = { .identity = child.addr, .name = dwarf_diename(&child),
					     .in_header = in_header };
		int tag = dwarf_tag(&child);

		if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) || !variable.name ||
		    !type_of(&child, &variable.type))
			continue;
		variable.storage = find_storage(listing, &child, &variable);
		if (!in_header)
			drop_hiding(listing, variable.name);
		listing->variables = xreallocarray(listing->variables, listing->count + 1, sizeof(variable));
		listing->variables[listing->count++] = variable;
	}
}

/* Whether the function that scope number @index is a block of comes from a header. */
static bool is_in_header(struct unit *unit, Dwarf_Die *scopes, size_t index)
{
	const char *file;

	while (index && dwarf_tag(&scopes[index]) != DW_TAG_inlined_subroutine)
		index--;
	file = index ? unit_file_of(unit, &scopes[index]) : NULL;
	return file && !strcmp(strrchr(file, '.') ?: "", ".h");
}

struct variable *place_variables(const struct place *place, size_t *count)
{
	struct listing listing = { .pc = place->pc };
	size_t nr_scopes;
	Dwarf_Die *scopes = unit_scopes(place->unit, place->pc, &nr_scopes);

	listing.function = scopes;
	while (nr_scopes--)
		list_scope(&listing, &scopes[nr_scopes], is_in_header(place->unit, scopes, nr_scopes));
	free(scopes);
	*count = listing.count;
	return listing.variables;
}

bool place_global(const struct place *place, const char *name, Dwarf_Die *type)
{
	Dwarf_Die child;

	for (int end = dwarf_child(&place->unit->die, &child); !end; end = dwarf_siblingof(&child, &child))
		if (dwarf_tag(&child) == DW_TAG_variable && !strcmp(dwarf_diename(&child) ?: "", name))
			return type_of(&child, type);
	return false;
}
