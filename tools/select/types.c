// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <stdlib.h>
#include <string.h>

#include "btf_order.h"
#include "clang/signature.h"
#include "debug.h"
#include "lib/system.h"
#include "pattern.h"
#include "prototype.h"
#include "types.h"

/* The BTF of the kernel or of one module. */
struct btf_unit {
	struct btf_unit *next;
	char *name;
	struct btf *btf;		/* NULL if it has none */
	struct btf_index index;
	struct map known_types;		/* for prototype_from_btf() */
	struct map composites;		/* for types_composites() */
	struct btf_unit *base;		/* the kernel's, for a module */
	int file;			/* of a module that is not loaded; or -1 */
	bool by_clang;
	struct signatures *signatures;	/* NULL until it is needed */
	bool sorted;
	bool *misplaced;		/* for each entry of the index; NULL until it is learnt */
};

static struct btf_unit *find_unit(const struct types *types, const char *name)
{
	struct btf_unit *unit = types->units;

	while (unit && strcmp(unit->name, name) != 0)
		unit = unit->next;
	return unit;
}

/* @path is NULL for BTF that the kernel shows. Only the kernel's own has no @base. */
static struct btf_unit *add_unit(struct types *types, const char *name, const char *path,
				 struct btf_unit *base)
{
	char *shown = xasprintf("%s/%s", types->directory ?: BTF_DIR, name);
	struct btf_unit *unit = xcalloc(1, sizeof(*unit));

	libbpf_set_print(NULL);
	if (!base || base->btf)
		unit->btf = btf__parse_split(path ?: shown, base ? base->btf : NULL);
	if (unit->btf)
		btf_index_init(&unit->index, unit->btf);
	unit->base = base;
	unit->file = -1;
	if (unit->btf && !base && !types->directory)
		unit->by_clang = kernel_is_built_by_clang();
	else if (unit->btf)
		unit->by_clang = (base && base->by_clang) || btf_is_from_clang(unit->btf);
	unit->sorted = btf_is_sorted(&unit->index);
	unit->name = xstrdup(name);
	unit->next = types->units;
	types->units = unit;
	free(shown);
	return unit;
}

static struct btf_unit *get_unit(struct types *types, const char *module, const char *path)
{
	struct btf_unit *kernel = find_unit(types, VMLINUX) ?: add_unit(types, VMLINUX, NULL, NULL);

	if (!module)
		return kernel;
	return find_unit(types, module) ?: add_unit(types, module, path, kernel);
}

void types_add_file(struct types *types, const char *module, int image)
{
	char *path = xasprintf("/proc/self/fd/%d", image);

	get_unit(types, module, path)->file = image;
	free(path);
}

bool types_exist(struct types *types, const char *module)
{
	return get_unit(types, module, NULL)->btf;
}

const struct btf_index *types_index(struct types *types, const char *module)
{
	return &get_unit(types, module, NULL)->index;
}

struct map *types_composites(struct types *types, const char *module)
{
	return &get_unit(types, module, NULL)->composites;
}

/* As the source has it. Returns NULL if BTF has no such function, or several that differ. */
static struct prototype *declared_in(struct btf_unit *unit, const char *function)
{
	const struct btf_index *index = &unit->index;
	const struct btf_entry *found = btf_index_function(index, function);

	if (!found)
		return NULL;
	for (const struct btf_entry *other = found; other; other = btf_index_next(index, other))
		if (btf__type_by_id(index->btf, other->id)->type !=
		    btf__type_by_id(index->btf, found->id)->type)
			return NULL;
	return prototype_from_btf(index->btf, &unit->known_types, found->id);
}

static struct prototype *declare(void *owner, const struct symbol *function)
{
	struct btf_unit *unit = owner;
	size_t count;

	if (!object_owns(&unit->signatures->object, function))
		return unit->base && !function->module ? declared_in(unit->base, function->name) : NULL;
	object_find(&unit->signatures->object, function->name, &count);
	return count == 1 ? declared_in(unit, function->name) : NULL;
}

static struct signatures *signatures_of(struct btf_unit *unit)
{
	const char *module = unit->base ? unit->name : NULL;

	if (unit->signatures)
		return unit->signatures;
	unit->signatures = xmemdup(&(struct signatures){ .declare = declare, .owner = unit },
				   sizeof(*unit->signatures));
	if (unit->file >= 0)
		object_open_file(&unit->signatures->object, module, unit->file);
	else
		object_open_loaded(&unit->signatures->object, module);
	return unit->signatures;
}

/* Returns why the function's code cannot be taken to follow @prototype, or NULL. */
static const char *verify(struct btf_unit *unit, struct debug_files *debug, const char *function,
			  struct prototype *prototype)
{
	const struct symbol *symbol;
	struct image *image = NULL;
	size_t count;

