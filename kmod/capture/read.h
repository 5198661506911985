/* SPDX-License-Identifier: GPL-2.0 */
/* Follows a fetch to its value. For handlers only. */
#ifndef _KS_READ_H
#define _KS_READ_H

#include <linux/pid.h>
#include <linux/ptrace.h>
#include <linux/sched.h>

#include "store/plan.h"

/* What the fetches of one call start from. */
struct ks_origin {
	struct pt_regs *regs;		/* at entry; NULL at return */
	bool syscall;			/* the arguments are the system call's */
	u8 user_args;			/* as in struct ks_arg_plan */
	enum ks_type ret;
	u64 retval;
	struct pid_namespace *pid_ns;
};

enum ks_space {
	KS_SPACE_VALUE,			/* nothing is left to read */
	KS_SPACE_KERNEL,
	KS_SPACE_USER,
	KS_SPACE_NULL,			/* the last pointer is NULL */
	KS_SPACE_NONE,			/* a pointer is bad */
};

struct ks_place {
	u64 at;				/* the address or the value */
	enum ks_space space;
};

u64 ks_read_syscall_argument(unsigned int index);
struct ks_place ks_read_hops(const struct ks_fetch *fetch, u64 pointer, bool user);
bool ks_read_stored_number(const struct ks_fetch *fetch, struct ks_place place, u64 *raw);
int ks_read_bytes(const struct ks_fetch *fetch, struct ks_place place, char *dst, size_t room);

static __always_inline u64 ks_read_source(const struct ks_fetch *fetch,
					  const struct ks_origin *origin)
{
	if (fetch->source == KS_SOURCE_ARG)
		return origin->syscall ? ks_read_syscall_argument(fetch->operand) :
					 regs_get_kernel_argument(origin->regs, fetch->operand);
	if (fetch->source == KS_SOURCE_RETVAL)
		return origin->retval;
	if (fetch->source == KS_SOURCE_PID)
		return origin->pid_ns ? pid_nr_ns(task_tgid(current), origin->pid_ns) : current->tgid;
	return fetch->operand;
}

/* Does all of @fetch but the last read. An argument can be had only at entry. */
static __always_inline struct ks_place ks_read_place(const struct ks_fetch *fetch,
						     const struct ks_origin *origin)
{
	u64 source = ks_read_source(fetch, origin);

	if (!fetch->nr_hops)
		return (struct ks_place){ source, KS_SPACE_VALUE };
	return ks_read_hops(fetch, source,
			    fetch->source == KS_SOURCE_ARG && origin->user_args & BIT(fetch->operand));
}

/* Gives false if it cannot be read. ks_value_of() and ks_fetch_type() say what @raw means. */
static __always_inline bool ks_read_number(const struct ks_fetch *fetch, struct ks_place place,
					   u64 *raw)
{
	*raw = place.at;
	if (place.space == KS_SPACE_VALUE && fetch->shape == KS_SHAPE_NUMBER && !fetch->width)
		return true;
	return ks_read_stored_number(fetch, place, raw);
}

#endif /* _KS_READ_H */
