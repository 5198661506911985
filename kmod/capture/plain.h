/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KS_PLAIN_H
#define _KS_PLAIN_H

#include "call.h"

enum ks_hooking ks_plain_entry(struct ks_stash *stash, struct pt_regs *regs,
			       struct ks_function *function);
void ks_plain_return(struct ks_stash *stash, u64 raw, s32 outcome);

#endif /* _KS_PLAIN_H */
