// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel exports no list of its functions, and a kprobe that is given a name
 * takes the first function of that name. So the kernel's text is listed once, by
 * naming one address after another. The addresses are only ever probed or compared
 * with frames. A function with several names is listed under one.
 */

#include <linux/jhash.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "aliases.h"
#include "lib/buf.h"
#include "lib/memory.h"
#include "vmlinux.h"

#define NR_CHAINS	SZ_16K

struct function {
	s32 offset;	/* from anchor() */
	u32 name;	/* in @names */
	u32 next;	/* 1 + the index of the next in its chain, or 0 */
};

struct ks_range ks_vmlinux_text __read_mostly;
static struct function *functions;	/* by address */
static u32 nr_functions;
static char *names;
static u32 *chains;

static unsigned long anchor(void)
{
	return (unsigned long)register_kretprobe;
}

/* Up to the first dot, so that a function's clones are found with it. */
static u32 *chain_of(const char *name)
{
	return &chains[jhash(name, strchrnul(name, '.') - name, 0) % NR_CHAINS];
}

struct listing {
	struct ks_buf functions;
	struct ks_buf names;
	struct ks_name name;
};

/* Lists the symbol around @addr and gives its extent, or false outside the text. */
static bool list_symbol(struct listing *listing, unsigned long addr, struct ks_range *extent)
{
	struct ks_name *name = &listing->name;
	struct function function;

	if (!ks_name_now(name, addr) || name->module || name->offset >= name->size ||
	    !strcmp(name->function, "_etext") || !strcmp(name->function, "__start_rodata"))
		return false;

	*extent = (struct ks_range){ addr - name->offset, name->size };
	function = (struct function){ extent->start - anchor(), listing->names.len };
	ks_buf_append(&listing->functions, &function, sizeof(function));
	ks_buf_append(&listing->names, name->function, strlen(name->function) + 1);
	cond_resched();
	return true;
}

static void reverse(struct function *first, struct function *end)
{
	for (; end - first > 1; first++, end--)
		swap(*first, end[-1]);
}

static noinline_for_stack void list_text(struct listing *listing)
{
	unsigned long start = anchor(), end = anchor() - KS_FUNCTION_PADDING;
	struct ks_buf *list = &listing->functions;
	struct ks_range extent;

	while (list_symbol(listing, start - KS_FUNCTION_PADDING - 1, &extent))
		start = extent.start;
	reverse((struct function *)list->data, (struct function *)(list->data + list->len));
	while (list_symbol(listing, end + KS_FUNCTION_PADDING, &extent))
		end = extent.start + extent.size;

	ks_vmlinux_text = (struct ks_range){ start, end - start };
}

/* One allocation of the exact size holds all three arrays. */
static int keep(const struct listing *listing)
{
	size_t list_size = listing->functions.len, chains_size = NR_CHAINS * sizeof(*chains);

	if (listing->functions.failed || listing->names.failed)
		return -ENOMEM;
	chains = kvzalloc(chains_size + list_size + listing->names.len, KS_GFP);
	if (!chains)
		return -ENOMEM;

	functions = memcpy(chains + NR_CHAINS, listing->functions.data, list_size);
	nr_functions = list_size / sizeof(*functions);
	names = memcpy(functions + nr_functions, listing->names.data, listing->names.len);
	for (u32 i = nr_functions; i; i--) {
		u32 *chain = chain_of(names + functions[i - 1].name);

		functions[i - 1].next = *chain;
		*chain = i;
	}
	return 0;
}

/**
 * ks_vmlinux_init() - list the kernel's functions
 *
 * Context: module init.
 * Return: 0 or -ENOMEM.
 */
int ks_vmlinux_init(void)
{
	struct listing listing = { .functions.exempt = true, .names.exempt = true };
	int ret;

	list_text(&listing);
	ret = keep(&listing);
	ks_buf_free(&listing.functions);
	ks_buf_free(&listing.names);
	return ret;
}

/**
 * ks_vmlinux_exit() - free the list
 *
 * Context: module exit, when nothing uses its names.
 */
void ks_vmlinux_exit(void)
{
	ks_aliases_free();
	kvfree(chains);
}

/**
 * ks_vmlinux_next() - step through the kernel's symbols, lowest first
 * @function: NULL for all; or only for those that may be this one, or a part or clone of it
 * @pos: 0 at first; afterwards the place of the result in the list, from 1
 * @symbol: the result, but for its size. The name lasts until the module is unloaded.
 *
 * Context: Any.
 * Return: false at the end.
 */
bool ks_vmlinux_next(const char *function, unsigned int *pos, struct ks_symbol *symbol)
{
	if (!function)
		*pos = *pos < nr_functions ? *pos + 1 : 0;
	else
		*pos = *pos ? functions[*pos - 1].next : *chain_of(function);
	if (!*pos)
		return false;

	symbol->name = names + functions[*pos - 1].name;
	symbol->addr = anchor() + functions[*pos - 1].offset;
	return true;
}

/**
 * ks_vmlinux_at() - find a function by its address
 * @addr: its start
 *
 * Context: Any.
 * Return: the name under which it is listed, which lasts until the module is unloaded; or NULL.
 */
const char *ks_vmlinux_at(unsigned long addr)
{
	u32 low = 0, high = nr_functions;

	while (low < high) {
		u32 middle = low + (high - low) / 2;
		unsigned long found = anchor() + functions[middle].offset;

		if (found == addr)
			return names + functions[middle].name;
		if (found < addr)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

/**
 * ks_vmlinux_find() - look a function up
 * @function: its name
 *
 * Context: Any.
 * Return: the text of the first of that name, or an empty range.
 */
struct ks_range ks_vmlinux_find(const char *function)
{
	struct ks_symbol symbol;
	unsigned int pos = 0;
	struct ks_name name;

	while (ks_vmlinux_next(function, &pos, &symbol))
		if (!strcmp(symbol.name, function) && ks_name_now(&name, symbol.addr))
			return (struct ks_range){ symbol.addr, name.size };
	return (struct ks_range){};
}
