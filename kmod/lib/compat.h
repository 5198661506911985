/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between kernels. Kbuild sets the KS_HAVE_* macros. */
#ifndef _KS_COMPAT_H
#define _KS_COMPAT_H

#include <linux/ftrace.h>
#include <linux/gfp.h>
#include <linux/cgroup.h>
#include <linux/kprobes.h>
#include <linux/log2.h>
#include <linux/module.h>
#include <linux/ring_buffer.h>
#include <linux/slab.h>

/* Bytes before each function that have a symbol of their own. */
#if defined(CONFIG_PREFIX_SYMBOLS) && defined(CONFIG_FUNCTION_PADDING_BYTES)
#define KS_FUNCTION_PADDING	CONFIG_FUNCTION_PADDING_BYTES
#else
#define KS_FUNCTION_PADDING	0
#endif

static inline void ks_compat_ring_commit(struct trace_buffer *buffer,
					 struct ring_buffer_event *event)
{
#ifdef KS_HAVE_RING_COMMIT_EVENT
	ring_buffer_unlock_commit(buffer, event);
#else
	ring_buffer_unlock_commit(buffer);
#endif
}

static inline struct ring_buffer_iter *ks_compat_ring_iter(struct trace_buffer *buffer, int cpu)
{
#ifdef KS_HAVE_RING_READ_PREPARE
	struct ring_buffer_iter *iter = ring_buffer_read_prepare(buffer, cpu, GFP_KERNEL);

	if (iter) {
		ring_buffer_read_prepare_sync();
		ring_buffer_read_start(iter);
	}
	return iter;
#else
	return ring_buffer_read_start(buffer, cpu, GFP_KERNEL);
#endif
}

/* With preemption off. It calls nothing, where lockdep's check in task_css_set() would. */
static __always_inline bool ks_compat_in_cgroup(const struct task_struct *task, struct cgroup *cgroup)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *own = rcu_dereference_raw(task->cgroups)->dfl_cgrp;

	return own->level >= cgroup->level && own->ancestors[cgroup->level] == cgroup;
#else
	return true;
#endif
}

struct ks_range {
	unsigned long start;
	unsigned long size;
};

static inline bool ks_range_has(const struct ks_range *range, unsigned long addr)
{
	return addr - range->start < range->size;
}

static inline struct ks_range ks_compat_module_text(const struct module *mod, bool init)
{
#ifdef KS_HAVE_MODULE_MEMORY
	const struct module_memory *mem = &mod->mem[init ? MOD_INIT_TEXT : MOD_TEXT];

	return (struct ks_range){ (unsigned long)mem->base, mem->size };
#else
	const struct module_layout *layout = init ? &mod->init_layout : &mod->core_layout;

	return (struct ks_range){ (unsigned long)layout->base, layout->text_size };
#endif
}

/* The per-CPU variable, on x86. */
#ifdef KS_HAVE_PCPU_HOT
#define KS_PREEMPT_COUNT	pcpu_hot.preempt_count
#else
#define KS_PREEMPT_COUNT	__preempt_count
#endif

/* What register_kretprobe() allocates. */
static inline u64 ks_compat_pool_bytes(size_t data_size, u32 maxactive)
{
	u64 instance = sizeof(struct kretprobe_instance) + data_size;

#ifdef KS_HAVE_OBJPOOL
	/* Each possible CPU gets whole pages, for a ring that could hold all and for its share. */
	u64 cpus = num_possible_cpus(), each = maxactive / cpus, more = maxactive % cpus;
	u64 slot = sizeof(struct objpool_slot) + roundup_pow_of_two(maxactive) * sizeof(void *) +
		   each * instance;

	return (cpus - more) * PAGE_ALIGN(slot) + more * PAGE_ALIGN(slot + instance);
#else
	return roundup_pow_of_two(instance) * maxactive;
#endif
}

#ifdef KS_HAVE_OBJPOOL
#define KS_POOLS_ARE_CLEARED	true
#else
#define KS_POOLS_ARE_CLEARED	false
#endif

/* Where a kretprobe's free instances are. */
#if defined(KS_HAVE_OBJPOOL) && defined(CONFIG_KRETPROBE_ON_RETHOOK)
#define ks_compat_objpool(rp)		(&(rp)->rh->pool)
#elif defined(KS_HAVE_OBJPOOL)
#define ks_compat_objpool(rp)		(&(rp)->rph->pool)
#elif defined(CONFIG_KRETPROBE_ON_RETHOOK)
#define ks_compat_has_instance(rp)	READ_ONCE((rp)->rh->pool.head)
#else
#define ks_compat_has_instance(rp)	READ_ONCE((rp)->freelist.head)
#endif

#ifdef KS_HAVE_TIMER_DELETE
#define ks_compat_timer_delete_sync	timer_delete_sync
#else
#define ks_compat_timer_delete_sync	del_timer_sync
#endif

/* The members of a struct ftrace_regs, which later kernels keep in another type. */
#ifdef arch_ftrace_regs
#define ks_compat_ftrace_regs(fregs)	arch_ftrace_regs(fregs)
#else
#define ks_compat_ftrace_regs(fregs)	(fregs)
#endif

/*
 * rethook gives an instance back after kprobes has stopped keeping other hits out, and an
 * objpool breaks if an NMI uses it half way through that. The older free list does not.
 */
