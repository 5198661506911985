// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "locations.h"

/* As DWARF numbers the arguments' registers, and the most bytes that ftrace and CFI put first. */
#ifdef __x86_64__
static const uint8_t registers[] = { 5, 4, 1, 2, 8, 9 };
#define PREAMBLE 9
#else
static const uint8_t registers[] = { 0, 1, 2, 3, 4, 5, 6, 7 };
#define PREAMBLE 12
#endif

#define PRODUCER	"clang version "
/* The first that marks a function with DW_CC_nocall when it drops an argument or the result. */
#define MARKS_CHANGES	15

static bool origin_of(Dwarf_Die *die, Dwarf_Die *origin)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &attribute), origin);
}

/* A function that is also inlined declares its parameters once, and its code refers to those. */
static bool find_instance(Dwarf_Die *code, Dwarf_Die *declared, Dwarf_Die *instance)
{
	Dwarf_Die origin;

	for (int last = dwarf_child(code, instance); !last; last = dwarf_siblingof(instance, instance))
		if (instance->addr == declared->addr ||
		    (origin_of(instance, &origin) && origin.addr == declared->addr))
			return true;
	return false;
}

/* The first operation of a parameter's location at the function's entry, or 0. */
static uint8_t entry_location(Dwarf_Die *code, Dwarf_Die *declared)
{
	Dwarf_Addr entry, base, start, end;
	Dwarf_Attribute attribute;
	Dwarf_Op *operations;
	Dwarf_Die instance;
	size_t count;

	if (dwarf_lowpc(code, &entry) || !find_instance(code, declared, &instance) ||
	    dwarf_getlocations(dwarf_attr(&instance, DW_AT_location, &attribute), 0, &base, &start,
			       &end, &operations, &count) <= 0)
		return 0;
	return count && start <= entry + PREAMBLE ? operations->atom : 0;
}

static bool is_in_place(uint8_t location, unsigned int index)
{
	if (index >= ARRAY_SIZE(registers))
		return location;
	/* A bool is given as a computation on its register. */
	return location == DW_OP_reg0 + registers[index] || location == DW_OP_breg0 + registers[index];
}

static bool is_unchanged(Dwarf_Die *code)
{
	Dwarf_Attribute attribute;
	const char *producer;
	Dwarf_Word convention;
	Dwarf_Die unit;

	producer = dwarf_formstring(dwarf_attr(dwarf_diecu(code, &unit, NULL, NULL), DW_AT_producer,
					       &attribute));
	producer = strstr(producer ?: "", PRODUCER);
	if (!producer || strtoul(producer + strlen(PRODUCER), NULL, 10) < MARKS_CHANGES)
		return false;
	return dwarf_formudata(dwarf_attr_integrate(code, DW_AT_calling_convention, &attribute),
			       &convention) || convention != DW_CC_nocall;
}

bool locations_find(struct image *image, const char *symbol, unsigned int hidden,
		    struct locations *locations)
{
	size_t count;
	const struct routine *routine = image_symbols(image, symbol, &count);
	Dwarf_Die *code = count == 1 ? image_function(image, routine) : NULL, declaration, child;
	unsigned int index = hidden;

	if (!code)
		return false;
	if (!origin_of(code, &declaration))
		declaration = *code;
	*locations = (struct locations){ .in_place = hidden, .unchanged = is_unchanged(code) };
	for (int last = dwarf_child(&declaration, &child); !last;
	     last = dwarf_siblingof(&child, &child)) {
		uint8_t location;

		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;
		location = entry_location(code, &child);
		locations->some_absent |= !location;
		if (locations->in_place == index && is_in_place(location, index))
			locations->in_place++;
		index++;
	}
	return true;
}
