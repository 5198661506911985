/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of a program or library, from the file and its installed debug file. */
#ifndef KRETSTACK_USER_SYMBOLS_H
#define KRETSTACK_USER_SYMBOLS_H

#include "stream/model.h"

/* A longer name is cut, and ends in "...". */
#define USER_NAME_MAX 1024

struct user_symbol;

/* It has its own copy of the names, and so does not keep the file open. */
struct user_symbols {
	struct user_symbol *items;	/* by address, one for each */
	size_t count;
};

void user_symbols_read(struct user_symbols *symbols, int fd);
void user_symbols_free(struct user_symbols *symbols);

/*
 * Gives @frame the function that holds @address, and its own offset in that, if there is
 * one. The name is demangled, and lasts as long as @symbols.
 */
void user_symbols_name(struct user_symbols *symbols, uint64_t address, struct frame *frame);

#endif
