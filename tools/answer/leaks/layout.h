/* SPDX-License-Identifier: GPL-2.0 */
/* What BTF says of the ways in which a helper can hand something over, and of the thing. */
#ifndef KRETSTACK_ANSWER_LEAKS_LAYOUT_H
#define KRETSTACK_ANSWER_LEAKS_LAYOUT_H

#include "select/types.h"

/* Those that are passed in registers everywhere. */
#define HELPER_ARGS	6
#define COUNTERS_MOST	16

struct btf_type;

/* All zeroes is an unknown one. It lasts as long as its struct types. */
struct layout {
	const struct btf *btf;
	const struct btf_type *type;
};

struct signature {
	bool typed;			/* if not, the result and each argument may be any pointer */
	bool returns_address;
	bool may_allocate;		/* it can say that it failed, or takes gfp flags */
	struct layout result;		/* what that points to */
	struct {
		uint64_t size;		/* of what it points to; 0 if no address can be stored there */
		struct layout target;
	} args[HELPER_ARGS];
};

/* The members of a struct that may count references to it. */
struct counters {
	bool shared;			/* one surely does */
	bool per_cpu;			/* one is a percpu_ref, which cannot be read */
	size_t count;
	struct counter {
		uint32_t offset;
		uint32_t size;
	} items[COUNTERS_MOST];
};

/* @module is NULL for the kernel proper. */
struct signature signature_of(struct types *types, const char *module, const char *function);
bool signature_can_hand_over(const struct signature *signature);

/* What the pointer at @offset in @layout points to. */
struct layout layout_follow(struct layout layout, uint64_t offset);

/* Lists those that end within @limit bytes. */
struct counters layout_counters(struct layout layout, uint64_t limit);

/* Where a struct kmem_cache has the size of its objects; or -1. */
int64_t layout_cache_size_offset(struct types *types);

#endif
