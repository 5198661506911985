// SPDX-License-Identifier: GPL-2.0
/*
 * What the module gets from an allocator is its own. What a helper gets has an unknown owner
 * until the helper's call comes, which is after the records of what it may have handed over.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "allocators.h"
#include "stream/identity.h"
#include "watch.h"

/* No allocation of a higher order succeeds. */
#define ORDER_MOST	31
/* A pointer can have a tag in its low bits. */
#define EXTENT_LEAST	8
/* The smallest that a struct page can be. */
#define PAGE_EXTENT	56

struct open_call {
	uint64_t *addresses;	/* what a bulk allocator gave, or a helper got */
	size_t nr_addresses;
	struct ks_rec_handover *handovers;
	size_t nr_handovers;
};

struct cache {
	uint64_t size;		/* that its creator asked for, if that was seen */
	uint64_t extent;
};

struct path {
	const struct allocator *allocator;
	bool direct;
};

/* If no frame inside the outer call is a caller, the module's function ended in a jump. */
static bool is_direct(const struct call *call, const char *module)
{
	const struct frame *caller = &call->stack->frames[1];

	if (min_u64(call->nesting.inner_frames, call->stack->nr_frames) < 2)
		return true;
	return caller->module && !strcmp(caller->module, module);
}

static const struct path *path_of(struct module_watch *watch, const struct call *call)
{
	uint64_t key = identity_add(path_identity(call->probe, call->stack),
				    call->nesting.inner_frames);
	struct path *path = map_get(&watch->paths, key);

	if (!path) {
		path = xcalloc(1, sizeof(*path));
		path->allocator = allocator_named(call->probe->function);
		path->direct = is_direct(call, watch->module);
		map_put(&watch->paths, key, path);
	}
	return path;
}

/* The kernel merges caches of like size, so a cache's own figure is not one to show. */
static const struct cache *cache_at(struct module_watch *watch, uint64_t address)
{
	struct cache *cache = map_get(&watch->caches, address);
	uint32_t object_size;
	int64_t offset;

	if (cache)
		return cache;
	cache = xcalloc(1, sizeof(*cache));
	cache->size = SIZE_UNKNOWN;
	offset = watch->kcore ? layout_cache_size_offset(&watch->types) : -1;
	if (offset >= 0 && kcore_read(watch->kcore, address + offset, (uint8_t *)&object_size,
				      sizeof(object_size)) == sizeof(object_size))
		cache->extent = object_size;
	map_put(&watch->caches, address, cache);
	return cache;
}

static void note_cache(struct module_watch *watch, uint64_t address, uint32_t size)
{
	const struct cache *old = map_get(&watch->caches, address);
	struct cache cache = { size, old && old->extent > size ? old->extent : size };

	free(map_put(&watch->caches, address, xmemdup(&cache, sizeof(cache))));
}

/* Gives the size, and sets the extent of @block. */
static uint64_t measure(struct module_watch *watch, const struct allocator *allocator, uint64_t arg,
			struct block *block)
{
	const struct cache *cache;

	switch (allocator->kind) {
	case ALLOCATOR_BYTES:
	case ALLOCATOR_MAPPING:
		block->extent = arg;
		return arg;
	case ALLOCATOR_PAGE_MAPPING:
		block->extent = (uint64_t)getpagesize() * (uint32_t)arg;
		return block->extent;
	case ALLOCATOR_PAGES:
	case ALLOCATOR_BULK_PAGES:
		block->extent = PAGE_EXTENT;
		return (uint64_t)getpagesize() << min_u64((uint32_t)arg, ORDER_MOST);
	case ALLOCATOR_FROM_CACHE:
	case ALLOCATOR_BULK:
		cache = cache_at(watch, arg);
		block->extent = cache->extent;
		return cache->size;
	default:
		return SIZE_UNKNOWN;
	}
}

static struct open_call *open_call(struct module_watch *watch, uint64_t id)
{
	struct open_call *open = map_get(&watch->open, id);

	if (!open) {
		open = xcalloc(1, sizeof(*open));
		map_put(&watch->open, id, open);
	}
	return open;
}

static void add_address(struct open_call *open, uint64_t address)
{
	open->addresses = xgrow(open->addresses, open->nr_addresses, sizeof(*open->addresses));
	open->addresses[open->nr_addresses++] = address;
}

static void open_call_free(void *value)
{
	struct open_call *open = value;

	if (!open)
		return;
	free(open->addresses);
	free(open->handovers);
	free(open);
}

/* @block has all but its address, which is what @call returns. */
static void allocate(struct module_watch *watch, const struct call *call, struct block block,
		     uint64_t size)
{
	if (!ledger_allocate(watch->ledger, call, size, block.owner))
		return;
	block.address = call->raw;
	blocks_add(&watch->blocks, &block);
	if (block.helper)
		add_address(open_call(watch, block.helper), block.address);
}

