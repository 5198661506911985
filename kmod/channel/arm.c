// SPDX-License-Identifier: GPL-2.0
/* Gives a spec its functions and their attachment, and takes them away. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/security.h>
#include <linux/slab.h>

#include "attach/spread.h"
#include "function.h"
#include "lib/lock.h"
#include "lib/memory.h"
#include "spec.h"
#include "symbols/history.h"

/* Each costs a pass over all of the kernel's ftrace sites, so more take minutes. */
#define MAX_UNASKED_KRETPROBES	2048
/* maxactive is for each function, and a glob's functions call one another. */
#define MAX_GLOB_SHARES		8
#define MAX_INSTANCES		65536
/* Kretprobes are removed in one batch, but ftrace waits for each callback in turn. */
#define MAX_NAMES_SPREAD	16

/* Can modules that load later add functions to those that it has? */
static bool is_open_ended(const struct ks_spec *spec)
{
	return ks_spec_name_is_set(&spec->name) || ks_is_glob(spec->name.module);
}

static bool names_one_module(const struct ks_spec *spec)
{
	return spec->name.module[0] && !is_open_ended(spec) &&
	       strcmp(spec->name.module, KS_VMLINUX);
}

static bool is_armed_in_channel(struct ks_roster *roster, unsigned long addr)
{
	const struct ks_function *function;

	hash_for_each_possible(roster->armed, function, armed, addr)
		if (function->addr == addr)
			return true;
	return false;
}

/* Gives a refusal if there are targets and none is fit. @covered were left to other specs. */
static int refuse_if_all_unfit(const struct ks_buf *targets, bool covered, struct ks_error *err)
{
	const struct ks_target *target, *last = NULL;

	ks_buf_for_each(target, targets) {
		if (!target->unfit)
			return 0;
		last = target;
	}
	if (!last || covered)
		return 0;
	return ks_fail(err, last->error, "%s %s", last->function, last->unfit);
}

/* @covered tells whether unique=1 has left some out. */
static int find_targets(struct ks_spec *spec, const struct ks_module *coming,
			struct ks_buf *targets, bool *covered, struct ks_error *err)
{
	struct ks_query query = {
		.name = &spec->name,
		.set = ks_set_find(&spec->roster->sets, spec->name.text),
		.exclude = spec->policy.settings.exclude,
		.coming = coming,
		.library = ks_settings_take_library(&spec->policy.settings),
	};
	struct ks_target *target, *kept;
	int ret;

	/* Neither kprobes nor ftrace checks this for its caller. */
	if (security_locked_down(LOCKDOWN_KPROBES))
		return ks_fail(err, -EACCES, "kernel lockdown (confidentiality) forbids kprobes");

	ret = ks_targets_find(targets, &query, err);
	if (ret)
		return ret;

	kept = (struct ks_target *)targets->data;
	ks_buf_for_each(target, targets)
		if (!spec->policy.settings.unique || !is_armed_in_channel(spec->roster, target->addr))
			*kept++ = *target;
	*covered = (char *)kept != targets->data + targets->len;
	targets->len = (char *)kept - targets->data;
	return 0;
}

static u32 shared_instances(const struct ks_spec *spec, size_t nr_functions)
{
	u32 shares = is_open_ended(spec) ? MAX_GLOB_SHARES : min_t(size_t, nr_functions,
								    MAX_GLOB_SHARES);
	u32 maxactive = spec->policy.settings.maxactive;

	if (ks_spec_name_is_set(&spec->name))
		shares = 1;
	return max(maxactive, min_t(u32, maxactive * shares, MAX_INSTANCES));
}

static bool is_in_trees(const struct ks_spec *spec)
{
	return ks_scope_is_in_trees(spec->policy.settings.scope);
}

/*
 * A kretprobe of its own lets interrupts in before its instance is on the task's list. A
 * shared callee that ran then would take the wrong parent, so a channel's trees use one kind.
 */
