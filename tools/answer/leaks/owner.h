/* SPDX-License-Identifier: GPL-2.0 */
/* Decides whose the memory is that a helper has allocated: the module's or the kernel's. */
#ifndef KRETSTACK_ANSWER_LEAKS_OWNER_H
#define KRETSTACK_ANSWER_LEAKS_OWNER_H

#include "blocks.h"
#include "layout.h"
#include "lib/kcore.h"

/* What one record shows of the block that it points into, which @helper has made. */
enum owner owner_by_handover(const struct blocks *blocks, struct block *block,
			     const struct call *helper, const struct signature *signature,
			     const struct ks_rec_handover *record);

/* What its memory shows at the end. The keys of @symbols are addresses in the module. */
enum owner owner_at_end(const struct block *block, const struct kcore *kcore,
			const struct map *symbols);

#endif
