// SPDX-License-Identifier: GPL-2.0
/*
 * The handlers run with preemption off, in any context up to NMI, under whatever
 * locks the probed code holds. So they never sleep, allocate, lock or wake a task.
 * kprobes does not nest them on a CPU, so per-CPU data needs no atomics.
 */

#include <linux/ktime.h>
#include <linux/sched/signal.h>

#include "capture.h"
#include "channel/channel.h"
#include "channel/spec.h"
#include "events.h"
#include "filter.h"
#include "nesting.h"
#include "symbols/history.h"

/* What an entry handler returns. */
enum { HOOK_RETURN, SKIP_RETURN };

static DEFINE_PER_CPU(u64, last_call_id);

static __always_inline enum ks_context current_context(void)
{
	if (likely(in_task()))
		return KS_CONTEXT_TASK;
	if (in_nmi())
		return KS_CONTEXT_NMI;
	return in_hardirq() ? KS_CONTEXT_HARDIRQ : KS_CONTEXT_SOFTIRQ;
}

static __always_inline bool wanted(const struct ks_probe *probe, enum ks_context context,
				   struct ks_stash *stash)
{
	const struct pid *reader = READ_ONCE(probe->channel->reader);
	const struct ks_spec *spec = probe->spec;

	if (unlikely(spec->settings.scope == KS_SCOPE_INNER))
		return ks_hooks_nest(probe, context, &stash->nesting);

	/* At the end of its exit a task has no tgid either. */
	if (task_tgid(current) == reader && reader && context == KS_CONTEXT_TASK &&
	    !spec->settings.self)
		return false;
	if (spec->filter && !ks_filter_keeps_current(spec->filter))
		return false;

	if (unlikely(spec->settings.scope == KS_SCOPE_OUTER))
		ks_hooks_nest(probe, context, &stash->nesting);
	return true;
}

static __always_inline void save_task(struct ks_rec_task *who, struct pid_namespace *ns,
				      enum ks_context context)
{
	who->pid = current->tgid;
	who->tid = current->pid;
	who->host_tid = current->pid;
	who->cpu = smp_processor_id();
	who->context = context;
	who->reserved = 0;
	memcpy(who->comm, current->comm, KS_COMM_LEN);

	if (unlikely(ns)) {
		who->pid = pid_nr_ns(task_tgid(current), ns);
		who->tid = pid_nr_ns(task_pid(current), ns);
	}
}

/* New data is not cleared on every kernel, so a slot counts only if it points back. */
static __always_inline void list_stash(struct ks_probe *probe, struct ks_stash *stash)
{
	if (likely(stash->slot < probe->rp.maxactive && probe->stashes[stash->slot] == stash))
		return;

	stash->slot = atomic_fetch_inc(&probe->nr_stashes);
	/* Pairs with ks_inflight_snapshot(), which must find the id cleared. */
	smp_store_release(&probe->stashes[stash->slot], stash);
}

static __always_inline bool save_stack(struct ks_probe *probe, struct ks_stash *stash,
				       struct pt_regs *regs)
{
	struct ks_spec *spec = probe->spec;
	struct ks_walk walk = {
		.stack = &stash->stack,
		.regs = regs,
		.saved_stack = ks_hooks_stack_at,
		.limit = probe->max_frames,
	};

	stash->stack.generation = ks_history_generation();
	ks_unwind(&walk, probe->addr, spec->settings.unwinder, &spec->counters->verify);
	return !(stash->stack.flags & KS_STACK_TRUNCATED) || spec->settings.depth != KS_DEPTH_FULL;
}

/* A probe that is being unregistered can be NULL here. */
static __always_inline struct ks_probe *probe_of(struct kretprobe_instance *ri)
{
	return container_of(get_kretprobe(ri), struct ks_probe, rp);
}

int ks_capture_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct ks_probe *probe = probe_of(ri);
	struct ks_stash *stash = ks_stash_of(ri);
	enum ks_context context = current_context();
	struct ks_counters __percpu *counters;
	struct ks_channel *channel;
	u64 id;

	/* Pairs with ks_channel_run(). */
	if (unlikely(!probe || !smp_load_acquire(&probe->channel->running)))
		return SKIP_RETURN;

	channel = probe->channel;
	counters = probe->spec->counters;
	__this_cpu_inc(counters->entered);
	if (!wanted(probe, context, stash)) {
		__this_cpu_inc(counters->filtered);
		return SKIP_RETURN;
	}

	/* A task that died in a call left its id. The id is the sequence count of inflight. */
	WRITE_ONCE(stash->id, 0);
	smp_wmb(); /* pairs with copy_open_call() */
	list_stash(probe, stash);

	if (unlikely(!save_stack(probe, stash, regs))) {
		__this_cpu_inc(counters->missed_depth);
		return SKIP_RETURN;
	}

	stash->task = current;
	stash->host_pid = current->tgid;
	stash->epoch = channel->epoch;
	stash->interned = NULL;
	stash->args_size = 0;
	save_task(&stash->who, channel->pid_ns, context);
	if (probe->plan.args.nr)
		stash->args_size = ks_args_save(&probe->plan, regs, ks_stash_args(probe, stash));

	id = __this_cpu_add_return(last_call_id, nr_cpu_ids) + stash->who.cpu;
	if (trace_kretstack_entry_enabled() && channel->is_default)
		ks_events_entry(probe, stash, id);

	/* Last, so that the duration has little of this handler in it. */
	stash->entry_ns = ktime_get_mono_fast_ns();
	smp_store_release(&stash->id, id); /* pairs with copy_open_call() */
	return HOOK_RETURN;
}

