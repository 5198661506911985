/* SPDX-License-Identifier: GPL-2.0 */
/* All that the handlers read and write. Channels and specs own it. */
#ifndef _KS_CALL_H
#define _KS_CALL_H

#include <linux/irq_work.h>
#include <linux/kprobes.h>

#include "arch/arch.h"
#include "args.h"
#include "store/seen.h"
#include "store/site.h"
#include "store/store.h"
#include "unwind/unwind.h"

/* A channel's part: where its calls go. */
struct ks_sink {
	bool running;
	bool started;			/* the same, but it changes only under ks_config_lock */
	bool fires_events;		/* only the default channel does */
	bool follows_threads;		/* a function has had a link: see waker.c */
	u32 epoch;			/* counts clears; older calls are forgotten */
	struct ks_store *store;		/* replaced only while it is stopped */
	struct pid *reader;		/* the process whose calls are left out */
	struct pid_namespace *pid_ns;	/* NULL for the initial one */
	struct ks_seen *seen;		/* of its last spec with processes=1, or NULL */
	struct ks_faults __rcu *faults;	/* NULL before the first command "fault" */
	u64 __percpu *dropped;		/* records */
	struct ks_meter __percpu *meter;
	u32 max_cpu;			/* the percentage of a CPU that its handlers may take */

	/* These are written while it runs. The above are read for every call. */
	bool reader_waits ____cacheline_aligned;
	struct irq_work wake;
	struct list_head wake_node;
	bool overrun;			/* meter.c has cleared @running; until the next start */
	bool has_busy_function;		/* that may deserve counters for each CPU */
	u32 nr_with_counters;		/* its functions that have them. Under ks_config_lock. */
};

/* A spec's part: which calls to keep, and what to save of them. It never changes. */
struct ks_policy {
	struct ks_sink *sink;
	struct ks_filter *filter;
	struct ks_verify_stats __percpu *verify;
	struct ks_seen *seen;		/* with processes=1 */
	u64 min_ns;
	unsigned int max_frames;
	unsigned int args_offset;	/* in a stash */
	unsigned int stash_size;
	bool has_nesting;		/* its records do, and take their flags from the stash */
	struct ks_settings settings;
};

enum ks_counter {
	KS_CALLS_REJECTED,		/* by a filter at entry */
	KS_CALLS_ENTERED,		/* each ends as recorded, filtered or dropped */
	KS_CALLS_RECORDED,
	KS_CALLS_FILTERED,		/* at return */
	KS_CALLS_DROPPED,
	KS_CALLS_MISSED_POOL,
	KS_CALLS_MISSED_DEPTH,
	KS_CALLS_MISSED_NESTED,
	KS_NR_COUNTERS
};

/* A function's, on one CPU. */
struct ks_counters {
	u64 of[KS_NR_COUNTERS];

	/* If it is plain: where its last call was counted. Cleared whenever the totals are. */
	struct ks_count_row *last_row;
	const struct ks_known_stack *last_stack;
	s32 last_outcome;
};

/* With processes=1, the functions whose result alone does not say how they went. */
enum ks_role {
	KS_ROLE_NONE,
	KS_ROLE_WRITE,			/* a system call with a descriptor, a buffer and a size */
	KS_ROLE_WRITEV,			/* the same, with an array of iovecs and its length */
	KS_ROLE_FAULT,			/* it returns a vm_fault_t */
	KS_ROLE_SECCOMP,		/* it says whether a system call may run */
};

/*
 * One function of one spec, however it is attached. It outlives its attachment and
 * its module, so that counting goes on after a reload. It is freed with its spec,
 * or by a clear: so check a stash's epoch before following its pointer to this.
 */
