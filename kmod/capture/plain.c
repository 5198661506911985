// SPDX-License-Identifier: GPL-2.0
/*
 * The short way through the handlers, for the commonest call: one of a function with no
 * scope, arguments or other extras, by a path that is known. Any other goes the general way.
 */

#include "capture.h"
#include "emit.h"
#include "events.h"
#include "stack.h"
#include "stash.h"

/* ks_capture_entry() for a plain function. */
enum ks_hooking ks_plain_entry(struct ks_stash *stash, struct pt_regs *regs,
			       struct ks_function *function)
{
	struct ks_known_stack *known;

	known = ks_paths_find(&function->sink->store->paths, ks_path_key(function, false), regs, 0,
			      ks_nesting_stack_at);
	if (unlikely(!known || known->stack.flags) || trace_kretstack_entry_enabled())
		return ks_capture_any(stash, regs, (struct ks_arrival){ function });

	ks_count_plain(function, KS_CALLS_ENTERED);
	ks_stash_claim(stash, function, ks_current_context());
	stash->known = known;
	ks_stash_open(stash, ks_stash_start_call(stash));
	return KS_HOOK_RETURN;
}

static __always_inline bool count_plain(struct ks_stash *stash, u32 stack, s32 outcome,
					u64 duration_ns)
{
	struct ks_count_row *row = __this_cpu_read(stash->function->counters->last_row);

	if (unlikely(!ks_count_row_is(row, stack, outcome)))
		return false;

	ks_count_row_add(row, duration_ns, duration_ns - min(stash->counted_ns, duration_ns));
	stash->counted_ns = duration_ns;
	return true;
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

static __always_inline bool keep(struct ks_stash *stash, u64 raw, s32 outcome, u64 return_ns)
{
	const struct ks_stack_entry *stack;

	stack = likely(stash->known) ? READ_ONCE(stash->known->entry) : NULL;
	if (unlikely(!stack) || trace_kretstack_return_enabled())
		return false;
	if (stash->sink->store->counting)
		return count_plain(stash, stack->id, outcome, return_ns - stash->entry_ns);
	return record_plain(stash, stack->id, raw, return_ns);
}

/* For a current call whose @outcome is wanted. The guard is open, and it enters that itself. */
void ks_plain_return(struct ks_stash *stash, u64 raw, s32 outcome)
{
	unsigned long flags = ks_guard_take();
	u64 return_ns = ks_stash_return_time(stash);

	if (unlikely(return_ns - stash->entry_ns < stash->function->policy->min_ns))
		ks_count_plain(stash->function, KS_CALLS_FILTERED);
	else if (likely(keep(stash, raw, outcome, return_ns)))
		ks_count_plain(stash->function, KS_CALLS_RECORDED);
	else
		ks_emit(stash, raw, return_ns);
	ks_stash_finish(stash);
	ks_guard_exit(flags);
}
