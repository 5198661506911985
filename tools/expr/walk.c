// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <stdlib.h>
#include <string.h>

#include "select/prototype.h"
#include "walk.h"

#define WRAPPERS_MOST	16
#define BYTES_MOST	64

static const struct btf_type *type_here(const struct walk *walk)
{
	return btf_underlying(walk->btf, walk->place.type);
}

static bool at_pointer(const struct walk *walk)
{
	return walk->pointers || btf_is_ptr(type_here(walk));
}

static uint32_t pointee(const struct walk *walk)
{
	return walk->pointers ? walk->place.type : type_here(walk)->type;
}

/* Whether a typedef or tag on the way from @id to its underlying type has this name. */
static bool is_marked(const struct btf *btf, uint32_t id, const char *name)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	for (int i = 0; type && i < WRAPPERS_MOST && (btf_is_mod(type) || btf_is_typedef(type)); i++) {
		if (!strcmp(btf_name(btf, type->name_off), name))
			return true;
		type = btf__type_by_id(btf, type->type);
	}
	return false;
}

static int refuse_type(const struct walk *walk, const char *at, const char *what, const char *rest)
{
	const char *declared = btf_declare(walk->btf, walk->place.type);

	mistake_at(walk->mistake, walk->blame ?: at, "%s%s%s %s%s", declared, walk->pointers ? " " : "",
		   walk->pointers ? "*" : "", what, rest);
	return -1;
}

static int set_offset(struct walk *walk, uint64_t bit, const char *at)
{
	int64_t offset = (int64_t)bit / 8;

	if (offset > INT32_MAX)
		return mistake_at(walk->mistake, walk->blame ?: at, "this lies more than 2 GiB away");
	if (walk->access->nr_hops)
		walk->access->offsets[walk->access->nr_hops - 1] = (int32_t)offset;
	return 0;
}

static int follow_pointer(struct walk *walk, const char *at)
{
	struct access *access = walk->access;
	uint32_t id = pointee(walk);
	const struct btf_type *type = btf_underlying(walk->btf, id);

	if (access->nr_hops == KS_MAX_HOPS)
		return mistake_at(walk->mistake, walk->blame ?: at,
				  "at most %d pointers can be followed", KS_MAX_HOPS);
	if (set_offset(walk, walk->place.bit, at))
		return -1;
	access->user[access->nr_hops++] = is_marked(walk->btf, id, "user");

	if (btf_is_fwd(type)) {
		const char *name = btf_name(walk->btf, type->name_off);

		id = composite_recall(walk->btf, walk->composites, name, strlen(name)) ?: id;
	}
	walk->place = (struct member){ .type = id };
	walk->pointers -= !!walk->pointers;
	return 0;
}

static int refuse_with_members(const struct walk *walk, const char *at, const char *what)
{
	char *names = member_names(walk->btf, type_here(walk));

	refuse_type(walk, at, what, names);
	free(names);
	return -1;
}

static int enter_member(struct walk *walk, const struct step *step)
{
	struct member member;
	char *what;

	if (at_pointer(walk))
		return refuse_type(walk, step->start, "is a pointer: ",
				   step->kind == STEP_DOT ? "use ->" : "use [0]->");
	if (btf_is_fwd(type_here(walk)))
		return refuse_type(walk, step->start, "has no one definition in BTF", "");
	if (!btf_is_composite(type_here(walk)))
		return refuse_type(walk, step->start, "has no members", "");

	if (member_find(walk->btf, type_here(walk), step->member, step->length, &member)) {
		member.bit += walk->place.bit;
		walk->place = member;
		walk->is_name = memmem(step->member, step->length, "name", 4);
		return 0;
	}
	what = xasprintf("has no member %.*s; it has ", (int)step->length, step->member);
	refuse_with_members(walk, step->member, what);
	free(what);
	return -1;
}

