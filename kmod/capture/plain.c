// SPDX-License-Identifier: GPL-2.0

#include "capture.h"
#include "emit.h"

/* ks_capture_entry() for a plain function that has its instance already. */
enum ks_hooking ks_plain_entry(struct ks_stash *stash, struct pt_regs *regs,
			       struct ks_function *function)
{
	struct ks_known_stack *known = ks_plain_stack(function, regs);

	if (unlikely(!known))
		return ks_capture_any(stash, regs, (struct ks_arrival){ function });
	ks_plain_open(stash, function, known);
	return KS_HOOK_RETURN;
}

static __always_inline bool record_plain(struct ks_stash *stash, u32 stack, u64 raw, u64 return_ns)
{
	struct trace_buffer *buffer = stash->sink->store->ring.buffer;
	struct ring_buffer_event *event;
	struct ks_rec_call *call;

	event = ring_buffer_lock_reserve(buffer, sizeof(*call));
	if (unlikely(!event))
		return false;

	call = ring_buffer_event_data(event);
	call->rec = (struct ks_rec){ KS_REC_CALL, 0, sizeof(*call) };
	call->id = stash->id;
	call->entry_ns = stash->entry_ns;
	call->return_ns = return_ns;
	call->value = raw;
	call->probe = stash->function->site->id;
	call->stack = stack;
	call->task = stash->who;
	ks_compat_ring_commit(buffer, event);
	ks_wake_reader(stash->sink);
	return true;
}

/*
 * The functions below leave the guard that gave @flags. Each is entered by a jump, so that a call
 * which is only added to a row saves no registers.
 */

static noinline void finish(struct ks_stash *stash, unsigned long flags)
{
	ks_stash_finish(stash);
	ks_guard_exit(flags);
}

static noinline void keep(struct ks_stash *stash, u64 raw, u64 now_ns, unsigned long flags)
{
	const struct ks_stack_entry *stack = likely(stash->known) ? READ_ONCE(stash->known->entry) : NULL;
	u64 return_ns = max(now_ns, stash->entry_ns);

	if (unlikely(return_ns - stash->entry_ns < stash->function->policy->min_ns))
		ks_count_plain(stash->function, KS_CALLS_FILTERED);
	else if (likely(stack && !stash->sink->store->counting && !trace_kretstack_return_enabled() &&
			record_plain(stash, stack->id, raw, return_ns)))
		ks_count_plain(stash->function, KS_CALLS_RECORDED);
	else
		ks_emit(stash, raw, return_ns);
	ks_stash_finish(stash);
	ks_guard_exit(flags);
}

static __always_inline void return_at(struct ks_stash *stash, u64 raw, s32 outcome, u64 now_ns,
				      unsigned long flags)
{
	struct ks_counters __percpu *counters = stash->function->counters;
	struct ks_count_row *row = __this_cpu_read(counters->last_row);
	u64 duration_ns = now_ns - stash->entry_ns;

	if (unlikely(!row || __this_cpu_read(counters->last_stack) != stash->known ||
		     __this_cpu_read(counters->last_outcome) != outcome || trace_kretstack_return_enabled() ||
		     !ks_count_row_try_add(row, duration_ns, stash->counted_ns))) {
		keep(stash, raw, now_ns, flags);
		return;
	}

	__this_cpu_inc(counters->of[KS_CALLS_RECORDED]);
	if (unlikely(!ks_compat_is_outermost(ks_stash_instance(stash)))) {
		stash->counted_ns = duration_ns;
		finish(stash, flags);
		return;
	}
	ks_stash_close(stash);
	ks_guard_exit(flags);
}

static noinline void return_after_setting_clock(struct ks_stash *stash, u64 raw, s32 outcome,
						unsigned long flags)
{
	return_at(stash, raw, outcome, ks_clock_set(), flags);
}

/* For a current call whose @outcome is wanted. The guard is open, and it enters that itself. */
void ks_plain_return(struct ks_stash *stash, u64 raw, s32 outcome)
{
	unsigned long flags = ks_guard_take();
	u64 now_ns;

	if (likely(ks_clock_is_set(&now_ns)))
		return_at(stash, raw, outcome, now_ns, flags);
	else
		return_after_setting_clock(stash, raw, outcome, flags);
}
