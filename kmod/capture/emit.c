// SPDX-License-Identifier: GPL-2.0
/* Hands a call that has passed all filters to its channel's store. Inside the guard. */

#include "emit.h"
#include "events.h"
#include "stash.h"
#include "tree.h"
#include "user.h"

/* ring.h describes what an event of the ring holds. @user is NULL without user_kb. */
static __always_inline bool write_call(struct ks_stash *stash, u64 id, u64 raw, u64 return_ns,
				       void *args, u16 flags, const struct ks_user_copy *user)
{
	bool nested = stash->function->policy->has_nesting;
	size_t size = sizeof(struct ks_rec_call) + stash->args_size +
		      (nested ? sizeof(stash->nesting) : 0);
	size_t frames = stash->interned ? 0 : ks_stack_size(ks_stash_stack(stash)->nr);
	size_t tree = stash->branch.tree ? sizeof(struct ks_ring_tree) : 0;
	size_t extras = frames + tree + (user ? sizeof(user->list) : 0);
	struct trace_buffer *buffer = stash->sink->store->ring.buffer;
	struct ring_buffer_event *event = ring_buffer_lock_reserve(buffer, size + extras);
	struct ks_rec_call *call;
	void *tail;

	if (unlikely(!event))
		return false;

	call = ring_buffer_event_data(event);
	call->rec = (struct ks_rec){ KS_REC_CALL, flags, size };
	call->id = id;
	call->entry_ns = stash->entry_ns;
	call->return_ns = return_ns;
	call->value = raw;
	call->probe = stash->function->site->id;
	call->stack = stash->interned ? stash->interned->id : 0;
	call->task = stash->who;

	tail = call + 1;
	if (nested) {
		call->rec.flags = stash->flags;
		*(struct ks_rec_nesting *)tail = stash->nesting;
		tail += sizeof(stash->nesting);
	}
	if (stash->args_size)
		memcpy(tail, args, stash->args_size);
	/* They were in the tree, where a reader would not know to withhold their strings. */
	if (flags & KS_CALL_LINKED)
		memset(args, 0, stash->args_size);
	if (unlikely(frames))
		memcpy((void *)call + size, ks_stash_stack(stash), frames);
	if (unlikely(tree)) {
		call->rec.flags |= KS_CALL_TREE;
		ks_tree_hand_over(stash, ks_ring_tree_of(call));
	}
	if (user) {
		call->rec.flags |= user->call_flags;
		*ks_ring_user_of(call) = user->list;
	}

	ks_compat_ring_commit(buffer, event);
	ks_wake_reader(stash->sink);
	return true;
}

static noinline bool write_call_with_user(struct ks_stash *stash, u64 id, u64 raw, u64 return_ns)
{
	struct ks_user_copy user = {};

	ks_user_copy(&user, stash);
	if (write_call(stash, id, raw, return_ns, ks_stash_args(stash), 0, &user))
		return true;
	ks_user_discard(&user);
	return false;
}

/* The arguments may change now, so a reader of open calls must not take them. */
static __always_inline void finish_args(struct ks_stash *stash, u64 raw)
{
	WRITE_ONCE(stash->id, 0);
	smp_wmb(); /* pairs with copy_open_call() */
	ks_args_finish(stash, raw);
}

static __always_inline bool count_call(struct ks_stash *stash, u64 raw, s32 outcome, u64 duration_ns)
{
	const struct ks_function *function = stash->function;
	struct ks_count_key key = { function->site->id, stash->interned->id, outcome };
	struct ks_count_row *row;

	if (unlikely(function->plan.fetch)) {
		size_t start;

		finish_args(stash, raw);
		start = ks_args_skip(&function->plan.args, ks_stash_args(stash));
		key.fields = ks_stash_args(stash) + start;
		key.fields_size = ks_fields_size(function->plan.fetch, key.fields);
	}
	if (!ks_counts_add(&stash->sink->store->counts, &key, duration_ns, stash->counted_ns, &row))
		return false;

	/* The short way tests no duration. */
	if (ks_function_is_plain(function) && stash->known && !function->policy->min_ns) {
		struct ks_counters *counters = this_cpu_ptr(function->counters);

		counters->last_row = row;
		counters->last_stack = stash->known;
		counters->last_outcome = outcome;
	}
	stash->counted_ns = duration_ns;
	return true;
}

static __always_inline bool record_call(struct ks_stash *stash, u64 raw, u64 return_ns)
{
	u64 id = stash->id;

	if (stash->args_size)
		finish_args(stash, raw);
	if (unlikely(stash->function->policy->settings.user_kb))
		return write_call_with_user(stash, id, raw, return_ns);
	return write_call(stash, id, raw, return_ns, ks_stash_args(stash), 0, NULL);
}

/* Counts the call as recorded or as dropped. */
void ks_emit(struct ks_stash *stash, u64 raw, u64 return_ns)
{
	struct ks_function *function = stash->function;
	struct ks_value value = ks_value_of(function->ret, raw);
	struct ks_store *store = stash->sink->store;
	u64 duration_ns = return_ns - stash->entry_ns;
	bool kept;

	/* Only now, so that calls which are filtered out do not fill the table. */
	if (!stash->interned)
		stash->interned = ks_stash_intern(stash);
	if (trace_kretstack_return_enabled() && stash->sink->fires_events)
		ks_events_return(stash, value.bits, duration_ns);

	if (store->counting)
		kept = stash->interned && count_call(stash, raw, value.outcome, duration_ns);
	else
		kept = record_call(stash, raw, return_ns);

	if (likely(kept))
		ks_count(function, KS_CALLS_RECORDED);
	else
		ks_emit_count_drop(stash);
}

/* The same for a root that a link has made. Its arguments are at @args, in its tree. */
void ks_emit_linked(struct ks_stash *root, u64 raw, void *args, bool returned)
{
	u16 flags = KS_CALL_LINKED | (returned ? 0 : KS_CALL_OPEN);

	root->interned = ks_stash_intern(root);
	if (write_call(root, root->tree.link->value, raw, ks_stash_return_time(root), args, flags, NULL))
		ks_count(root->function, KS_CALLS_RECORDED);
	else
		ks_emit_count_drop(root);
}

static_assert(offsetof(struct ks_rec_address, time_ns) == offsetof(struct ks_rec_call, return_ns));

/* Fills in the type and size. If the ring is full, only the channel counts it as dropped. */
void ks_emit_address(struct ks_sink *sink, struct ks_rec_address *record)
{
	record->rec.type = KS_REC_ADDRESS;
	record->rec.size = sizeof(*record);
	if (ring_buffer_write(sink->store->ring.buffer, sizeof(*record), record))
		ks_count_lost_record(sink);
	else
		ks_wake_reader(sink);
}
