// SPDX-License-Identifier: GPL-2.0

#include <linux/glob.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "attach/traceable.h"
#include "deny.h"
#include "lib/memory.h"
#include "symbols/vmlinux.h"

struct denial {
	const char *reason;
	const char *const *globs;
};

#define DENY(reason, ...) \
	{ "is unsafe to probe: " reason, (const char *const[]){ __VA_ARGS__, NULL } }

static const struct denial denials[] = {
	DENY("it runs in the idle loop, where RCU may not be watching",
	     "do_idle*", "cpu_startup_entry", "cpu_idle_poll*", "default_idle*", "arch_cpu_idle*",
	     "cpuidle_enter*", "cpuidle_idle_call*", "call_cpuidle*", "enter_s2idle_proper*",
	     "poll_idle", "mwait_idle*", "amd_e400_idle", "intel_idle*", "acpi_idle_*",
	     "acpi_safe_halt", "acpi_processor_ffh_cstate_enter", "native_safe_halt", "native_halt",
	     "pv_native_safe_halt", "xen_safe_halt", "tdx_safe_halt", "default_enter_idle",
	     "cpu_do_idle", "psci_enter_*idle_state", "__psci_enter_*", "cpu_pm_*",
	     "start_critical_timings", "stop_critical_timings"),
	DENY("it tells RCU whether this CPU is being watched",
	     "ct_idle_*", "ct_irq_*", "ct_nmi_*", "ct_kernel_*", "ct_user_*", "__ct_user_*",
	     "context_tracking_*", "rcu_irq_*", "rcu_nmi_*", "__rcu_irq_*", "rcu_dynticks_*",
	     "rcu_is_watching", "rcu_watching_*"),
	DENY("a probe's own return path uses these RCU and preemption helpers",
	     "rcu_read_*", "__rcu_read_*", "rcu_preempt_deferred_qs*", "rcu_lockdep_*",
	     "rcu_rdp_cpu_online", "rcu_rnp_online_cpus",
	     "debug_lockdep_rcu_enabled", "preempt_count_*", "preempt_schedule*",
	     "debug_smp_processor_id", "__this_cpu_preempt_check", "check_preemption_disabled"),
	DENY("it is part of a spinlock, which the probe itself may need",
	     "_raw_spin_*", "_raw_read_*", "_raw_write_*", "do_raw_spin_*", "do_raw_read_*",
	     "do_raw_write_*", "*queued_spin_*", "queued_read_lock_slowpath",
	     "queued_write_lock_slowpath", "kvm_wait", "kvm_kick_cpu", "in_lock_functions"),
	DENY("it is part of kprobes or of the return hook",
	     "kprobe_ftrace_handler", "kprobe_busy_*", "kprobe_flush_task", "rethook_*",
	     "__rethook_*", "arch_rethook_*", "objpool_*", "__objpool_*", "ftrace_ops_*_func*",
	     "pre_handler_kretprobe", "kretprobe_*", "__kretprobe_*", "aggr_*_handler",
	     "get_kprobe", "kprobes_inc_nmissed_count", "arch_prepare_kretprobe",
	     "arch_kretprobe_fixup_return", "recycle_rp_inst", "trampoline_probe_handler"),
	DENY("it handles the breakpoint that a hooked return takes",
	     "do_debug_exception", "debug_exception_*", "do_el1_brk64", "brk_handler",
	     "call_break_hook", "call_el1_break_hook", "cortex_a76_erratum_1463225_debug_handler"),
	DENY("it runs while KVM's exception vectors are in place, where a breakpoint is fatal",
	     "__kvm_vcpu_run*", "__kvm_adjust_pc", "kvm_hyp_*", "__get_fault_info*", "__debug_s*",
	     "__debug_restore_*", "__vgic_v?_*", "kvm_condition_valid32", "kvm_skip_instr32",
	     "__kvm_tlbi_*", "sysreg_*_vhe", "__sysreg_*", "__activate_*traps*", "__deactivate_*traps*",
	     "enter_exception??", "__hyp_sve_*"),
	DENY("it switches tasks, so it returns as another task",
	     "__switch_to*", "cpu_switch_to"),
	/*
	 * A hooked call that is abandoned stays on its task's list, and the next hooked return
	 * further out takes it for its own. That cannot happen if the task or the machine
	 * ends there, so do_exit(), panic() and their like are safe.
	 */
	DENY("it never returns, and its task goes on in a caller further out",
	     "bpf_throw", "psci_suspend_finisher", "psci_0_?_cpu_suspend", "__psci_cpu_suspend",
	     "__invoke_psci_fn_*"),
	DENY("it runs while the processor's state is saved or lost for suspend",
	     "*save_processor_state", "*restore_processor_state", "fix_processor_context",
	     "acpi_suspend_enter", "x86_acpi_suspend_lowlevel", "x86_acpi_enter_sleep_state",
	     "swsusp_arch_*", "swsusp_save", "cpu_suspend", "__cpu_suspend_*", "psci_cpu_suspend*",
	     "psci_system_suspend*"),
	DENY("it runs on a CPU that is coming up or going down, unwatched by RCU",
	     "start_secondary", "secondary_start_kernel", "smp_callin", "ap_starting", "cpu_init",
	     "cpu_init_*", "cr4_init", "identify_secondary_cpu", "notify_cpu_starting",
	     "cpuhp_ap_*", "cpuhp_report_idle_dead", "cpu_report_death", "*play_dead*", "cpu_die",
	     "cpu_psci_cpu_die", "idle_task_exit", "rcu_cpu_starting", "rcu_report_dead",
	     "rcutree_report_cpu_*", "stop_this_cpu", "cpu_bringup_and_idle", "cpu_die_early"),
	DENY("it hands the machine to another kernel",
	     "machine_kexec", "kernel_kexec", "*crash_kexec", "*machine_crash_shutdown",
	     "*machine_shutdown"),
};

