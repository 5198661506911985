// SPDX-License-Identifier: GPL-2.0

#include <linux/rbtree.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "arch/arch.h"
#include "breakpoints.h"
#include "canary.h"
#include "lib/memory.h"
#include "reaper.h"

/* kprobes keeps all in 64 lists, and searches one at each hit. */
#define MAX_BREAKPOINTS	65536
/* About what kprobes allocates for one: copies of the instruction, and the means to optimize it. */
#define KPROBES_BYTES	512
#define BREAKPOINT_BYTES (kmalloc_size_roundup(sizeof(struct breakpoint)) + KPROBES_BYTES)

struct breakpoint {
	struct ks_branch_probe probe;
	struct rb_node node;
	unsigned long addr;
	struct ks_breakpoints *owner;	/* NULL once the reaper has it */
	struct ks_retiree retiree;
};

/* Those of all channels by address, until they are out of the kernel. Several may have one. */
static struct rb_root in_kernel;

static struct breakpoint *breakpoint_of(const struct rb_node *node)
{
	return rb_entry_safe(node, struct breakpoint, node);
}

static bool is_before(struct rb_node *a, const struct rb_node *b)
{
	return breakpoint_of(a)->addr < breakpoint_of(b)->addr;
}

static int compare_with_text(const void *text, const struct rb_node *node)
{
	unsigned long addr = breakpoint_of(node)->addr;

	if (ks_range_has(text, addr))
		return 0;
	return addr < ((const struct ks_range *)text)->start ? 1 : -1;
}

#define for_each_in(text, node)	rb_for_each(node, text, &in_kernel, compare_with_text)

static void release(struct ks_retiree *retiree)
{
	struct breakpoint *breakpoint = container_of(retiree, struct breakpoint, retiree);

	rb_erase(&breakpoint->node, &in_kernel);
	kfree(breakpoint);
	ks_memory_refund(BREAKPOINT_BYTES);
}

static void retire(struct breakpoint *breakpoint)
{
	if (breakpoint->owner)
		breakpoint->owner->nr--;
	breakpoint->owner = NULL;
	breakpoint->retiree = (struct ks_retiree){ .kp = &breakpoint->probe.kp, .release = release };
	ks_reaper_add(&breakpoint->retiree);
}

static int refuse(unsigned long addr, int error, struct ks_error *err)
{
	if (error == -ENOMEM)
		return ks_fail_nomem(err);
	if (error == -EILSEQ)
		return ks_fail(err, error, "no instruction that kprobes can run begins at %pS",
			       (void *)addr);
	return ks_fail(err, error, "kprobes refuses %pS: %pe", (void *)addr, ERR_PTR(error));
}

/*
 * Registers a copy of @probe, and arms nothing. Its post_handler keeps kprobes from optimizing
 * it into a jump, and turns another's jump there back into a breakpoint.
 */
static struct breakpoint *create(const struct ks_branch_probe *probe, struct ks_error *err)
{
	struct breakpoint *breakpoint;
	int ret;

	ret = ks_memory_charge(BREAKPOINT_BYTES, "probe fewer instructions", err);
	if (ret)
		return ERR_PTR(ret);

	ret = -ENOMEM;
	breakpoint = kzalloc(sizeof(*breakpoint), KS_GFP);
	if (breakpoint) {
		breakpoint->probe = *probe;
		breakpoint->probe.kp.flags = KPROBE_FLAG_DISABLED;
		ret = register_kprobe(&breakpoint->probe.kp);
	}
	if (ret) {
		kfree(breakpoint);
		ks_memory_refund(BREAKPOINT_BYTES);
		return ERR_PTR(refuse((unsigned long)probe->kp.addr, ret, err));
	}

	breakpoint->addr = (unsigned long)breakpoint->probe.kp.addr;
	rb_add(&breakpoint->node, &in_kernel, is_before);

	/*
	 * A breakpoint that is there may be one that was being removed, and is now revived for us.
	 * It would stay for ever unless an enabled probe is unregistered there.
	 */
	if (ks_trap_is_set(&breakpoint->probe.kp))
		enable_kprobe(&breakpoint->probe.kp);
	return breakpoint;
}

/* kprobes moves a probe past an endbr, and an overridden weak function leaves an ftrace site. */
static int refuse_entry(struct breakpoint *breakpoint, unsigned long addr, struct ks_error *err)
{
	if (breakpoint->addr != addr || kprobe_ftrace(&breakpoint->probe.kp))
		return ks_fail(err, -EINVAL, "%pS is a function's entry", (void *)addr);
	return 0;
}

static int arm(struct breakpoint *breakpoint, struct ks_error *err)
{
	int ret = ks_trap_vet(&breakpoint->probe.kp);

	if (ret == -EBUSY)
		return ks_fail(err, ret, "another tracer's kprobe at %pS hides where it leads",
			       (void *)breakpoint->addr);
	if (ret)
		return ks_fail(err, ret, "%pS is neither a conditional jump nor integer arithmetic",
			       (void *)breakpoint->addr);
	ret = ks_canary_enable(&breakpoint->probe.kp, "a branch", err);
	/* Under one that kprobes has made for optimizing, ours reads as enabled even then. */
	if (!ret && !ks_trap_is_set(&breakpoint->probe.kp))
		return ks_fail(err, -ENODEV,
			       "kprobes are switched off: echo 1 > /sys/kernel/debug/kprobes/enabled");
	return ret;
}

