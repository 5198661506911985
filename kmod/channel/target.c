// SPDX-License-Identifier: GPL-2.0

#include <linux/ftrace.h>
#include <linux/glob.h>
#include <linux/sched.h>

#include "deny.h"
#include "symbols/history.h"
#include "symbols/symtab.h"
#include "symbols/vmlinux.h"
#include "target.h"

/* No call enters these, so there is no return address to hook. */
static bool is_fragment(const char *name)
{
	return str_has_prefix(name, "__pfx_") || str_has_prefix(name, "__cfi_") ||
	       glob_match("*.cold", name) || glob_match("*.cold.*", name);
}

/* A copy that the compiler made for some callers, such as NAME.isra.0. */
static bool is_clone(const char *name, const char *function)
{
	size_t len = str_has_prefix(name, function);

	return len && name[len] == '.' && !is_fragment(name);
}

static void flag_cloned(struct ks_buf *targets, size_t first)
{
	struct ks_target *target;

	ks_buf_for_each(target, targets)
		if ((char *)target - targets->data >= first)
			target->flags |= KS_PROBE_CLONED;
}

static bool is_excluded(const char *name, const char *exclude)
{
	char glob[KS_FUNCTION_LEN];

	while (*exclude) {
		size_t len = strcspn(exclude, ",");

		strscpy(glob, exclude, min(len + 1, sizeof(glob)));
		if (glob_match(strim(glob), name))
			return true;
		exclude += len + !!exclude[len];
	}
	return false;
}

/* Excluding a function excludes its other names, such as init_module. */
static void add_target(struct ks_buf *targets, struct ks_target new, bool excluded)
{
	struct ks_target *old;

	ks_buf_for_each(old, targets) {
		if (old->addr == new.addr) {
			if (excluded)
				old->function = "";
			return;
		}
	}

	if (excluded)
		new.function = "";
	ks_buf_for_each(old, targets) {
		if (!strcmp(old->function, new.function)) {
			old->flags |= KS_PROBE_AMBIGUOUS;
			new.flags |= KS_PROBE_AMBIGUOUS;
		}
	}
	ks_buf_append(targets, &new, sizeof(new));
}

static void search_text(struct ks_buf *targets, const struct module *mod, bool init,
			const struct ks_spec_name *spec, const char *exclude)
{
	struct ks_symbol symbol;
	size_t first = targets->len;
	unsigned int pos = 0;
	bool cloned = false;

	while (ks_module_symbol_next(mod, init, &pos, &symbol)) {
		cloned |= is_clone(symbol.name, spec->function);
		if (!glob_match(spec->function, symbol.name) ||
		    (spec->glob && is_fragment(symbol.name)))
			continue;

		add_target(targets, (struct ks_target){ symbol.name, mod->name, symbol.addr },
			   spec->glob && is_excluded(symbol.name, exclude));
		cond_resched();
	}
	if (cloned)
		flag_cloned(targets, first);
}

static void search_module(struct ks_buf *targets, const struct ks_module *module,
			  const struct ks_spec_name *spec, const char *exclude)
{
	search_text(targets, module->mod, false, spec, exclude);
	if (module->init.size && READ_ONCE(module->mod->state) == MODULE_STATE_COMING)
		search_text(targets, module->mod, true, spec, exclude);
}

static void search_vmlinux(struct ks_buf *targets, const struct ks_spec_name *spec)
{
	struct ks_target target = { spec->function, "" };
	struct ks_name name;
	bool cloned = false;
	size_t pos = 0;

	while ((target.addr = ks_vmlinux_next(spec->function, &pos, &name))) {
		cloned |= is_clone(name.function, spec->function);
		if (!strcmp(name.function, spec->function))
			add_target(targets, target, false);
	}
	if (cloned)
		flag_cloned(targets, 0);
}

/* Drops what is excluded, and what is not at @address if there is one. */
static void narrow(struct ks_buf *targets, u64 address)
{
	struct ks_target *target, *kept = (struct ks_target *)targets->data;

	ks_buf_for_each(target, targets)
		if (*target->function && (!address || target->addr == address))
			*kept++ = *target;
	targets->len = (char *)kept - targets->data;
}

