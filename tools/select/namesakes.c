// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>

#include "dwarf_check.h"
#include "namesakes.h"

/* Reading kallsyms takes as long as the rest of a launch. It pays for more functions than this. */
#define FEW_FUNCTIONS	4
/* With more than this, DWARF is asked only about those that BTF's order puts in doubt. */
#define MANY_FUNCTIONS	1000

#define NEIGHBOURS	((size_t)4)	/* on each side */
#define NEXT_DOOR	2048		/* bytes */
#define UNIT_SIZE	(256UL * 1024)

/*
 * A misplaced function lies well above its neighbours in BTF, in a later unit.
 * So one that is next to any of them, or below an earlier one, is in its place.
 */
static bool vouches_for(const struct check *neighbour, bool earlier, uint64_t address)
{
	uint64_t other;

	if (!neighbour || neighbour->count != 1)
		return false;
	other = neighbour->matches->address;
	if (other > address)
		return other - address < (earlier ? UNIT_SIZE : NEXT_DOOR);
	return address - other < NEXT_DOOR;
}

static struct check *check_function(struct checks *checks, const char *module,
				    const struct btf_entry *entry)
{
	return entry->kind == BTF_KIND_FUNC ? checks_get(checks, module, entry->name, 0) : NULL;
}

/* The module's answer about a few neighbours clears 97% of the kernel's functions. */
static bool is_among_neighbours(struct catalog *catalog, const struct btf_index *index,
				const struct btf_entry *entry, const struct match *match)
{
	struct check *before[NEIGHBOURS] = {}, *after[NEIGHBOURS] = {};
	size_t at = entry - index->entries;
	struct checks checks = {};
	bool among = false;

	for (size_t i = 0; i < NEIGHBOURS; i++) {
		if (at > i)
			before[i] = check_function(&checks, match->module, entry - 1 - i);
		if (at + 1 + i < index->count)
			after[i] = check_function(&checks, match->module, entry + 1 + i);
	}
	if (!checks_run(&checks, catalog->channel))
		for (size_t i = 0; i < NEIGHBOURS && !among; i++)
			among = vouches_for(before[i], true, match->address) ||
				vouches_for(after[i], false, match->address);
	checks_free(&checks);
	return among;
}

static bool is_misplaced(struct catalog *catalog, struct types *types,
			 const struct btf_entry *entry, const struct match *match, size_t among)
{
	const struct symbols *symbols;

	if (match->module && !match->address) {
		symbols = &module_get(&catalog->modules, match->module, catalog->files)->functions;
	} else {
		if (among <= FEW_FUNCTIONS && !catalog->symbols.count &&
		    is_among_neighbours(catalog, types_index(types, match->module), entry, match))
			return false;
		symbols = catalog_symbols(catalog);
	}
	return symbols && types_misplaced(types, symbols, match->module, match->function);
}

/* Debug information is slow to open, so it is used only by those who asked for it. */
static enum dwarf_verdict ask_dwarf(struct catalog *catalog, const struct btf *btf,
				    const struct btf_entry *entry, const char *module)
{
	struct image *image;

	if (!catalog->debug.settings->enabled && !catalog->debug.settings->vmlinux)
		return DWARF_UNKNOWN;
	image = debug_image(&catalog->debug, module);
	return image ? dwarf_check(image, btf, entry) : DWARF_UNKNOWN;
}

bool has_inlined_namesake(struct catalog *catalog, struct types *types, const struct match *match,
			  size_t among)
{
	const struct btf_index *index = types_index(types, match->module);
	const struct btf_entry *entry = btf_index_find(index, match->function, BTF_KIND_FUNC);
	enum dwarf_verdict verdict = DWARF_UNKNOWN;
	bool misplaced;

	if (!entry)
		return false;
	misplaced = is_misplaced(catalog, types, entry, match, among);
	if (misplaced || among <= MANY_FUNCTIONS)
		verdict = ask_dwarf(catalog, index->btf, entry, match->module);
	return verdict == DWARF_UNKNOWN ? misplaced : verdict == DWARF_DIFFERS;
}