/**
 * ks_breakpoints_add() - probe an instruction for a channel's trees
 * @owner: the channel's
 * @sink: likewise. Both must outlive the probe's removal by the reaper.
 * @addr: one that has been vetted
 * @operands: KS_MAX_OPERANDS of them, which use only registers that there are
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_breakpoints_add(struct ks_breakpoints *owner, const struct ks_sink *sink, unsigned long addr,
		       const struct ks_operand *operands, struct ks_error *err)
{
	struct ks_branch_probe probe = {
		.kp.addr = (kprobe_opcode_t *)addr,
		.kp.pre_handler = ks_branch_before,
		.kp.post_handler = ks_branch_after,
		.sink = sink,
	};
	const struct ks_range here = { addr, 1 };
	struct breakpoint *breakpoint;
	struct rb_node *node;
	int ret;

	for_each_in(&here, node)
		if (breakpoint_of(node)->owner == owner)
			return ks_fail(err, -EEXIST, "%pS has a branch already", (void *)addr);
	if (owner->nr == MAX_BREAKPOINTS)
		return ks_fail(err, -ENOSPC, "a channel has at most %d branches", MAX_BREAKPOINTS);
	if (!owner->pending)
		owner->pending = alloc_percpu(struct ks_rec_branch);
	if (!owner->pending)
		return ks_fail_nomem(err);

	probe.pending = owner->pending;
	memcpy(probe.operands, operands, sizeof(probe.operands));
	breakpoint = create(&probe, err);
	if (IS_ERR(breakpoint))
		return PTR_ERR(breakpoint);
	ret = refuse_entry(breakpoint, addr, err);
	if (!ret)
		ret = arm(breakpoint, err);
	if (ret) {
		retire(breakpoint);
		return ret;
	}
	breakpoint->owner = owner;
	owner->nr++;
	return 0;
}

/**
 * ks_breakpoints_drop_all() - give a channel's probes to the reaper
 * @owner: the channel's
 *
 * Context: under ks_config_lock.
 */
void ks_breakpoints_drop_all(struct ks_breakpoints *owner)
{
	for (struct rb_node *node = rb_first(&in_kernel); owner->nr; node = rb_next(node))
		if (breakpoint_of(node)->owner == owner)
			retire(breakpoint_of(node));
}

/**
 * ks_breakpoints_drop_text() - give the reaper all channels' probes in some text
 * @text: is about to be freed
 *
 * Context: under ks_config_lock.
 * Return: true if the reaper now has any to remove there.
 */
bool ks_breakpoints_drop_text(const struct ks_range *text)
{
	struct rb_node *node;
	bool any = false;

	for_each_in(text, node) {
		if (breakpoint_of(node)->owner)
			retire(breakpoint_of(node));
		any = true;
	}
	return any;
}

/**
 * ks_breakpoints_free() - free what a channel's probes have shared
 * @owner: one whose probes the reaper has removed
 *
 * Context: process context.
 */
void ks_breakpoints_free(struct ks_breakpoints *owner)
{
	free_percpu(owner->pending);
}

/* Whichever kprobe came first at an address, each is given what the breakpoint has replaced. */
static struct ks_rec_original original_of(const struct breakpoint *breakpoint)
{
	struct ks_rec_original original = {
		.address = breakpoint->addr,
		.length = sizeof(kprobe_opcode_t),
	};

	memcpy(original.bytes, &breakpoint->probe.kp.opcode, sizeof(kprobe_opcode_t));
	return original;
}

/**
 * ks_breakpoints_list() - tell what the probes of all channels have replaced in some text
 * @text: any range that does not wrap
 * @originals: gets a struct ks_rec_original for each probe, without its type and size
 *
 * Context: under ks_config_lock.
 */
void ks_breakpoints_list(const struct ks_range *text, struct ks_buf *originals)
{
	struct rb_node *node;

	for_each_in(text, node) {
		struct ks_rec_original original = original_of(breakpoint_of(node));
		struct kprobe *kp = &breakpoint_of(node)->probe.kp;

		/* One that is gone was in a module that had this address before. */
		if (!kprobe_gone(kp) && !kprobe_ftrace(kp))
			ks_buf_append(originals, &original, sizeof(original));
	}
}

static void do_nothing(struct kprobe *kp, struct pt_regs *regs, unsigned long unused)
{
}

/**
 * ks_breakpoints_uncover() - tell what any kprobe has replaced at an address
 * @addr: one that has been vetted
 * @originals: as for ks_breakpoints_list()
 * @err: why it failed
 *
 * No exported function tells, so this registers another kprobe there for a moment, which arms
 * nothing. If the first was a jump, it is a breakpoint for that long, and the bytes after that
 * are back.
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_breakpoints_uncover(unsigned long addr, struct ks_buf *originals, struct ks_error *err)
{
	const struct ks_branch_probe probe = {
		.kp.addr = (kprobe_opcode_t *)addr,
		.kp.post_handler = do_nothing,
	};
	struct breakpoint *breakpoint = create(&probe, err);
	struct ks_rec_original original;
	size_t done;
	int ret;

	if (IS_ERR(breakpoint))
		return PTR_ERR(breakpoint);
	/* The reaper cannot begin until the lock is dropped. */
	retire(breakpoint);
	ret = refuse_entry(breakpoint, addr, err);
	if (ret)
		return ret;

	original = original_of(breakpoint);
	for (done = original.length; done < KS_PATCH_SIZE; done++)
		if (get_kernel_nofault(original.bytes[done], (u8 *)breakpoint->addr + done))
			break;
	original.length = done;
	ks_buf_append(originals, &original, sizeof(original));
	return 0;
}
