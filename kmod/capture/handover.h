/* SPDX-License-Identifier: GPL-2.0 */
/* Tells which of the memory that a helper allocates it hands to the module that called it. */
#ifndef _KS_HANDOVER_H
#define _KS_HANDOVER_H

#include "call.h"

/* Inside the guard. */
enum ks_context ks_handover_library_context(void);
bool ks_handover_admit(const struct ks_stash *parent, struct pt_regs *regs);
void ks_handover_enter(struct ks_stash *stash, struct ks_stash *parent, struct pt_regs *regs);
void ks_handover_note(const struct ks_stash *allocation, unsigned long address);
bool ks_handover_report(const struct ks_stash *helper, u64 raw, u64 return_ns);

#endif /* _KS_HANDOVER_H */
