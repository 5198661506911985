/* SPDX-License-Identifier: GPL-2.0 */
/* Kprobes inside functions, and the bytes that kprobes have replaced. Under ks_config_lock. */
#ifndef _KS_BREAKPOINTS_H
#define _KS_BREAKPOINTS_H

#include "capture/branch.h"
#include "lib/buf.h"

/* Those of one channel. All zeroes is none. */
struct ks_breakpoints {
	struct ks_rec_branch __percpu *pending;
	u32 nr;
};

int ks_breakpoints_add(struct ks_breakpoints *owner, const struct ks_sink *sink, unsigned long addr,
		       const struct ks_operand *operands, struct ks_error *err);
void ks_breakpoints_drop_all(struct ks_breakpoints *owner);
bool ks_breakpoints_drop_text(const struct ks_range *text);
void ks_breakpoints_free(struct ks_breakpoints *owner);

void ks_breakpoints_list(const struct ks_range *text, struct ks_buf *originals);
int ks_breakpoints_uncover(unsigned long addr, struct ks_buf *originals, struct ks_error *err);

#endif /* _KS_BREAKPOINTS_H */
