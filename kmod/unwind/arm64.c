// SPDX-License-Identifier: GPL-2.0
/*
 * arm64 exports no walk from registers, so this one starts in the handler and
 * drops all up to the probed instruction.
 */

#include <linux/percpu.h>
#include <linux/stacktrace.h>

#include "lib/compat.h"
#include "symbols/vmlinux.h"
#include "unwind.h"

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

void ks_unwind_kernel(struct ks_walk *walk)
{
	unsigned long *entries = this_cpu_ptr(&scratch)->entries;
	unsigned int nr = stack_trace_save(entries, TRACE_MAX, 0);
	unsigned int i = 0;
	bool more;

	while (i < nr && entries[i] != instruction_pointer(walk->regs))
		i++;

	/*
	 * The function has no frame record yet, so its caller is only in the link register.
	 * After a tail call or a second probe that is hooked already.
	 */
	more = ks_walk_add(walk, ks_compat_unhook(walk->regs->regs[30], ks_kretprobe_trampoline), false);
	if (more && i == nr)
		walk->stack->flags = KS_STACK_INCOMPLETE;
	while (more && ++i < nr)
		more = ks_walk_add(walk, entries[i], is_vector(entries[i - 1]));

	walk->kernel_steps = walk->stack->nr;
}