static __always_inline void wake_reader(struct ks_channel *channel)
{
	/* Either the reader sees the record, or this sees it wait: see stream_ready(). */
	smp_mb();
	if (unlikely(READ_ONCE(channel->reader_waits))) {
		WRITE_ONCE(channel->reader_waits, false);
		irq_work_queue(&channel->wake);
	}
}

static __always_inline bool write_call(const struct ks_probe *probe, const struct ks_stash *stash,
				       u64 id, u64 raw, u64 return_ns)
{
	bool nested = probe->spec->settings.scope != KS_SCOPE_ANY;
	size_t size = sizeof(struct ks_rec_call) + stash->args_size +
		      (nested ? sizeof(stash->nesting) : 0);
	size_t frames = stash->interned ? 0 : ks_stack_size(stash->stack.nr);
	struct trace_buffer *buffer = probe->channel->store->ring.buffer;
	struct ring_buffer_event *event = ring_buffer_lock_reserve(buffer, size + frames);
	struct ks_rec_call *call;
	void *tail;

	if (unlikely(!event))
		return false;

	call = ring_buffer_event_data(event);
	call->rec = (struct ks_rec){ KS_REC_CALL, nested ? KS_CALL_NESTING : 0, size };
	call->id = id;
	call->entry_ns = stash->entry_ns;
	call->return_ns = return_ns;
	call->value = raw;
	call->probe = probe->site->id;
	call->stack = stash->interned ? stash->interned->id : 0;
	call->task = stash->who;

	tail = call + 1;
	if (nested) {
		*(struct ks_rec_nesting *)tail = stash->nesting;
		tail += sizeof(stash->nesting);
	}
	if (stash->args_size)
		memcpy(tail, ks_stash_args(probe, stash), stash->args_size);
	if (unlikely(frames))
		memcpy((void *)call + size, &stash->stack, frames);

	ks_compat_ring_commit(buffer, event);
	wake_reader(probe->channel);
	return true;
}

/* A function is often called the way it was last time, and then its stack needs no hash. */
static __always_inline struct ks_stack_entry *intern(const struct ks_spec *spec,
						     struct ks_store *store,
						     const struct ks_stack *stack)
{
	struct ks_stack_entry *entry = __this_cpu_read(spec->counters->last_stack);

	if (!ks_stack_entry_is(entry, stack)) {
		entry = ks_stack_table_intern(&store->stacks, stack);
		__this_cpu_write(spec->counters->last_stack, entry);
	}
	return entry;
}

static __always_inline void finish_call(const struct ks_probe *probe, struct ks_stash *stash,
					u64 raw)
{
	const struct ks_spec *spec = probe->spec;
	struct ks_channel *channel = probe->channel;
	struct ks_store *store = channel->store;
	struct ks_value value = ks_value_of(spec->settings.ret, raw);
	u64 id = stash->id, return_ns, duration_ns;
	bool kept;

	if (!ks_outcomes_have(&spec->settings.errors, value.outcome))
		goto filtered;

	/* This clock can step back a little. */
	return_ns = max(ktime_get_mono_fast_ns(), stash->entry_ns);
	duration_ns = return_ns - stash->entry_ns;
	if (duration_ns < spec->min_ns)
		goto filtered;

	/* Only now, so that calls which are filtered out do not fill the table. */
	if (!stash->interned)
		stash->interned = intern(spec, store, &stash->stack);
	if (trace_kretstack_return_enabled() && channel->is_default)
		ks_events_return(probe, stash, value.bits, duration_ns);

	if (stash->args_size && !store->counting) {
		WRITE_ONCE(stash->id, 0);
		smp_wmb(); /* pairs with copy_open_call() */
		stash->args_size = ks_args_retry(&probe->plan, ks_stash_args(probe, stash),
						 stash->args_size);
	}

	if (store->counting)
		kept = stash->interned && ks_counts_add(&store->counts, probe->site->id,
							stash->interned->id, value.outcome,
							duration_ns);
	else
		kept = write_call(probe, stash, id, raw, return_ns);

	if (likely(kept)) {
		__this_cpu_inc(spec->counters->recorded);
	} else {
		__this_cpu_inc(spec->counters->dropped);
		atomic64_inc(&channel->dropped);
	}
	return;

filtered:
	__this_cpu_inc(spec->counters->filtered);
}

int ks_capture_return(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct ks_probe *probe = probe_of(ri);
	struct ks_stash *stash = ks_stash_of(ri);
	unsigned long flags = ks_compat_return_begin();

	/* Pairs with ks_channel_run(). */
	if (likely(probe && smp_load_acquire(&probe->channel->running) &&
		   stash->epoch == probe->channel->epoch))
		finish_call(probe, stash, regs_return_value(regs));

	WRITE_ONCE(stash->id, 0);
	ks_compat_return_end(flags);
	return 0;
}
