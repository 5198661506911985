// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <string.h>

#include "layout.h"
#include "select/btf_index.h"
#include "select/prototype.h"

#define WORD		8
#define NESTING_MOST	16

static struct layout layout_at(const struct btf *btf, uint32_t id)
{
	return (struct layout){ btf, btf_underlying(btf, id) };
}

static bool is_named(const struct btf *btf, const struct btf_type *type, const char *name)
{
	return type && !strcmp(btf_name(btf, type->name_off), name);
}

static bool is_const(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	return type && btf_is_const(type);
}

/* Addresses also travel as unsigned long, as from __get_free_pages(). */
static bool can_be_address(const struct btf_type *type)
{
	return btf_is_ptr(type) || (btf_is_int(type) && type->size == WORD);
}

static uint64_t writable_size(const struct btf *btf, const struct btf_type *pointer)
{
	const struct btf_type *target = btf_underlying(btf, pointer->type);

	if (is_const(btf, pointer->type))
		return 0;
	if (btf_is_fwd(target))
		return UINT64_MAX;
	if (btf_is_composite(target))
		return target->size < WORD ? 0 : target->size;
	return can_be_address(target) ? WORD : 0;
}

static struct signature describe(const struct btf *btf, const struct btf_type *function)
{
	const struct btf_type *result = btf_underlying(btf, function->type);
	struct signature signature = {
		.typed = true,
		.returns_address = can_be_address(result),
		.may_allocate = !btf_is_void(result) && !is_named(btf, result, "_Bool"),
	};

	if (btf_is_ptr(result))
		signature.result = layout_at(btf, result->type);
	for (size_t i = 0; i < btf_vlen(function); i++) {
		uint32_t id = btf_params(function)[i].type;
		const struct btf_type *arg = btf_underlying(btf, id);

		signature.may_allocate |= is_named(btf, btf__type_by_id(btf, id), "gfp_t");
		if (i < HELPER_ARGS && btf_is_ptr(arg)) {
			signature.args[i].size = writable_size(btf, arg);
			signature.args[i].target = layout_at(btf, arg->type);
		}
	}
	return signature;
}

struct signature signature_of(struct types *types, const char *module, const char *function)
{
	const struct btf_index *index = types_index(types, module);
	const struct btf_entry *entry = btf_index_find(index, function, BTF_KIND_FUNC);
	struct signature signature = { .returns_address = true, .may_allocate = true };
	const struct btf_type *type;

	if (entry) {
		type = btf_underlying(index->btf, btf__type_by_id(index->btf, entry->id)->type);
		if (btf_is_func_proto(type))
			return describe(index->btf, type);
	}
	for (size_t i = 0; i < HELPER_ARGS; i++)
		signature.args[i].size = UINT64_MAX;
	return signature;
}

bool signature_can_hand_over(const struct signature *signature)
{
	for (size_t i = 0; i < HELPER_ARGS; i++)
		if (signature->args[i].size)
			return true;
	return signature->returns_address;
}

static struct layout follow(struct layout at, uint64_t offset, unsigned int depth)
{
	const struct btf_type *type = at.type;
	struct layout found = {};

	if (depth == NESTING_MOST)
		return found;
	if (btf_is_ptr(type) && !offset)
		return layout_at(at.btf, type->type);
	if (btf_is_array(type)) {
		int64_t size = btf__resolve_size(at.btf, btf_array(type)->type);

		if (size > 0 && offset / size < btf_array(type)->nelems)
			return follow(layout_at(at.btf, btf_array(type)->type), offset % size, depth + 1);
	}
	if (!btf_is_composite(type) || offset >= type->size)
		return found;

	for (uint32_t i = 0; !found.type && i < btf_vlen(type); i++) {
		uint64_t start = btf_member_bit_offset(type, i) / 8;

		if (start <= offset)
			found = follow(layout_at(at.btf, btf_members(type)[i].type), offset - start,
				       depth + 1);
	}
	return found;
}

struct layout layout_follow(struct layout layout, uint64_t offset)
{
	return layout.type ? follow(layout, offset, 0) : layout;
}

static void add_counter(struct counters *counters, uint64_t offset, uint32_t size, uint64_t limit)
{
	if (offset + size <= limit && counters->count < COUNTERS_MOST)
		counters->items[counters->count++] = (struct counter){ offset, size };
}

/* atomic_t and atomic64_t, of which kref, refcount_t and rcuref_t are made. */
static bool is_atomic(struct layout at)
{
	return btf_vlen(at.type) == 1 &&
	       !strcmp(btf_name(at.btf, btf_members(at.type)->name_off), "counter") &&
	       (at.type->size == sizeof(int32_t) || at.type->size == sizeof(int64_t));
}

/* Looks inside unnamed members too. Returns -1 if there is none. */
static int64_t offset_of(struct layout at, const char *member, unsigned int depth)
{
	if (!at.type || !btf_is_composite(at.type) || depth == NESTING_MOST)
		return -1;
	for (uint32_t i = 0; i < btf_vlen(at.type); i++) {
		const struct btf_member *one = &btf_members(at.type)[i];
		int64_t inside = -1;

		if (!one->name_off)
			inside = offset_of(layout_at(at.btf, one->type), member, depth + 1);
		else if (!strcmp(btf_name(at.btf, one->name_off), member))
			inside = 0;
		if (inside >= 0)
			return btf_member_bit_offset(at.type, i) / 8 + inside;
	}
	return -1;
}

static void find_counters(struct counters *counters, struct layout at, uint64_t offset,
			  uint64_t limit, unsigned int depth)
{
	if (!btf_is_composite(at.type) || depth == NESTING_MOST)
		return;

	counters->per_cpu |= is_named(at.btf, at.type, "percpu_ref");
	counters->shared |= counters->per_cpu || is_named(at.btf, at.type, "refcount_struct");
	if (is_named(at.btf, at.type, "lockref") && offset_of(at, "count", 0) >= 0) {
		counters->shared = true;
		add_counter(counters, offset + offset_of(at, "count", 0), sizeof(int32_t), limit);
	} else if (is_atomic(at)) {
		add_counter(counters, offset, at.type->size, limit);
	} else {
		for (uint32_t i = 0; i < btf_vlen(at.type); i++)
			find_counters(counters, layout_at(at.btf, btf_members(at.type)[i].type),
				      offset + btf_member_bit_offset(at.type, i) / 8, limit, depth + 1);
	}
}

struct counters layout_counters(struct layout layout, uint64_t limit)
{
	struct counters counters = {};

	if (layout.type)
		find_counters(&counters, layout, 0, limit, 0);
	return counters;
}

int64_t layout_cache_size_offset(struct types *types)
{
	return offset_of(signature_of(types, NULL, "kmem_cache_destroy").args[0].target,
			 "object_size", 0);
}
