/* SPDX-License-Identifier: GPL-2.0 */
/* The probed calls that the current task is inside. From a handler. */
#ifndef _KS_NESTING_H
#define _KS_NESTING_H

#include "attach/probe.h"

void ks_hooks_learn(const struct kretprobe *rp);
const struct ks_stack *ks_hooks_stack_at(unsigned long frame);
bool ks_hooks_nest(const struct ks_probe *probe, enum ks_context context,
		   struct ks_rec_nesting *nesting);

#endif /* _KS_NESTING_H */
