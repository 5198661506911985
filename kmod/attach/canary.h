/* SPDX-License-Identifier: GPL-2.0 */
/*
 * kernel.ftrace_enabled=0 and kprobes/enabled=0 silence probes without telling their
 * owners. So while any function is armed, a probe on a function of our own is tested often.
 */
#ifndef _KS_CANARY_H
#define _KS_CANARY_H

#include <linux/kprobes.h>

#include "lib/error.h"

u64 ks_canary_silences(void);

/* For this folder. */
int ks_canary_get(struct ks_error *err);
void ks_canary_put(void);
int ks_canary_enable(struct kprobe *kp, const char *name, struct ks_error *err);
void ks_canary_disable(struct kprobe *kp);
void ks_canary_stop_if_unused(void);

#endif /* _KS_CANARY_H */
