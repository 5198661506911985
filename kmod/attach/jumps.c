// SPDX-License-Identifier: GPL-2.0
/*
 * register_kprobe() decodes a function from its start, and refuses an address at which no
 * instruction begins. So it is offered all that looks like a conditional jump.
 */

#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/text-patching.h>

#include "capture/guard.h"
#include "capture/tree.h"
#include "jumps.h"
#include "lib/memory.h"
#include "reaper.h"
#include "symbols/code.h"

struct jump {
	struct kprobe kp;
	const struct ks_function *function;
};

/* Those of one function. */
struct jumps {
	struct list_head node;
	struct list_head in_kernel;
	struct ks_retiree retiree;
	unsigned long addr;
	size_t bytes;
	struct kprobe **registered;
	u32 nr_registered;
	struct jump all[];
};

/* Those of all channels, until they are released. Under ks_config_lock. */
static LIST_HEAD(in_kernel);

/* A breakpoint's handler counts as an NMI, which is also a hard interrupt. */
static enum ks_context context_of_breakpoint(void)
{
	if (nmi_count() > NMI_OFFSET)
		return KS_CONTEXT_NMI;
	if (hardirq_count() > HARDIRQ_OFFSET)
		return KS_CONTEXT_HARDIRQ;
	return in_serving_softirq() ? KS_CONTEXT_SOFTIRQ : KS_CONTEXT_TASK;
}

/* As a post_handler it sees where the jump has led, and keeps kprobes to breakpoints. */
static void on_jump(struct kprobe *kp, struct pt_regs *regs, unsigned long unused)
{
	const struct ks_function *function = container_of(kp, struct jump, kp)->function;
	struct ks_rec_node *node = NULL;
	struct ks_stash *call;
	unsigned long flags;

	if (!ks_guard_enter(&flags))
		return;

	call = ks_tree_innermost(function->policy->sink, context_of_breakpoint());
	if (call && call->function == function)
		node = ks_tree_note(call, KS_NODE_BRANCH, sizeof(struct ks_rec_branch));
	if (node) {
		struct ks_rec_branch *branch = (struct ks_rec_branch *)(node + 1);

		branch->from = (unsigned long)kp->addr;
		branch->to = regs->ip;
	}
	ks_guard_exit(flags);
}

static void jumps_detach(struct ks_retiree *retiree)
{
	struct jumps *jumps = container_of(retiree, struct jumps, retiree);

	unregister_kprobes(jumps->registered, jumps->nr_registered);
}

static void jumps_release(struct ks_retiree *retiree)
{
	struct jumps *jumps = container_of(retiree, struct jumps, retiree);

	list_del(&jumps->in_kernel);
	ks_memory_refund(jumps->bytes);
	kvfree(jumps);
}

static struct jumps *jumps_alloc(const struct ks_rec_code *code)
{
	struct jumps *jumps;
	struct ks_error err;
	u32 nr = 0, pos = 0;
	size_t bytes;

	while (ks_code_next_jump(code, &pos))
		nr++;
	bytes = struct_size(jumps, all, nr) + nr * sizeof(*jumps->registered);
	if (ks_memory_charge(bytes, "name fewer functions in branches", &err))
		return NULL;

	jumps = kvzalloc(bytes, KS_GFP);
	if (!jumps) {
		ks_memory_refund(bytes);
		return NULL;
	}
	jumps->retiree = (struct ks_retiree){ .detach = jumps_detach, .release = jumps_release };
	list_add(&jumps->in_kernel, &in_kernel);
	jumps->addr = code->address;
	jumps->bytes = bytes;
	jumps->registered = (struct kprobe **)(jumps->all + nr);
	return jumps;
}

static int jumps_register(struct jumps *jumps, const struct ks_rec_code *code,
			  const struct ks_function *function)
{
	unsigned long addr;
	int refusal = 0;
	u32 pos = 0;

	while ((addr = ks_code_next_jump(code, &pos))) {
		struct jump *jump = &jumps->all[jumps->nr_registered];
		int ret;

		if (fatal_signal_pending(current))
			return -EINTR;

		*jump = (struct jump){
			.kp = { .addr = (kprobe_opcode_t *)addr, .post_handler = on_jump },
			.function = function,
		};
		ret = register_kprobe(&jump->kp);
		if (ret == -ENOMEM)
			return ret;
		if (!ret)
			jumps->registered[jumps->nr_registered++] = &jump->kp;
		else if (ret != -EILSEQ)
			refusal = ret;
		cond_resched();
	}
	return jumps->nr_registered ? 0 : refusal;
}

