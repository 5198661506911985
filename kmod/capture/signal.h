/* SPDX-License-Identifier: GPL-2.0 */
/* Records the signals that a spec's processes are sent, by whomever. */
#ifndef _KS_SIGNAL_H
#define _KS_SIGNAL_H

#include "call.h"

void ks_signal_on_generate(void *data, int number, struct kernel_siginfo *info,
			   struct task_struct *task, int group, int result);

#endif /* _KS_SIGNAL_H */
