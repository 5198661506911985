/* SPDX-License-Identifier: GPL-2.0 */
/* The handlers of a kprobe on one instruction, which make a KS_NODE_BRANCH of each hit. */
#ifndef _KS_CAPTURE_BRANCH_H
#define _KS_CAPTURE_BRANCH_H

#include "call.h"
#include "parse/branch.h"

struct ks_branch_probe {
	struct kprobe kp;
	const struct ks_sink *sink;
	/* The sink's. It keeps what the first handler has read, for the second. */
	struct ks_rec_branch __percpu *pending;
	struct ks_operand operands[KS_MAX_OPERANDS];
};

int ks_branch_before(struct kprobe *kp, struct pt_regs *regs);
void ks_branch_after(struct kprobe *kp, struct pt_regs *regs, unsigned long unused);

#endif /* _KS_CAPTURE_BRANCH_H */
