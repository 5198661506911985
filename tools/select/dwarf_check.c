// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <dwarf.h>
#include <string.h>

#include "dwarf_check.h"

#define NESTING_MOST 32

/* A type without its typedefs and qualifiers, in which declarations may differ. */
struct shape {
	const char *name;		/* "" for void and for what has no name */
	int pointers;
};

static struct shape btf_shape(const struct btf *btf, uint32_t id)
{
	struct shape shape = { "", 0 };

	for (int i = 0; i < NESTING_MOST; i++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (!type)
			break;
		if (!btf_is_ptr(type) && !btf_is_mod(type) && !btf_is_typedef(type)) {
			shape.name = btf__name_by_offset(btf, type->name_off) ?: "";
			break;
		}
		shape.pointers += btf_is_ptr(type);
		id = type->type;
	}
	return shape;
}

static bool follow(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr(die, name, &attribute), die);
}

/* Of the type that a function returns, or that a parameter has. */
static struct shape dwarf_shape(Dwarf_Die die)
{
	struct shape shape = { "", 0 };

	for (int i = 0; i < NESTING_MOST && follow(&die, DW_AT_type); i++) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_pointer_type:
			shape.pointers++;
			break;
		case DW_TAG_typedef:
		case DW_TAG_const_type:
		case DW_TAG_volatile_type:
		case DW_TAG_restrict_type:
		case DW_TAG_atomic_type:
			break;
		default:
			shape.name = dwarf_diename(&die) ?: "";
			return shape;
		}
	}
	return shape;
}

static bool same_type(Dwarf_Die *die, const struct btf *btf, uint32_t id)
{
	struct shape a = dwarf_shape(*die), b = btf_shape(btf, id);

	return a.pointers == b.pointers && !strcmp(a.name, b.name);
}

static bool same_prototype(Dwarf_Die *function, const struct btf *btf, const struct btf_type *type)
{
	const struct btf_param *param = btf_params(type), *end = param + btf_vlen(type);
	Dwarf_Die child;

	if (!same_type(function, btf, type->type))
		return false;
	for (int last = dwarf_child(function, &child); !last;
	     last = dwarf_siblingof(&child, &child)) {
		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;
		if (param == end || !same_type(&child, btf, param->type))
			return false;
		param++;
	}
	/* BTF has a parameter of no type for "...". */
	return param == end || !param->type;
}

static bool find_declaration(struct image *image, const char *name, Dwarf_Die *function)
{
	size_t count;
	const struct routine *symbol = image_symbols(image, name, &count);
	const Dwarf_Die *code = count == 1 ? image_function(image, symbol) : NULL;

	if (!code)
		return false;
	/* A function that is also inlined has its parameters, in order, in its origin. */
	*function = *code;
	for (int i = 0; i < NESTING_MOST && follow(function, DW_AT_abstract_origin); i++)
		;
	/* An alias, or a function that shares another's identical code, has none of its own. */
	return !strcmp(dwarf_diename(function) ?: "", name);
}

enum dwarf_verdict dwarf_check(struct image *image, const struct btf *btf,
			       const struct btf_entry *function)
{
	const struct btf_type *type = btf__type_by_id(btf, btf__type_by_id(btf, function->id)->type);
	Dwarf_Die declaration;

	if (!type || !btf_is_func_proto(type) ||
	    !find_declaration(image, function->name, &declaration))
		return DWARF_UNKNOWN;
	return same_prototype(&declaration, btf, type) ? DWARF_AGREES : DWARF_DIFFERS;
}
