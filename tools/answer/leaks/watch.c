// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "allocators.h"
#include "stream/identity.h"
#include "watch.h"

/* No allocation of a higher order succeeds. */
#define ORDER_MOST 31

struct batch {
	uint64_t *addresses;
	size_t count;
};

struct path {
	const struct allocator *allocator;
	bool indirect;
};

/* If no frame inside the outer call is the module's, its function ended in a jump. */
static bool is_indirect(const struct call *call, const char *module)
{
	size_t count = min_u64(call->nesting.inner_frames, call->stack->nr_frames);

	for (size_t i = 1; i < count; i++) {
		const struct frame *frame = &call->stack->frames[i];

		if (frame->module && !strcmp(frame->module, module))
			return false;
		if (!allocators_is_wrapper(frame))
			return true;
	}
	return false;
}

static const struct path *path_of(struct module_watch *watch, const struct call *call)
{
	uint64_t key = identity_add(path_identity(call->probe, call->stack),
				    call->nesting.inner_frames);
	struct path *path = map_get(&watch->paths, key);

	if (!path) {
		path = xcalloc(1, sizeof(*path));
		path->allocator = allocator_named(call->probe->function);
		path->indirect = is_indirect(call, watch->module);
		map_put(&watch->paths, key, path);
	}
	return path;
}

static uint64_t size_of(const struct module_watch *watch, const struct allocator *allocator,
			const struct call *call)
{
	uint64_t arg = allocator->arg ? call->args[allocator->arg - 1].raw : 0;
	const uint64_t *size;

	switch (allocator->kind) {
	case ALLOCATOR_BYTES:
		return arg;
	case ALLOCATOR_PAGES:
	case ALLOCATOR_BULK_PAGES:
		return (uint64_t)getpagesize() << min_u64((uint32_t)arg, ORDER_MOST);
	case ALLOCATOR_FROM_CACHE:
	case ALLOCATOR_BULK:
		size = map_get(&watch->cache_sizes, arg);
		return size ? *size : SIZE_UNKNOWN;
	default:
		return SIZE_UNKNOWN;
	}
}

/* The kernel merges caches of like size, and the module's own figure is the one to show. */
static void note_cache(struct module_watch *watch, const struct allocator *allocator,
		       const struct call *call)
{
	uint64_t size = (uint32_t)call->args[allocator->arg - 1].raw;

	free(map_put(&watch->cache_sizes, call->raw, xmemdup(&size, sizeof(size))));
}

static void batch_free(void *value)
{
	struct batch *batch = value;

	if (batch)
		free(batch->addresses);
	free(batch);
}

static void allocate_batch(struct module_watch *watch, const struct call *call, uint64_t size,
			   bool indirect)
{
	struct batch *batch = map_remove(&watch->batches, call->id);
	size_t count = batch ? batch->count : 0;
	struct call one = *call;

	for (size_t i = 0; i < count; i++) {
		one.raw = batch->addresses[i];
		ledger_allocate(watch->ledger, &one, size, indirect);
	}
	/* They were dropped, or are pages in a list. */
	if (!indirect && (uint32_t)call->raw > count)
		watch->unseen += (uint32_t)call->raw - count;
	batch_free(batch);
}

void module_watch_call(struct module_watch *watch, const struct call *call)
{
	const struct path *path = path_of(watch, call);
	const struct allocator *allocator = path->allocator;
	uint64_t size;

	if (!allocator)
		return;
	if (allocator->kind == ALLOCATOR_NEW_CACHE)
		note_cache(watch, allocator, call);

	size = size_of(watch, allocator, call);
	if (allocator->kind == ALLOCATOR_BULK || allocator->kind == ALLOCATOR_BULK_PAGES)
		allocate_batch(watch, call, size, path->indirect);
	else
		ledger_allocate(watch->ledger, call, size, path->indirect);
}

void module_watch_address(struct module_watch *watch, const struct ks_rec_address *record)
{
	struct batch *batch;

	if (record->rec.flags & KS_ADDRESS_RELEASED) {
		ledger_forget(watch->ledger, record->address);
		return;
	}

	batch = map_get(&watch->batches, record->call);
	if (!batch) {
		batch = xcalloc(1, sizeof(*batch));
		map_put(&watch->batches, record->call, batch);
	}
	batch->addresses = xgrow(batch->addresses, batch->count, sizeof(uint64_t));
	batch->addresses[batch->count++] = record->address;
}

void module_watch_free(struct module_watch *watch)
{
	map_free(&watch->cache_sizes, free);
	map_free(&watch->batches, batch_free);
	map_free(&watch->paths, free);
}
