/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The head of a list of numbered things, which handlers take and give back without a lock. Its low
 * half is the place of the first, from 1, or 0 for none. Its high half counts changes, so that
 * a swap fails if the same thing was taken and given back meanwhile.
 */
#ifndef _KS_FREE_LIST_H
#define _KS_FREE_LIST_H

#include <linux/atomic.h>

static inline u32 ks_free_list_first(s64 head)
{
	return (u32)head;
}

/* Makes @place the first if @list is still @head. If not, @head becomes what it is. */
static inline bool ks_free_list_swap(atomic64_t *list, s64 *head, u32 place)
{
	if (atomic64_try_cmpxchg(list, head, (((u64)*head >> 32) + 1) << 32 | place))
		return true;
	smp_rmb(); /* pairs with the swap that came first: one that fails orders nothing */
	return false;
}

#endif /* _KS_FREE_LIST_H */
