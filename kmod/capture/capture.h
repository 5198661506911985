/* SPDX-License-Identifier: GPL-2.0 */
/* The kretprobe handlers. */
#ifndef _KS_CAPTURE_H
#define _KS_CAPTURE_H

#include <linux/kprobes.h>

int ks_capture_entry(struct kretprobe_instance *ri, struct pt_regs *regs);
int ks_capture_return(struct kretprobe_instance *ri, struct pt_regs *regs);

#endif /* _KS_CAPTURE_H */
