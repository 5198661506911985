// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "dwarf_types.h"
#include "format/print.h"
#include "select/btf_index.h"
#include "select/prototype.h"
#include "select/symbols.h"
#include "select/types.h"
#include "symbol_table.h"

/* A module, as it was loaded once. */
struct loaded {
	struct loaded *next;
	struct symbol_table symbols;
	struct rendering btf;		/* a copy; empty for a module that was not kept */
	int btf_file;			/* the same, once it has been needed; or -1 */
};

struct dictionary {
	struct dictionary_settings settings;
	struct types types;
	struct dwarf_types debug_types;
	struct symbol_table kernel;
	struct loaded *modules;		/* the newest first */
	bool has_read_kallsyms;
	struct map prototypes;		/* of struct checked, by the address of a symbol's name */
};

/* What dictionary_function_at() has found. */
struct checked {
	struct prototype *prototype;	/* or NULL */
};

struct dictionary *dictionary_open(const struct dictionary_settings *settings)
{
	struct dictionary *dictionary = xcalloc(1, sizeof(*dictionary));

	dictionary->settings = *settings;
	dictionary->types.directory = settings->btf_directory;
	return dictionary;
}

static void free_checked(void *checked)
{
	prototype_free(((struct checked *)checked)->prototype);
	free(checked);
}

void dictionary_close(struct dictionary *dictionary)
{
	if (!dictionary)
		return;
	map_free(&dictionary->prototypes, free_checked);
	types_free(&dictionary->types);
	dwarf_types_free(&dictionary->debug_types);
	symbol_table_free(&dictionary->kernel);
	for (struct loaded *module = dictionary->modules, *next; module; module = next) {
		next = module->next;
		if (module->btf_file >= 0)
			close(module->btf_file);
		symbol_table_free(&module->symbols);
		free(module->btf.bytes);
		free(module);
	}
	free(dictionary);
}

static struct loaded *add_module(struct dictionary *dictionary, const char *name)
{
	struct loaded *module = xcalloc(1, sizeof(*module));

	module->symbols.module = xstrdup(name);
	module->btf_file = -1;
	module->next = dictionary->modules;
	dictionary->modules = module;
	return module;
}

static void copy_btf(const struct dictionary *dictionary, struct loaded *module)
{
	char *path = xasprintf("%s/%s", dictionary->settings.btf_directory ?: BTF_DIR,
			       module->symbols.module);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char block[4096];
	ssize_t size;
	FILE *copy;

	free(path);
	if (fd < 0)
		return;
	copy = rendering_open(&module->btf);
	while ((size = read(fd, block, sizeof(block))) > 0)
		fwrite(block, 1, size, copy);
	rendering_close(copy);
	close(fd);
}

void dictionary_keep_module(struct dictionary *dictionary, const struct symbols *symbols)
{
	struct loaded *module = NULL;
	struct symbol_line line;

	for (size_t i = 0; i < symbols->lines.count; i++) {
		char *text = xstrdup(symbols->lines.items[i]);

		if (symbol_line_parse(&line, text) && line.module) {
			module = module ?: add_module(dictionary, line.module);
			symbol_table_add(&module->symbols, &line);
		}
		free(text);
	}
	if (module)
		copy_btf(dictionary, module);
}

static void read_kallsyms(struct dictionary *dictionary)
{
	struct loaded *module = NULL;
	struct symbol_line line;
	size_t capacity = 0;
	char *text = NULL;
	FILE *file;

	if (dictionary->has_read_kallsyms)
		return;
	dictionary->has_read_kallsyms = true;
	file = fopen(dictionary->settings.kallsyms ?: "/proc/kallsyms", "re");
	if (!file)
		return;
	while (getline(&text, &capacity, file) > 0) {
		if (!symbol_line_parse(&line, text))
			continue;
		if (line.module && (!module || strcmp(module->symbols.module, line.module) != 0))
			module = add_module(dictionary, line.module);
		symbol_table_add(line.module ? &module->symbols : &dictionary->kernel, &line);
	}
	free(text);
	fclose(file);
}

/* The load of its module in which @user ran, or NULL. */
static struct loaded *home_of(struct dictionary *dictionary, const struct probe *user)
{
	for (struct loaded *module = dictionary->modules; module; module = module->next)
		if (!strcmp(module->symbols.module, user->module) &&
		    symbol_table_has(&module->symbols, user->address, user->function))
			return module;
	return NULL;
}

static bool is_same_symbol(const struct located *a, const struct located *b)
{
	return a->offset == b->offset && !strcmp(a->name, b->name) && !strcmp(a->module, b->module);
}

/* No two modules share a page at one time, so this shows that the page was the symbol's module's. */
static bool is_on_its_page(const struct located *located)
{
	return located->start % PAGE_BYTES + located->offset < PAGE_BYTES;
}

/* Returns the table that has it, or NULL. */
static struct symbol_table *locate(struct dictionary *dictionary, const struct probe *user,
				   uint64_t address, struct located *located)
{
	struct symbol_table *found = NULL;
	struct loaded *home = NULL;
	struct located other;

	if (!dictionary)
		return NULL;
	read_kallsyms(dictionary);
	if (symbol_table_locate(&dictionary->kernel, address, located))
		return &dictionary->kernel;
	if (user->module) {
		/* If it has gone unseen, what is at its addresses now is another's. */
		home = home_of(dictionary, user);
		if (!home)
			return NULL;
		if (symbol_table_locate(&home->symbols, address, located) && is_on_its_page(located))
			return &home->symbols;
	}
	for (struct loaded *module = dictionary->modules; module; module = module->next) {
		if (!symbol_table_locate(&module->symbols, address, &other))
			continue;
		if (found && is_on_its_page(located) && is_on_its_page(&other) &&
		    !is_same_symbol(located, &other))
			return NULL;
		if (!found || other.offset < located->offset) {
			found = &module->symbols;
			*located = other;
		}
	}
	return found;
}

