/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols of the kernel or of one module, by address. It takes about 30 bytes for each. */
#ifndef KRETSTACK_EXPLAIN_SYMBOL_TABLE_H
#define KRETSTACK_EXPLAIN_SYMBOL_TABLE_H

#include "dictionary.h"

/* A module's code, data and constants each have pages of their own, with others' in between. */
#define PAGE_BYTES 4096

struct table_entry;

/* The parts of the kernel whose symbols' letters cannot be trusted. */
#define NR_REGIONS 3

/* All zeroes is an empty one. */
struct symbol_table {
	char *module;			/* NULL for the kernel proper */
	struct table_entry *entries;
	size_t count;
	char *names;
	size_t names_size;
	size_t names_capacity;
	uint64_t regions[NR_REGIONS][2];	/* where each starts and ends */
	bool unsorted;
	bool has_variables;		/* as with CONFIG_KALLSYMS_ALL */
};

/* A line of kallsyms. */
struct symbol_line {
	uint64_t address;
	char letter;
	const char *name;
	const char *module;		/* NULL in the kernel proper */
};

/* Cuts @text up. Returns false if it is no such line, or its address is hidden. */
bool symbol_line_parse(struct symbol_line *line, char *text);

void symbol_table_add(struct symbol_table *table, const struct symbol_line *line);
/* Names stay where they are once nothing more is added. */
bool symbol_table_locate(struct symbol_table *table, uint64_t address, struct located *located);
/* Whether a function of that name, perhaps among others, starts at @address. */
bool symbol_table_has(struct symbol_table *table, uint64_t address, const char *function);
/* Of the first symbol of that name; or 0. */
uint64_t symbol_table_address(const struct symbol_table *table, const char *name);
size_t symbol_table_count_functions(const struct symbol_table *table, const char *name);
/* In the order of kallsyms. The names are the table's, so only free() the items. */
void symbol_table_list_functions(const struct symbol_table *table, struct symbols *symbols);
void symbol_table_free(struct symbol_table *table);

#endif
