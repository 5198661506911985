// SPDX-License-Identifier: GPL-2.0
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "symbols.h"

/* From the C++ runtime, whose header is not for C. */
char *cxa_demangle(const char *name, char *buffer, size_t *size, int *status)
	__asm__("__cxa_demangle");

struct user_symbol {
	uint64_t address;
	char *name;
	uint32_t size;
	bool local;
	bool demangled;
};

/* Only this machine's debug files: a download would hold up the reading of calls. */
static const Dwfl_Callbacks callbacks = {
	.find_elf = dwfl_build_id_find_elf,
	.find_debuginfo = dwfl_build_id_find_debuginfo,
};

/* Of several names for one address, the first is the public one: open64, not __libc_open. */
static int compare_symbols(const void *left, const void *right)
{
	const struct user_symbol *a = left, *b = right;

	return compare_numbers(a->address, b->address) ?: compare_numbers(!a->size, !b->size) ?:
	       compare_numbers(a->local, b->local) ?:
	       compare_numbers(strspn(a->name, "_"), strspn(b->name, "_")) ?:
	       compare_numbers(strlen(b->name), strlen(a->name)) ?: strcmp(a->name, b->name);
}

static void read_module(struct user_symbols *symbols, Dwfl_Module *module)
{
	int count = dwfl_module_getsymtab(module);

	symbols->items = xcalloc(count > 0 ? count : 1, sizeof(*symbols->items));
	for (int i = 1; i < count; i++) {
		GElf_Addr address;
		GElf_Sym entry;
		const char *name = dwfl_module_getsym_info(module, i, &entry, &address, NULL, NULL,
							   NULL);

		if (!name || !*name || entry.st_shndx == SHN_UNDEF ||
		    GELF_ST_TYPE(entry.st_info) != STT_FUNC)
			continue;
		/* A version follows the @. */
		symbols->items[symbols->count++] = (struct user_symbol){
			.address = address,
			.name = xstrndup(name, strcspn(name, "@")),
			.size = min_u64(entry.st_size, UINT32_MAX),
			.local = GELF_ST_BIND(entry.st_info) == STB_LOCAL,
		};
	}
}

static void drop_aliases(struct user_symbols *symbols)
{
	size_t kept = 0;

	qsort(symbols->items, symbols->count, sizeof(*symbols->items), compare_symbols);
	for (size_t i = 0; i < symbols->count; i++) {
		if (kept && symbols->items[kept - 1].address == symbols->items[i].address)
			free(symbols->items[i].name);
		else
			symbols->items[kept++] = symbols->items[i];
	}
	symbols->count = kept;
}

void user_symbols_read(struct user_symbols *symbols, int fd)
{
	Dwfl *dwfl = dwfl_begin(&callbacks);
	int own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	Dwfl_Module *module = own < 0 ? NULL : dwfl_report_elf(dwfl, "", "", own, 0, true);

	*symbols = (struct user_symbols){};
	if (module) {
		dwfl_report_end(dwfl, NULL, NULL);
		read_module(symbols, module);
		drop_aliases(symbols);
	} else if (own >= 0) {
		close(own);
	}
	dwfl_end(dwfl);
}

void user_symbols_free(struct user_symbols *symbols)
{
	for (size_t i = 0; i < symbols->count; i++)
		free(symbols->items[i].name);
	free(symbols->items);
}

static void demangle(struct user_symbol *symbol)
{
	/* Without the prefix, a function named "f" would be taken for the type float. */
	char *plain = strncmp(symbol->name, "_Z", 2) ? NULL :
						       cxa_demangle(symbol->name, NULL, NULL, NULL);

	if (plain) {
		free(symbol->name);
		symbol->name = plain;
	}
	if (strlen(symbol->name) >= USER_NAME_MAX)
		memcpy(symbol->name + USER_NAME_MAX - sizeof("..."), "...", sizeof("..."));
	symbol->demangled = true;
}

/* The last symbol that starts at or before @address, or NULL. */
static struct user_symbol *symbol_before(const struct user_symbols *symbols, uint64_t address)
{
	size_t low = 0, high = symbols->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols->items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &symbols->items[low - 1] : NULL;
}

void user_symbols_name(struct user_symbols *symbols, uint64_t address, struct frame *frame)
{
	struct user_symbol *symbol = symbol_before(symbols, address);

	/* What follows a function's end in a stripped file is another, whose name is gone. */
	if (!symbol || (address != symbol->address && address - symbol->address >= symbol->size))
		return;
	if (!symbol->demangled)
		demangle(symbol);
	frame->function = symbol->name;
	frame->offset = frame->address - symbol->address;
	frame->size = symbol->size;
}
