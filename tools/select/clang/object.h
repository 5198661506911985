/* SPDX-License-Identifier: GPL-2.0 */
/* The functions and the machine code of the kernel proper or of one module. */
#ifndef KRETSTACK_SELECT_CLANG_OBJECT_H
#define KRETSTACK_SELECT_CLANG_OBJECT_H

#include "select/symbols.h"

struct code_range {
	uint64_t address;
	size_t size;
	uint8_t *bytes;
};

struct object_code {
	const char *module;		/* NULL for the kernel proper */
	struct symbols symbols;		/* by address; also those of others, which it may call */
	const struct symbol **by_name;	/* its own */
	size_t nr_own;
	struct code_range *ranges;	/* see object_read_code() */
	size_t nr_ranges;
	bool has_read;
};

/* @module must outlive the object. Without symbols to read, the object has no functions. */
void object_open_loaded(struct object_code *object, const char *module);
/* From a relocatable file, which gets made-up addresses. @fd stays the caller's. */
void object_open_file(struct object_code *object, const char *module, int fd);
void object_close(struct object_code *object);

/* Fills in the ranges. Returns false if the code cannot be read, or is not for x86-64. */
bool object_read_code(struct object_code *object);
/* Gives how many bytes there are from the result on, or NULL. */
const uint8_t *object_bytes(const struct object_code *object, uint64_t address, size_t *size);

bool object_owns(const struct object_code *object, const struct symbol *symbol);
/* The last that starts at or below @address; or NULL. */
const struct symbol *object_symbol_at(const struct object_code *object, uint64_t address);
/* Its own functions that have the name of @function in the source: the first, and how many. */
const struct symbol *object_find(const struct object_code *object, const char *function,
				 size_t *count);

#endif
