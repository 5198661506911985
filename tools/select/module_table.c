// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <ctype.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "lib/kcore.h"
#include "lib/names.h"
#include "lib/system.h"
#include "module_table.h"
#include "prototype.h"

#include <parse/syntax.h>

/* The module can go while it is read, and leave any number behind. */
#define READ_MOST	(64UL << 20)

/* The kernel's struct kernel_symbol. Each offset is from its own place. */
struct export {
	int32_t value;
	int32_t name;
	int32_t namespace;
};

struct reader {
	struct kcore *kcore;
	const struct btf *btf;
	struct arena copies;
	bool failed;			/* from then on, all that is read is 0 or NULL */
};

/* A struct in the kernel's memory. */
struct object {
	const struct btf_type *type;
	uint64_t address;
};

static const struct btf_member *member_of(const struct btf *btf, const struct btf_type *type, const char *name)
{
	for (size_t i = 0; btf_is_struct(type) && i < btf_vlen(type); i++)
		if (!strcmp(btf_name(btf, btf_members(type)[i].name_off), name))
			return &btf_members(type)[i];
	return NULL;
}

/* A copy of @count items, and a NUL. */
static const void *read_array(struct reader *reader, uint64_t address, uint64_t count, size_t size)
{
	uint8_t *copy;

	reader->failed |= count > READ_MOST / size;
	if (reader->failed)
		return NULL;
	copy = arena_alloc(&reader->copies, count * size + 1);
	reader->failed = kcore_read(reader->kcore, address, copy, count * size) != count * size;
	return reader->failed ? NULL : copy;
}

/* An integer or a pointer. */
static uint64_t read_member(struct reader *reader, struct object object, const char *name)
{
	const struct btf_member *member = member_of(reader->btf, object.type, name);
	int64_t size = member ? btf__resolve_size(reader->btf, member->type) : 0;
	uint64_t value = 0;

	if (reader->failed || size <= 0 || size > (int64_t)sizeof(value) ||
	    kcore_read(reader->kcore, object.address + member->offset / 8, (uint8_t *)&value, size) != (size_t)size)
		reader->failed = true;
	return reader->failed ? 0 : value;
}

static struct object follow(struct reader *reader, struct object object, const char *pointer)
{
	const struct btf_member *member = member_of(reader->btf, object.type, pointer);
	uint32_t target = member ? btf_underlying(reader->btf, member->type)->type : 0;

	return (struct object){ btf_underlying(reader->btf, target), read_member(reader, object, pointer) };
}

static uint64_t key_of(uint64_t address, const char *name)
{
	return map_mix(address, names_hash(name, strlen(name)));
}

/* Those for any module, which are all that /proc/kallsyms shows as global. */
static void read_exports(struct reader *reader, struct object module, struct map *exported)
{
	struct object first = follow(reader, module, "syms");
	uint64_t count = read_member(reader, module, "num_syms");
	const struct export *exports = read_array(reader, first.address, count, sizeof(*exports));

	reader->failed |= first.type->size != sizeof(*exports) || !member_of(reader->btf, first.type, "name_offset");
	for (uint64_t i = 0; !reader->failed && i < count; i++) {
		uint64_t place = first.address + i * sizeof(*exports);
		const char *name = read_array(reader, place + offsetof(struct export, name) + exports[i].name,
					      KS_FUNCTION_LEN, 1);

		if (name)
			map_put(exported, key_of(place + exports[i].value, name), exported);
	}
}

static void read_functions(struct reader *reader, struct object module, const char *name,
			   struct symbols *symbols)
{
	struct object table = follow(reader, module, "kallsyms");
	uint64_t count = read_member(reader, table, "num_symtab"), last_name = 0;
	uint64_t letters_at = read_member(reader, table, "typetab"), names_at = read_member(reader, table, "strtab");
	const Elf64_Sym *all = read_array(reader, read_member(reader, table, "symtab"), count, sizeof(*all));
	const char *letters = read_array(reader, letters_at, count, 1), *names;
	struct map exported = {};

	for (uint64_t i = 0; all && i < count; i++)
		if (all[i].st_name > last_name)
			last_name = all[i].st_name;
	names = read_array(reader, names_at, last_name + KS_FUNCTION_LEN, 1);
	read_exports(reader, module, &exported);

	for (uint64_t i = 0; all && letters && names && i < count; i++) {
		const char *function = names + all[i].st_name;

		if (*function && is_code_letter(letters[i]))
			symbols_add(symbols, function, name, 0,
				    tolower((unsigned char)letters[i]) == 't' &&
				    !map_get(&exported, key_of(all[i].st_value, function)));
	}
	map_free(&exported, NULL);
	/* A module changes to a shorter table at the end of its init, and frees the first. */
	reader->failed |= read_member(reader, module, "kallsyms") != table.address;
}

/* Of its struct module; or 0. */
static uint64_t address_of(const char *module)
{
	char *path = xasprintf("/sys/module/%s/sections/.gnu.linkonce.this_module", module);
	char *text = read_line(path);
	uint64_t address = text ? strtoull(text, NULL, 16) : 0;

	free(text);
	free(path);
	return address;
}

bool module_table_read(struct symbols *symbols, const struct btf *btf, const char *module)
{
	struct reader reader = { .kcore = kcore_open(), .btf = btf };
	int type = btf__find_by_name_kind(btf, "module", BTF_KIND_STRUCT);
	uint64_t address = address_of(module);

	if (reader.kcore && type > 0 && address)
		read_functions(&reader, (struct object){ btf__type_by_id(btf, type), address }, module, symbols);
	if (reader.failed || address_of(module) != address)
		symbols_free(symbols);
	arena_free(&reader.copies);
	kcore_close(reader.kcore);
	return symbols->count;
}
