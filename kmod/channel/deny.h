/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that cannot be probed, or not safely. Under ks_config_lock. */
#ifndef _KS_DENY_H
#define _KS_DENY_H

#include "target.h"

#define KS_FRAGMENT	"is padding or a fragment that no call enters"

const char *ks_deny_instruction(const char *function, unsigned long addr);
bool ks_is_fragment(const char *name);
int ks_targets_vet(struct ks_buf *targets, struct ks_error *err);

#endif /* _KS_DENY_H */
