// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <stdlib.h>
#include <string.h>

#include "btf_order.h"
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
	bool sorted;
	bool *misplaced;		/* for each entry of the index; NULL until it is needed */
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
				 const struct btf_unit *base)
{
	char *shown = xasprintf("%s/%s", types->directory ?: BTF_DIR, name);
	struct btf_unit *unit = xcalloc(1, sizeof(*unit));

	libbpf_set_print(NULL);
	if (!base || base->btf)
		unit->btf = btf__parse_split(path ?: shown, base ? base->btf : NULL);
	if (unit->btf)
		btf_index_init(&unit->index, unit->btf);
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

	get_unit(types, module, path);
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

struct prototype *types_lookup(struct types *types, const char *module, const char *function)
{
	const struct btf_index *index = types_index(types, module);
	const struct btf_entry *found = btf_index_find(index, function, BTF_KIND_FUNC);

	if (!found)
		return NULL;
	for (const struct btf_entry *other = found; other; other = btf_index_next(index, other))
		if (btf__type_by_id(index->btf, other->id)->type !=
		    btf__type_by_id(index->btf, found->id)->type)
			return NULL;
	return prototype_from_btf(index->btf, found->id);
}

bool types_are_sorted(struct types *types, const char *module)
{
	return get_unit(types, module, NULL)->sorted;
}

bool types_misplaced(struct types *types, const struct symbols *symbols, const char *module,
		     const char *function)
{
	struct btf_unit *unit = get_unit(types, module, NULL);
	const struct btf_entry *entry = btf_index_find(&unit->index, function, BTF_KIND_FUNC);

	if (!entry)
		return false;
	if (!unit->misplaced)
		unit->misplaced = btf_find_misplaced(&unit->index, symbols, module);
	return unit->misplaced[entry - unit->index.entries];
}

struct prototype *types_lookup_syscall(struct types *types, const char *wrapper)
{
	const char *name = strstr(wrapper, "_sys_");
	const char *events = tracefs_events();
	struct prototype *prototype;
	FILE *format = NULL;

	/* A compat call has arguments of its own, and no event. */
	if (events && name && !strstr(wrapper, "_compat_sys_")) {
		char *path = xasprintf("%s/syscalls/sys_enter_%s/format", events, name + 5);

		format = fopen(path, "re");
		free(path);
	}
	if (format) {
		prototype = prototype_from_format(format, types_index(types, NULL));
		fclose(format);
		return prototype;
	}
	prototype = xcalloc(1, sizeof(*prototype));
	prototype->ret = (struct parameter){ .declared = xstrdup("long"), .type = KS_TYPE_S64 };
	prototype->syscall = true;
	prototype->more_args = true;
	return prototype;
}

static void drop_unit(struct btf_unit **link)
{
	struct btf_unit *unit = *link;

	*link = unit->next;
	btf__free(unit->btf);
	btf_index_free(&unit->index);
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
}