static bool is_usable(const struct ks_module *module)
{
	return module && READ_ONCE(module->mod->state) != MODULE_STATE_GOING;
}

/* For a spec whose module is not built in. */
static int find_in_module(struct ks_buf *targets, const struct ks_spec_name *spec,
			  const char *exclude, struct ks_error *err)
{
	struct ks_module *module = ks_history_find_module(spec->module);

	if (!is_usable(module) && spec->address)
		return ks_fail(err, -ENOENT, "%s is not loaded, so it has no addresses",
			       spec->module);
	if (!is_usable(module))
		return 0;

	search_module(targets, module, spec, exclude);
	narrow(targets, spec->address);
	if (targets->len || targets->failed)
		return 0;

	/* It was in the init text, and will be there again at the next load. */
	if (!spec->address && !module->init.size &&
	    ks_symtab_remembers(spec->module, spec->function))
		return 0;

	return ks_fail(err, -ENOENT, "module %s has no such function%s", spec->module,
		       spec->address ? " at that address" :
		       READ_ONCE(module->mod->state) == MODULE_STATE_COMING ? "" :
		       "; for an __init function, add the spec before loading the module");
}

/**
 * ks_targets_find() - list the functions of a spec, one for each address
 * @targets: an empty buffer, for an array of struct ks_target. It stays empty
 *	if the spec has to wait for its module to load.
 * @spec: the spec
 * @exclude: globs, with commas between them
 * @err: why it failed
 *
 * Return: 0 or a negative errno.
 */
int ks_targets_find(struct ks_buf *targets, const struct ks_spec_name *spec, const char *exclude,
		    struct ks_error *err)
{
	struct ks_module *module;
	int ret = 0;

	if (spec->module[0] && !ks_history_is_builtin(spec->module)) {
		ret = find_in_module(targets, spec, exclude, err);
	} else if (spec->glob) {
		ret = ks_fail(err, -EINVAL,
			      "%s is built into this kernel, which does not record which functions are its own: name each one",
			      spec->module);
	} else {
		search_vmlinux(targets, spec);
		list_for_each_entry(module, &ks_history_modules, node)
			if (!spec->module[0] && is_usable(module) && module->mod != THIS_MODULE)
				search_module(targets, module, spec, exclude);
		/* Only to be refused: it must not make another function's name ambiguous. */
		if (!targets->len)
			search_text(targets, THIS_MODULE, false, spec, exclude);
		narrow(targets, spec->address);
		if (!targets->len)
			add_target(targets, (struct ks_target){ spec->function, "" }, false);
	}

	return targets->failed ? ks_fail_nomem(err) : ret;
}

/* Only a function that the compiler gave an ftrace site is surely entered by a call. */
static int check_ftrace_site(unsigned long addr)
{
	struct ftrace_ops ops = {};
	int ret = ftrace_set_filter_ip(&ops, addr, 0, 0);

	ftrace_free_filter(&ops);
	return ret;
}

/* Can it be probed, as far as can be told without registering a probe? */
int ks_target_check(const struct ks_target *target, struct ks_error *err)
{
	const char *name = target->function;
	const char *unsafe = ks_deny_reason(name);
	int ret;

	if (within_module(target->addr, THIS_MODULE))
		return ks_fail(err, -EPERM, "%s is kretstack's own code", name);
	if (unsafe)
		return ks_fail(err, -EPERM, "%s is unsafe to probe: %s", name, unsafe);
	if (is_fragment(name))
		return ks_fail(err, -EOPNOTSUPP, "%s is padding or a fragment that no call enters",
			       name);

	ret = target->addr ? check_ftrace_site(target->addr) : 0;
	if (ret == -ENOMEM)
		return ks_fail_nomem(err);
	if (ret == -ENODEV)
		return ks_fail(err, ret, "ftrace has shut itself down: see the kernel log");
	if (ret)
		return ks_fail(err, -EOPNOTSUPP,
			       "%s has no ftrace site: it is notrace, assembly or library code", name);
	return 0;
}
