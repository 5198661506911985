/* SPDX-License-Identifier: GPL-2.0 */
/* A step of the command "fault", as in "-12:1:3:7f3a09c1". It needs no kernel. */
#ifndef _KS_PARSE_FAULT_H
#define _KS_PARSE_FAULT_H

#include <linux/kernel.h>
#include <uapi/kretstack_fault.h>

#include "lib/error.h"

/* The last two are for a copy, whose size is its third argument and its result. */
enum ks_fault_result {
	KS_GIVE_VALUE,
	KS_GIVE_UNWRITTEN,
	KS_GIVE_UNREAD,		/* and its first argument is zeroed, as by copy_from_user() */
};

struct ks_fault_step {
	u64 value;
	enum ks_fault_result result;
	u32 nth;		/* of the calls that match; 0 for all */
	u32 frames;		/* how many make up @path; 0 matches any call */
	u32 path;
};

int ks_fault_step_parse(struct ks_fault_step *step, char *text, struct ks_error *err);

#endif /* _KS_PARSE_FAULT_H */