/*
 * register_kprobe() also decodes up to the end of the symbol, to see whether it could
 * optimize the probe. A module's last symbol ends with its page. In 6.12 the rest of that
 * page is zeroes, which decode in pairs, so an odd one at the end makes the kernel read the
 * unmapped page that follows, and oops. An int3 as the last byte ends the decoding either
 * way. It is put there if that byte is sure to be padding.
 */
static int make_end_decodable(unsigned long end)
{
	u8 bytes[MAX_INSN_SIZE], *alias;
	struct page *page;

	if (!copy_from_kernel_nofault(bytes, (void *)end, sizeof(bytes)))
		return 0;
	if (copy_from_kernel_nofault(bytes, (void *)end - sizeof(bytes), sizeof(bytes)))
		return -EFAULT;
	if (bytes[sizeof(bytes) - 1])
		return 0;
	if (memchr_inv(bytes, 0, sizeof(bytes)) || !PAGE_ALIGNED(end) || end <= MODULES_VADDR)
		return -EFAULT;

	page = vmalloc_to_page((void *)end - 1);
	alias = page ? vmap(&page, 1, VM_MAP, PAGE_KERNEL) : NULL;
	if (!alias)
		return -ENOMEM;
	alias[PAGE_SIZE - 1] = INT3_INSN_OPCODE;
	vunmap(alias);
	/* Or a TLB could go on holding a way to write to the text. */
	vm_unmap_aliases();
	return 0;
}

static int probe_jumps(struct list_head *probed, const struct ks_rec_code *code,
		       const struct ks_function *function)
{
	int ret = make_end_decodable(code->address + code->size);
	struct jumps *jumps;

	if (!ret && code->cold_size)
		ret = make_end_decodable(code->cold_address + code->cold_size);
	if (ret)
		return ret;

	jumps = jumps_alloc(code);
	if (!jumps)
		return -ENOMEM;

	ret = jumps_register(jumps, code, function);
	if (ret)
		ks_reaper_add(&jumps->retiree);
	else
		list_add_tail(&jumps->node, probed);
	return ret;
}

/*
 * Another channel may have breakpoints on these jumps, or the reaper may not have removed
 * them yet. Kprobes lets any number share one, but the jumps must be seen to be found.
 */
static void remove_breakpoints(u8 *bytes, const struct ks_range *text)
{
	const struct jumps *jumps;

	list_for_each_entry(jumps, &in_kernel, in_kernel) {
		for (u32 i = 0; i < jumps->nr_registered; i++) {
			struct kprobe *kp = jumps->registered[i];
			unsigned long addr = (unsigned long)READ_ONCE(kp->addr);

			/* One that is gone was in a module that had this address before. */
			if (ks_range_has(text, addr) && !kprobe_gone(kp) &&
			    bytes[addr - text->start] == INT3_INSN_OPCODE)
				bytes[addr - text->start] = kp->opcode;
		}
	}
}

/**
 * ks_jumps_add() - probe a function's conditional jumps
 * @probed: a list, for ks_jumps_drop()
 * @function: has just been armed, and must outlive the probes' removal by the reaper
 *
 * The function stays armed if this fails. The reader learns of that from the code's
 * record, or from the lack of one.
 *
 * Context: under ks_config_lock.
 */
void ks_jumps_add(struct list_head *probed, struct ks_function *function)
{
	struct ks_rec_code *code = ks_code_copy(function->addr, remove_breakpoints);

	if (!code)
		return;

	code->probe = function->site->id;
	if (!code->error)
		code->error = -probe_jumps(probed, code, function);
	ks_site_give_code(function->site, code);
}

/**
 * ks_jumps_drop() - give the probes in some text to the reaper
 * @probed: the list
 * @text: where their functions begin
 *
 * Context: under ks_config_lock.
 */
void ks_jumps_drop(struct list_head *probed, const struct ks_range *text)
{
	struct jumps *jumps, *next;

	list_for_each_entry_safe(jumps, next, probed, node) {
		if (ks_range_has(text, jumps->addr)) {
			list_del(&jumps->node);
			ks_reaper_add(&jumps->retiree);
		}
	}
}