struct ks_function {
	struct ks_counters __percpu *counters;	/* it can be NULL at first: see counters.h */
	const struct ks_policy *policy;
	struct ks_sink *sink;		/* the policy's */
	struct ks_site *site;
	unsigned long addr;		/* of its start, which its ftrace site may follow */
	unsigned long serial;		/* even, and no other has ever had it */
	bool plain;			/* its calls can take the short way of plain.c; never cleared */
	bool links_outside;		/* its link has work to do outside of trees too */
	u8 role;			/* enum ks_role */
	enum ks_type ret;
	unsigned int args_room;		/* the most that its arguments take */
	struct ks_arg_plan plan;
	const struct ks_watch_rule *watch_rule;
	const struct ks_plan *link;	/* its site's */
	const struct module *module;	/* while it is armed; NULL in the kernel proper */

	atomic64_t shared[KS_NR_COUNTERS];	/* what is not in @counters */

	struct list_head node;		/* in its spec */
	struct hlist_node armed;	/* in its channel's table, while it is */
};

/* A lock that a tree's task has asked for, and has not released. */
struct ks_hold {
	unsigned long lock;		/* 0 if the slot is free */
	u32 stack;			/* of the call that asked */
	u8 kind;			/* enum ks_link_kind */
};

#define KS_NR_HOLDS	4

/* The nodes that a root has gathered. Only its own task writes them. */
struct ks_tree {
	struct ks_chunk *first;
	struct ks_chunk *last;
	u32 nr_chunks;
	u32 max_chunks;
	u32 signature;
	const char *log_end;		/* of its last text in printk's buffer; only compared */
	u16 flags;			/* KS_TREE_* */
	bool failures_only;
	bool preempted;
	bool abandoned;			/* its root's probe is going: see pool_detach() */
	bool runs;			/* it is work that was handed over, and may store a result */
	bool awaited;			/* the call that caused it was still open, or it has woken one */
	bool kept;			/* the step "keep" has run in it */
	u64 off_cpu_ns;			/* since when its task has been; else 0 */

	struct ks_rec_node *link;	/* its first node, if a link has begun it; else NULL */
	unsigned long packet;		/* the last sk_buff that was found to be claimed; only compared */
	u64 flow;			/* the key that it was found by */
	struct ks_hold holds[KS_NR_HOLDS];
};

/* Where a tree's nodes ended at some time. */
struct ks_tree_mark {
	struct ks_chunk *chunk;
	u32 nr_chunks;
	u32 offset;
};

/* An open call's place in a tree. */
struct ks_branch {
	struct ks_tree *tree;
	struct ks_branch *parent;	/* NULL for the root */
	struct ks_rec_node *node;	/* likewise */
	unsigned long slot;		/* ks_return_slot() */
	unsigned long caller;		/* its return address, or 0 */

	struct ks_tree_mark start;	/* of the nodes below it */
	struct ks_tree_mark news_end;	/* with @holds_news: after the last callee that does */
	u32 news_children;		/* how many of @children come before that */

	u32 depth;
	u32 children;			/* those in the tree */
	u32 lost;			/* those that are not */
	u32 last_child;			/* the id of its stack */
	bool holds_failure;
	bool holds_news;		/* one that is not just another of many alike */
	bool holds_hits;		/* a KS_NODE_BRANCH, at any depth */
};

/* What handover.c keeps for a call whose scope nests. */
struct ks_handover {
	struct ks_stash *parent;
	unsigned long sp;		/* at entry */
	unsigned long outermost_sp;	/* that of the first of its parents */
	u64 outermost_id;		/* likewise; 0 if it has none */
	u64 pages;			/* a Bloom filter of where its allocations are */
};

