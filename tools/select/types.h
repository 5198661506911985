/* SPDX-License-Identifier: GPL-2.0 */
/* Prototypes, from the BTF of the kernel and of modules. */
#ifndef KRETSTACK_SELECT_TYPES_H
#define KRETSTACK_SELECT_TYPES_H

#include "stream/model.h"

#define BTF_DIR "/sys/kernel/btf"

struct btf;
struct btf_index;
struct btf_unit;
struct symbols;

/* All zeroes is ready for use. BTF is read when it is first needed. */
struct types {
	const char *directory;		/* NULL: BTF_DIR */
	struct btf_unit *units;
};

/* Takes the types of a module that is not loaded from the ELF file open as @image. */
void types_add_file(struct types *types, const char *module, int image);

/* @module is NULL for the kernel proper. */
bool types_exist(struct types *types, const char *module);

/* Returns NULL if BTF has no such function, or several that differ. */
struct prototype *types_lookup(struct types *types, const char *module, const char *function);

/* If they are sorted by name, none is misplaced. */
bool types_are_sorted(struct types *types, const char *module);

/*
 * Whether BTF's order suggests that its prototype is that of an inlined function
 * of the same name. @symbols has all of the module's, in their original order.
 */
bool types_misplaced(struct types *types, const struct symbols *symbols, const char *module,
		     const char *function);

/* It is empty if the module has no BTF. */
const struct btf_index *types_index(struct types *types, const char *module);

/* For __x64_sys_NAME and its like: the system call's own prototype, from tracefs. */
struct prototype *types_lookup_syscall(struct types *types, const char *wrapper);

/* Has a module's BTF read afresh when it is next needed. */
void types_forget(struct types *types, const char *module);
void types_free(struct types *types);

#endif
