// SPDX-License-Identifier: GPL-2.0
/* Proves on the running kernel what feed.h assumes, before a real function depends on it. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "attach.h"
#include "decoy.h"
#include "feed.h"
#include "pool.h"
#include "symbols/vmlinux.h"
#include "traceable.h"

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
	unsigned int callbacks;
	unsigned int entries;		/* that saw the right registers */
	unsigned int returns;		/* likewise */
};

static void on_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		    struct ftrace_regs *fregs)
{
	struct trial *trial = container_of(ops, struct trial, ops);
	struct pt_regs *regs = ks_feed_regs(fregs);

	trial->callbacks++;
	trial->caller = parent_ip;
	/* Hooking writes at sp, so that must be shown to be near here first. */
	if (ip != ks_traceable_site((unsigned long)ks_decoy_sum) ||
	    regs->sp - (unsigned long)regs > PAGE_SIZE)
		return;

	preempt_disable_notrace();
	ks_feed(&trial->rp, regs);
	preempt_enable_notrace();
}

static int on_entry(struct kretprobe_instance *ri, struct pt_regs *regs)
{
	struct trial *trial = container_of(get_kretprobe(ri), struct trial, rp);
	unsigned long caller = *(unsigned long *)regs->sp;

	/* function_graph may have come first, and put its trampoline there. */
	if (user_mode(regs) || (caller != trial->caller && !ks_vmlinux_has(caller)))
		return KS_SKIP_RETURN;
	for (unsigned int i = 0; i < NR_ARGS; i++)
		if (regs_get_kernel_argument(regs, i) != i + 1)
			return KS_SKIP_RETURN;

	trial->entries++;
	*(struct trial **)ri->data = trial;
	return KS_HOOK_RETURN;
}

static void on_return(KS_RETHOOK_PARAMETERS)
{
	struct kretprobe_instance *ri = container_of(node, struct kretprobe_instance, node);
	struct trial *trial = container_of(data, struct trial, rp);

	if (*(struct trial **)ri->data == trial && regs_return_value(regs) == SUM)
		trial->returns++;
}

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
	trial->rp = (struct kretprobe){
		.kp = { .addr = (kprobe_opcode_t *)ks_decoy_anchor, .flags = KPROBE_FLAG_DISABLED },
		.entry_handler = on_entry,
		.maxactive = 1,
		.data_size = sizeof(trial),
	};
	ret = register_kretprobe(&trial->rp);
	if (ret)
		goto free;

	ks_feed_take_returns(&trial->rp, on_return);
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
	return "it needs an x86-64 kernel with rethook and DYNAMIC_FTRACE_WITH_ARGS";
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
