/* SPDX-License-Identifier: GPL-2.0 */
/* Takes back the memory of a tree whose task has died inside its root. */
#ifndef _KS_DEATH_H
#define _KS_DEATH_H

#include <linux/sched.h>

void ks_death_on_switch(void *sink, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state);

#endif /* _KS_DEATH_H */
