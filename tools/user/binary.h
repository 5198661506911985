/* SPDX-License-Identifier: GPL-2.0 */
/* What unwinding needs of a program or library. It is read once, and the file is let go. */
#ifndef KRETSTACK_USER_BINARY_H
#define KRETSTACK_USER_BINARY_H

#include "lines/image.h"
#include "step.h"

struct binary;

/* How a frame came to be at its address. */
enum arrival {
	ARRIVAL_CALL,			/* it is a return address */
	ARRIVAL_SYSCALL,		/* it follows the instruction that entered the kernel */
	ARRIVAL_EXACT,			/* it is that of an instruction that was interrupted */
	NR_ARRIVALS,
};

/* A place in a program, with its address as the file's symbols have it. */
struct site {
	struct frame frame;		/* without its module, which may have several paths */
	struct step *step;		/* NULL if the file does not describe the frame */
};

/* Leaves "" in @id if the file has none. */
void read_build_id(int fd, char id[BUILD_ID_SIZE]);

/* Returns NULL for what is no ELF file. @fd stays the caller's. */
struct binary *binary_read(int fd);
void binary_free(struct binary *binary);

/* "" if it has none. */
const char *binary_build_id(const struct binary *binary);

/* The site at @offset in the file, which @binary owns; or NULL if no code is there. */
const struct site *binary_site(struct binary *binary, uint64_t offset, enum arrival arrival);

#endif
