// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <stdlib.h>
#include <string.h>

#include "btf_index.h"
#include "lib/names.h"
#include "lib/util.h"
#include "pattern.h"

static uint32_t *bucket_of(const struct btf_index *index, const char *name)
{
	uint64_t hash = names_hash(name, strlen(name));

	return &index->buckets[(hash >> 32) * index->nr_buckets >> 32];
}

void btf_index_init(struct btf_index *index, const struct btf *btf)
{
	const struct btf *base = btf__base_btf(btf);
	uint32_t first = base ? btf__type_cnt(base) : 1, end = btf__type_cnt(btf);

	*index = (struct btf_index){ .btf = btf };
	index->entries = xcalloc(end - first + 1, sizeof(*index->entries));
	for (uint32_t id = first; id < end; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *name;

		if (!btf_is_func(type) && !btf_is_typedef(type) && !btf_is_enum(type) &&
		    !btf_is_var(type))
			continue;
		name = btf__name_by_offset(btf, type->name_off);
		if (name && *name)
			index->entries[index->count++] =
				(struct btf_entry){ name, id, btf_kind(type), 0 };
	}
	index->nr_buckets = index->count + 1;
	index->buckets = xcalloc(index->nr_buckets, sizeof(*index->buckets));
	for (size_t i = index->count; i > 0; i--) {
		uint32_t *bucket = bucket_of(index, index->entries[i - 1].name);

		index->entries[i - 1].next = *bucket;
		*bucket = i;
	}
}

void btf_index_free(struct btf_index *index)
{
	free(index->entries);
	free(index->buckets);
	*index = (struct btf_index){};
}

static const struct btf_entry *follow(const struct btf_index *index, uint32_t link,
				      const char *name, uint32_t kind)
{
	while (link) {
		const struct btf_entry *entry = &index->entries[link - 1];

		if (entry->kind == kind && !strcmp(entry->name, name))
			return entry;
		link = entry->next;
	}
	return NULL;
}

const struct btf_entry *btf_index_find(const struct btf_index *index, const char *name,
				       uint32_t kind)
{
	return index->count ? follow(index, *bucket_of(index, name), name, kind) : NULL;
}

const struct btf_entry *btf_index_next(const struct btf_index *index,
				       const struct btf_entry *entry)
{
	return follow(index, entry->next, entry->name, entry->kind);
}

const struct btf_entry *btf_index_function(const struct btf_index *index, const char *symbol)
{
	const struct btf_entry *entry;
	char *name;

	if (!is_promoted(symbol))
		return btf_index_find(index, symbol, BTF_KIND_FUNC);
	name = xstrndup(symbol, source_name_length(symbol));
	entry = btf_index_find(index, name, BTF_KIND_FUNC);
	free(name);
	return entry;
}
