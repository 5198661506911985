/* SPDX-License-Identifier: GPL-2.0 */
/* Saves what the kernel judges a task by: its ids, limits, namespaces and seccomp state. */
#ifndef _KS_CALLER_H
#define _KS_CALLER_H

#include "call.h"

/* Inside the guard. What they fill is all zeroes. */
void ks_caller_save(struct ks_rec_caller *caller, bool with_mounts);
void ks_caller_save_limits(struct ks_rec_limit limits[KS_NR_LIMITS], const struct task_struct *task);
void ks_caller_save_seccomp(struct ks_rec_seccomp *seccomp);
bool ks_caller_is_killed_by_seccomp(void);

#endif /* _KS_CALLER_H */
