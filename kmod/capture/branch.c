// SPDX-License-Identifier: GPL-2.0
/*
 * Operands are read before the instruction runs, and where it led is known after that.
 * kprobes keeps interrupts off in between, and calls no other probe's handlers, so a CPU has
 * one hit pending at most. If the instruction faults there is no second call, and no node.
 */

#include "branch.h"
#include "guard.h"
#include "peek.h"
#include "tree.h"

static_assert(ARRAY_SIZE(((struct ks_rec_branch *)NULL)->operands) == KS_MAX_OPERANDS);

static unsigned long address_of(const struct ks_operand *operand, const u64 *registers)
{
	unsigned long addr = operand->offset;

	if (operand->reg != KS_NO_REG)
		addr += registers[operand->reg];
	if (operand->index != KS_NO_REG)
		addr += registers[operand->index] * operand->scale;
	if (operand->kind == KS_OPERAND_PER_CPU)
		addr += per_cpu_offset(raw_smp_processor_id());
	return addr;
}

static bool read_operand(const struct ks_operand *operand, const u64 *registers, u64 *value)
{
	unsigned long addr;
	u64 bytes = 0;

	if (operand->kind == KS_OPERAND_NONE)
		return false;
	if (operand->kind == KS_OPERAND_REGISTER) {
		*value = registers[operand->reg] >> operand->shift &
			 GENMASK_ULL(8 * operand->size - 1, 0);
		return true;
	}

	addr = address_of(operand, registers);
	if (addr < TASK_SIZE_MAX || ks_trap_changes(addr, operand->size) ||
	    ks_peek(&bytes, addr, operand->size))
		return false;
	*value = bytes;
	return true;
}

static void read_all(struct ks_rec_branch *hit, const struct ks_branch_probe *probe,
		     const struct pt_regs *regs)
{
	u64 registers[KS_NR_REGS];

	ks_registers_save(registers, regs);
	*hit = (struct ks_rec_branch){
		.from = (unsigned long)probe->kp.addr,
		.flags = ks_trap_flags(regs),
	};
	for (unsigned int i = 0; i < KS_MAX_OPERANDS; i++)
		if (read_operand(&probe->operands[i], registers, &hit->operands[i]))
			hit->read |= BIT(i);
}

/**
 * ks_branch_before() - the pre_handler of a struct ks_branch_probe
 * @kp: its kprobe
 * @regs: before the instruction
 *
 * Context: a breakpoint, in any context.
 * Return: 0, so that the instruction runs.
 */
int ks_branch_before(struct kprobe *kp, struct pt_regs *regs)
{
	const struct ks_branch_probe *probe = container_of(kp, struct ks_branch_probe, kp);
	struct ks_rec_branch *hit = raw_cpu_ptr(probe->pending);
	unsigned long flags;

	hit->from = 0;
	if (ks_guard_enter(&flags)) {
		if (ks_tree_innermost(probe->sink, ks_trap_context()))
			read_all(hit, probe, regs);
		ks_guard_exit(flags);
	}
	return 0;
}

/**
 * ks_branch_after() - the post_handler of a struct ks_branch_probe
 * @kp: its kprobe
 * @regs: after the instruction
 * @unused: always 0
 *
 * Context: as for ks_branch_before().
 */
void ks_branch_after(struct kprobe *kp, struct pt_regs *regs, unsigned long unused)
{
	const struct ks_branch_probe *probe = container_of(kp, struct ks_branch_probe, kp);
	struct ks_rec_branch *hit = raw_cpu_ptr(probe->pending);
	struct ks_stash *call;
	unsigned long flags;

	if (hit->from == (unsigned long)kp->addr && ks_guard_enter(&flags)) {
		hit->to = instruction_pointer(regs);
		call = ks_tree_innermost(probe->sink, ks_trap_context());
		if (call)
			ks_tree_note_branch(call, hit);
		ks_guard_exit(flags);
	}
	hit->from = 0;
}
