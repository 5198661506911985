// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "layout.h"
#include "lib/util.h"
#include "select/prototype.h"

/* Damaged BTF can have a struct that holds itself. */
#define MAX_NESTING	16
#define MAX_VISITS	4096

struct search {
	const struct btf *btf;
	const struct extent *extent;
	unsigned int visits;
	struct part found;
	bool has_found;
	bool gave_up;
};

uint64_t layout_size(struct btf_ref type)
{
	int64_t size = type.id ? btf__resolve_size(type.btf, type.id) : 0;

	return size > 0 ? size : 0;
}

/* Moves past the first step of a path, and gives its name without leading underscores. */
static size_t next_step(const char **path, const char **name)
{
	size_t length;

	*name = *path + 1 + strspn(*path + 1, "_");
	length = strcspn(*name, ".[");
	*path = *name + length;
	return length;
}

/*
 * Whether the members of a union are one thing under two names, of which @plain is the plainer:
 *
 *	union { const struct path f_path; struct path __f_path; };
 *	union { struct { u8 a, b; }; struct { u8 a, b; } group; };
 */
static bool is_spelling_of(const char *plain, const char *other)
{
	const char *wanted, *name;

	if (strlen(plain) > strlen(other))
		return false;
	while (*plain) {
		size_t length = next_step(&plain, &wanted);

		do {
			if (!*other)
				return false;
		} while (next_step(&other, &name) != length || strncmp(name, wanted, length) != 0);
	}
	return !*other;
}

static bool fits_exactly(const struct search *search, const struct part *part)
{
	const struct extent *extent = search->extent;

	return extent->whole && part->bit == extent->bit && part->width == extent->width;
}

/* There is more than one offer only from a union. */
static void offer(struct search *search, const struct part *part)
{
	struct part *found = &search->found;

	if (!search->has_found || fits_exactly(search, part) > fits_exactly(search, found)) {
		search->has_found = true;
		*found = *part;
	} else if (fits_exactly(search, part) == fits_exactly(search, found) && !found->in_doubt) {
		if (is_spelling_of(part->path, found->path))
			*found = *part;
		else if (!is_spelling_of(found->path, part->path))
			found->in_doubt = true;
	}
}

PRINTF_LIKE(2, 3) static bool extend_path(struct part *part, const char *format, ...)
{
	size_t used = strlen(part->path);
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(part->path + used, sizeof(part->path) - used, format, args);
	va_end(args);
	return used + length < sizeof(part->path);
}

/* These take the place of other members once an object is dead, and only its freeing reads them. */
static bool is_for_freeing(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	const char *name = type ? btf_name(btf, type->name_off) : "";

	return !strcmp(name, "callback_head") || !strcmp(name, "freeptr_t");
}

static void visit(struct search *search, struct part part, bool indexed, int depth);

static void visit_members(struct search *search, const struct part *outer,
			  const struct btf_type *type, bool indexed, int depth)
{
	for (size_t i = 0; i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];
		struct part part = *outer;

		part.type.id = member->type;
		part.bit += btf_member_bit_offset(type, i);
		part.width = btf_member_bitfield_size(type, i);
		if (part.bit > search->extent->bit ||
		    (btf_is_union(type) && search->extent->width && is_for_freeing(search->btf, member->type)))
			continue;
		if (member->name_off && !extend_path(&part, ".%s", btf_name(search->btf, member->name_off)))
			search->gave_up = true;
		else
			visit(search, part, indexed, depth + 1);
	}
}

static void visit_element(struct search *search, struct part part, const struct btf_array *array,
			  bool indexed, int depth)
{
	const struct extent *extent = search->extent;
	uint64_t size = layout_size((struct btf_ref){ search->btf, array->type }), number;
	bool fits;

	if (!size)
		return;
	number = (extent->bit - part.bit) / 8 / size;
	if (!indexed && extent->stride == size && !number) {
		indexed = true;
		fits = extend_path(&part, "[%s]", extent->index);
	} else {
		/* What lies past a flexible array's start may be anything, as for netdev_priv(). */
		fits = number < array->nelems && extend_path(&part, "[%" PRIu64 "]", number);
	}
	part.type.id = array->type;
	part.bit += number * size * 8;
	if (fits)
		visit(search, part, indexed, depth + 1);
}

/* @part starts at or before the extent. @indexed: its path has the variable index, if there is one. */
static void visit(struct search *search, struct part part, bool indexed, int depth)
{
	const struct btf_type *type = btf_underlying(search->btf, part.type.id);
	const struct extent *extent = search->extent;
	uint64_t width = part.width ?: 8 * layout_size(part.type);
	bool within = extent->bit + (extent->width ?: 1) <= part.bit + width;

	/* A struct may end with a flexible array. */
	if (!within && (indexed || !(btf_is_composite(type) || btf_is_array(type))))
		return;
	if (depth == MAX_NESTING || ++search->visits > MAX_VISITS) {
		search->gave_up = true;
	} else if (!extent->width && within && indexed && part.bit == extent->bit && *part.path) {
		offer(search, &part);
	} else if (btf_is_composite(type)) {
		visit_members(search, &part, type, indexed, depth);
	} else if (btf_is_array(type)) {
		if (within || !width)
			visit_element(search, part, btf_array(type), indexed, depth);
	} else if (extent->width && indexed && width <= 64) {
		part.width = width;
		offer(search, &part);
	}
}

bool layout_find(struct btf_ref object, const struct extent *extent, struct part *part)
{
	struct search search = { .btf = object.btf, .extent = extent };

	if (!object.id)
		return false;
	visit(&search, (struct part){ .type = object }, !extent->stride, 0);
	*part = search.found;
	return search.has_found && !search.gave_up;
}
