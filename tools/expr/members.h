/* SPDX-License-Identifier: GPL-2.0 */
/* Searches in BTF: for a struct's members, and for structs and enumerators by name. */
#ifndef KRETSTACK_EXPR_MEMBERS_H
#define KRETSTACK_EXPR_MEMBERS_H

#include "stream/model.h"

struct btf;
struct btf_type;
struct map;

struct member {
	uint32_t type;
	uint64_t bit;			/* from the start of the outermost struct */
	uint32_t width;			/* 0 unless it is a bit field */
};

/* It looks into anonymous structs and unions too. @name needs no NUL. */
bool member_find(const struct btf *btf, const struct btf_type *composite, const char *name,
		 size_t length, struct member *member);
/* The names that member_find() would find, with commas. To be freed. */
char *member_names(const struct btf *btf, const struct btf_type *composite);

/* The id of the only struct or union of that name, or 0. @name needs no NUL. */
uint32_t composite_find(const struct btf *btf, const char *name, size_t length);

/* The same, but each name is searched for once. @found is from types_composites(). */
uint32_t composite_recall(const struct btf *btf, struct map *found, const char *name, size_t length);

/* Looks in the types from @first_id on. Returns 1, 0, or -1 if several of that name differ. */
int enumerator_search(const struct btf *btf, uint32_t first_id, const char *name,
		      struct ks_value *value);

#endif
