// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "strays.h"

/* They come in any order, and the latest are kept. Of those at one time, the first is the outermost. */
void strays_add(struct process *process, struct attempt attempt)
{
	struct attempt *oldest = process->strays;

	for (struct attempt *kept = process->strays; kept < process->strays + MAX_STRAYS_KEPT; kept++) {
		if (kept->time_ns == attempt.time_ns)
			return;
		if (kept->time_ns < oldest->time_ns)
			oldest = kept;
	}
	if (attempt.time_ns > oldest->time_ns)
		*oldest = attempt;
}

static uint64_t succeeded_at(const struct process *process, const char *call)
{
	return (uintptr_t)map_get(&process->succeeded, operation_of(call, 0));
}

static bool has_printed(const struct process *process, const struct attempt *attempt)
{
	for (size_t i = 0; process->errnos_ns > attempt->begun_ns && i < process->errnos.count; i++)
		if (attempt->error ? process->errnos.items[i] == attempt->error :
				     errno_ends_wait(process->errnos.items[i]))
			return true;
	return false;
}

static struct tied tie_of(const struct history *history, const struct process *process,
			  const struct attempt *attempt)
{
	struct tied tied = { TIE_ERRNO, attempt_failure(history, attempt), process->errnos_ns,
			     process->errnos_are_visible, NULL };

	if (!tied.failure || attempt->begun_ns < process->program_ns ||
	    (!attempt->error && process->received_ns > attempt->time_ns))
		return (struct tied){};
	if (has_printed(process, attempt)) {
		if (process->acted_ns > process->errnos_ns)
			tied.doubt = "reported it, but went on with other work";
		return tied;
	}

	/* It has had another reason, never asked, or went on to another address or program. */
	if (process->errnos_ns > attempt->time_ns || process->listened_ns < attempt->begun_ns ||
	    process->forked_ns > attempt->time_ns ||
	    (succeeded_at(process, "socket") > attempt->time_ns && process->received_ns > attempt->time_ns) ||
	    (!attempt->error && process->ended_ns < attempt->begun_ns + LONG_WAIT_NS))
		return (struct tied){};
	tied.tie = TIE_WAIT;
	tied.time_ns = process->listened_ns;
	tied.visible = false;
	if (process->worked_ns > process->listened_ns || succeeded_at(process, "openat") > process->listened_ns)
		tied.doubt = "went on with other work after it had waited";
	else if (attempt->error && process->worked_ns > attempt->time_ns && process->received_ns > process->worked_ns)
		tied.doubt = "did not report it";
	return tied;
}

struct tied strays_tie(const struct history *history, const struct process *process)
{
	struct tied best = {};

	for (const struct attempt *attempt = process->strays; attempt < process->strays + MAX_STRAYS_KEPT; attempt++) {
		struct tied tied = tie_of(history, process, attempt);

		if (tied.tie > best.tie || (tied.tie && tied.tie == best.tie &&
					    tied.failure->last_ns > best.failure->last_ns))
			best = tied;
	}
	return best;
}

static bool is_on_network(const struct wait *wait)
{
	struct stack *stack = wait_stack(wait);
	bool found = syscall_listens(wrapped_syscall(wait->call->probe->function));

	for (size_t i = 0; stack && i < stack->nr_frames; i++)
		found |= !strncmp(stack->frames[i].function ?: "", "sock_", strlen("sock_"));
	stack_free(stack);
	return found;
}

struct failure *strays_awaited(const struct history *history, const struct wait *wait)
{
	const struct process *process = wait->process;
	const struct attempt *last = NULL;

	if (!wait->call || !is_on_network(wait))
		return NULL;
	for (const struct attempt *attempt = process->strays; attempt < process->strays + MAX_STRAYS_KEPT; attempt++)
		if (attempt->time_ns && !attempt->error && attempt->begun_ns >= process->program_ns &&
		    attempt->begun_ns < wait->call->entry_ns + wait->duration_ns &&
		    process->received_ns < attempt->time_ns && (!last || attempt->time_ns > last->time_ns))
			last = attempt;
	return last ? attempt_failure(history, last) : NULL;
}
