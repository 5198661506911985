/* SPDX-License-Identifier: GPL-2.0 */
/* Names of functions. Addresses come from the module, so kptr_restrict does not matter. */
#ifndef KRETSTACK_SELECT_SYMBOLS_H
#define KRETSTACK_SELECT_SYMBOLS_H

#include "lib/arena.h"
#include "lib/util.h"

struct symbol {
	char *name;
	char *module;			/* NULL in the kernel proper */
	uint64_t place;			/* in a module's file, the same for aliases; otherwise 0 */
	bool local;			/* static in the source */
	uint64_t address;		/* 0 unless it is loaded, and kallsyms shows it */
};

/* All zeroes is an empty list. It has no fragments. */
struct symbols {
	struct symbol *items;
	size_t count;
	struct arena names;
	/* From symbols_read_module(): its lines of kallsyms, those of data and fragments too. */
	struct strings lines;
};

/* Of a symbol in kallsyms. */
static inline bool is_code_letter(char letter)
{
	return letter == 't' || letter == 'T' || letter == 'w' || letter == 'W';
}

void symbols_add(struct symbols *symbols, const char *name, const char *module, uint64_t place,
		 bool local);

/* Reads a file such as /proc/kallsyms. Returns 0, or -1 after reporting. */
int symbols_read(struct symbols *symbols, const char *path);
int symbols_read_module(struct symbols *symbols, const char *module);
void symbols_free(struct symbols *symbols);

/* Up to five names that may have been meant, as "a, b or c", to be freed; or NULL. */
char *symbols_near(const struct symbols *symbols, const char *module, const char *name);

#endif