	if (!unit->by_clang && !is_promoted(function))
		return NULL;
	symbol = object_find(&signatures_of(unit)->object, function, &count);
	if (count > 1)
		return UNTYPED_NAMESAKES;
	if (!unit->by_clang)
		return NULL;
	if (debug)
		image = debug_image_if_asked(debug, unit->signatures->object.module);
	if (symbol && signature_verify(unit->signatures, symbol, image, prototype))
		return NULL;
	return "Clang may have changed this static function's, which --lines can check";
}

struct prototype *types_lookup(struct types *types, struct debug_files *debug, const char *module,
			       const char *function, const char **untyped)
{
	struct btf_unit *unit = get_unit(types, module, NULL);
	struct prototype *prototype = NULL;
	const char *why;

	if (strchr(function, '.') && !is_promoted(function)) {
		why = "the compiler may have changed this clone's";
	} else if (!unit->btf) {
		why = module ? "there is no BTF for its module" : "this kernel has no BTF";
	} else {
		prototype = declared_in(unit, function);
		why = prototype ? verify(unit, debug, function, prototype) : "it is not in BTF";
	}
	if (!why)
		return prototype;
	if (untyped)
		*untyped = why;
	prototype_free(prototype);
	return NULL;
}

bool types_know_order(struct types *types, const char *module)
{
	const struct btf_unit *unit = get_unit(types, module, NULL);

	return unit->sorted || unit->misplaced;
}

void types_learn_order(struct types *types, const char *module, const struct symbols *symbols)
{
	struct btf_unit *unit = get_unit(types, module, NULL);

	if (!types_know_order(types, module))
		unit->misplaced = btf_find_misplaced(&unit->index, symbols, module);
}

bool types_misplaced(struct types *types, const char *module, const char *function)
{
	const struct btf_unit *unit = get_unit(types, module, NULL);
	const struct btf_entry *entry = unit->misplaced ? btf_index_find(&unit->index, function, BTF_KIND_FUNC) : NULL;

	return entry && unit->misplaced[entry - unit->index.entries];
}

/* What tracefs says of a system call, or NULL. Its wrappers for two or three ABIs share that. */
static const char *format_of(struct types *types, const char *call)
{
	uint64_t key = (uintptr_t)prototype_word(call);
	char *path, *text = map_get(&types->formats, key);
	size_t capacity = 0;
	FILE *file;

	if (text || !tracefs_events())
		return text;
	path = xasprintf("%s/syscalls/sys_enter_%s/format", tracefs_events(), call);
	file = fopen(path, "re");
	free(path);
	if (!file)
		return NULL;
	if (getdelim(&text, &capacity, '\0', file) > 0)
		map_put(&types->formats, key, text);
	else
		free(text);
	fclose(file);
	return map_get(&types->formats, key);
}

struct prototype *types_lookup_syscall(struct types *types, const char *wrapper)
{
	const char *name = strstr(wrapper, "_sys_");
	const char *text = name ? format_of(types, name + strlen("_sys_")) : NULL;
	FILE *format = text ? fmemopen((char *)text, strlen(text), "r") : NULL;
	struct prototype *prototype = NULL;

	if (format) {
		prototype = prototype_from_format(format, types_index(types, NULL));
		fclose(format);
	}
	/* A compat call has no event of its own. */
	if (prototype && (!strstr(wrapper, "_compat_sys_") || prototype_narrow(prototype)))
		return prototype;
	prototype_free(prototype);
	prototype = xcalloc(1, sizeof(*prototype));
	prototype->ret = (struct parameter){ .declared = "long", .type = KS_TYPE_S64 };
	prototype->syscall = true;
	prototype->more_args = true;
	return prototype;
}

static void drop_unit(struct btf_unit **link)
{
	struct btf_unit *unit = *link;

	*link = unit->next;
	if (unit->signatures)
		signatures_free(unit->signatures);
	free(unit->signatures);
	btf__free(unit->btf);
	btf_index_free(&unit->index);
	known_types_free(&unit->known_types);
	map_free(&unit->composites, free);
	free(unit->misplaced);
	free(unit->name);
	free(unit);
}

void types_forget(struct types *types, const char *module)
{
	struct btf_unit **link = &types->units;

	while (*link && strcmp((*link)->name, module) != 0)
		link = &(*link)->next;
	if (*link)
		drop_unit(link);
}

void types_free(struct types *types)
{
	/* Modules come before the kernel, whose BTF theirs refers to. */
	while (types->units)
		drop_unit(&types->units);
	map_free(&types->formats, free);
}
