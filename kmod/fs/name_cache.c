// SPDX-License-Identifier: GPL-2.0

#include <linux/hash.h>
#include <linux/slab.h>

#include "lib/memory.h"
#include "name_cache.h"
#include "symbols/vmlinux.h"

#define BITS		13
/* A reader that has needed fewer names than this has no use for the memory. */
#define FIRST_NAMES	2048

/* An address means the same for as long as the generation is the same. */
struct ks_cached_name {
	unsigned long addr;
	u64 generation;
	u32 offset;
	u32 size;
	bool exact;
	u8 module;		/* where its name begins in @text, or 0 */
	char text[70];
};

static void remember(struct ks_cached_name *cached, const struct ks_cached_name *key,
		     const struct ks_name *name)
{
	size_t function = strlen(name->function) + 1;
	size_t module = name->module ? strlen(name->module) + 1 : 0;

	if (function + module > sizeof(cached->text))
		return;

	*cached = *key;
	cached->offset = name->offset;
	cached->size = name->size;
	memcpy(cached->text, name->function, function);
	if (module) {
		cached->module = function;
		memcpy(cached->text + function, name->module, module);
	}
}

/* As ks_stack_name_frame(). Gives a name that lasts until the next call, or NULL. */
const struct ks_name *ks_name_cache_frame(struct ks_name_cache *cache,
					  const struct ks_stack *stack, unsigned int i)
{
	struct ks_name *name = &cache->last;
	unsigned long addr = stack->frames[i];
	u64 generation = ks_vmlinux_has(addr) ? 0 : stack->generation;
	bool exact = ks_stack_is_exact(stack, i);
	struct ks_cached_name *cached;

	if (!cache->names && ++cache->nr_named == FIRST_NAMES)
		cache->names = kvcalloc(BIT(BITS), sizeof(*cache->names), KS_GFP);
	if (!cache->names)
		return ks_stack_name_frame(stack, i, name) ? name : NULL;

	cached = &cache->names[hash_long(addr, BITS)];
	if (cached->addr != addr || cached->generation != generation || cached->exact != exact) {
		if (!ks_stack_name_frame(stack, i, name))
			return NULL;
		remember(cached, &(struct ks_cached_name){ addr, generation, .exact = exact }, name);
		return name;
	}

	name->function = cached->text;
	name->module = cached->module ? cached->text + cached->module : NULL;
	name->offset = cached->offset;
	name->size = cached->size;
	return name;
}

void ks_name_cache_free(struct ks_name_cache *cache)
{
	kvfree(cache->names);
}
