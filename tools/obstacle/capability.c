// SPDX-License-Identifier: GPL-2.0
/* Capabilities, ids that a user namespace lacks, and the security modules that can refuse all the same. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "explain/c_type.h"
#include "grounds.h"
#include "lib/system.h"

/* cap_capable(cred, namespace, capability, options) */
#define CAPABILITY_ARGUMENT 2

static void add_capability(struct obstacles *obstacles, const struct node *check)
{
	uint64_t number = call_argument(check, CAPABILITY_ARGUMENT), level = 0, own_level = 0;
	char *name = c_type_constant(&(struct c_type){ .notation = NOTATION_CAPABILITY }, number) ?:
		     xasprintf("capability %" PRIu64, number);
	const char *overrides = obstacles_have(obstacles, OBSTACLE_LIMIT) ? ", which would lift that" : "";

	/* Levels count from the initial namespace. A capability holds only in its own and below. */
	if (clue_number(check, "level", &level) && clue_number(check, "own_level", &own_level) &&
	    level < own_level)
		obstacles_add(obstacles, OBSTACLE_CAPABILITY, name,
			      "the caller lacks %s in %s user namespace%s; it runs in an inner one, whose capabilities do not count there",
			      name, level ? "an outer" : "the initial", overrides);
	else
		obstacles_add(obstacles, OBSTACLE_CAPABILITY, name, "the caller lacks %s%s", name,
			      overrides);
	free(name);
}

void find_capability(struct obstacles *obstacles, const struct grounds *grounds)
{
	for (size_t i = 0; i < grounds->count; i++) {
		const struct node *call = grounds->calls[i];

		if (is_call_of(call, "cap_capable") && node_failed(call) &&
		    call->probe->nr_args > CAPABILITY_ARGUMENT)
			add_capability(obstacles, call);
	}
}

/* make_kuid(namespace, id) gives -1 for one that has no mapping, and for -1, which stands for none. */
void find_unmapped_id(struct obstacles *obstacles, const struct grounds *grounds)
{
	for (size_t i = 0; i < grounds->count; i++) {
		const struct node *call = grounds->calls[i];
		const char *kind = is_call_of(call, "make_kuid") ? "uid" : is_call_of(call, "make_kgid") ? "gid" : NULL;
		uint64_t level;

		if (kind && (uint32_t)call->raw == UINT32_MAX && clue_number(call, "level", &level) && level &&
		    call->probe->nr_args > 1 && (uint32_t)call_argument(call, 1) != UINT32_MAX)
			obstacles_add(obstacles, OBSTACLE_UNMAPPED_ID, kind,
				      "%s %u is not mapped in the user namespace; /proc/PID/%s_map has those that are",
				      kind, (uint32_t)call_argument(call, 1), kind);
	}
}

/* Each module gives its hooks one prefix, but for Landlock, whose name is not in it. */
static const struct policy {
	const char *prefix;
	const char *name;
	bool is_hook;			/* so one of the security_*() functions calls it */
	const char *rules;		/* where they are */
} policies[] = {
	{ "hook_", "Landlock", true, "a ruleset that the process or an ancestor has put on itself" },
	{ "apparmor_", "AppArmor", true, "the process's profile" },
	{ "selinux_", "SELinux", true, "its policy; 'ausearch -m avc' has the denial" },
	{ "smack_", "Smack", true, "its rules" },
	{ "tomoyo_", "TOMOYO", true, "its policy" },
	{ "yama_", "Yama", true, NULL },
	{ "lockdown_", "lockdown", true, "the level in /sys/kernel/security/lockdown" },
	{ "safesetid_", "SafeSetID", true, "its list of allowed ids" },
	{ "loadpin_", "LoadPin", true, "its rule that the kernel's files come from one file system" },
	{ "ipe_", "IPE", true, "its policy" },
	{ "bpf_lsm_", "a BPF program", true, "a security hook; 'bpftool link' lists them" },
	{ "devcgroup_check_permission", "a cgroup's device filter", false,
	  "the devices that the process's cgroup allows" },
	{ "__cgroup_bpf_run_filter_", "a BPF program", false,
	  "a hook of the process's cgroup; 'bpftool cgroup tree' lists them" },
};

static bool starts_with(const struct node *call, const char *prefix)
{
	return !strncmp(call->probe->function, prefix, strlen(prefix));
}

static const struct policy *policy_of(const struct node *call)
{
	for (const struct policy *at = policies; at < policies + ARRAY_SIZE(policies); at++)
		if (starts_with(call, at->prefix) &&
		    (!at->is_hook || (call->parent && starts_with(call->parent, "security_"))))
			return at;
	return NULL;
}

static void add_policy(struct obstacles *obstacles, const struct policy *policy, const struct node *call)
{
	char *scope = policy->rules ? NULL : read_line("/proc/sys/kernel/yama/ptrace_scope");

	if (policy->rules)
		obstacles_add(obstacles, OBSTACLE_POLICY, policy->name, "%s refused it in %s, by %s",
			      policy->name, call->probe->function, policy->rules);
	else
		obstacles_add(obstacles, OBSTACLE_POLICY, policy->name,
			      "%s refused it, as kernel.yama.ptrace_scope is %s", policy->name,
			      scope ?: "not 0");
	free(scope);
}

void find_policy(struct obstacles *obstacles, const struct grounds *grounds)
{
	for (size_t i = 0; i < grounds->count; i++) {
		const struct node *call = grounds->calls[i];
		const struct policy *policy = policy_of(call);
		int32_t error = node_value(call).outcome;

		/* A module also fails for want of memory, or of a label. EXDEV is Landlock's for a move. */
		if (policy && (error == EPERM || error == EACCES || error == EXDEV))
			add_policy(obstacles, policy, call);
	}
}
