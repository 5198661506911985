// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "select/pattern.h"
#include "select/symbols.h"
#include "symbol_table.h"

/* No function or variable is larger, so such a gap follows the last symbol of a region. */
#define LARGEST_OBJECT	(16 << 20)
#define LARGEST_FUNCTION (64 << 10)

struct table_entry {
	uint64_t address;
	uint32_t name;		/* an offset in the names. The one at 0 is "". */
	char letter;
};

/*
 * A letter is that of a whole section, which one odd input changes: variables can be 't', and
 * constants 'd'. The first region that has an address counts.
 */
static const struct {
	const char *bounds[2];
	enum symbol_class class;
} regions[NR_REGIONS] = {
	{ { "__start_ro_after_init", "__end_ro_after_init" }, SYMBOL_DATA },
	{ { "__start_rodata", "__end_rodata" }, SYMBOL_READ_ONLY },
	{ { "_sdata", "_edata" }, SYMBOL_DATA },
};

/* "ADDRESS LETTER NAME", and in a module "\t[MODULE]". */
bool symbol_line_parse(struct symbol_line *line, char *text)
{
	char *rest, *module;

	*line = (struct symbol_line){ .address = strtoull(text, &rest, 16) };
	if (!line->address || rest[0] != ' ' || !rest[1] || rest[2] != ' ')
		return false;
	line->letter = rest[1];
	line->name = rest + 3;
	module = strchr(rest + 3, '[');
	rest[3 + strcspn(line->name, "\t\n ")] = '\0';
	if (module) {
		module[strcspn(module, "]")] = '\0';
		line->module = module + 1;
	}
	return true;
}

