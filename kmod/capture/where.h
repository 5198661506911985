/* SPDX-License-Identifier: GPL-2.0 */
/* Decides whether a call meets its where setting. */
#ifndef _KS_WHERE_H
#define _KS_WHERE_H

#include "call.h"

int ks_where_init(void);
void ks_where_exit(void);
size_t ks_where_room(const struct ks_plan *plan);

/* Inside the guard, and only for a function that has a condition. */
bool ks_where_admit(const struct ks_function *function, struct pt_regs *regs);
bool ks_where_is_met(const struct ks_function *function, struct pt_regs *regs);
void ks_where_save(struct ks_stash *stash);
bool ks_where_keeps(const struct ks_stash *stash, u64 retval);

#endif /* _KS_WHERE_H */
