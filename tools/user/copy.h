/* SPDX-License-Identifier: GPL-2.0 */
/* A task's user registers and stack, as the module copied them for one call. */
#ifndef KRETSTACK_USER_COPY_H
#define KRETSTACK_USER_COPY_H

#include "stream/model.h"

/* Registers go by their DWARF numbers. x86-64 has one more for the return address. */
#ifdef __aarch64__
#define NR_REGISTERS	32
#define REGISTER_SP	31
#else
#define NR_REGISTERS	17
#define REGISTER_SP	7
#endif

struct registers {
	uint64_t values[NR_REGISTERS];
	uint64_t known;			/* a bit for each */
	uint64_t ip;
};

struct extent {
	uint64_t start;
	uint64_t end;
};

struct copy {
	struct registers registers;
	bool in_syscall;
	bool cut;			/* the stack goes on past @span */
	struct extent span;
	/* The parts of @span that were in memory. They are at least a page apart. */
	struct extent present[KS_USER_KB_MAX / 4 + 1];
	size_t nr_present;
	char bytes[KS_USER_KB_MAX * 1024];
};

/* Takes a KS_REC_USER, which starts a copy, or a KS_REC_USER_MEMORY. Returns 0 or -1. */
int copy_add(struct copy *copy, const struct ks_rec *record);

/* Returns false if the word at @address was not copied. */
bool copy_read(const struct copy *copy, uint64_t address, uint64_t *word);

#endif
