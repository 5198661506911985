// SPDX-License-Identifier: GPL-2.0
/* Vets the address of an instruction. That one begins there is left to kprobes, which decodes. */

#include <linux/security.h>

#include "arch/arch.h"
#include "attach/traceable.h"
#include "branch.h"
#include "deny.h"
#include "notifier.h"
#include "symbols/history.h"
#include "symbols/vmlinux.h"

static bool is_in_held_module(unsigned long addr)
{
	const struct module *mod = ks_notifier_held();
	struct ks_range core, init;

	if (!mod)
		return false;
	core = ks_compat_module_text(mod, false);
	init = ks_compat_module_text(mod, true);
	return ks_range_has(&core, addr) || ks_range_has(&init, addr);
}

/* Such text cannot be freed until the notifier has had ks_config_lock, and dropped its probes. */
static bool is_known_text(unsigned long addr)
{
	const struct ks_module *module;

	list_for_each_entry(module, &ks_history_modules, node)
		if (ks_range_has(&module->core, addr) || ks_range_has(&module->init, addr))
			return true;
	return ks_vmlinux_has(addr) || is_in_held_module(addr);
}

/* There a kprobe is a user of ftrace, and one with a post_handler would keep livepatch out. */
static int refuse_entry(unsigned long addr, const struct ks_name *name, struct ks_error *err)
{
	unsigned long function = addr - name->offset;

	if (addr >= ks_ftrace_site(function) + MCOUNT_INSN_SIZE)
		return 0;
	if (ks_traceable_check(&function, 1))
		return ks_fail(err, -ENODEV, "ftrace cannot tell whether %pS is its own", (void *)addr);
	if (function)
		return ks_fail(err, -EINVAL, "%pS is the function's entry: use 'add'", (void *)addr);
	return 0;
}

static int prepare_address(const struct ks_code_address *at, struct ks_error *err)
{
	unsigned long addr = at->address;
	struct ks_name name;
	const char *unsafe;
	int ret;

	if (security_locked_down(LOCKDOWN_KPROBES))
		return ks_fail(err, -EACCES, "kernel lockdown (confidentiality) forbids kprobes");
	if (!is_known_text(addr) || !ks_name_now(&name, addr))
		return ks_fail(err, -ENOENT, "no function of the kernel or of a module is at %lx", addr);
	if (*at->module && strcmp(at->module, name.module ?: KS_VMLINUX))
		return ks_fail(err, -ENOENT, "%lx is in %s, not in %s", addr,
			       name.module ?: KS_VMLINUX, at->module);

	if (!IS_ALIGNED(addr, sizeof(kprobe_opcode_t)))
		return ks_fail(err, -EILSEQ, "no instruction that kprobes can run begins at %pS", (void *)addr);

	/* NAME.cold is as unsafe as NAME. */
	*strchrnul(name.storage, '.') = '\0';
	unsafe = ks_deny_instruction(name.function, addr);
	if (unsafe)
		return ks_fail(err, -EPERM, "%s %s", name.function, unsafe);

	ret = refuse_entry(addr, &name, err);
	if (ret)
		return ret;
	ret = ks_trap_prepare(addr, addr - name.offset + name.size);
	if (ret == -ENOMEM)
		return ks_fail_nomem(err);
	if (ret == -EILSEQ)
		return ks_fail(err, ret, "no instruction that kprobes can run begins at %pS", (void *)addr);
	if (ret)
		return ks_fail(err, ret, "kprobes could read past the end of %s", name.function);
	return 0;
}

static bool lacks_register(u8 reg)
{
	return reg != KS_NO_REG && reg >= KS_NR_REGS;
}

/**
 * ks_branch_add() - run the command "branch"
 * @channel: owns the probe
 * @cmd: the command
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_branch_add(struct ks_channel *channel, const struct ks_command *cmd, struct ks_error *err)
{
	int ret;

	for (size_t i = 0; i < KS_MAX_OPERANDS; i++)
		if (lacks_register(cmd->operands[i].reg) || lacks_register(cmd->operands[i].index))
			return ks_fail(err, -EINVAL, "the registers are r0 to r%d", KS_NR_REGS - 1);

	ret = prepare_address(&cmd->at, err);
	if (!ret)
		ret = ks_breakpoints_add(&channel->breakpoints, &channel->sink, cmd->at.address,
					 cmd->operands, err);
	if (!ret && channel->holds && is_in_held_module(cmd->at.address))
		ks_notifier_prolong();
	return ret;
}

/**
 * ks_branch_originals() - run the command "original"
 * @cmd: the command
 * @originals: empty; gets a struct ks_rec_original for each answer, without its type and size
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_branch_originals(const struct ks_command *cmd, struct ks_buf *originals,
			struct ks_error *err)
{
	int ret = 0;

	if (cmd->size) {
		ks_breakpoints_list(&(struct ks_range){ cmd->at.address, cmd->size }, originals);
	} else {
		ret = prepare_address(&cmd->at, err);
		if (!ret)
			ret = ks_breakpoints_uncover(cmd->at.address, originals, err);
	}
	return originals->failed ? ks_fail_nomem(err) : ret;
}
