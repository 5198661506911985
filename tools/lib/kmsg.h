/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's log, record by record. A descriptor may be -1, and then has none. */
#ifndef KRETSTACK_LIB_KMSG_H
#define KRETSTACK_LIB_KMSG_H

#include <stdbool.h>
#include <stdint.h>

struct kmsg {
	uint64_t number;
	unsigned int level;		/* as in <syslog.h> */
	bool is_kernels;		/* and not written by a program */
	const char *text;		/* its first line */
	char bytes[8192];		/* the kernel refuses to give a record to a smaller buffer */
};

/* Returns a descriptor that is at the log's start or at its end, or -1. */
int kmsg_open(bool from_start);
/* Returns false once there is no more. */
bool kmsg_read(int fd, struct kmsg *record);
/* Reads a record. Returns its number, or UINT64_MAX if there is none. */
uint64_t kmsg_next_number(int fd);

#endif
