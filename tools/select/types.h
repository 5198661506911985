/* SPDX-License-Identifier: GPL-2.0 */
/* Prototypes, from the BTF of the kernel and of modules. */
#ifndef KRETSTACK_SELECT_TYPES_H
#define KRETSTACK_SELECT_TYPES_H

#include "lib/map.h"
#include "stream/model.h"

#define BTF_DIR "/sys/kernel/btf"

#define UNTYPED_NAMESAKES "BTF does not tell functions of one name apart"

struct btf;
struct btf_index;
struct btf_unit;
struct debug_files;
struct symbols;

/* All zeroes is ready for use. BTF is read when it is first needed. */
struct types {
	const char *directory;		/* NULL: BTF_DIR */
	struct btf_unit *units;
	struct map formats;		/* the texts that tracefs has for system calls */
};

/* Takes the types of a module that is not loaded from the ELF file that stays open as @image. */
void types_add_file(struct types *types, const char *module, int image);

/* @module is NULL for the kernel proper. */
bool types_exist(struct types *types, const char *module);

/*
 * The prototype of a function's symbol, as far as its code is known to follow it. @debug may
 * be NULL. Returns NULL if there is none, and then says why in @untyped, unless that is NULL.
 */
struct prototype *types_lookup(struct types *types, struct debug_files *debug, const char *module,
			       const char *function, const char **untyped);

/* Whether types_misplaced() can answer. If functions are sorted by name, none is misplaced. */
bool types_know_order(struct types *types, const char *module);
/* @symbols has all of the module's, in their original order. */
void types_learn_order(struct types *types, const char *module, const struct symbols *symbols);
/*
 * Whether BTF's order suggests that its prototype is that of an inlined function
 * of the same name.
 */
bool types_misplaced(struct types *types, const char *module, const char *function);

/* It is empty if the module has no BTF. */
const struct btf_index *types_index(struct types *types, const char *module);

/* Where a user of that BTF may note the structs that it has searched for. It frees the values. */
struct map *types_composites(struct types *types, const char *module);

/* For __x64_sys_NAME and its like: the system call's own prototype, from tracefs. */
struct prototype *types_lookup_syscall(struct types *types, const char *wrapper);

/* Has a module's BTF read afresh when it is next needed. */
void types_forget(struct types *types, const char *module);
void types_free(struct types *types);

#endif