/* Most of these have no ftrace site, so only a branch could get into them. */
static const struct denial instruction_denials[] = {
	DENY("it is a thunk or a trampoline, which the kernel rewrites, copies or returns through",
	     "*_thunk*", "*trampoline*", "__SCT__*", "__x86_*", "srso_*", "retbleed_*",
	     "ftrace_call*", "ftrace_regs_call*", "ftrace_graph_call*", "ftrace_stub*",
	     "return_to_handler"),
	/* kprobes steps over a hit inside a handler, but gives up if an NMI then makes a third. */
	DENY("a branch's own handler calls it",
	     "copy_from_kernel_nofault*", "vmalloc_to_page", "is_vmalloc_addr", "__virt_addr_valid",
	     "__phys_addr", "pfn_valid", "memcpy*", "__memcpy", "memset*", "__memset",
	     "ktime_get_mono_fast_ns", "read_tsc", "read_hpet", "acpi_pm_read*", "kvm_clock_*",
	     "pvclock_*", "xen_clocksource_*", "read_hv_clock_*", "arch_counter_*",
	     "trace_hardirqs_*"),
};

/* As glob_match(), which is slow, for a glob whose first two characters past a star are plain. */
static __always_inline bool matches(const char *glob, const char *name)
{
	if (*glob != '*')
		return name[0] == glob[0] && name[1] == glob[1] && glob_match(glob, name);

	for (glob++; *name; name++)
		if (name[0] == glob[0] && name[1] == glob[1] && glob_match(glob, name))
			return true;
	return false;
}

static const char *find_reason(const struct denial *table, size_t nr, const char *function)
{
	for (size_t i = 0; i < nr; i++)
		for (const char *const *glob = table[i].globs; *glob; glob++)
			if (matches(*glob, function))
				return table[i].reason;
	return NULL;
}

/* Gives what follows the name of @function in a refusal of @addr, or NULL if that is safe. */
static const char *deny_reason(const char *function, unsigned long addr)
{
	if (within_module(addr, THIS_MODULE))
		return "is kretstack's own code";
	return find_reason(denials, ARRAY_SIZE(denials), function);
}

/* Likewise, for a kprobe inside @function. */
const char *ks_deny_instruction(const char *function, unsigned long addr)
{
	return deny_reason(function, addr) ?:
	       find_reason(instruction_denials, ARRAY_SIZE(instruction_denials), function);
}

/* No call enters these, so there is no return address to hook. */
bool ks_is_fragment(const char *name)
{
	const char *dot = strchr(name, '.');

	return (*name == '_' && (str_has_prefix(name, "__pfx_") || str_has_prefix(name, "__cfi_"))) ||
	       (dot && (glob_match("*.cold", dot) || glob_match("*.cold.*", dot)));
}

static void set_unfit(struct ks_target *target, int error, const char *why)
{
	target->error = error;
	target->unfit = why;
}

/*
 * What is known of the kernel's own functions whose names are safe, by their places in its list.
 * The tool asks twice. Bit 0, which stands for all other functions, is never set.
 */
#define MAX_KNOWN	SZ_256K
static DECLARE_BITMAP(with_site, MAX_KNOWN);
static DECLARE_BITMAP(without_site, MAX_KNOWN);

static u32 bit_of(const struct ks_target *target)
{
	return target->place < MAX_KNOWN ? target->place : 0;
}

static void vet_name(struct ks_target *target)
{
	const char *unsafe = deny_reason(target->function, target->addr), *listed;

	/* It may have been asked for by a second name. */
	listed = *target->module || target->place ? NULL : ks_vmlinux_at(target->addr);
	if (!unsafe && listed)
		unsafe = deny_reason(listed, target->addr);

	if (unsafe)
		set_unfit(target, -EPERM, unsafe);
	else if (ks_is_fragment(target->function))
		set_unfit(target, -EOPNOTSUPP, KS_FRAGMENT);
}

/* Marks the targets that are unfit, as far as can be told without registering a probe. */
int ks_targets_vet(struct ks_buf *targets, struct ks_error *err)
{
	struct ks_target *all = (struct ks_target *)targets->data;
	size_t nr = ks_targets_count(targets);
	unsigned long *addrs = kvmalloc_array(nr, sizeof(*addrs), KS_GFP);
	int ret;

	if (!addrs)
		return ks_fail_nomem(err);

	for (size_t i = 0; i < nr; i++) {
		addrs[i] = 0;
		if (test_bit(bit_of(&all[i]), with_site) || test_bit(bit_of(&all[i]), without_site))
			continue;
		vet_name(&all[i]);
		if (!all[i].unfit)
			addrs[i] = all[i].addr;
		cond_resched();
	}
	ret = ks_traceable_check(addrs, nr);
	for (size_t i = 0; !ret && i < nr; i++) {
		u32 bit = bit_of(&all[i]);

		if (all[i].unfit || test_bit(bit, with_site))
			continue;
		if (bit)
			__set_bit(bit, addrs[i] ? with_site : without_site);
		if (!addrs[i])
			set_unfit(&all[i], -EOPNOTSUPP,
				  "has no ftrace site: it is notrace, assembly or library code");
	}
	kvfree(addrs);

	if (ret == -ENOMEM)
		return ks_fail_nomem(err);
	if (ret)
		return ks_fail(err, ret, "ftrace has shut itself down: see the kernel log");
	return 0;
}
