// SPDX-License-Identifier: GPL-2.0
/* Exceptions in the chain of frame records, and the kernel's walk. */

#include <linux/percpu.h>
#include <linux/stacktrace.h>

#include "chain.h"
#include "symbols/vmlinux.h"

/* Room for the frames of kprobes and of the handler too. */
#define TRACE_MAX	(KS_MAX_FRAMES + 64)

struct trace {
	unsigned long entries[TRACE_MAX];
};

static DEFINE_PER_CPU(struct trace, scratch);

/* The frame after one of these is an interrupted instruction. */
static const char *const vector_names[] = {
	"el1h_64_sync", "el1h_64_irq", "el1h_64_fiq", "el1h_64_error",
};

static struct ks_range vectors[ARRAY_SIZE(vector_names)] __read_mostly;

void ks_unwind_arch_init(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(vectors); i++)
		vectors[i] = ks_vmlinux_find(vector_names[i]);
}

static bool is_vector(unsigned long ip)
{
	for (size_t i = 0; i < ARRAY_SIZE(vectors); i++)
		if (ks_range_has(&vectors[i], ip))
			return true;
	return false;
}

/* ks_chain_step(), which also goes from a vector to what it has interrupted. @exact says so. */
bool ks_chain_step_across(struct ks_chain *chain, bool *exact)
{
	const struct pt_regs *regs;

	*exact = is_vector(chain->ip);
	if (!ks_chain_step(chain))
		return false;
	if (!*exact || chain->next)
		return true;

	/* The record is in the saved registers. From Linux 6.13 it is empty, and only marks them. */
	regs = (const void *)chain->at - offsetof(struct pt_regs, stackframe);
	if ((unsigned long)regs < round_down((unsigned long)chain->at, THREAD_SIZE))
		return false;
	chain->next = (const struct ks_record *)READ_ONCE_NOCHECK(regs->regs[KS_FP]);
	chain->ip = READ_ONCE_NOCHECK(regs->pc);
	return true;
}

/*
 * Takes the frames from the kernel's @entries, which begin with the caller. The kernel does not say
 * where it read one, so the chain is followed beside them, to find the call that has hooked it.
 */
static void take_frames(struct ks_walk *walk, const unsigned long *entries, unsigned int nr)
{
	struct ks_chain chain;
	bool follows = ks_chain_start(&chain, walk->regs), exact;

	for (unsigned int i = 0; i < nr; i++) {
		bool hooked = follows && ks_is_trampoline(chain.ip);

		/* It cannot see through a kretprobe that sits on top of function_graph. */
		if (hooked && (ks_is_trampoline(entries[i]) || ks_walk_ends_in_parent(walk, &chain)) &&
		    ks_walk_splice(walk, ks_chain_slot(&chain), chain.ip))
			return;
		if (!ks_walk_add(walk, ks_chain_is_text(entries[i]) ? entries[i] : 0,
				 i && is_vector(entries[i - 1]) && !hooked) ||
		    (follows && ks_walk_ends_in_parent(walk, &chain)))
			return;
		if (follows && !ks_chain_step_across(&chain, &exact))
			follows = i + 1 == nr && !ks_chain_is_over(&chain);
	}
	/* The kernel does not say whether it has come to the end, either. */
	if (follows)
		walk->stack->flags = KS_STACK_INCOMPLETE;
}

/* No walk from registers is exported, so this starts in the handler, and drops all up to the probe. */
void ks_unwind_kernel(struct ks_walk *walk)
{
	unsigned long *entries = this_cpu_ptr(&scratch)->entries;
	unsigned int nr = stack_trace_save(entries, TRACE_MAX, 0) ?: 1;
	unsigned int i = 1;

	while (i < nr && entries[i] != instruction_pointer(walk->regs))
		i++;

	/*
	 * The function has no record yet. ftrace makes one for it, but at a breakpoint its caller is
	 * only in the link register. After a tail call or a second probe that is hooked already.
	 */
	if (i >= nr || is_vector(entries[i - 1])) {
		i = min(i, nr - 1);
		entries[i] = ks_compat_unhook(ks_return_address(walk->regs), ks_kretprobe_trampoline);
	} else {
		i++;
	}
	take_frames(walk, entries + i, nr - i);
	walk->kernel_steps = walk->stack->nr;
}
