/* SPDX-License-Identifier: GPL-2.0 */
/* What a kprobe inside a function needs to know of the architecture. Only x86-64 has it. */
#ifndef _KS_TRAP_H
#define _KS_TRAP_H

#include <linux/kprobes.h>
#include <uapi/kretstack.h>

#ifdef CONFIG_X86_64

#define KS_HAS_TRAPS	true
/* An ftrace site begins less far into its function than this. */
#define KS_ENTRY_SIZE	5
/* The most that kprobes writes over: the jump of an optimized probe. */
#define KS_PATCH_SIZE	5

enum ks_context ks_trap_context(void);
bool ks_trap_changes(unsigned long addr, size_t size);
int ks_trap_prepare_function(unsigned long end);
int ks_trap_vet(const struct kprobe *kp);
bool ks_trap_is_set(const struct kprobe *kp);

static inline u64 ks_trap_flags(const struct pt_regs *regs)
{
	return regs->flags;
}

#else

#define KS_HAS_TRAPS	false
#define KS_ENTRY_SIZE	0
#define KS_PATCH_SIZE	0

static inline enum ks_context ks_trap_context(void) { return KS_CONTEXT_NMI; }
static inline bool ks_trap_changes(unsigned long addr, size_t size) { return true; }
static inline int ks_trap_prepare_function(unsigned long end) { return -EOPNOTSUPP; }
static inline int ks_trap_vet(const struct kprobe *kp) { return -EOPNOTSUPP; }
static inline bool ks_trap_is_set(const struct kprobe *kp) { return false; }
static inline u64 ks_trap_flags(const struct pt_regs *regs) { return 0; }

#endif

#endif /* _KS_TRAP_H */
