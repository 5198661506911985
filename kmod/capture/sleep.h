/* SPDX-License-Identifier: GPL-2.0 */
/* Puts the time that a task spends off its CPU into its tree. */
#ifndef _KS_SLEEP_H
#define _KS_SLEEP_H

#include <linux/types.h>

struct task_struct;

void ks_sleep_on_switch(void *sink, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state);

#endif /* _KS_SLEEP_H */
