/* SPDX-License-Identifier: GPL-2.0 */
/* Finds BTF's functions, variables, typedefs and enums by name. libbpf's own search is linear. */
#ifndef KRETSTACK_SELECT_BTF_INDEX_H
#define KRETSTACK_SELECT_BTF_INDEX_H

#include <stddef.h>
#include <stdint.h>

struct btf;

struct btf_entry {
	const char *name;
	uint32_t id;
	uint32_t kind;
	uint32_t next;			/* in its bucket: an index plus one, or 0 */
};

/* All zeroes is an index of nothing. A module's leaves out the kernel's types. */
struct btf_index {
	const struct btf *btf;
	struct btf_entry *entries;	/* in BTF's order */
	size_t count;
	uint32_t *buckets;
	size_t nr_buckets;
};

/* @btf must outlive the index. */
void btf_index_init(struct btf_index *index, const struct btf *btf);
void btf_index_free(struct btf_index *index);

/* The first entry of that name and BTF_KIND_*, and then each further one; or NULL. */
const struct btf_entry *btf_index_find(const struct btf_index *index, const char *name,
				       uint32_t kind);
const struct btf_entry *btf_index_next(const struct btf_index *index,
				       const struct btf_entry *entry);

/* The first entry for a function's symbol, which may be NAME.llvm.N; or NULL. */
const struct btf_entry *btf_index_function(const struct btf_index *index, const char *symbol);

#endif
