// SPDX-License-Identifier: GPL-2.0
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "lib/kcore.h"
#include "lib/module_file.h"
#include "object.h"
#include "select/pattern.h"
#include "select/prototype.h"

/* Symbols have no sizes. After a wider gap than this, another section or module has begun. */
#define FUNCTION_MOST	((uint64_t)64 * 1024)

/* A file's sections are laid out from here on, and what it imports below, all within a jump. */
#define FILE_BASE	((uint64_t)1 << 28)
#define IMPORT_SPACING	32

bool object_owns(const struct object_code *object, const struct symbol *symbol)
{
	if (!object->module || !symbol->module)
		return object->module == symbol->module;
	return !strcmp(object->module, symbol->module);
}

/* Of several names for one address, a global one comes last, and so is found. */
static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return compare_numbers(a->address, b->address) ?: b->local - a->local;
}

static int compare_names(const char *a, const char *b)
{
	size_t a_length = source_name_length(a), b_length = source_name_length(b);

	return memcmp(a, b, min_u64(a_length, b_length)) ?: compare_numbers(a_length, b_length);
}

static int by_name(const void *a, const void *b)
{
	return compare_names((*(const struct symbol *const *)a)->name,
			     (*(const struct symbol *const *)b)->name);
}

static void sort_symbols(struct object_code *object)
{
	struct symbols *symbols = &object->symbols;

	if (symbols->count)
		qsort(symbols->items, symbols->count, sizeof(*symbols->items), by_address);
	object->by_name = xcalloc(symbols->count + 1, sizeof(*object->by_name));
	for (size_t i = 0; i < symbols->count; i++)
		if (object_owns(object, &symbols->items[i]))
			object->by_name[object->nr_own++] = &symbols->items[i];
	qsort(object->by_name, object->nr_own, sizeof(*object->by_name), by_name);
}

void object_open_loaded(struct object_code *object, const char *module)
{
	*object = (struct object_code){ .module = module };
	symbols_read(&object->symbols, "/proc/kallsyms");
	sort_symbols(object);
}

static struct code_range *add_range(struct object_code *object, uint64_t address, size_t size)
{
	object->ranges = xgrow(object->ranges, object->nr_ranges, sizeof(*object->ranges));
	object->ranges[object->nr_ranges] = (struct code_range){ address, size, xcalloc(1, size) };
	return &object->ranges[object->nr_ranges++];
}

static void read_loaded(struct object_code *object, const struct kcore *kcore)
{
	const struct symbol *symbol = object->symbols.items, *end = symbol + object->symbols.count;

	for (; symbol < end; symbol++) {
		uint64_t start = symbol->address, size = FUNCTION_MOST;
		struct code_range *range;

		/* kptr_restrict can hide the addresses even from root. */
		if (!start || !object_owns(object, symbol))
			continue;
		while (symbol + 1 < end && object_owns(object, symbol + 1) &&
		       symbol[1].address - symbol->address < FUNCTION_MOST)
			symbol++;
		if (symbol + 1 < end)
			size = min_u64(size, symbol[1].address - symbol->address);
		range = add_range(object, start, symbol->address - start + size + 1);
		range->size = kcore_read(kcore, start, range->bytes, range->size - 1);
	}
}

bool object_read_code(struct object_code *object)
{
	struct kcore *kcore = IS_X86 && !object->has_read ? kcore_open() : NULL;

	if (kcore)
		read_loaded(object, kcore);
	kcore_close(kcore);
	object->has_read = true;
	return object->nr_ranges;
}

struct loader {
	struct object_code *object;
	Elf *elf;
	Elf_Data *symbols;
	size_t names;			/* the section of the symbols' */
	size_t nr_sections;
	struct code_range *sections;	/* all zeroes for those that are not code */
};

static void load_sections(struct loader *loader)
{
	uint64_t address = FILE_BASE;
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(loader->elf, section)) && gelf_getshdr(section, &header)) {
		Elf_Data *data = header.sh_flags & SHF_EXECINSTR ? elf_getdata(section, NULL) : NULL;
		struct code_range *range;

		if (!data || !data->d_buf || !data->d_size)
			continue;
		range = add_range(loader->object, address, data->d_size);
		memcpy(range->bytes, data->d_buf, data->d_size);
		loader->sections[elf_ndxscn(section)] = *range;
		address += data->d_size + IMPORT_SPACING;
	}
}