static bool wants_to_share(const struct ks_spec *spec)
{
	if (spec->policy.settings.scope == KS_SCOPE_LIBRARY)
		return false;
	if (spec->policy.settings.attach != KS_ATTACH_AUTO)
		return spec->policy.settings.attach == KS_ATTACH_SHARED;
	if (is_in_trees(spec))
		return spec->roster->tree_ops != &ks_attach_kretprobes;
	if (spec->name.glob || spec->policy.settings.fail)
		return true;
	if (ks_feed_always_misses(spec->name.function))
		return false;
	/* Where a kprobe cannot use ftrace, it takes two exceptions for each call. */
	return !IS_ENABLED(CONFIG_KPROBES_ON_FTRACE) || (ks_spread_is_needed() && spec->nr_before < MAX_NAMES_SPREAD);
}

/* Gives in @obstacle what has forced kretprobes on a spec that would have shared one. */
static int choose_attachment(struct ks_spec *spec, size_t nr_functions, const char **obstacle,
			     struct ks_error *err)
{
	const struct ks_settings *settings = &spec->policy.settings;
	struct ks_attachment *attachment = &spec->attachment;
	bool share = wants_to_share(spec);

	*obstacle = share ? ks_shared_obstacle() : NULL;
	if (*obstacle && settings->attach == KS_ATTACH_SHARED)
		return ks_fail(err, -ENODEV, "functions cannot share a kretprobe: %s", *obstacle);
	if (!list_empty(&attachment->pools))
		return 0;

	if (share && !*obstacle) {
		attachment->ops = &ks_attach_shared;
		attachment->instances = shared_instances(spec, nr_functions);
	} else {
		attachment->ops = &ks_attach_kretprobes;
		attachment->instances = settings->maxactive;
		/* Over thousands of functions, the spare instances would take gigabytes. */
		attachment->spread = ks_spread_is_needed() && settings->attach == KS_ATTACH_AUTO &&
				     settings->scope != KS_SCOPE_LIBRARY && !spec->name.glob;
	}

	if (is_in_trees(spec) && spec->roster->tree_ops && spec->roster->tree_ops != attachment->ops)
		return ks_fail(err, -EINVAL, "a channel's roots and callees must have one attach=");
	return 0;
}

static int try_kprobes(struct ks_buf *targets, struct ks_error *err)
{
	struct ks_target *target;

	ks_buf_for_each(target, targets) {
		int ret = target->unfit ? 0 : ks_kretprobe_try(target->function, &target->addr, err);

		if (ret == -ENOMEM)
			return ret;
		if (ret) {
			target->error = ret;
			target->unfit = ret == -EPERM ? KS_BLACKLISTED :
							"is not a function that kprobes accepts";
		}
		cond_resched();
	}
	return 0;
}

/**
 * ks_spec_check() - find what arming would arm or skip
 * @spec: one that has never been armed
 * @targets: empty; gets a struct ks_target for each. The caller frees it, even on failure.
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_spec_check(struct ks_spec *spec, struct ks_buf *targets, struct ks_error *err)
{
	const char *obstacle;
	bool covered;
	int ret;

	ret = find_targets(spec, NULL, targets, &covered, err);
	if (!ret)
		ret = choose_attachment(spec, ks_targets_count(targets), &obstacle, err);
	if (ret)
		return ret;

	/* Only registering tells whether kprobes takes a function. */
	if (spec->attachment.ops == &ks_attach_kretprobes &&
	    ks_targets_count(targets) <= MAX_UNASKED_KRETPROBES) {
		ret = try_kprobes(targets, err);
		if (ret)
			return ret;
	}
	return refuse_if_all_unfit(targets, covered, err);
}

/**
 * ks_spec_describe() - give a function's name and types
 * @spec: its spec
 * @target: the function
 *
 * Context: under ks_config_lock.
 * Return: a site that is in no table, and borrows the strings of both.
 */
struct ks_site ks_spec_describe(const struct ks_spec *spec, const struct ks_target *target)
{
	struct ks_site site = {
		.flags = target->flags,
		.addr = target->addr,
		.function = target->function,
		.module = target->module,
		.spec = spec->name.text,
	};

