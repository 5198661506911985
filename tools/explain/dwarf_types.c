// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <dwarf.h>
#include <stdlib.h>

#include "dwarf_types.h"
#include "lib/util.h"

/* A type that has its id, and is yet to be written. Of an array it is one dimension. */
struct pending {
	Dwarf_Die die;
	Dwarf_Die array;
};

/* BTF numbers types as they are written, so a queue tells each its id in advance. */
struct converter {
	struct dwarf_types *types;
	struct pending *queue;
	size_t count;
	uint32_t first_id;
};

static bool has_number(Dwarf_Die *die, unsigned int name, Dwarf_Word *number)
{
	Dwarf_Attribute attribute;

	return !dwarf_formudata(dwarf_attr(die, name, &attribute), number);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Word number;

	return has_number(die, name, &number) ? number : 0;
}

static int enqueue(struct converter *converter, const struct pending *pending)
{
	uint32_t *id = map_get(&converter->types->ids, (uintptr_t)pending->die.addr);

	if (!id) {
		id = xmemdup(&(uint32_t){ converter->first_id + converter->count }, sizeof(*id));
		map_put(&converter->types->ids, (uintptr_t)pending->die.addr, id);
		converter->queue = xgrow(converter->queue, converter->count, sizeof(*pending));
		converter->queue[converter->count++] = *pending;
	}
	return (int)*id;
}

static int id_of(struct converter *converter, Dwarf_Die *type)
{
	struct pending pending = { *type, *type };

	if (dwarf_tag(type) == DW_TAG_subroutine_type ||
	    (dwarf_tag(type) == DW_TAG_array_type && dwarf_child(type, &pending.die)))
		return 0;
	return enqueue(converter, &pending);
}

/* Of the type that @die has or refers to; 0 is void. */
static int target_of(struct converter *converter, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die type;

	if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &type))
		return 0;
	return id_of(converter, &type);
}

static int write_integer(struct btf *btf, Dwarf_Die *die)
{
	Dwarf_Word encoding = number_of(die, DW_AT_encoding);
	int flags = 0;

	if (encoding == DW_ATE_boolean)
		flags = BTF_INT_BOOL;
	else if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char)
		flags = BTF_INT_SIGNED;
	return btf__add_int(btf, dwarf_diename(die) ?: "int", number_of(die, DW_AT_byte_size), flags);
}

static int write_dimension(struct converter *converter, struct pending *dimension)
{
	struct pending inner = *dimension;
	Dwarf_Word count = number_of(&dimension->die, DW_AT_count);
	int element;

	if (has_number(&dimension->die, DW_AT_upper_bound, &count))
		count++;
	if (dwarf_siblingof(&dimension->die, &inner.die))
		element = target_of(converter, &dimension->array);
	else
		element = enqueue(converter, &inner);
	return btf__add_array(converter->types->btf, 0, element, count);
}

static uint64_t bit_offset_of(Dwarf_Die *member)
{
	uint64_t bit = 8 * number_of(member, DW_AT_data_member_location);

	/* Before version 5, it counts from the top of the word that holds the bit-field. */
	if (dwarf_hasattr(member, DW_AT_bit_offset))
		return bit + 8 * number_of(member, DW_AT_byte_size) - number_of(member, DW_AT_bit_offset) -
		       number_of(member, DW_AT_bit_size);
	return bit + number_of(member, DW_AT_data_bit_offset);
}

static int write_composite(struct converter *converter, Dwarf_Die *die)
{
	bool is_union = dwarf_tag(die) == DW_TAG_union_type;
	struct btf *btf = converter->types->btf;
	Dwarf_Die member;
	int id;

	if (dwarf_hasattr(die, DW_AT_declaration))
		return btf__add_fwd(btf, dwarf_diename(die), is_union ? BTF_FWD_UNION : BTF_FWD_STRUCT);
	id = (is_union ? btf__add_union : btf__add_struct)(btf, dwarf_diename(die),
							   number_of(die, DW_AT_byte_size));
	for (int end = dwarf_child(die, &member); !end && id > 0; end = dwarf_siblingof(&member, &member))
		if (dwarf_tag(&member) == DW_TAG_member &&
		    btf__add_field(btf, dwarf_diename(&member), target_of(converter, &member),
				   bit_offset_of(&member), number_of(&member, DW_AT_bit_size)))
			return -1;
	return id;
}

static int write_enum(struct btf *btf, Dwarf_Die *die)
{
	Dwarf_Word size = number_of(die, DW_AT_byte_size) ?: sizeof(int), value;
	Dwarf_Die enumerator;
	int id = btf__add_enum64(btf, dwarf_diename(die), size,
				 number_of(die, DW_AT_encoding) == DW_ATE_signed);

	for (int end = dwarf_child(die, &enumerator); !end && id > 0;
	     end = dwarf_siblingof(&enumerator, &enumerator))
		if (has_number(&enumerator, DW_AT_const_value, &value))
			btf__add_enum64_value(btf, dwarf_diename(&enumerator), value);
	return id;
}

/* Returns its id, or a negative number. */
static int write_type(struct converter *converter, struct pending pending)
{
	struct btf *btf = converter->types->btf;
	Dwarf_Die *die = &pending.die;

	switch (dwarf_tag(die)) {
	case DW_TAG_base_type:
		return write_integer(btf, die);
	case DW_TAG_pointer_type:
		return btf__add_ptr(btf, target_of(converter, die));
	case DW_TAG_typedef:
		return btf__add_typedef(btf, dwarf_diename(die), target_of(converter, die));
	case DW_TAG_subrange_type:
		return write_dimension(converter, &pending);
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return write_composite(converter, die);
	case DW_TAG_enumeration_type:
		return write_enum(btf, die);
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
		return btf__add_volatile(btf, target_of(converter, die));
	default:
		return btf__add_volatile(btf, 0);
	}
}

struct btf_ref dwarf_types_add(struct dwarf_types *types, Dwarf_Die *type)
{
	struct converter converter = { .types = types };
	uint32_t id;

	if (!types->btf)
		types->btf = btf__new_empty();
	if (!types->btf || types->failed)
		return (struct btf_ref){};
	converter.first_id = btf__type_cnt(types->btf);
	id = id_of(&converter, type);
	for (size_t i = 0; i < converter.count && !types->failed; i++)
		types->failed = write_type(&converter, converter.queue[i]) != (int)(converter.first_id + i);
	free(converter.queue);
	return (struct btf_ref){ types->btf, types->failed ? 0 : id };
}

void dwarf_types_free(struct dwarf_types *types)
{
	btf__free(types->btf);
	map_free(&types->ids, free);
	*types = (struct dwarf_types){};
}
