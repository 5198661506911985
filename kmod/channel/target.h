/* SPDX-License-Identifier: GPL-2.0 */
/* From a spec to the functions that it means. Under ks_config_lock. */
#ifndef _KS_TARGET_H
#define _KS_TARGET_H

#include "lib/buf.h"
#include "parse/command.h"

struct ks_module;

/* Its strings last as long as the spec's name and the lock. */
struct ks_target {
	const char *function;
	const char *module;	/* "" in the kernel proper */
	unsigned long addr;	/* 0: a second name, if any, which only kprobes can look up */
	u32 flags;		/* KS_PROBE_* */
};

int ks_targets_find(struct ks_buf *targets, const struct ks_spec_name *spec, const char *exclude,
		    struct ks_error *err);
int ks_target_check(const struct ks_target *target, struct ks_error *err);

#endif /* _KS_TARGET_H */
