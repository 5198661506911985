// SPDX-License-Identifier: GPL-2.0

#include <linux/kernel.h>
#include <linux/string.h>

#include "names.h"

/**
 * ks_name_now() - ask kallsyms what is at an address at this moment
 * @name: the result, which holds its own copy of the strings
 * @addr: the address
 *
 * For an address that was saved earlier use ks_resolve(): the code there may have been
 * replaced.
 *
 * Context: Any.
 * Return: false if there is no symbol.
 */
bool ks_name_now(struct ks_name *name, unsigned long addr)
{
	/* "function+0xoffset/0xsize [module]", or a bare address. */
	char *rest = name->storage + sprint_symbol(name->storage, addr);
	char *offset, *size;

	/* Search from the end, which is quicker: module init does this for every function. */
	while (rest > name->storage && *rest != '+')
		rest--;
	if (rest == name->storage)
		return false;

	*rest++ = '\0';
	name->function = name->storage;
	offset = strsep(&rest, "/");
	size = strsep(&rest, " ");
	if (!size || kstrtou32(offset, 16, &name->offset) || kstrtou32(size, 16, &name->size))
		return false;

	if (rest)
		rest++;
	name->module = strsep(&rest, "]");
	return true;
}