static int enter_element(struct walk *walk, const struct step *step)
{
	const struct btf_type *type = type_here(walk);
	int64_t size;

	if (at_pointer(walk)) {
		if (follow_pointer(walk, step->start))
			return -1;
	} else if (!btf_is_array(type)) {
		return refuse_type(walk, step->start, "is no array or pointer", "");
	} else if (btf_array(type)->nelems && step->index >= btf_array(type)->nelems) {
		return mistake_at(walk->mistake, step->start + 1, "the last index is %u",
				  btf_array(type)->nelems - 1);
	} else {
		walk->place.type = btf_array(type)->type;
	}

	size = walk->pointers ? (int64_t)sizeof(void *) : btf__resolve_size(walk->btf, walk->place.type);
	if (size < 0)
		return refuse_type(walk, step->start, "has no size", "");
	walk->place.bit += min_u64(size * step->index, UINT32_MAX) * 8;
	return 0;
}

static int take_step(struct walk *walk, const struct step *step)
{
	if (step->kind == STEP_INDEX)
		return enter_element(walk, step);
	if (step->kind == STEP_ARROW && !at_pointer(walk))
		return refuse_type(walk, step->start, "is no pointer",
				   btf_is_composite(type_here(walk)) ? ": use ." : "");
	if (step->kind == STEP_ARROW && follow_pointer(walk, step->start))
		return -1;
	return enter_member(walk, step);
}

/* "@TYPE:MEMBER" is container_of(), and leaves the walk in the struct. Advances @steps past it. */
static int enter_container(struct walk *walk, const char **steps)
{
	const char *type = *steps + 1, *name = type + name_length(type) + 1;
	uint32_t id = composite_recall(walk->btf, walk->composites, type, name_length(type));
	struct member member;

	*steps = name + name_length(name);
	if (!id || !at_pointer(walk) ||
	    !member_find(walk->btf, btf__type_by_id(walk->btf, id), name, name_length(name), &member))
		return refuse_type(walk, type, "is in no such struct", "");
	if (follow_pointer(walk, type))
		return -1;
	walk->place = (struct member){ .type = id, .bit = -member.bit };
	return 0;
}

int walk_steps(struct walk *walk, const char *steps)
{
	struct step step;

	for (;;) {
		if (*steps == '@' && enter_container(walk, &steps))
			return -1;
		if (!step_next(&steps, &step))
			return 0;
		if (take_step(walk, &step))
			return -1;
	}
}

const struct meaning *walk_meaning(const struct walk *walk)
{
	const struct btf_type *type;
	const char *name;

	if (!at_pointer(walk) || walk->pointers > 1)
		return NULL;
	type = btf_underlying(walk->btf, pointee(walk));
	name = btf_name(walk->btf, type->name_off);
	return btf_is_struct(type) || btf_is_fwd(type) ? meaning_find(name, strlen(name)) : NULL;
}

int walk_end_as(struct walk *walk, const char *type, unsigned int size, const char *expression)
{
	snprintf(walk->access->type, sizeof(walk->access->type), "%s", type);
	walk->access->size = size;
	walk->access->value.type = KS_TYPE_VOID;
	return follow_pointer(walk, expression);
}

static bool is_byte(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf_underlying(btf, id);

	return btf_is_int(type) && type->size == 1 && !(btf_int_encoding(type) & BTF_INT_BOOL);
}

/* An unsigned char is a byte of a packet or an address more often than of a name. */
static bool is_text(const struct walk *walk, uint32_t id, enum wish wish)
{
	const char *type = btf_name(walk->btf, btf_underlying(walk->btf, id)->name_off);

	return is_byte(walk->btf, id) && (wish == WISH_STRING || walk->is_name || !strcmp(type, "char"));
}

