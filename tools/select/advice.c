// SPDX-License-Identifier: GPL-2.0
/* What would make the output mislead, said before tracing starts. */
#include <fnmatch.h>
#include <string.h>

#include "selection.h"

/* Whoever asks for more than this does not expect a record from each. */
#define FEW_FUNCTIONS 100

/* Neither BTF nor kallsyms says which functions never return, so the usual ones are listed. */
static bool never_returns(const char *function)
{
	static const char *const globs[] = {
		"do_exit", "do_group_exit", "do_task_dead", "make_task_dead", "kthread_exit",
		"kthread_complete_and_exit", "__module_put_and_kthread_exit", "panic",
		"nmi_panic_self_stop", "panic_smp_self_stop", "usercopy_abort", "*fortify_panic",
		"machine_real_restart", "stop_this_cpu", "cpu_startup_entry", "__*_sys_exit",
		"__*_sys_exit_group",
	};

	for (size_t i = 0; i < ARRAY_SIZE(globs); i++)
		if (!fnmatch(globs[i], function, 0))
			return true;
	return false;
}

static bool is_selected(const struct selection *selection, const char *function)
{
	for (size_t i = 0; i < selection->count; i++)
		if (!strcmp(selection->targets[i]->function ?: "", function))
			return true;
	return false;
}

static void advise_clones(struct selection *selection, const struct target *target)
{
	struct catalog *catalog = &selection->catalog;
	const struct symbols *symbols = target->waiting ?
		&module_get(&catalog->modules, target->module, catalog->files)->functions :
		catalog_symbols(catalog);

	for (size_t i = 0; symbols && i < symbols->count; i++) {
		const struct symbol *symbol = &symbols->items[i];

		if (is_clone_of(symbol->name, target->function) &&
		    !strcmp(symbol->module ?: "", target->module ?: "") &&
		    !is_selected(selection, symbol->name)) {
			warning("some calls of %s bypass it for its clone %s; add '%s.*' to see those",
				target->function, symbol->name, target->function);
			return;
		}
	}
}

static void advise_types(const struct target *target)
{
	const struct probe_settings *settings = &target->set->probe;
	const struct prototype *prototype = target->prototype;
	bool wants_args = settings->args && !settings->arg_types;

	if (!prototype && !settings->ret)
		note("no prototype for %s, as %s: its value is read as auto, which --ret overrides",
		     target->spec, target->untyped);
	if (prototype && prototype->ret_unknown && !settings->ret)
		note("the result of %s is unknown, as %s", target->spec, prototype->ret_unknown);
	if (wants_args && prototype && prototype->args_unknown)
		warning("%s arguments of %s are unknown, as %s", prototype->nr_args ? "some" : "the",
			target->spec, prototype->args_unknown);
	else if (wants_args && (!prototype || (prototype->more_args && !prototype->nr_args)))
		warning("the arguments of %s are unknown%s; give them with --arg-types",
			target->spec,
			prototype && prototype->syscall ? ", as tracefs does not describe them" :
							  "");
	if (prototype && !prototype->ret_unknown && !settings->ret && settings->filter->errors &&
	    !target->set->group.all_calls && !ks_type_can_fail(prototype->ret.type))
		warning("%s returns %s, which is never an error; if it can hold one, use --ret long or --ret int",
			target->spec, prototype->ret.declared);
}

static void advise_waiting(const struct selection *selection)
{
	for (const struct module *module = selection->catalog.modules; module;
	     module = module->next) {
		if (module->presence != MODULE_ABSENT)
			continue;
		if (module->path)
			note("module %s is not loaded yet; its functions are taken from %s",
			     module->name, module->path);
		else
			note("module %s is not loaded yet, and modprobe has no file for it; --module-file names one",
			     module->name);
	}
}

void selection_advise(struct selection *selection)
{
	size_t untyped = 0;

	advise_waiting(selection);
	for (size_t i = 0; i < selection->count; i++) {
		const struct target *target = selection->targets[i];

		if (target->set->group.optional || target->left_out)
			continue;
		if (target->function && (target->exact || target->set->functions <= FEW_FUNCTIONS) &&
		    never_returns(target->function))
			warning("%s never returns, so it will give no record; 'kretstack inflight' shows calls that are open",
				target->function);
		if (target->exact && target->cloned)
			advise_clones(selection, target);
		if (target->set->group.own_types)
			continue;
		if (target->exact && (target->prototype || !target->waiting))
			advise_types(target);
		else if (!target->prototype && !target->waiting && !target->set->probe.ret)
			untyped += target->functions;
	}
	if (untyped)
		note("no prototype for %zu matched function%s, so read as auto; 'kretstack list' says why",
		     untyped, plural(untyped));
}
