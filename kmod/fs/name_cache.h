/* SPDX-License-Identifier: GPL-2.0 */
/* Naming a frame takes thousands of instructions, and a reader's stacks share most of theirs. */
#ifndef _KS_NAME_CACHE_H
#define _KS_NAME_CACHE_H

#include "unwind/stack.h"

/* All zeroes is an empty one. Its owner serialises the calls. */
struct ks_name_cache {
	struct ks_cached_name *names;
	unsigned int nr_named;
	struct ks_name last;		/* too large for a caller's stack under KASAN */
};

const struct ks_name *ks_name_cache_frame(struct ks_name_cache *cache,
					  const struct ks_stack *stack, unsigned int i);
void ks_name_cache_free(struct ks_name_cache *cache);

#endif /* _KS_NAME_CACHE_H */
