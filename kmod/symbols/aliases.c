// SPDX-License-Identifier: GPL-2.0
/*
 * Only registering a kprobe finds a second name, which takes milliseconds, and a run that probes
 * every system call asks for dozens, several times. The kernel's own text never moves.
 */

#include <linux/hashtable.h>
#include <linux/jhash.h>
#include <linux/slab.h>

#include "aliases.h"
#include "lib/memory.h"

struct alias {
	struct hlist_node node;
	unsigned long addr;
	char name[];
};

static DEFINE_HASHTABLE(aliases, 6);

/**
 * ks_alias_find() - look up a name that has been remembered
 * @name: any
 *
 * Context: under ks_config_lock.
 * Return: the start of its function, or 0.
 */
unsigned long ks_alias_find(const char *name)
{
	const struct alias *alias;

	hash_for_each_possible(aliases, alias, node, jhash(name, strlen(name), 0))
		if (!strcmp(alias->name, name))
			return alias->addr;
	return 0;
}

/**
 * ks_alias_remember() - keep a name until the module is unloaded, if there is memory for it
 * @name: one that ks_alias_find() does not know; is copied
 * @addr: the start of its function, in the kernel proper
 *
 * Context: under ks_config_lock.
 */
void ks_alias_remember(const char *name, unsigned long addr)
{
	size_t len = strlen(name);
	struct alias *alias = kmalloc(struct_size(alias, name, len + 1), KS_GFP);

	if (!alias)
		return;
	alias->addr = addr;
	memcpy(alias->name, name, len + 1);
	hash_add(aliases, &alias->node, jhash(name, len, 0));
}

/* At module exit. */
void ks_aliases_free(void)
{
	struct hlist_node *next;
	struct alias *alias;
	unsigned int bucket;

	hash_for_each_safe(aliases, bucket, next, alias, node)
		kfree(alias);
}
