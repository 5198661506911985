/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What differs between architectures, but for the walks in unwind/. Each has a header and a source.
 * Besides what is declared here, the header has:
 *
 * KS_NR_REGS, ks_registers_save()	the general registers, by their DWARF numbers
 * KS_FUNCTION_STEP			what most functions begin at a multiple of
 * ks_cpu_member(), ks_cpu_set_member()	__this_cpu_read() and __this_cpu_write() of a struct's member
 * ks_cycles(), ks_cycles_khz()		a counter that is cheaper than the kernel's clock, and its rate; 0 if it is unfit
 * ks_return_value()			regs_return_value(), for a function of the kernel
 * ks_return_address()			at a function's entry. A tracer may have hooked it.
 * ks_return_slot()			the number by which a kretprobe's instance knows that return.
 *					Two open calls have the same only if one jumped to the other.
 * ks_is_constant()			whether memory that has just been read is mapped read-only
 * ks_user_is_64_bit(), ks_user_thread_pointer()
 * ks_count_anywhere()			this_cpu_inc(), for a counter that only its sum is read of
 *
 * KS_CAN_SHARE				defined if one kretprobe can be fed from ftrace: see attach/feed.h
 * KS_FEED_FLAGS, KS_SKIP_FLAGS		for such an ftrace_ops, and for one that also skips functions
 * ks_feed_regs(), ks_feed_commit()	from ftrace's registers to those that kprobes takes, and back
 * ks_feed_is_in_trap()			whether the callback runs where no return can be hooked
 * ks_feed_always_misses()		whether a function of that name is only entered in such a place
 * KS_RETURNS_TRAP			whether a return handler is such a place
 *
 * KS_PATCH_SIZE			the most bytes that a kprobe writes over
 * ks_trap_flags()			the register that has the condition flags
 */
#ifndef _KS_ARCH_H
#define _KS_ARCH_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/ptrace.h>
#include <uapi/kretstack.h>

#include "lib/compat.h"

#ifdef CONFIG_X86_64
#include "x86.h"
#else
#include "arm64.h"
#endif

/**
 * ks_ftrace_site() - give where a function's ftrace site is, if it has one
 * @function: its address
 *
 * Context: any.
 * Return: the address that ftrace gives a callback.
 */
unsigned long ks_ftrace_site(unsigned long function);

/**
 * ks_ftrace_question() - look at a function's first instructions
 * @function: its address
 * @may_be_padding: is set if the address may be just before a function, and name no site of its own
 *
 * Context: any.
 * Return: 0 if it has no ftrace site. Otherwise an address that ftrace's filter takes only if it has.
 */
unsigned long ks_ftrace_question(unsigned long function, bool *may_be_padding);

/**
 * ks_trap_context() - give the context of the code that has hit a kprobe
 *
 * Context: the handler of a kprobe that is a breakpoint.
 * Return: the context without what the breakpoint has added.
 */
enum ks_context ks_trap_context(void);

/**
 * ks_trap_changes() - tell whether a handler sees other memory than the probed instruction does
 * @addr: where the memory starts
 * @size: its length
 *
 * Context: a kprobe's handler.
 * Return: true for the preemption count, which the breakpoint has raised.
 */
bool ks_trap_changes(unsigned long addr, size_t size);

/**
 * ks_trap_prepare() - make it safe to register a kprobe inside a function
 * @addr: of the probe
 * @end: where the function's symbol ends
 *
 * Context: process context, while the function cannot be freed.
 * Return: 0; -EILSEQ if data is at @addr; -EFAULT or -ENOMEM.
 */
int ks_trap_prepare(unsigned long addr, unsigned long end);

/**
 * ks_trap_vet() - tell whether a kprobe may be armed for a branch
 * @kp: registered, and so with its own copy of the instruction; not at an ftrace site
 *
 * kprobes accepts more than is safe. The kernel rewrites calls, jumps and no-ops, and does not
 * expect a breakpoint there. So only conditional jumps and integer arithmetic pass.
 *
 * Context: process context.
 * Return: 0; -EOPNOTSUPP for another instruction; or -EBUSY if another tracer's kprobe there
 * keeps a post_handler from being called.
 */
int ks_trap_vet(const struct kprobe *kp);

/**
 * ks_trap_is_set() - tell whether some kprobe's breakpoint is at a probe's address
 * @kp: registered, with a post_handler, so that no jump can stand for it
 *
 * Context: process context.
 * Return: true if it is.
 */
bool ks_trap_is_set(const struct kprobe *kp);

static __always_inline enum ks_context ks_current_context(void)
{
	if (likely(in_task()))
		return KS_CONTEXT_TASK;
	if (likely(!(preempt_count() & (NMI_MASK | HARDIRQ_MASK))))
		return KS_CONTEXT_SOFTIRQ;
	return in_nmi() ? KS_CONTEXT_NMI : KS_CONTEXT_HARDIRQ;
}

#endif /* _KS_ARCH_H */
