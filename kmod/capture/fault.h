/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the calls of specs with fail=1 fail, as the command "fault" has said. */
#ifndef _KS_FAULT_H
#define _KS_FAULT_H

#include "call.h"
#include "parse/fault.h"

/* Under ks_config_lock. */
int ks_faults_allowed(struct ks_error *err);
int ks_faults_set(struct ks_sink *sink, const struct ks_fault_step *steps, unsigned int nr,
		  struct ks_error *err);
void ks_faults_clear(struct ks_sink *sink);

/* Inside the guard. */
u16 ks_fault_consider(struct ks_stash *stash, struct pt_regs *regs);

#endif /* _KS_FAULT_H */
