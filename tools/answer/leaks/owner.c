// SPDX-License-Identifier: GPL-2.0
/*
 * A helper allocates for its caller, and also for the kernel's caches and tables. Its name
 * does not tell the two apart, but what becomes of the address does. A block is the module's
 *
 *  - if the helper returned it, as usb_alloc_urb() does;
 *  - if the helper stored it in the module's memory, as kfifo_alloc() does;
 *  - or if it still points to the module at the end, as what request_irq() makes does.
 *
 * A lookup such as kern_path() hands over an object that it has just put in a cache. The
 * module then owes only a reference, so the block is the kernel's once its count has fallen.
 */
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "owner.h"

/* How much of a block is searched for pointers to the module. */
#define SEARCH_WORDS 512

static int64_t number_at(const void *bytes, uint32_t size)
{
	int64_t wide;
	int32_t narrow;

	if (size == sizeof(narrow)) {
		memcpy(&narrow, bytes, sizeof(narrow));
		return narrow;
	}
	memcpy(&wide, bytes, sizeof(wide));
	return wide;
}

static enum owner accept(struct block *block, struct layout type, const struct ks_rec_handover *record)
{
	uint64_t offset = record->base.address - block->address;
	/* Past the extent it points to a page's memory, and not to its struct page. */
	uint64_t limit = offset < block->extent ? block->extent - offset : 0;
	struct counters counters = layout_counters(type, min_u64(limit, sizeof(record->head)));

	/* Such as the cgroup's queue that a bio is given. There is no telling when it is put. */
	if (counters.per_cpu && record->slot)
		return OWNER_KERNEL;

	for (size_t i = 0; i < counters.count; i++) {
		const struct counter *counter = &counters.items[i];
		int64_t value = number_at(record->head + counter->offset, counter->size);

		if (value < 0)
			continue;
		block->readings = xgrow(block->readings, block->nr_readings, sizeof(*block->readings));
		block->readings[block->nr_readings++] = (struct reading){
			record->base.address + counter->offset, counter->size, value,
		};
	}
	return OWNER_CALLER;
}

/* @argument is the type of what the slot is a part of. */
static enum owner owner_of_slot(const struct blocks *blocks, struct layout argument,
				const struct ks_rec_handover *record)
{
	const struct block *container = blocks_containing(blocks, record->slot);

	if (record->base.rec.flags & KS_ADDRESS_IN_MODULE)
		return OWNER_CALLER;
	if (container && container->owner != OWNER_UNKNOWN)
		return container->owner;

	/*
	 * It is older than the watch, or was allocated outside the module's calls. An object that
	 * counts its references is the kernel's. Any other may be the module's private part of one.
	 */
	return layout_counters(argument, 0).shared ? OWNER_KERNEL : OWNER_UNKNOWN;
}

enum owner owner_by_handover(const struct blocks *blocks, struct block *block,
			     const struct call *helper, const struct signature *signature,
			     const struct ks_rec_handover *record)
{
	if (!record->slot)
		return accept(block, signature->result, record);

	for (size_t i = 0; i < HELPER_ARGS; i++) {
		struct layout argument = signature->args[i].target;
		uint64_t offset = record->slot - helper->args[i].raw;
		enum owner owner;

		if (record->slot < helper->args[i].raw || offset >= signature->args[i].size)
			continue;
		owner = owner_of_slot(blocks, argument, record);
		if (owner != OWNER_CALLER)
			return owner;
		return accept(block, layout_follow(argument, offset), record);
	}
	/* The search has run on into a neighbour. */
	return OWNER_KERNEL;
}

static bool read_memory(const struct kcore *kcore, uint64_t address, void *bytes, size_t size)
{
	return kcore && kcore_read(kcore, address, bytes, size) == size;
}

static enum owner owner_by_counts(const struct block *block, const struct kcore *kcore)
{
	for (size_t i = 0; i < block->nr_readings; i++) {
		const struct reading *then = &block->readings[i];
		uint64_t now;

		if (!read_memory(kcore, then->address, &now, then->size))
			return OWNER_UNKNOWN;
		if (number_at(&now, then->size) < then->value)
			return OWNER_KERNEL;
	}
	return OWNER_CALLER;
}

static bool points_to_module(const struct block *block, const struct kcore *kcore,
			     const struct map *symbols)
{
	uint64_t words[SEARCH_WORDS];
	size_t count = min_u64(block->extent / sizeof(*words), SEARCH_WORDS);

	if (!read_memory(kcore, block->address, words, count * sizeof(*words)))
		return false;
	for (size_t i = 0; i < count; i++)
		if (map_get(symbols, words[i]))
			return true;
	return false;
}

enum owner owner_at_end(const struct block *block, const struct kcore *kcore,
			const struct map *symbols)
{
	if (block->owner == OWNER_CALLER)
		return owner_by_counts(block, kcore);
	return block->plain && points_to_module(block, kcore, symbols) ? OWNER_CALLER : block->owner;
}
