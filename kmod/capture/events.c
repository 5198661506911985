// SPDX-License-Identifier: GPL-2.0

#include <linux/percpu.h>

#include "symbols/names.h"

#define CREATE_TRACE_POINTS
#include "events.h"

/* With 127 frames and the longest name, an event still fits a page of ftrace's buffer. */
#define TEXT_MAX	2400
#define TEXT_CUT	KS_FRAME_PREFIX "<more in frames>"

struct scratch {
	struct ks_name name;
	char text[TEXT_MAX];
};

static struct scratch __percpu *scratch;

/**
 * ks_events_init() - allocate the scratch space of the trace events
 *
 * Context: module init.
 * Return: 0 or -ENOMEM.
 */
int ks_events_init(void)
{
	scratch = alloc_percpu(struct scratch);
	return scratch ? 0 : -ENOMEM;
}

/**
 * ks_events_exit() - undo ks_events_init()
 *
 * Context: module exit, when no handler can run.
 */
void ks_events_exit(void)
{
	free_percpu(scratch);
}

static const char *render(const struct ks_stack *stack)
{
	struct scratch *mine = this_cpu_ptr(scratch);
	const size_t room = TEXT_MAX - sizeof(TEXT_CUT);
	const char *end = ks_stack_end_text(stack);
	size_t len = 0;

	for (unsigned int i = 0; i < stack->nr; i++) {
		size_t line = ks_stack_print_frame(mine->text + len, room - len, stack, i,
						   &mine->name);

		if (line >= room - len) {
			end = TEXT_CUT;
			break;
		}
		len += line;
	}
	strscpy(mine->text + len, end, TEXT_MAX - len);
	return mine->text;
}

/* Naming is slow, so a stack that has an id is named once. */
static const char *stack_text(const struct ks_stash *stash)
{
	struct ks_stack_entry *entry = stash->interned;
	/* Pairs with ks_stack_table_keep_text(). */
	const char *text = entry ? smp_load_acquire(&entry->text) : NULL;

	if (text)
		return text;

	text = render(ks_stash_stack(stash));
	if (entry)
		ks_stack_table_keep_text(&stash->sink->store->stacks, entry, text);
	return text;
}

static u32 stack_id(const struct ks_stash *stash)
{
	return stash->interned ? stash->interned->id : 0;
}

void ks_events_entry(struct ks_stash *stash, u64 call_id)
{
	stash->interned = ks_stash_intern(stash);
	trace_kretstack_entry(stash->function->site->function, call_id, stack_id(stash),
			      ks_stash_stack(stash), stack_text(stash));
}

void ks_events_return(struct ks_stash *stash, s64 retval, u64 duration_ns)
{
	trace_kretstack_return(stash->function->site->function, stash->id, stack_id(stash),
			       ks_stash_stack(stash), stack_text(stash), retval, duration_ns);
}