	ks_spec_choose_types(spec, target->member, &site);
	if (ks_args_is_syscall(target->function))
		site.flags |= KS_PROBE_SYSCALL;
	/* A member that came after the spec was made may have more than a stash holds. */
	while (site.args.nr && ks_args_room(&site.args, &site.plans) > spec->args_room)
		site.args.types[--site.args.nr] = 0;
	return site;
}

static int get_functions(struct ks_spec *spec, const struct ks_buf *targets,
			 struct ks_function **functions, size_t *nr, struct ks_error *err)
{
	const struct ks_target *target;

	ks_buf_for_each(target, targets) {
		struct ks_site site;

		if (target->unfit)
			continue;
		site = ks_spec_describe(spec, target);
		if (ks_args_room(&site.args, &site.plans) > spec->args_room)
			return ks_fail(err, -E2BIG,
				       "the fetch and where of %s need more room than any member had at 'add'",
				       site.function);
		functions[*nr] = ks_function_get(&spec->functions, &spec->policy,
						 &spec->roster->sites, &site, err);
		if (IS_ERR(functions[*nr]))
			return PTR_ERR(functions[*nr]);
		++*nr;
		cond_resched();
	}
	return 0;
}

static const struct module *module_of(const struct ks_site *site)
{
	const struct ks_module *module = *site->module ? ks_history_find_module(site->module) : NULL;

	return module ? module->mod : NULL;
}

static int add_probes(struct ks_spec *spec, struct ks_function **functions, size_t nr,
		      struct ks_error *err)
{
	const char *obstacle;
	int ret;

	ret = choose_attachment(spec, nr, &obstacle, err);
	if (ret)
		return ret;
	if (obstacle && nr > MAX_UNASKED_KRETPROBES && !names_one_module(spec))
		return ks_fail(err, -E2BIG,
			       "%zu functions would take minutes to arm, since they cannot share a kretprobe (%s): name fewer, or set attach=kretprobe",
			       nr, obstacle);
	if (obstacle)
		pr_notice_once("each function gets a kretprobe of its own: %s\n", obstacle);

	if (is_in_trees(spec))
		spec->roster->tree_ops = spec->attachment.ops;
	ret = spec->attachment.ops->add(&spec->attachment, functions, nr, err);
	for (size_t i = 0; !ret && i < nr; i++) {
		if (functions[i]) {
			hash_add(spec->roster->armed, &functions[i]->armed, functions[i]->addr);
			WRITE_ONCE(functions[i]->module, module_of(functions[i]->site));
			spec->nr_armed++;
		}
	}
	return ret;
}

static int arm_targets(struct ks_spec *spec, const struct ks_buf *targets, bool may_be_none,
		       struct ks_error *err)
{
	struct ks_function **functions;
	size_t nr = 0;
	int ret;

	ret = refuse_if_all_unfit(targets, may_be_none, err);
	if (ret)
		return ret;
	functions = kvmalloc_array(ks_targets_count(targets), sizeof(*functions), KS_GFP);
	if (!functions)
		return ks_fail_nomem(err);

	ret = get_functions(spec, targets, functions, &nr, err);
	if (!ret && nr)
		ret = add_probes(spec, functions, nr, err);
	kvfree(functions);

	/* kprobes has refused them all, and @err has the last reason. */
	if (!ret && nr && !spec->nr_armed && !may_be_none)
		return -EPERM;
	return ret;
}

/* Arms all that it finds in @coming, or everywhere if that is NULL; or none on failure. */
static int arm(struct ks_spec *spec, const struct ks_module *coming, struct ks_error *err)
{
	bool adding = coming && is_open_ended(spec);
	struct ks_buf targets = { .exempt = true };
	bool covered;
	int ret;

	lockdep_assert_held(&ks_config_lock);

	ret = find_targets(spec, coming, &targets, &covered, err);
	if (!ret)
		ret = arm_targets(spec, &targets, covered || adding, err);
	if (!adding)
		spec->skipped = ks_targets_count(&targets) - spec->nr_armed;
	ks_buf_free(&targets);

	/* A later success does not make up for a module whose calls went unseen. */
	if (!ret && !(adding && spec->state == KS_STATE_FAILED))
		spec->state = spec->nr_armed ? KS_STATE_ARMED : KS_STATE_WAITING;
	return ret;
}