/* Returns 0 for what is neither code nor imported. */
static uint64_t address_of(const struct loader *loader, size_t index, GElf_Sym *symbol)
{
	if (!gelf_getsym(loader->symbols, (int)index, symbol))
		return 0;
	if (symbol->st_shndx == SHN_UNDEF)
		return index * IMPORT_SPACING;
	if (symbol->st_shndx >= loader->nr_sections || !loader->sections[symbol->st_shndx].size)
		return 0;
	return loader->sections[symbol->st_shndx].address + symbol->st_value;
}

static void load_symbols(struct loader *loader)
{
	struct symbols *symbols = &loader->object->symbols;
	GElf_Sym symbol;

	for (int i = 1; gelf_getsym(loader->symbols, i, &symbol); i++) {
		const char *name = elf_strptr(loader->elf, loader->names, symbol.st_name);
		uint64_t address = address_of(loader, i, &symbol);
		bool imported = symbol.st_shndx == SHN_UNDEF;
		size_t count = symbols->count;

		if (!name || !address || (!imported && GELF_ST_TYPE(symbol.st_info) != STT_FUNC))
			continue;
		symbols_add(symbols, name, imported ? NULL : loader->object->module, 0,
			    GELF_ST_BIND(symbol.st_info) == STB_LOCAL);
		if (symbols->count > count)
			symbols->items[count].address = address;
	}
}

/* Only the relative ones, which calls and jumps have. */
static void relocate(const struct loader *loader, Elf_Data *table, const struct code_range *range)
{
	GElf_Rela entry;
	GElf_Sym symbol;

	for (int i = 0; gelf_getrela(table, i, &entry); i++) {
		uint64_t target = address_of(loader, GELF_R_SYM(entry.r_info), &symbol);
		uint32_t distance = target + entry.r_addend - range->address - entry.r_offset;
		uint32_t type = GELF_R_TYPE(entry.r_info);

		if ((type == R_X86_64_PC32 || type == R_X86_64_PLT32) &&
		    entry.r_offset < range->size && range->size - entry.r_offset >= sizeof(distance))
			memcpy(range->bytes + entry.r_offset, &distance, sizeof(distance));
	}
}

static void drop_ranges(struct object_code *object)
{
	while (object->nr_ranges)
		free(object->ranges[--object->nr_ranges].bytes);
}

void object_open_file(struct object_code *object, const char *module, int fd)
{
	struct loader loader = { .object = object };
	Elf_Scn *section = NULL;
	GElf_Shdr header = {};
	GElf_Ehdr file;

	*object = (struct object_code){ .module = module, .has_read = true };
	elf_version(EV_CURRENT);
	loader.elf = elf_begin(fd, ELF_C_READ, NULL);
	elf_getshdrnum(loader.elf, &loader.nr_sections);
	loader.sections = xcalloc(loader.nr_sections + 1, sizeof(*loader.sections));
	loader.symbols = elf_getdata(module_elf_section(loader.elf, ".symtab", &header), NULL);
	loader.names = header.sh_link;

	load_sections(&loader);
	load_symbols(&loader);
	sort_symbols(object);
	while ((section = elf_nextscn(loader.elf, section)) && gelf_getshdr(section, &header))
		if (header.sh_type == SHT_RELA && header.sh_info < loader.nr_sections &&
		    loader.sections[header.sh_info].size)
			relocate(&loader, elf_getdata(section, NULL), &loader.sections[header.sh_info]);
	if (!gelf_getehdr(loader.elf, &file) || file.e_machine != EM_X86_64)
		drop_ranges(object);

	free(loader.sections);
	elf_end(loader.elf);
}

void object_close(struct object_code *object)
{
	drop_ranges(object);
	free(object->ranges);
	free(object->by_name);
	symbols_free(&object->symbols);
}

const uint8_t *object_bytes(const struct object_code *object, uint64_t address, size_t *size)
{
	for (size_t i = 0; i < object->nr_ranges; i++) {
		const struct code_range *range = &object->ranges[i];
		uint64_t offset = address - range->address;

		if (offset < range->size) {
			*size = range->size - offset;
			return range->bytes + offset;
		}
	}
	return NULL;
}

const struct symbol *object_symbol_at(const struct object_code *object, uint64_t address)
{
	size_t low = 0, high = object->symbols.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (object->symbols.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &object->symbols.items[low - 1] : NULL;
}

const struct symbol *object_find(const struct object_code *object, const char *function,
				 size_t *count)
{
	const struct symbol *key = &(struct symbol){ .name = (char *)function };
	const struct symbol **first = bsearch(&key, object->by_name, object->nr_own, sizeof(*first),
					      by_name);

	*count = 0;
	if (!first)
		return NULL;
	while (first > object->by_name && !by_name(&key, first - 1))
		first--;
	while (first + *count < object->by_name + object->nr_own && !by_name(&key, first + *count))
		++*count;
	return *first;
}
