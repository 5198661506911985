// SPDX-License-Identifier: GPL-2.0
/* Proves on the running kernel what feed.h assumes, before a real function depends on it. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "attach.h"
#include "capture/guard.h"
#include "decoy.h"
#include "feed.h"
#include "pool.h"
#include "symbols/vmlinux.h"

static bool share = true;
module_param(share, bool, 0400);
MODULE_PARM_DESC(share, "0: give every function a kretprobe of its own, whatever attach says");

#ifdef KS_CAN_SHARE

#define NR_ARGS	7
#define SUM	(NR_ARGS * (NR_ARGS + 1) / 2)

struct trial {
	struct ftrace_ops ops;
	struct kretprobe rp;
	unsigned long caller;		/* as ftrace gave it */
	unsigned long slot;
	unsigned int callbacks;
	unsigned int entries;		/* that saw the right registers */
	unsigned int returns;		/* likewise */
};

static void on_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		    struct ftrace_regs *fregs)
{
	struct trial *trial = container_of(ops, struct trial, ops);
	struct pt_regs *regs;
	unsigned long flags;

	trial->callbacks++;
	trial->caller = parent_ip;
	preempt_disable_notrace();
	if (ip == ks_ftrace_site((unsigned long)ks_decoy_sum) && ks_guard_enter(&flags)) {
		regs = ks_feed_regs(fregs, true);
		/* Hooking may write at sp, so that must be shown to be near here first. */
		if (kernel_stack_pointer(regs) - (unsigned long)fregs <= PAGE_SIZE) {
			ks_feed(&trial->rp, regs);
			ks_feed_commit(fregs, regs);
		}
		ks_guard_exit(flags);
	}
	preempt_enable_notrace();
}

static int on_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct trial *trial = container_of(get_kretprobe(ri), struct trial, rp);
	unsigned long caller = ks_return_address(regs);

	/* function_graph may have come first, and put its trampoline there. */
	if ((IS_ENABLED(CONFIG_X86) && user_mode(regs)) || ks_feed_is_in_trap() ||
	    (caller != trial->caller && !ks_vmlinux_has(caller)))
		return KS_SKIP_RETURN;
	for (unsigned int i = 0; i < NR_ARGS; i++)
		if (regs_get_kernel_argument(regs, i) != i + 1)
			return KS_SKIP_RETURN;

	trial->entries++;
	trial->slot = ks_return_slot(regs);
	*(struct trial **)ri->data = trial;
	return KS_HOOK_RETURN;
}

static int on_return(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct trial *trial = container_of(get_kretprobe(ri), struct trial, rp);

	/* Where a return is a trap, the callback has to be able to tell. */
	if (*(struct trial **)ri->data == trial && regs_return_value(regs) == SUM &&
	    ks_feed_is_in_trap() == KS_RETURNS_TRAP &&
	    ks_compat_instance_frame(ri) == trial->slot)
		trial->returns++;
	return 0;
}

#ifdef CONFIG_KRETPROBE_ON_RETHOOK
static void on_rethook(KS_RETHOOK_PARAMETERS)
{
	struct kretprobe_instance *ri = container_of(node, struct kretprobe_instance, node);

	if (data == get_kretprobe(ri))
		on_return(ri, regs);
}
#endif

/* Twice with one instance, which must come back to the pool. */
static int call_twice(struct trial *trial)
{
	int ret = register_ftrace_function(&trial->ops);
	unsigned long sums = 0;

	if (ret)
		return ret;
	for (int i = 0; i < 2; i++)
		sums += ks_decoy_sum(1, 2, 3, 4, 5, 6, 7);
	ret = unregister_ftrace_function(&trial->ops);
	if (ret)
		return ret;

	if (trial->callbacks != 2)
		return -ENODEV;
	return trial->entries == 2 && trial->returns == 2 && sums == 2 * SUM ? 0 : -EOPNOTSUPP;
}

static int run_trial(void)
{
	struct trial *trial = kzalloc(sizeof(*trial), GFP_KERNEL);
	int ret;

	if (!trial)
		return -ENOMEM;

	trial->ops.func = on_call;
	trial->ops.flags = KS_FEED_FLAGS;
	trial->rp = (struct kretprobe){
		.kp = { .addr = (kprobe_opcode_t *)ks_decoy_anchor, .flags = KPROBE_FLAG_DISABLED },
		.entry_handler = on_entry,
		.handler = IS_ENABLED(CONFIG_KRETPROBE_ON_RETHOOK) ? NULL : on_return,
		.maxactive = 1,
		.data_size = sizeof(trial),
	};
	ret = register_kretprobe(&trial->rp);
	if (ret)
		goto free;

	ks_feed_take_returns(&trial->rp, on_rethook);
	ret = ftrace_set_filter_ip(&trial->ops, (unsigned long)ks_decoy_sum, 0, 0);
	if (!ret)
		ret = call_twice(trial);
	if (trial->ops.flags & FTRACE_OPS_FL_ENABLED) {
		ks_feed_outlive_ftrace();
		return ret;
	}
	ftrace_free_filter(&trial->ops);
	unregister_kretprobe(&trial->rp);
free:
	kfree(trial);
	return ret;
}

static const char *find_obstacle(void)
{
	static int verdict = -EAGAIN;

	/* These say nothing of the method, so the next use tries again. */
	if (verdict == -EAGAIN || verdict == -ENOMEM || verdict == -ENODEV)
		verdict = run_trial();

	if (verdict == -ENOMEM)
		return "the kernel had no memory for its self-test";
	if (verdict == -ENODEV)
		return "ftrace is switched off";
	return verdict ? "it failed its self-test on this kernel" : NULL;
}

#else

static const char *find_obstacle(void)
{
	return "it needs a kernel with DYNAMIC_FTRACE_WITH_ARGS and, on x86-64, rethook";
}

#endif /* KS_CAN_SHARE */

/**
 * ks_shared_obstacle() - can ks_attach_shared be used?
 *
 * Context: under ks_config_lock. The first call runs the self-test.
 * Return: NULL if so, or else why not.
 */
const char *ks_shared_obstacle(void)
{
	return share ? find_obstacle() : "the module was loaded with share=0";
}
