/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a spec's functions come to call the handlers: a kretprobe for each
 * (kretprobe.c), or one that all share (shared.c). Under ks_config_lock.
 */
#ifndef _KS_ATTACH_H
#define _KS_ATTACH_H

#include "capture/call.h"

#define KS_BLACKLISTED	"is unsafe to probe: it is on the kprobes blacklist"

struct ks_attachment;
struct ks_pool;

struct ks_attach_ops {
	/*
	 * Arms @functions, or none on failure. A function that the kernel refuses is no
	 * failure: it is replaced by NULL, and @err says why. The functions must outlive
	 * the attachment's removal by the reaper.
	 */
	int (*add)(struct ks_attachment *attachment, struct ks_function **functions, size_t nr,
		   struct ks_error *err);
	/* Stops probing the functions in @text. The reaper takes the probes out of the kernel. */
	void (*drop)(struct ks_attachment *attachment, const struct ks_range *text);
	/* Hears that the channel is about to start, or has stopped. It may be NULL. */
	void (*run)(struct ks_attachment *attachment, bool running);
};

struct ks_attachment {
	const struct ks_attach_ops *ops;	/* the spec chooses, while there are no pools */
	const struct ks_policy *policy;
	u32 instances;				/* in each pool; likewise */
	bool spread;				/* its functions' own pools use spread.h; likewise */
	bool may_unlock;			/* add() may drop ks_config_lock while it is slow */
	struct list_head pools;
	struct ks_pool *nmi_pool;		/* beside a kretprobe for each: one of them, or NULL */
	struct list_head hooks;			/* of the shared kind */
};

extern const struct ks_attach_ops ks_attach_kretprobes;
extern const struct ks_attach_ops ks_attach_shared;
extern unsigned int ks_shared_nr_failing;

void ks_attach_init(struct ks_attachment *attachment, const struct ks_policy *policy);
void ks_attach_collect_misses(struct ks_attachment *attachment);
void ks_attach_run(struct ks_attachment *attachment, bool running);

const char *ks_shared_obstacle(void);
int ks_kretprobe_try(const char *name, unsigned long *addr, struct ks_error *err);

#endif /* _KS_ATTACH_H */