#if defined(CONFIG_KRETPROBE_ON_RETHOOK) && defined(KS_HAVE_OBJPOOL)
#define KS_NMIS_BREAK_POOLS	true
#else
#define KS_NMIS_BREAK_POOLS	false
#endif

#ifdef KS_HAVE_RETHOOK_RET_ADDR
#define KS_RETHOOK_PARAMETERS \
	struct rethook_node *node, void *data, unsigned long ret_addr, struct pt_regs *regs
#else
#define KS_RETHOOK_PARAMETERS struct rethook_node *node, void *data, struct pt_regs *regs
#endif

/* Those of a probe of the tracepoint sched_process_exit. */
#ifdef KS_HAVE_EXIT_GROUP_DEAD
#define KS_EXIT_PARAMETERS(data, task) void *data, struct task_struct *task, bool group_dead
#else
#define KS_EXIT_PARAMETERS(data, task) void *data, struct task_struct *task
#endif

/* Where a lock has its owner, with flags in the three low bits. */
#ifdef CONFIG_PREEMPT_RT
#define KS_MUTEX_OWNER	offsetof(struct mutex, rtmutex.owner)
#define KS_RWSEM_OWNER	offsetof(struct rw_semaphore, rwbase.rtmutex.owner)
#else
#define KS_MUTEX_OWNER	offsetof(struct mutex, owner)
#define KS_RWSEM_OWNER	offsetof(struct rw_semaphore, owner)
#endif

/* For what __seccomp_filter() has returned: once -1 for a refusal, and later false. */
static inline bool ks_compat_seccomp_refuses(u64 raw)
{
#ifdef KS_HAVE_SECCOMP_PERMIT
	return !(u8)raw;
#else
	return (int)raw;
#endif
}

/* The current task's hooked returns, innermost first. */
#ifdef CONFIG_KRETPROBE_ON_RETHOOK

#define KS_KRETPROBE_TRAMPOLINE	"arch_rethook_trampoline"

#define ks_compat_first_instance(task)	((task)->rethooks.first)
#define ks_compat_for_each_instance_of(ri, task) \
	llist_for_each_entry(ri, ks_compat_first_instance(task), node.llist)

static inline unsigned long ks_compat_instance_frame(const struct kretprobe_instance *ri)
{
	return ri->node.frame;
}

static inline bool ks_compat_is_outermost(const struct kretprobe_instance *ri)
{
	return !ri->node.llist.next;
}

static inline unsigned long ks_compat_instance_caller(const struct kretprobe_instance *ri)
{
	return ri->node.ret_addr;
}

/* A value that all registered kretprobes share, and no other user of rethook. */
static inline const void *ks_compat_kretprobe_tag(const struct kretprobe *rp)
{
	return rcu_access_pointer(rp->rh->handler);
}

/* NULL once it is unregistered: get_kretprobe() would give a stale pointer. */
static inline struct kretprobe *ks_compat_instance_owner(struct kretprobe_instance *ri,
							 const void *tag)
{
	return rcu_access_pointer(ri->node.rethook->handler) == tag ? get_kretprobe(ri) : NULL;
}

#else

#define KS_KRETPROBE_TRAMPOLINE	"__kretprobe_trampoline"

#define ks_compat_first_instance(task)	((task)->kretprobe_instances.first)
#define ks_compat_for_each_instance_of(ri, task) \
	llist_for_each_entry(ri, ks_compat_first_instance(task), llist)

static inline unsigned long ks_compat_instance_frame(const struct kretprobe_instance *ri)
{
	return (unsigned long)ri->fp;
}

/* The kernel may have taken it off the task's list already. */
static inline bool ks_compat_is_outermost(const struct kretprobe_instance *ri)
{
	return ks_compat_first_instance(current) == &ri->llist && !ri->llist.next;
}

static inline unsigned long ks_compat_instance_caller(const struct kretprobe_instance *ri)
{
	return (unsigned long)ri->ret_addr;
}

static inline const void *ks_compat_kretprobe_tag(const struct kretprobe *rp)
{
	return NULL;
}

static inline struct kretprobe *ks_compat_instance_owner(struct kretprobe_instance *ri,
							 const void *tag)
{
	return get_kretprobe(ri);
}

#endif

#define ks_compat_for_each_instance(ri)	ks_compat_for_each_instance_of(ri, current)

/* What the current function's return address @ip was before any kretprobe hooked it. */
static inline unsigned long ks_compat_unhook(unsigned long ip, unsigned long trampoline)
{
	struct kretprobe_instance *ri;

	ks_compat_for_each_instance(ri) {
		if (ip != trampoline)
			break;
		ip = ks_compat_instance_caller(ri);
	}
	return ip;
}

/* Which argument of alloc_pages_bulk_noprof() is the array, from 0. A list once came before it. */
#ifdef alloc_pages_bulk_list
#define KS_COMPAT_BULK_PAGES_ARG	5
#else
#define KS_COMPAT_BULK_PAGES_ARG	4
#endif

/* What kmem_cache_alloc_bulk() returned: once a count, now a bool, which fills only one byte. */
static inline u32 ks_compat_bulk_result(u64 raw)
{
#ifdef kmem_cache_alloc_bulk
	if (__same_type(kmem_cache_alloc_bulk_noprof(NULL, 0, 0, NULL), bool))
		return (u8)raw;
#endif
	return raw;
}

#endif /* _KS_COMPAT_H */