/* A call that is open: the data of a kretprobe instance. Its arguments follow its frames. */
struct ks_stash {
	u64 id;				/* 0 while it is closed or being filled */
	u64 entry_ns;
	u64 counted_ns;			/* with mode=count: how much of its time is in the totals */
	struct ks_sink *sink;
	struct ks_function *function;
	const struct task_struct *task;	/* only compared: the task may have died */
	struct ks_stack_entry *interned;
	struct ks_depot *depot;		/* its pool's, or NULL */
	u32 next_free;			/* in that */
	u32 slot;			/* in its pool's list of stashes */
	u32 epoch;
	u32 args_size;
	u32 doubtful;			/* with arguments: see ks_args_withdraw() */
	pid_t host_pid;
	u16 flags;			/* KS_CALL_*, if its policy has_nesting */
	bool listed;			/* it has a slot */
	u64 fault;			/* with KS_CALL_FAULT: its result */
	unsigned long user_sp;		/* with user_kb: the program's, at entry */
	struct ks_rec_task who;
	struct ks_rec_nesting nesting;	/* if its policy has_nesting */
	struct ks_handover handover;	/* if its scope nests */
	struct ks_branch branch;	/* its tree is NULL unless it is in one */
	struct ks_tree tree;		/* if it is a root; else it has no chunks */
	struct ks_known_stack *known;
	struct ks_stack walked;		/* its stack, unless that is a known one */
};

/* A call that has passed the filters at entry, and has no instance yet. */
struct ks_arrival {
	struct ks_function *function;
	struct ks_stash *parent;	/* the open call that its scope puts it under */
};

/* What an entry handler gives to kprobes. */
enum ks_hooking { KS_HOOK_RETURN, KS_SKIP_RETURN };

static __always_inline bool ks_function_is_plain(const struct ks_function *function)
{
	return data_race(function->plain); /* it can turn true, and until then the general way will do */
}

static inline struct ks_stash *ks_stash_of(struct kretprobe_instance *ri)
{
	return (struct ks_stash *)ri->data;
}

static inline void *ks_stash_args(const struct ks_stash *stash)
{
	return (void *)stash + stash->function->policy->args_offset;
}

/* Is the result @raw how the kernel refuses a __user pointer that leads into its own memory? */
static __always_inline bool ks_result_is_efault(u64 raw)
{
	return (int)raw == -EFAULT;
}

static inline struct kretprobe_instance *ks_stash_instance(const struct ks_stash *stash)
{
	return (void *)stash - offsetof(struct kretprobe_instance, data);
}

/* Has its channel neither stopped nor been cleared? A clear waits for handlers that saw it so. */
static __always_inline bool ks_stash_is_current(const struct ks_stash *stash)
{
	const struct ks_sink *sink = stash->sink;

	/* Pairs with ks_channel_run(). */
	return smp_load_acquire(&sink->running) && stash->epoch == sink->epoch;
}

static __always_inline bool ks_arrival_joins_tree(struct ks_arrival arrival)
{
	return arrival.parent && arrival.parent->branch.tree;
}

static inline struct ks_stash *ks_tree_root(struct ks_tree *tree)
{
	return container_of(tree, struct ks_stash, tree);
}

static inline bool ks_stash_is_outer(const struct ks_stash *stash)
{
	return stash->function->policy->settings.scope == KS_SCOPE_OUTER;
}

static inline bool ks_stash_is_helper(const struct ks_stash *stash)
{
	return ks_scope_is_helper(stash->function->policy->settings.scope);
}

static inline bool ks_stash_is_callee(const struct ks_stash *stash)
{
	return stash->branch.tree && stash->branch.parent;
}

/* Only while its epoch is the sink's, since a clear takes the known stacks away. */
static __always_inline const struct ks_stack *ks_stash_stack(const struct ks_stash *stash)
{
	return likely(stash->known) ? &stash->known->stack : &stash->walked;
}

/* Gives its stack an id, or NULL if the table is full. Inside the guard. */
static __always_inline struct ks_stack_entry *ks_stash_intern(const struct ks_stash *stash)
{
	struct ks_known_stack *known = stash->known;
	struct ks_stack_entry *entry = likely(known) ? READ_ONCE(known->entry) : NULL;

	if (likely(entry))
		return entry;

	entry = ks_stack_table_intern(&stash->sink->store->stacks, ks_stash_stack(stash));
	if (known && entry)
		WRITE_ONCE(known->entry, entry);
	return entry;
}

#endif /* _KS_CALL_H */
