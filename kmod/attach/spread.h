/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps what a call pays for its instance from growing with the number of CPUs. On a large host
 * each CPU has some instances of a pool to itself, on top of those that were asked for.
 * Under ks_config_lock.
 */
#ifndef _KS_SPREAD_H
#define _KS_SPREAD_H

#include "pool.h"

/* With fewer CPUs the kernel's own ways are the cheaper. */
static inline bool ks_spread_is_needed(void)
{
	return num_possible_cpus() >= 8;
}

int ks_spread_add_pools(struct list_head *pools, size_t stash_size, u32 instances,
			kretprobe_handler_t on_entry, struct ks_error *err);
void ks_spread_sweep(void);

/* Only with an objpool, so elsewhere the compiler must be able to drop their calls. */
u32 ks_spread_instances(u32 instances);
void ks_spread_open_depot(struct ks_pool *pool, u32 instances);

#endif /* _KS_SPREAD_H */
