/* SPDX-License-Identifier: GPL-2.0 */
/* The handlers. An attachment calls them, and they do not know which. */
#ifndef _KS_CAPTURE_H
#define _KS_CAPTURE_H

#include "call.h"
#include "guard.h"
#include "lib/compat.h"

void ks_capture_turn_away(struct ks_function *function);
bool ks_capture_admit(struct ks_arrival *arrival, struct ks_function *function,
		      struct pt_regs *regs);
void ks_capture_no_instance(const struct ks_arrival *arrival);
bool ks_capture_entry(const struct ks_arrival *arrival, struct ks_stash *stash,
		      struct pt_regs *regs);
int ks_capture_return(struct kretprobe_instance *ri, struct pt_regs *regs);
#ifdef KS_CAN_SHARE
void ks_capture_rethook(KS_RETHOOK_PARAMETERS);
#endif

#endif /* _KS_CAPTURE_H */
