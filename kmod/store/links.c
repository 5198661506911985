// SPDX-License-Identifier: GPL-2.0
/*
 * A key has a set of a few slots. A writer owns a slot by making its sequence odd, and gives up
 * if another has it. A reader copies the ticket and checks the sequence. Removing only clears
 * the key, so it cannot fail, and a reused address never keeps its old ticket.
 */

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/hash.h>
#include <linux/string.h>

#include "links.h"

/* No two addresses differ in the top byte alone. */
static u64 key_of(unsigned int kind, u64 object)
{
	return object ^ (u64)kind << 56;
}

static unsigned int set_of(u64 key)
{
	return hash_64(key, KS_LINK_SET_BITS);
}

/* @links may be NULL. No handler may be running. */
void ks_links_clear(struct ks_links *links)
{
	if (!links)
		return;
	links->has_packets = false;
	memset(links->keys, 0, sizeof(links->keys));
}

/* The key's own, or else a free one, or else the oldest. */
static unsigned int choose_way(const struct ks_links *links, unsigned int set, u64 key)
{
	unsigned int chosen = 0;
	u64 oldest_ns = U64_MAX;

	for (unsigned int way = 0; way < KS_LINK_WAYS; way++) {
		u64 present = READ_ONCE(links->keys[set][way]);
		/* A torn time only picks another slot. */
		u64 time_ns = present ? data_race(links->slots[set][way].ticket.link.from_ns) : 0;

		if (present == key)
			return way;
		if (time_ns < oldest_ns) {
			oldest_ns = time_ns;
			chosen = way;
		}
	}
	return chosen;
}

/* Keeps @ticket under its link's kind and object, in the place of any earlier one. */
void ks_links_put(struct ks_links *links, const struct ks_ticket *ticket)
{
	u64 key = key_of(ks_link_kind(&ticket->link), ticket->link.object);
	unsigned int set = set_of(key), way = choose_way(links, set, key);
	struct ks_link_slot *slot = &links->slots[set][way];
	u32 sequence = READ_ONCE(slot->sequence);

	if (sequence & 1 || cmpxchg(&slot->sequence, sequence, sequence + 1) != sequence) {
		ks_links_remove(links, ks_link_kind(&ticket->link), ticket->link.object);
		return;
	}
	data_race(slot->ticket = *ticket); /* a reader throws a torn copy away */
	WRITE_ONCE(links->keys[set][way], key);
	smp_store_release(&slot->sequence, sequence + 2); /* pairs with ks_links_get() */
}

/* Gives whether the object has a ticket, and copies that unless @ticket is NULL. */
bool ks_links_get(const struct ks_links *links, unsigned int kind, u64 object, struct ks_ticket *ticket)
{
	u64 key = key_of(kind, object);
	unsigned int set = set_of(key);

	for (unsigned int way = 0; way < KS_LINK_WAYS; way++) {
		const struct ks_link_slot *slot = &links->slots[set][way];
		u32 sequence;

		if (READ_ONCE(links->keys[set][way]) != key)
			continue;
		if (!ticket)
			return true;
		sequence = smp_load_acquire(&slot->sequence); /* pairs with ks_links_put() */
		data_race(*ticket = slot->ticket); /* a torn copy is thrown away below */
		smp_rmb(); /* pairs with the cmpxchg() there */
		if (!(sequence & 1) && READ_ONCE(slot->sequence) == sequence &&
		    key_of(ks_link_kind(&ticket->link), ticket->link.object) == key)
			return true;
	}
	return false;
}

/* Gives whether it had one. */
bool ks_links_remove(struct ks_links *links, unsigned int kind, u64 object)
{
	u64 key = key_of(kind, object), *keys = links->keys[set_of(key)];
	bool found = false;

	for (unsigned int way = 0; way < KS_LINK_WAYS; way++)
		if (READ_ONCE(keys[way]) == key)
			found |= cmpxchg(&keys[way], key, 0) == key;
	return found;
}