bool dictionary_locate(struct dictionary *dictionary, const struct probe *user, uint64_t address,
		       struct located *located)
{
	return locate(dictionary, user, address, located);
}

uint64_t dictionary_address(struct dictionary *dictionary, const char *name)
{
	read_kallsyms(dictionary);
	return symbol_table_address(&dictionary->kernel, name);
}

static bool is_same_copy(const struct rendering *a, const struct rendering *b)
{
	return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

/* It is NULL if several builds of the module were loaded. */
static const struct btf_index *index_of(struct dictionary *dictionary, const char *name)
{
	struct loaded *kept = NULL;

	for (struct loaded *module = dictionary->modules; name && module; module = module->next) {
		if (!module->btf.size || strcmp(module->symbols.module, name) != 0)
			continue;
		if (kept && !is_same_copy(&kept->btf, &module->btf))
			return NULL;
		kept = module;
	}
	/* libbpf parses a module's BTF only from a file. */
	if (kept && kept->btf_file < 0) {
		kept->btf_file = memfd_create("btf", MFD_CLOEXEC);
		if (write(kept->btf_file, kept->btf.bytes, kept->btf.size) == (ssize_t)kept->btf.size)
			types_add_file(&dictionary->types, name, kept->btf_file);
	}
	return types_index(&dictionary->types, name);
}

static struct btf_ref find_function(struct dictionary *dictionary, const char *module,
				    const char *function)
{
	const struct btf_index *index = index_of(dictionary, module);
	const struct btf_entry *entry = index ? btf_index_function(index, function) : NULL;

	if (!entry)
		return (struct btf_ref){};
	return (struct btf_ref){ index->btf, btf__type_by_id(index->btf, entry->id)->type };
}

struct btf_ref dictionary_function(struct dictionary *dictionary, const struct probe *probe)
{
	/* Whoever chose the function gave it a prototype only if that could be trusted. */
	if (!dictionary || !probe->prototype || probe->syscall)
		return (struct btf_ref){};
	return find_function(dictionary, probe->module, probe->function);
}

/* The same checks as for a function that is to be probed: see select/choice.c. */
static struct prototype *trusted_prototype(struct dictionary *dictionary,
					   const struct symbol_table *table, const char *function)
{
	struct types *types = &dictionary->types;
	struct prototype *prototype;
	struct symbols functions = {};

	if (!index_of(dictionary, table->module) ||
	    symbol_table_count_functions(table, function) != 1)
		return NULL;
	prototype = types_lookup(types, NULL, table->module, function, NULL);
	if (prototype && !types_know_order(types, table->module)) {
		symbol_table_list_functions(table, &functions);
		types_learn_order(types, table->module, &functions);
		free(functions.items);
	}
	if (prototype && types_misplaced(types, table->module, function)) {
		prototype_free(prototype);
		return NULL;
	}
	return prototype;
}

struct btf_ref dictionary_function_at(struct dictionary *dictionary, const struct probe *user,
				      uint64_t address, const struct prototype **prototype)
{
	struct located function;
	const struct symbol_table *table = locate(dictionary, user, address, &function);
	struct checked *checked;

	*prototype = NULL;
	if (!table || function.offset || function.class != SYMBOL_CODE)
		return (struct btf_ref){};
	checked = map_get(&dictionary->prototypes, (uintptr_t)function.name);
	if (!checked) {
		checked = xcalloc(1, sizeof(*checked));
		checked->prototype = trusted_prototype(dictionary, table, function.name);
		map_put(&dictionary->prototypes, (uintptr_t)function.name, checked);
	}
	*prototype = checked->prototype;
	if (!checked->prototype)
		return (struct btf_ref){};
	return find_function(dictionary, function.module, function.name);
}

struct btf_ref dictionary_struct(struct dictionary *dictionary, const char *name)
{
	const struct btf *btf = index_of(dictionary, NULL)->btf;
	int id = btf ? btf__find_by_name_kind(btf, name, BTF_KIND_STRUCT) : 0;

	return (struct btf_ref){ btf, id > 0 ? id : 0 };
}

struct btf_ref dictionary_variable(struct dictionary *dictionary, const struct located *variable)
{
	const struct btf_index *index = index_of(dictionary, variable->module);
	const struct btf_entry *entry = index ? btf_index_find(index, variable->name, BTF_KIND_VAR) : NULL;

	if (!entry || btf_index_next(index, entry))
		return (struct btf_ref){};
	return (struct btf_ref){ index->btf, btf__type_by_id(index->btf, entry->id)->type };
}

bool dictionary_has_lines(const struct dictionary *dictionary)
{
	return dictionary && dictionary->settings.add_lines;
}

void dictionary_add_lines(struct dictionary *dictionary, struct stack *stack)
{
	dictionary->settings.add_lines(dictionary->settings.owner, stack);
}

struct btf_ref dictionary_debug_type(struct dictionary *dictionary, Dwarf_Die *type)
{
	return dwarf_types_add(&dictionary->debug_types, type);
}