/* These are half of all symbols, and matter only as the end of the one before. */
static bool is_filler(const char *name)
{
	static const char *const prefixes[] = {
		"__pfx_", "__cfi_", "__ksymtab_", "__kstrtab", "__crc_", ".L",
		"$",	/* arm64's marks of where code and data begin */
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (*name == *prefixes[i] && !strncmp(name, prefixes[i], strlen(prefixes[i])))
			return true;
	return false;
}

static uint32_t add_name(struct symbol_table *table, const char *name)
{
	size_t at = table->names_size, size = strlen(name) + 1;

	if (!table->names || at + size > table->names_capacity) {
		table->names_capacity = (at + size) * 3 / 2;
		table->names = xreallocarray(table->names, table->names_capacity, 1);
	}
	memcpy(table->names + at, name, size);
	table->names_size += size;
	return at;
}

void symbol_table_add(struct symbol_table *table, const struct symbol_line *line)
{
	if (!table->names_size)
		add_name(table, "");
	if (table->count && line->address < table->entries[table->count - 1].address)
		table->unsorted = true;
	for (size_t i = 0; *line->name == '_' && i < NR_REGIONS; i++)
		for (size_t end = 0; end < 2; end++)
			if (!strcmp(line->name, regions[i].bounds[end]))
				table->regions[i][end] = line->address;
	table->has_variables |= line->letter == 'b' || line->letter == 'd';
	table->entries = xgrow(table->entries, table->count, sizeof(*table->entries));
	table->entries[table->count++] = (struct table_entry){
		line->address, is_filler(line->name) ? 0 : add_name(table, line->name), line->letter
	};
}

static int by_order(const void *left, const void *right)
{
	const struct table_entry *a = left, *b = right;

	return compare_numbers(a->name, b->name);
}

static int by_address(const void *left, const void *right)
{
	const struct table_entry *a = left, *b = right;

	return compare_numbers(a->address, b->address) ?: by_order(a, b);
}

/* The entries from *@first up to the result are those of the last address at or below @address. */
static size_t find_aliases(struct symbol_table *table, uint64_t address, size_t *first)
{
	size_t low = 0, high = table->count;

	if (table->unsorted)
		qsort(table->entries, table->count, sizeof(*table->entries), by_address);
	table->unsorted = false;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->entries[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	*first = low;
	while (*first && table->entries[*first - 1].address == table->entries[low - 1].address)
		--*first;
	return low;
}

static enum symbol_class class_of(const struct symbol_table *table, const struct table_entry *entry)
{
	for (size_t i = 0; i < NR_REGIONS; i++)
		if (table->regions[i][0] && entry->address >= table->regions[i][0] &&
		    entry->address < table->regions[i][1])
			return regions[i].class;
	if (strchr("tTwW", entry->letter))
		return SYMBOL_CODE;
	return strchr("rR", entry->letter) ? SYMBOL_READ_ONLY : SYMBOL_DATA;
}

/*
 * Of a function's names the kernel prints the first. A variable shares its address with the
 * linker's marks, such as __bss_start, and with things of no size, such as lock keys.
 */
static const struct table_entry *choose_alias(const struct symbol_table *table, size_t first,
					      size_t end)
{
	const struct table_entry *chosen = NULL;

	if (end - first == 1)
		return &table->entries[first];
	for (size_t i = first; i < end; i++) {
		const struct table_entry *entry = &table->entries[i];
		const char *name = table->names + entry->name;

		if (*name && class_of(table, entry) == SYMBOL_CODE)
			return entry;
		/* const_pcpu_hot is pcpu_hot, for the compiler to read only once. */
		if (!*name || *name == '_' || !strncmp(name, "const_", strlen("const_")))
			continue;
		if (chosen)
			return NULL;
		chosen = entry;
	}
	return chosen;
}

bool symbol_table_locate(struct symbol_table *table, uint64_t address, struct located *located)
{
	size_t first, end = find_aliases(table, address, &first);
	const struct table_entry *entry = end ? choose_alias(table, first, end) : NULL;
	const struct table_entry *next = end < table->count ? &table->entries[end] : NULL;
	uint64_t room;

	if (!entry || !entry->name)
		return false;
	room = next ? next->address - entry->address : UINT64_MAX;
	if (table->module && (room > LARGEST_FUNCTION || class_of(table, entry) != SYMBOL_CODE ||
			      class_of(table, next) != SYMBOL_CODE))
		room = min_u64(room, PAGE_BYTES - entry->address % PAGE_BYTES);
	*located = (struct located){ table->names + entry->name, table->module, class_of(table, entry),
				     entry->address, address - entry->address, room };
	/* Without the symbols of variables, the few marks that remain would stand for them all. */
	if (located->class != SYMBOL_CODE && !table->has_variables)
		return false;
	return located->offset < room && room <= LARGEST_OBJECT;
}

bool symbol_table_has(struct symbol_table *table, uint64_t address, const char *function)
{
	size_t first, end = find_aliases(table, address, &first);

	for (size_t i = first; i < end; i++)
		if (table->entries[i].address == address &&
		    !strcmp(table->names + table->entries[i].name, function))
			return true;
	return false;
}

uint64_t symbol_table_address(const struct symbol_table *table, const char *name)
{
	for (size_t i = 0; i < table->count; i++)
		if (!strcmp(table->names + table->entries[i].name, name))
			return table->entries[i].address;
	return 0;
}

size_t symbol_table_count_functions(const struct symbol_table *table, const char *name)
{
	size_t count = 0;

	for (size_t i = 0; i < table->count; i++)
		count += !strcmp(table->names + table->entries[i].name, name) &&
			 class_of(table, &table->entries[i]) == SYMBOL_CODE;
	return count;
}

void symbol_table_list_functions(const struct symbol_table *table, struct symbols *symbols)
{
	struct table_entry *functions = xcalloc(table->count + 1, sizeof(*functions));
	size_t count = 0;

	for (const struct table_entry *entry = table->entries;
	     entry < table->entries + table->count; entry++)
		if (entry->name && class_of(table, entry) == SYMBOL_CODE &&
		    !is_fragment(table->names + entry->name))
			functions[count++] = *entry;
	if (table->module)
		qsort(functions, count, sizeof(*functions), by_order);
	*symbols = (struct symbols){ .items = xcalloc(count + 1, sizeof(*symbols->items)),
				     .count = count };
	for (size_t i = 0; i < count; i++)
		symbols->items[i] = (struct symbol){
			.name = table->names + functions[i].name, .module = table->module,
			.local = functions[i].letter == 't', .address = functions[i].address,
		};
	free(functions);
}

void symbol_table_free(struct symbol_table *table)
{
	free(table->module);
	free(table->entries);
	free(table->names);
	*table = (struct symbol_table){};
}
