// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <stdlib.h>
#include <string.h>

#include "lib/system.h"
#include "pattern.h"
#include "prototype.h"
#include "types.h"

/* A search of the kernel's BTF costs about a tenth of sorting its functions. */
#define SEARCHES_BEFORE_SORTING 8

struct function {
	const char *name;
	uint32_t id;
};

/* The BTF of the kernel or of one module. */
struct btf_unit {
	struct btf_unit *next;
	char *name;
	struct btf *btf;		/* NULL if it has none */
	struct function *functions;
	size_t count;
	unsigned int searches;
};

static void list_functions(struct btf_unit *unit)
{
	const struct btf *base = btf__base_btf(unit->btf);
	uint32_t end = btf__type_cnt(unit->btf);

	for (uint32_t id = base ? btf__type_cnt(base) : 1; id < end; id++) {
		const struct btf_type *type = btf__type_by_id(unit->btf, id);

		if (!btf_is_func(type))
			continue;
		unit->functions = xgrow(unit->functions, unit->count, sizeof(*unit->functions));
		unit->functions[unit->count++] = (struct function){
			btf__name_by_offset(unit->btf, type->name_off) ?: "", id
		};
	}
}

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
		list_functions(unit);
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

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct function *)a)->name, ((const struct function *)b)->name);
}

/* The range of the unit's functions outside which none has this name. */
static void narrow(struct btf_unit *unit, const char *name, size_t *first, size_t *end)
{
	const struct function key = { .name = name }, *found;

	*first = 0;
	*end = unit->count;
	if (!unit->count || ++unit->searches < SEARCHES_BEFORE_SORTING)
		return;
	if (unit->searches == SEARCHES_BEFORE_SORTING)
		qsort(unit->functions, unit->count, sizeof(key), by_name);
	found = bsearch(&key, unit->functions, unit->count, sizeof(key), by_name);
	*first = found ? found - unit->functions : 0;
	*end = *first;
	while (*first && !by_name(&key, &unit->functions[*first - 1]))
		--*first;
	while (*end < unit->count && !by_name(&key, &unit->functions[*end]))
		++*end;
}

static struct prototype *lookup_in(struct btf_unit *unit, const char *function)
{
	uint32_t found = 0;
	size_t at, end;

	for (narrow(unit, function, &at, &end); at < end; at++) {
		uint32_t id = unit->functions[at].id;

		if (strcmp(unit->functions[at].name, function) != 0)
			continue;
		if (found && btf__type_by_id(unit->btf, id)->type !=
			     btf__type_by_id(unit->btf, found)->type)
			return NULL;
		found = id;
	}
	return found ? prototype_from_btf(unit->btf, found) : NULL;
}

struct prototype *types_lookup(struct types *types, const char *module, const char *function)
{
	return lookup_in(get_unit(types, module, NULL), function);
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
		prototype = prototype_from_format(format, get_unit(types, NULL, NULL)->btf);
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
	free(unit->functions);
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
