/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads the running kernel's structs through /proc/kcore, by their BTF. Nothing is locked, so
 * whoever reads must check what it gets. A member is written "task_struct.thread.sp", or in a
 * module "fuse:fuse_req.fm".
 */
#ifndef KRETSTACK_EXPR_OBJECTS_H
#define KRETSTACK_EXPR_OBJECTS_H

#include "lib/map.h"
#include "select/types.h"

#define NO_OFFSET UINT64_MAX

/* All zeroes is ready for use. Nothing is opened until it is needed. */
struct objects {
	struct kcore *kcore;
	bool is_open;
	struct types types;
	struct map members;
	uint64_t own_node;		/* of this process in the list of all, or 0 */
};

/* In its outermost struct; NO_OFFSET if this kernel has no such member. */
uint64_t object_offset(struct objects *objects, const char *member);
/* In bytes, or 0. */
size_t object_size(struct objects *objects, const char *member);

/* These give 0, or NULL, for what cannot be read. The string is to be freed. */
uint64_t object_number(struct objects *objects, uint64_t object, const char *member);
char *object_chars(struct objects *objects, uint64_t object, const char *member);
uint64_t object_word(struct objects *objects, uint64_t address);
/* Returns how many bytes it has read. */
size_t object_copy(struct objects *objects, uint64_t address, void *bytes, size_t size);

/* The task_struct of a thread, by its ids in the initial namespace; or 0. */
uint64_t object_of_task(struct objects *objects, uint32_t pid, uint32_t tid);

void objects_free(struct objects *objects);

#endif
