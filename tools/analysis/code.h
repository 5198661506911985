/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's machine code: read from /proc/kcore as it is needed, or taken from a recording. */
#ifndef KRETSTACK_ANALYSIS_CODE_H
#define KRETSTACK_ANALYSIS_CODE_H

#include "arch.h"
#include "lib/map.h"

#define CODE_BLOCK 128

#define MAX_COPIES 16

/* Kernel memory as it was at some time. */
struct copy {
	uint64_t address;
	size_t size;
	uint8_t *bytes;
};

/* All zeroes is one that has no code. */
struct code {
	const struct arch *arch;	/* NULL for this machine's */
	struct kcore *kcore;
	struct copy copies[MAX_COPIES];	/* the newest first */
	/* Is given each block that is read from the kernel, as code_add_text() takes it. */
	void (*save)(void *owner, const char *text);
	/* Takes the kprobes out of all that is read from the kernel. It may be NULL. */
	void (*restore)(void *owner, uint64_t address, uint8_t *bytes, size_t size);
	void *owner;
	struct map blocks;
	struct map instructions;
	struct map switches;		/* for cases.c */
	uint64_t nr_invented;
};

static inline bool code_is_empty(const struct code *code)
{
	return !code->kcore && !code->blocks.count;
}

static inline const struct arch *code_arch(const struct code *code)
{
	return code->arch ?: ARCH_NATIVE;
}

/* By the name that uname() has for it; or NULL. */
const struct arch *arch_named(const char *machine);

/* @target may be 0. */
static inline struct callee code_callee(struct code *code, uint64_t target)
{
	return code_arch(code)->callee(code, target);
}

/* Returns 0, or -1 with errno set. */
int code_open_kernel(struct code *code);

/*
 * Copies the functions that start at @addresses, which it sorts. A module whose init fails
 * is gone by the time that its calls are looked at.
 */
void code_keep(struct code *code, uint64_t *addresses, size_t count);

/* Text that is not a block is ignored. */
void code_add_text(struct code *code, const char *text);
void code_add(struct code *code, uint64_t address, const void *bytes, size_t size);

/* What cannot be read is zeroes, as freed memory is in /proc/kcore. */
void code_read(struct code *code, uint64_t address, uint8_t *bytes, size_t size);
/* NULL if there is no code there. It lasts until the code changes. */
const struct instruction *code_at(struct code *code, uint64_t address);

/* Adds a copy of @model, which no memory has, at the next of the addresses that are kept for those. */
struct instruction *code_invent(struct code *code, const struct instruction *model);
uint64_t code_next_invented(const struct code *code);
/* For such an address, that of the instruction which it stands for. Any other stays as it is. */
uint64_t code_real_address(const struct code *code, uint64_t address);

/* Whether it jumps to the start of a function that can be probed. */
bool is_tail_call(struct code *code, const struct instruction *instruction);

/* For when a module has come, perhaps to the addresses of one that has gone. */
void code_forget(struct code *code);
void code_free(struct code *code);

#endif
