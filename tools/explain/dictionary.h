/* SPDX-License-Identifier: GPL-2.0 */
/* The names and types of the running kernel. Nothing is read until it is first needed. */
#ifndef KRETSTACK_EXPLAIN_DICTIONARY_H
#define KRETSTACK_EXPLAIN_DICTIONARY_H

#include <elfutils/libdw.h>

#include "stream/model.h"

struct btf;
struct dictionary;
struct symbols;

/* All zeroes is for the running kernel, without debug information. */
struct dictionary_settings {
	const char *kallsyms;		/* NULL: /proc/kallsyms */
	const char *btf_directory;	/* NULL: /sys/kernel/btf */
	/* With --lines, does what lines_annotate() does. The frames lead to the debug information. */
	void (*add_lines)(void *owner, struct stack *stack);
	void *owner;
};

/* Never NULL: what cannot be read gives no names. The paths must outlive it. */
struct dictionary *dictionary_open(const struct dictionary_settings *settings);
/* @dictionary may be NULL. */
void dictionary_close(struct dictionary *dictionary);

/*
 * Copies the symbols and BTF of a module that is being loaded, since one whose init fails is
 * gone by the time that its calls are explained. @symbols are from symbols_read_module().
 */
void dictionary_keep_module(struct dictionary *dictionary, const struct symbols *symbols);

/* The rest is for explain(). Its strings and types last as long as the dictionary. */

enum symbol_class { SYMBOL_CODE, SYMBOL_DATA, SYMBOL_READ_ONLY };

/* The last symbol at or below some address. */
struct located {
	const char *name;
	const char *module;		/* NULL in the kernel proper */
	enum symbol_class class;
	uint64_t start;
	uint64_t offset;
	uint64_t room;			/* up to the next symbol, so with padding */
};

/* A type, or with @id 0 the lack of one. */
struct btf_ref {
	const struct btf *btf;
	uint32_t id;
};

/*
 * Modules come and go at the same addresses, so these take the function @user, in whose call
 * the address came up. They return false if it is not sure what was there.
 */
bool dictionary_locate(struct dictionary *dictionary, const struct probe *user, uint64_t address,
		       struct located *located);
/* Of a symbol of the kernel proper; 0 if there is none. */
uint64_t dictionary_address(struct dictionary *dictionary, const char *name);
/* The BTF_KIND_FUNC_PROTO of the function at @address, if its code is known to follow it. */
struct btf_ref dictionary_function_at(struct dictionary *dictionary, const struct probe *user,
				      uint64_t address, const struct prototype **prototype);

/* The BTF_KIND_FUNC_PROTO that a probe's prototype was made from. */
struct btf_ref dictionary_function(struct dictionary *dictionary, const struct probe *probe);
/* In the kernel proper. */
struct btf_ref dictionary_struct(struct dictionary *dictionary, const char *name);
/* BTF has the types of per-CPU variables, and seldom those of others. */
struct btf_ref dictionary_variable(struct dictionary *dictionary, const struct located *variable);

/* The other two are only for a dictionary that has lines. @dictionary may be NULL here. */
bool dictionary_has_lines(const struct dictionary *dictionary);
void dictionary_add_lines(struct dictionary *dictionary, struct stack *stack);
struct btf_ref dictionary_debug_type(struct dictionary *dictionary, Dwarf_Die *type);

#endif
