/* SPDX-License-Identifier: GPL-2.0 */
/* One kretprobe, for one arming of one function. Under ks_config_lock. */
#ifndef _KS_PROBE_H
#define _KS_PROBE_H

#include <linux/kprobes.h>

#include "capture/args.h"
#include "store/site.h"
#include "unwind/stack.h"

struct ks_batch;
struct ks_target;

/* A call that is open: the data of a kretprobe instance. Its arguments follow its frames. */
struct ks_stash {
	u64 id;				/* 0 while it is closed or being filled */
	u64 entry_ns;
	const struct task_struct *task;	/* only compared: the task may have died */
	struct ks_stack_entry *interned;
	u32 slot;			/* in its probe's list of stashes */
	u32 epoch;
	u32 args_size;
	pid_t host_pid;
	struct ks_rec_task who;
	struct ks_rec_nesting nesting;	/* unless its scope is any */
	struct ks_stack stack;
};

struct ks_probe {
	struct kretprobe rp;

	/* What handlers read. It never changes once the probe is enabled. */
	struct ks_channel *channel;
	struct ks_spec *spec;
	struct ks_site *site;
	unsigned long addr;		/* of the function, which its ftrace site may follow */
	unsigned int max_frames;
	unsigned int args_offset;
	struct ks_arg_plan plan;

	/* The instances that have been used, since kprobes has no way to list them. */
	struct ks_stash **stashes;
	atomic_t nr_stashes;

	struct list_head node;
	bool enabled;
	u64 bytes;
	u32 seen_pool;			/* the kernel's counts, when they were last collected */
	u32 seen_nested;
};

int ks_probe_create(struct ks_spec *spec, struct ks_target *target, struct ks_batch *batch,
		    struct ks_error *err);
int ks_probe_enable(struct ks_probe *probe, struct ks_error *err);
void ks_probe_collect_misses(struct ks_probe *probe);
void ks_probes_destroy(struct list_head *probes);

static inline struct ks_stash *ks_stash_of(struct kretprobe_instance *ri)
{
	return (struct ks_stash *)ri->data;
}

static inline void *ks_stash_args(const struct ks_probe *probe, const struct ks_stash *stash)
{
	return (void *)stash + probe->args_offset;
}

#endif /* _KS_PROBE_H */
