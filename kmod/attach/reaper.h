/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Removes probes from the kernel in a worker, without ks_config_lock, and then frees
 * what their handlers used. Removal can take minutes, must not fail, and cannot be
 * given up when the task that asked for it is killed.
 */
#ifndef _KS_REAPER_H
#define _KS_REAPER_H

#include <linux/kprobes.h>

/* All of one batch are detached, then unregistered, and then released in their order. */
struct ks_retiree {
	struct list_head node;
	void (*detach)(struct ks_retiree *retiree);	/* or NULL */
	struct kretprobe *rp;				/* or NULL */
	struct kprobe *kp;				/* or NULL; not enabled at an ftrace site */
	void (*release)(struct ks_retiree *retiree);	/* under ks_config_lock */
};

int ks_reaper_init(void);
void ks_reaper_exit(void);
void ks_reaper_add(struct ks_retiree *retiree);
u64 ks_reaper_ticket(void);
bool ks_reaper_is_idle(void);
int ks_reaper_wait(u64 ticket);
void ks_reaper_wait_even_if_killed(u64 ticket);

#endif /* _KS_REAPER_H */
