/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The short way through the handlers, for the commonest call: one of a function with no
 * scope, arguments or other extras, by a path that is known. Inside the guard.
 */
#ifndef _KS_PLAIN_H
#define _KS_PLAIN_H

#include "emit.h"
#include "events.h"
#include "stack.h"
#include "stash.h"

/* Gives false, and has done nothing, if the call must take capture.c's general way. */
static __always_inline bool ks_plain_entry(struct ks_function *function, struct ks_stash *stash,
					   struct pt_regs *regs)
{
	struct ks_sink *sink = function->policy->sink;
	struct ks_known_stack *known;

	if (trace_kretstack_entry_enabled())
		return false;
	known = ks_paths_find(&sink->store->paths, ks_path_key(function, false), regs, 0,
			      ks_nesting_stack_at);
	if (unlikely(!known || known->stack.flags))
		return false;

	__this_cpu_inc(function->counters->entered);
	ks_stash_claim(stash, function, ks_current_context());
	stash->known = known;
	ks_stash_open(stash, ks_stash_start_call(stash));
	return true;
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
	*call = (struct ks_rec_call){
		.rec = { KS_REC_CALL, 0, sizeof(*call) },
		.id = stash->id,
		.entry_ns = stash->entry_ns,
		.return_ns = return_ns,
		.value = raw,
		.probe = stash->function->site->id,
		.stack = stack,
		.task = stash->who,
	};
	ks_compat_ring_commit(buffer, event);
	ks_wake_reader(stash->sink);
	return true;
}

static __always_inline void ks_plain_return(struct ks_stash *stash, u64 raw)
{
	const struct ks_function *function = stash->function;
	s32 outcome = ks_value_of(function->ret, raw).outcome;
	const struct ks_stack_entry *stack;
	u64 return_ns;

	if (!ks_outcomes_have(&function->policy->settings.errors, outcome))
		goto filtered;

	return_ns = ks_stash_return_time(stash);
	if (return_ns - stash->entry_ns < function->policy->min_ns)
		goto filtered;

	stack = likely(stash->known) ? READ_ONCE(stash->known->entry) : NULL;
	if (unlikely(!stack) || trace_kretstack_return_enabled())
		goto emit;
	if (stash->sink->store->counting ?
	    !count_plain(stash, stack->id, outcome, return_ns - stash->entry_ns) :
	    !record_plain(stash, stack->id, raw, return_ns))
		goto emit;

	__this_cpu_inc(function->counters->recorded);
	return;
emit:
	ks_emit(stash, raw, return_ns);
	return;
filtered:
	__this_cpu_inc(function->counters->filtered);
}

#endif /* _KS_PLAIN_H */