static int end_in_array(struct walk *walk, enum wish wish, const char *expression)
{
	const struct btf_array *array = btf_array(type_here(walk));
	struct access *access = walk->access;
	bool text = is_text(walk, array->type, wish);

	if (wish == WISH_NUMBER || !access->nr_hops || !is_byte(walk->btf, array->type) ||
	    (!text && (!array->nelems || array->nelems > BYTES_MOST)))
		return mistake_at(walk->mistake, expression, "this is an array: add an index");

	access->value.type = text ? KS_TYPE_STR : KS_TYPE_VOID;
	access->size = array->nelems;
	if (array->nelems && array->nelems <= KS_STRING_MAX) {
		snprintf(access->type, sizeof(access->type), "%s[%u]", text ? "char" : "bytes",
			 array->nelems);
	} else {
		strcpy(access->type, "str");
		access->size = KS_STRING_MAX;
	}
	return set_offset(walk, walk->place.bit, expression);
}

/* Reads the smallest aligned word that has all the bits, as the compiler would. */
static int end_in_bits(struct walk *walk, uint32_t width, const char *expression)
{
	const struct btf_type *type = type_here(walk);
	struct access *access = walk->access;
	uint64_t bit = walk->place.bit;
	bool is_signed = btf_is_int(type) ? btf_int_encoding(type) & BTF_INT_SIGNED : btf_kflag(type);
	unsigned int size = access->nr_hops ? 8 : 64, shift;

	while (size < 64 && bit % size + width > size)
		size *= 2;
	shift = bit % size + width > size ? bit % 8 : bit % size;
	if (shift + width > size)
		return mistake_at(walk->mistake, expression, "this bit field spans more than 8 bytes");

	snprintf(access->type, sizeof(access->type), "%sb%u@%u/%u", is_signed ? "s" : "", width, shift,
		 size);
	access->value.type = is_signed ? KS_TYPE_S64 : KS_TYPE_PLAIN64;
	return set_offset(walk, bit - shift, expression);
}

static int end_in_number(struct walk *walk, const char *expression)
{
	const struct btf_type *type = type_here(walk);
	struct access *access = walk->access;
	char big_endian[16];

	if (!at_pointer(walk) && ((!btf_is_int(type) && !btf_is_any_enum(type)) || type->size > 8))
		return refuse_type(walk, expression, "cannot be saved", "");
	if (at_pointer(walk))
		access->value.type = KS_TYPE_PTR;
	else
		parameter_describe(&access->value, walk->btf, walk->place.type);
	if (access->value.type == KS_TYPE_U64)
		access->value.type = KS_TYPE_PLAIN64;

	if (walk->place.width || (walk->place.bit && !access->nr_hops))
		return end_in_bits(walk, walk->place.width ?: type->size * 8, expression);
	snprintf(big_endian, sizeof(big_endian), "__be%u", at_pointer(walk) ? 0 : type->size * 8);
	snprintf(access->type, sizeof(access->type), "%s",
		 is_marked(walk->btf, walk->place.type, big_endian) ? big_endian + 2 :
								      type_name(access->value.type));
	return set_offset(walk, walk->place.bit, expression);
}

/* kuid_t, atomic_t and their like only wrap a number. */
static void unwrap(struct walk *walk)
{
	struct walk inner = *walk;

	for (int i = 0; i < WRAPPERS_MOST; i++) {
		const struct btf_type *type = type_here(&inner);

		if (!btf_is_composite(type)) {
			*walk = inner;
			return;
		}
		if (btf_vlen(type) != 1)
			return;
		inner.place.type = btf_members(type)->type;
		inner.place.bit += btf_member_bit_offset(type, 0);
		inner.place.width = btf_member_bitfield_size(type, 0);
	}
}

int walk_end(struct walk *walk, enum wish wish, const char *expression)
{
	if (!walk->pointers)
		unwrap(walk);

	if (at_pointer(walk)) {
		if (wish == WISH_NUMBER || walk->pointers > 1 || !is_text(walk, pointee(walk), wish))
			return end_in_number(walk, expression);
		if (walk_end_as(walk, "str", KS_STRING_MAX, expression))
			return -1;
		walk->access->value.type = KS_TYPE_STR;
		return 0;
	}
	if (btf_is_array(type_here(walk)))
		return end_in_array(walk, wish, expression);
	if (btf_is_composite(type_here(walk)))
		return refuse_with_members(walk, expression, "is not one value; add one of its members: ");
	return end_in_number(walk, expression);
}