static void allocate_bulk(struct module_watch *watch, const struct call *call, struct block block,
			  uint64_t size)
{
	struct open_call *open = map_remove(&watch->open, call->id);
	size_t count = open ? open->nr_addresses : 0;
	struct call one = *call;

	for (size_t i = 0; i < count; i++) {
		one.raw = open->addresses[i];
		allocate(watch, &one, block, size);
	}
	/* They were dropped, or are pages in a list. */
	if (block.owner == OWNER_CALLER && (uint32_t)call->raw > count)
		watch->unseen += (uint32_t)call->raw - count;
	open_call_free(open);
}

void module_watch_allocation(struct module_watch *watch, const struct call *call)
{
	const struct path *path = path_of(watch, call);
	const struct allocator *allocator = path->allocator;
	struct block block = { .owner = OWNER_UNKNOWN };
	uint64_t arg, size;

	if (!allocator)
		return;
	if (call->nesting.parent_id != call->nesting.outer_id)
		block.helper = call->nesting.parent_id;
	else if (path->direct)
		block.owner = OWNER_CALLER;

	arg = allocator->arg ? call->args[allocator->arg - 1].raw : 0;
	if (allocator->kind == ALLOCATOR_NEW_CACHE)
		note_cache(watch, call->raw, arg);
	size = measure(watch, allocator, arg, &block);
	block.extent = clamp_u64(block.extent, EXTENT_LEAST, UINT64_MAX);
	block.plain = allocator->kind == ALLOCATOR_BYTES;

	if (allocator->kind == ALLOCATOR_BULK || allocator->kind == ALLOCATOR_BULK_PAGES)
		allocate_bulk(watch, call, block, size);
	else
		allocate(watch, call, block, size);
}

static const struct signature *signature_for(struct module_watch *watch, const struct probe *probe)
{
	struct signature *known = map_get(&watch->signatures, probe->id), signature;

	if (known)
		return known;
	signature = signature_of(&watch->types, probe->module, probe->function);
	known = xmemdup(&signature, sizeof(signature));
	map_put(&watch->signatures, probe->id, known);
	return known;
}

/* NULL unless @helper has made the block that @address is in, and it is still outstanding. */
static struct block *made_by(struct module_watch *watch, const struct call *helper, uint64_t address)
{
	struct block *block = blocks_containing(&watch->blocks, address);

	return block && block->helper == helper->id ? block : NULL;
}

static void take_handover(struct module_watch *watch, const struct call *helper,
			  const struct ks_rec_handover *record)
{
	struct block *block = made_by(watch, helper, record->base.address) ?:
			      made_by(watch, helper, record->page);
	enum owner owner;

	if (!block || block->owner == OWNER_CALLER)
		return;
	owner = owner_by_handover(&watch->blocks, block, helper, signature_for(watch, helper->probe),
				  record);
	if (owner != OWNER_KERNEL)
		block->owner = owner;
}

void module_watch_helper(struct module_watch *watch, const struct call *call)
{
	struct open_call *open = map_remove(&watch->open, call->id);
	struct block *block;

	if (!open)
		return;
	/* All is the kernel's, but for what a record shows to be another's. */
	for (size_t i = 0; i < open->nr_addresses; i++) {
		block = made_by(watch, call, open->addresses[i]);
		if (block)
			block->owner = OWNER_KERNEL;
	}
	for (size_t i = 0; i < open->nr_handovers; i++)
		take_handover(watch, call, &open->handovers[i]);
	for (size_t i = 0; i < open->nr_addresses; i++) {
		block = made_by(watch, call, open->addresses[i]);
		if (block)
			ledger_assign(watch->ledger, block->address, block->owner, call->probe);
	}
	open_call_free(open);
}

static void add_handover(struct open_call *open, const struct ks_rec_handover *record)
{
	open->handovers = xgrow(open->handovers, open->nr_handovers, sizeof(*record));
	open->handovers[open->nr_handovers++] = *record;
}

void module_watch_address(struct module_watch *watch, const struct ks_rec_address *record)
{
	if (record->rec.flags & KS_ADDRESS_RELEASED) {
		ledger_forget(watch->ledger, record->address);
		blocks_remove(&watch->blocks, record->address);
	} else if (!(record->rec.flags & KS_ADDRESS_HANDED)) {
		add_address(open_call(watch, record->call), record->address);
	} else if (record->rec.size >= sizeof(struct ks_rec_handover)) {
		add_handover(open_call(watch, record->call), (const struct ks_rec_handover *)record);
	}
}

static void settle(struct block *block, void *data)
{
	struct module_watch *watch = data;
	enum owner owner = owner_at_end(block, watch->kcore, &watch->symbols);

	if (owner != block->owner)
		ledger_assign(watch->ledger, block->address, owner, NULL);
	block->owner = owner;
}

void module_watch_end(struct module_watch *watch)
{
	blocks_visit(&watch->blocks, settle, watch);
}

void module_watch_forget(struct module_watch *watch)
{
	blocks_free(&watch->blocks);
	map_free(&watch->open, open_call_free);
}

void module_watch_free(struct module_watch *watch)
{
	module_watch_forget(watch);
	kcore_close(watch->kcore);
	types_free(&watch->types);
	map_free(&watch->symbols, NULL);
	map_free(&watch->caches, free);
	map_free(&watch->paths, free);
	map_free(&watch->signatures, free);
}
