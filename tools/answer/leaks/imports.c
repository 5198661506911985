// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "imports.h"
#include "lib/module_file.h"

#define KALLSYMS "/proc/kallsyms"

void imports_of_file(const char *path, struct strings *names)
{
	GElf_Shdr header = {};
	GElf_Sym symbol;
	Elf_Data *data;
	int fd;
	Elf *elf = module_elf_open(path, &fd);

	if (!elf)
		return;
	data = elf_getdata(module_elf_section(elf, ".symtab", &header), NULL);
	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

		if (name && *name && symbol.st_shndx == SHN_UNDEF)
			strings_add(names, name);
	}
	elf_end(elf);
	close(fd);
}

/* "ADDRESS TYPE NAME", and in a module "\t[MODULE]". Returns the type, or 0. */
static char parse_line(char *line, struct symbol *symbol)
{
	char *type = strchr(line, ' ');

	if (!type || !type[1] || type[2] != ' ')
		return 0;
	symbol->name = type + 3;
	symbol->module = strchr(symbol->name, '[');
	symbol->name[strcspn(symbol->name, "\t\n ")] = '\0';
	if (symbol->module) {
		symbol->module++;
		symbol->module[strcspn(symbol->module, "]")] = '\0';
		symbol->address = strtoull(line, NULL, 16);
	}
	return type[1];
}

/* Sorts kallsyms into the functions that others can call, and what belongs to @module. */
static int read_kallsyms(const char *module, struct symbols *global, struct strings *undefined,
			 struct map *own)
{
	FILE *file = fopen(KALLSYMS, "re");
	size_t capacity = 0;
	char *line = NULL;
	int result;

	if (!file)
		return fail("cannot read " KALLSYMS ": %m");
	while (getline(&line, &capacity, file) > 0) {
		struct symbol symbol = {};
		char type = parse_line(line, &symbol);

		if (!type)
			continue;
		if (!symbol.module || strcmp(symbol.module, module) != 0) {
			/* What a module exports with EXPORT_SYMBOL_GPL() is listed as local. */
			if (strchr(symbol.module ? "tT" : "TW", type))
				symbols_add(global, symbol.name, symbol.module, 0, false);
		} else if (strchr("uUwW", type)) {
			strings_add(undefined, symbol.name);
		} else if ((int64_t)symbol.address < 0) {
			map_put(own, symbol.address, own);
		}
	}
	result = ferror(file) ? fail("cannot read " KALLSYMS ": %m") : 0;
	free(line);
	fclose(file);
	return result;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

int imports_find(const char *module, const struct strings *names, struct symbols *found,
		 struct map *own)
{
	struct symbols global = {};
	struct strings wanted = {};
	int result = read_kallsyms(module, &global, &wanted, own);

	for (size_t i = 0; i < names->count; i++)
		strings_add(&wanted, names->items[i]);
	if (wanted.count)
		qsort(wanted.items, wanted.count, sizeof(*wanted.items), by_name);
	for (size_t i = 0; wanted.count && i < global.count; i++) {
		const struct symbol *symbol = &global.items[i];

		if (bsearch(&symbol->name, wanted.items, wanted.count, sizeof(*wanted.items), by_name))
			symbols_add(found, symbol->name, symbol->module, 0, false);
	}
	strings_free(&wanted);
	symbols_free(&global);
	return result;
}
