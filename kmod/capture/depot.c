// SPDX-License-Identifier: GPL-2.0

#include <linux/smp.h>

#include "depot.h"
#include "guard.h"
#include "lib/free_list.h"

#ifdef KS_HAVE_OBJPOOL

static u32 kept_by(const struct ks_depot *depot, unsigned int cpu)
{
	const struct objpool_slot *slot = depot->pool->cpu_slots[cpu];
	u32 head = smp_load_acquire(&slot->head); /* first, or the difference could be below 0 */

	return READ_ONCE(slot->last) - head;
}

/* The stashes from @first to @last are linked. */
static void put(struct ks_depot *depot, const struct ks_stash *first, struct ks_stash *last)
{
	s64 head = atomic64_read(&depot->head);

	do {
		WRITE_ONCE(last->next_free, ks_free_list_first(head));
	} while (!ks_free_list_swap(&depot->head, &head, first->slot + 1));
}

static u32 after(const struct ks_depot *depot, u32 place)
{
	return READ_ONCE(depot->stashes[place - 1]->next_free);
}

/* Gives this CPU up to @most instances, and false if there is none. */
static bool hand_out(struct ks_depot *depot, u32 most)
{
	s64 head = atomic64_read_acquire(&depot->head);
	u32 place, nr;

	/* Links that change meanwhile still lead to stashes, and then the swap fails. */
	do {
		place = ks_free_list_first(head);
		if (!place)
			return false;
		for (nr = 0; nr < most && place; nr++)
			place = after(depot, place);
	} while (!ks_free_list_swap(&depot->head, &head, place));

	for (place = ks_free_list_first(head); nr; nr--) {
		struct ks_stash *stash = depot->stashes[place - 1];

		place = after(depot, place);
		objpool_push(ks_stash_instance(stash), depot->pool);
	}
	return true;
}

/*
 * The kernel gives a dead task's instances to the CPU that frees the task, and calls no handler. No
 * call is to be missed for that, so an empty depot looks for them, though only once in a jiffy.
 */
static noinline bool has_strays(struct ks_depot *depot)
{
	unsigned long now = jiffies;
	int cpu;

	/* Pairs with the release below: a CPU that skips the search must see what it has found. */
	if (smp_load_acquire(&depot->searched_at) != now && !READ_ONCE(depot->has_strays)) {
		for_each_possible_cpu(cpu)
			if (kept_by(depot, cpu) > depot->keep)
				WRITE_ONCE(depot->has_strays, true);
		smp_store_release(&depot->searched_at, now); /* pairs with the acquire above */
	}
	return READ_ONCE(depot->has_strays);
}

/* For a call that needs an instance. Gives whether the kernel is to be asked for one. */
bool ks_depot_supply(struct ks_depot *depot)
{
	return kept_by(depot, smp_processor_id()) || hand_out(depot, depot->keep / 2) || has_strays(depot);
}

static noinline void take_surplus(struct ks_depot *depot)
{
	unsigned long flags = ks_guard_take();
	struct ks_stash *first = NULL, *last = NULL;

	for (u32 kept = kept_by(depot, smp_processor_id()); kept > depot->keep / 2; kept--) {
		struct kretprobe_instance *ri = objpool_pop(depot->pool);
		struct ks_stash *stash;

		/* A CPU that looks for strays has been quicker. */
		if (!ri)
			break;
		stash = ks_stash_of(ri);
		if (first)
			WRITE_ONCE(stash->next_free, first->slot + 1);
		else
			last = stash;
		first = stash;
	}
	if (first)
		put(depot, first, last);
	ks_guard_exit(flags);
}

/* For a call that is about to give its instance back, which may be on another CPU than it took it. */
void ks_depot_trim(struct ks_depot *depot)
{
	if (unlikely(kept_by(depot, smp_processor_id()) >= depot->keep) && !READ_ONCE(depot->closed))
		take_surplus(depot);
}

/* Takes in a stash whose instance has been taken from the kernel. */
void ks_depot_add(struct ks_depot *depot, struct ks_stash *stash)
{
	stash->depot = depot;
	put(depot, stash, stash);
}

/* For one that has all the instances: does the kernel keep what a CPU gives back where we look? */
bool ks_depot_works(struct ks_depot *depot)
{
	unsigned int cpu = get_cpu();
	bool works = !kept_by(depot, cpu) && hand_out(depot, 1) && kept_by(depot, cpu) == 1;

	put_cpu();
	return works;
}

/* The kernel frees a pool only when it has all the instances back. No handler may be using it. */
void ks_depot_empty(struct ks_depot *depot)
{
	while (hand_out(depot, 256))
		cond_resched();
}

static void trim_here(void *depot)
{
	if (ks_guard_is_open())
		ks_depot_trim(depot);
}

/* Collects the strays, so that the kernel need not search for them. */
void ks_depot_sweep(struct ks_depot *depot)
{
	int cpu;

	for_each_online_cpu(cpu)
		if (kept_by(depot, cpu) > depot->keep)
			smp_call_function_single(cpu, trim_here, depot, true);
	WRITE_ONCE(depot->has_strays, false);
}

#endif /* KS_HAVE_OBJPOOL */
