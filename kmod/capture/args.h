/* SPDX-License-Identifier: GPL-2.0 */
/* Saves arguments and fields at entry, laid out as in a call record. */
#ifndef _KS_ARGS_H
#define _KS_ARGS_H

#include "fields.h"
#include "store/site.h"

/* What the handlers need of a function's site on every call. */
struct ks_arg_plan {
	const struct ks_plan *fetch;	/* or NULL */
	struct ks_arg_types args;
	bool syscall;			/* the arguments are the system call's */
	u8 user_args;			/* a bit for each that is known to be the process's choice */
	bool has_condition;
};

struct ks_stash;

bool ks_args_is_syscall(const char *function);
void ks_args_plan(struct ks_arg_plan *plan, const struct ks_site *site);
size_t ks_args_room(const struct ks_arg_types *args, const struct ks_plans *plans);
size_t ks_args_save(struct ks_stash *stash, struct pt_regs *regs, void *dst);
size_t ks_args_withdraw(const struct ks_stash *stash, void *args, size_t size);
void ks_args_finish(struct ks_stash *stash, u64 retval);
size_t ks_args_skip(const struct ks_arg_types *types, const void *args);

#endif /* _KS_ARGS_H */
