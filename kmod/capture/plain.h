/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The short way through the handlers, for the commonest call: one of a function with no
 * scope, arguments or other extras, by a path that is known. Any other goes the general way.
 */
#ifndef _KS_PLAIN_H
#define _KS_PLAIN_H

#include "counters.h"
#include "events.h"
#include "stack.h"
#include "stash.h"

/* At the entry, before the return is hooked. Gives NULL if the call must go the general way. */
static __always_inline struct ks_known_stack *ks_plain_stack(const struct ks_function *function,
							     struct pt_regs *regs)
{
	struct ks_known_stack *known;

	if (trace_kretstack_entry_enabled())
		return NULL;
	known = ks_paths_find(&function->sink->store->paths, ks_path_key(function, false), regs, 0,
			      ks_nesting_stack_at);
	return likely(known && !known->stack.flags) ? known : NULL;
}

/* The rest of the entry, still inside the same guard. The return may have been hooked by now. */
static __always_inline void ks_plain_open(struct ks_stash *stash, struct ks_function *function,
					  struct ks_known_stack *known)
{
	ks_count_plain(function, KS_CALLS_ENTERED);
	ks_stash_claim(stash, function, ks_current_context());
	stash->known = known;
	ks_stash_open(stash, ks_stash_start_call(stash));
}

enum ks_hooking ks_plain_entry(struct ks_stash *stash, struct pt_regs *regs,
			       struct ks_function *function);
void ks_plain_return(struct ks_stash *stash, u64 raw, s32 outcome);

#endif /* _KS_PLAIN_H */