/* Its module may have gone while arming had dropped ks_config_lock. */
static bool is_still_there(const struct ks_function *function, u64 then)
{
	bool unchanged;

	rcu_read_lock_sched();
	unchanged = ks_history_unchanged(&function->addr, 1, then, ks_history_generation());
	rcu_read_unlock_sched();
	return unchanged;
}

/* Does what the notifier would have done for the modules that came and went since @then. */
static void catch_up(struct ks_spec *spec, u64 then)
{
	const struct ks_function *function;
	const struct ks_module *module;

	list_for_each_entry(function, &spec->functions, node)
		if (ks_function_is_armed(function) && !is_still_there(function, then))
			ks_spec_text_going(spec, &(struct ks_range){ function->addr, 1 });
	list_for_each_entry(module, &ks_history_modules, node)
		if (module->loaded_at > then)
			ks_spec_module_coming(spec, module->mod->name, module);
}

/**
 * ks_spec_arm() - arm all of a spec's functions, or none
 * @spec: one that has none armed. Its state changes only on success.
 * @err: why it failed
 *
 * Context: under its channel's command_lock, and ks_config_lock, which it may drop and retake.
 * Return: 0 or a negative errno.
 */
int ks_spec_arm(struct ks_spec *spec, struct ks_error *err)
{
	enum ks_state before = spec->state;
	u64 generation = ks_history_generation();
	int ret;

	/* The notifier leaves such a spec alone. */
	spec->state = KS_STATE_DISABLED;
	spec->attachment.may_unlock = true;
	spec->roster->arming = true;
	ret = arm(spec, NULL, err);
	spec->roster->arming = false;
	spec->attachment.may_unlock = false;

	if (ret)
		spec->state = before;
	else if (generation != ks_history_generation())
		catch_up(spec, generation);
	return ret;
}

/* @module is NULL if there was no memory for its record. */
void ks_spec_module_coming(struct ks_spec *spec, const char *name, const struct ks_module *module)
{
	struct ks_error err;

	if (spec->state == KS_STATE_DISABLED || spec->state == KS_STATE_GONE)
		return;
	if (!is_open_ended(spec) && (spec->nr_armed || strcmp(spec->name.module, name)))
		return;
	if (module ? !arm(spec, module, &err) : !ks_fail_nomem(&err))
		return;

	spec->state = KS_STATE_FAILED;
	spec->failure = err;
	if (spec->policy.sink->fires_events)
		pr_notice_ratelimited("%s: %s\n", spec->name.text, err.reason);
}

static void disarm(struct ks_spec *spec, const struct ks_range *text)
{
	struct ks_function *function;
	u32 before = spec->nr_armed;

	list_for_each_entry(function, &spec->functions, node) {
		if (ks_function_is_armed(function) && ks_range_has(text, function->addr)) {
			hash_del(&function->armed);
			/* A module is freed a grace period after it has gone. */
			WRITE_ONCE(function->module, NULL);
			spec->nr_armed--;
		}
	}
	if (spec->nr_armed != before)
		spec->attachment.ops->drop(&spec->attachment, text);
}

/**
 * ks_spec_disable() - give a spec's probes to the reaper
 * @spec: any. It keeps its counters.
 *
 * Context: under ks_config_lock.
 */
void ks_spec_disable(struct ks_spec *spec)
{
	disarm(spec, &(struct ks_range){ 0, ULONG_MAX });
	spec->state = KS_STATE_DISABLED;
}

/* Gives true if the reaper now has a kprobe to remove that is in @text. */
bool ks_spec_text_going(struct ks_spec *spec, const struct ks_range *text)
{
	bool can_return = is_open_ended(spec) || (spec->name.module[0] && !spec->name.address);
	bool has_kprobes = spec->attachment.ops == &ks_attach_kretprobes;
	u32 before = spec->nr_armed;

	disarm(spec, text);
	if (spec->state == KS_STATE_ARMED && !spec->nr_armed)
		spec->state = can_return ? KS_STATE_WAITING : KS_STATE_GONE;
	return spec->nr_armed != before && has_kprobes;
}
