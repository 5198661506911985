// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <stdlib.h>
#include <string.h>

#include "format/print.h"
#include "lib/map.h"
#include "lib/util.h"
#include "members.h"
#include "select/prototype.h"

/* Damaged BTF can have a struct that holds itself. */
#define ANONYMOUS_MOST 8

static bool is_called(const struct btf *btf, uint32_t offset, const char *name, size_t length)
{
	const char *own = btf_name(btf, offset);

	return !strncmp(own, name, length) && !own[length];
}

/* The type of member @index if that is an anonymous struct or union; or NULL. */
static const struct btf_type *anonymous(const struct btf *btf, const struct btf_type *composite,
					size_t index, int depth)
{
	const struct btf_member *member = &btf_members(composite)[index];
	const struct btf_type *type = btf_underlying(btf, member->type);

	return !member->name_off && btf_is_composite(type) && depth < ANONYMOUS_MOST ? type : NULL;
}

static bool find_within(const struct btf *btf, const struct btf_type *composite, const char *name,
			size_t length, struct member *member, int depth)
{
	for (size_t i = 0; i < btf_vlen(composite); i++) {
		const struct btf_type *inner = anonymous(btf, composite, i, depth);

		if (is_called(btf, btf_members(composite)[i].name_off, name, length))
			*member = (struct member){ btf_members(composite)[i].type, 0,
						   btf_member_bitfield_size(composite, i) };
		else if (!inner || !find_within(btf, inner, name, length, member, depth + 1))
			continue;
		member->bit += btf_member_bit_offset(composite, i);
		return true;
	}
	return false;
}

bool member_find(const struct btf *btf, const struct btf_type *composite, const char *name,
		 size_t length, struct member *member)
{
	return find_within(btf, composite, name, length, member, 0);
}

static void print_names(FILE *file, const struct btf *btf, const struct btf_type *composite, int depth)
{
	for (size_t i = 0; i < btf_vlen(composite); i++) {
		const struct btf_type *inner = anonymous(btf, composite, i, depth);
		const char *name = btf_name(btf, btf_members(composite)[i].name_off);

		if (inner)
			print_names(file, btf, inner, depth + 1);
		else if (*name)
			fprintf(file, "%s%s", ftell(file) ? ", " : "", name);
	}
}

char *member_names(const struct btf *btf, const struct btf_type *composite)
{
	struct rendering text;
	FILE *file = rendering_open(&text);

	print_names(file, btf, composite, 0);
	rendering_close(file);
	return text.bytes;
}

/* The copies that deduplication has left of one struct differ only in what they point to. */
static bool same_layout(const struct btf *btf, const struct btf_type *a, const struct btf_type *b)
{
	if (a->size != b->size || a->info != b->info)
		return false;
	for (size_t i = 0; i < btf_vlen(a); i++)
		if (btf_members(a)[i].offset != btf_members(b)[i].offset ||
		    strcmp(btf_name(btf, btf_members(a)[i].name_off),
			   btf_name(btf, btf_members(b)[i].name_off)) != 0)
			return false;
	return true;
}

uint32_t composite_find(const struct btf *btf, const char *name, size_t length)
{
	uint32_t found = 0;

	for (uint32_t id = 1, end = btf__type_cnt(btf); id < end; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (!btf_is_composite(type) || !is_called(btf, type->name_off, name, length))
			continue;
		if (found && !same_layout(btf, btf__type_by_id(btf, found), type))
			return 0;
		if (!found)
			found = id;
	}
	return found;
}

uint32_t composite_recall(const struct btf *btf, struct map *found, const char *name, size_t length)
{
	char *copy = xstrndup(name, length);
	uint64_t key = (uintptr_t)prototype_word(copy);
	uint32_t *id = map_get(found, key);

	free(copy);
	if (!id) {
		id = xmemdup(&(uint32_t){ composite_find(btf, name, length) }, sizeof(*id));
		map_put(found, key, id);
	}
	return *id;
}

static struct ks_value enumerator_value(const struct btf_type *type, size_t index)
{
	if (btf_is_enum64(type))
		return ks_value_of(btf_kflag(type) ? KS_TYPE_S64 : KS_TYPE_PLAIN64,
				   btf_enum64_value(&btf_enum64(type)[index]));
	return ks_value_of(btf_kflag(type) ? KS_TYPE_S32 : KS_TYPE_U32, btf_enum(type)[index].val);
}

int enumerator_search(const struct btf *btf, uint32_t first_id, const char *name,
		      struct ks_value *value)
{
	int found = 0;

	for (uint32_t id = first_id, end = btf__type_cnt(btf); id < end; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		for (size_t i = 0; btf_is_any_enum(type) && i < btf_vlen(type); i++) {
			uint32_t offset = btf_is_enum64(type) ? btf_enum64(type)[i].name_off :
								btf_enum(type)[i].name_off;

			if (strcmp(btf_name(btf, offset), name) != 0)
				continue;
			if (found && value->bits != enumerator_value(type, i).bits)
				return -1;
			*value = enumerator_value(type, i);
			found = 1;
		}
	}
	return found;
}
