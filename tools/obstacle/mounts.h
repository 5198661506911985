/* SPDX-License-Identifier: GPL-2.0 */
/* The mounts of a namespace, as /proc has them. */
#ifndef KRETSTACK_OBSTACLE_MOUNTS_H
#define KRETSTACK_OBSTACLE_MOUNTS_H

#include <sys/types.h>

#include "grounds.h"

struct mount {
	uint64_t id;
	uint64_t parent;
	dev_t device;
	char *point;			/* with the kernel's octal escapes */
};

struct mounts {
	struct mount *items;
	size_t count;
};

/* Those that a process sees, or with 0 the tool. There are none if it has gone. */
struct mounts mounts_read(uint32_t pid);
void mounts_free(struct mounts *mounts);

/* From the number that the kernel uses within itself. */
dev_t device_of(uint64_t kernel_number);

/* The path of the mount whose clues @call has, to be freed; or NULL. */
char *mount_path(const struct inquiry *inquiry, const struct node *call);

#endif
