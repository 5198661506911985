/* SPDX-License-Identifier: GPL-2.0 */
/* The return handler, in the two forms in which the kernel calls it. */
#ifndef _KS_RETURN_H
#define _KS_RETURN_H

#include "call.h"
#include "lib/compat.h"

int ks_capture_return(struct kretprobe_instance *ri, struct pt_regs *regs);
#ifdef CONFIG_KRETPROBE_ON_RETHOOK
void ks_capture_rethook(KS_RETHOOK_PARAMETERS);
#endif

#endif /* _KS_RETURN_H */
