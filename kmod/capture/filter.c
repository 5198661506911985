// SPDX-License-Identifier: GPL-2.0

#include <linux/cgroup.h>
#include <linux/glob.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "filter.h"
#include "lib/memory.h"
#include "lib/tracepoint.h"

#define CHILDREN_BYTES	(PID_MAX_LIMIT / BITS_PER_BYTE)

/* Shared by the filters that inherit it, so that all know the same children. */
struct process_set {
	unsigned int users;
	unsigned int nr;
	/*
	 * With follow=1, a bit for each global process id that is in the set. Every fork
	 * writes the child's bit, so an id that is used again needs no exit hook.
	 */
	unsigned long *children;
	struct tracepoint *fork;
	DECLARE_BITMAP(sieve, KS_SIEVE_BITS);	/* without follow=1 */
	struct pid *pids[];
};

struct ks_filter {
	struct process_set *processes;
	struct cgroup *cgroup;
	char comm[sizeof_field(struct ks_settings, comm)];
};

static bool set_has(const struct process_set *set, struct task_struct *task)
{
	const struct pid *process = task_tgid(task);

	if (set->children)
		return test_bit(task->tgid, set->children);

	/* At the end of its exit a task has only the number left. */
	for (unsigned int i = 0; i < set->nr; i++)
		if (process ? set->pids[i] == process : pid_nr(set->pids[i]) == task->tgid)
			return true;
	return false;
}

static void on_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
	struct process_set *set = data;

	if (child->pid == child->tgid)
		assign_bit(child->tgid, set->children, set_has(set, parent));
}

static int set_follow(struct process_set *set, struct ks_error *err)
{
	int ret;

	set->fork = ks_tracepoint_find("sched_process_fork");
	if (!set->fork)
		return ks_fail(err, -EOPNOTSUPP, "follow needs the sched_process_fork tracepoint");

	ret = ks_memory_charge(CHILDREN_BYTES, "'set' follow once and not in each 'add'", err);
	if (ret)
		return ret;

	set->children = vzalloc(CHILDREN_BYTES);
	for (unsigned int i = 0; set->children && i < set->nr; i++)
		if (pid_has_task(set->pids[i], PIDTYPE_TGID))
			__set_bit(pid_nr(set->pids[i]), set->children);
	if (set->children && !tracepoint_probe_register(set->fork, on_fork, set))
		return 0;

	vfree(set->children);
	set->children = NULL;
	ks_memory_refund(CHILDREN_BYTES);
	return ks_fail_nomem(err);
}

static void set_put(struct process_set *set)
{
	if (!set || --set->users)
		return;

	if (set->children) {
		tracepoint_probe_unregister(set->fork, on_fork, set);
		tracepoint_synchronize_unregister();
		vfree(set->children);
		ks_memory_refund(CHILDREN_BYTES);
	}
	for (unsigned int i = 0; i < set->nr; i++)
		put_pid(set->pids[i]);
	kfree(set);
}

/* The process that has this id, or a thread with it, in the writer's namespace. */
static struct pid *get_process(pid_t nr)
{
	struct task_struct *task;
	struct pid *process;

	rcu_read_lock();
	task = pid_task(find_vpid(nr), PIDTYPE_PID);
	process = task ? get_task_pid(task, PIDTYPE_TGID) : NULL;
	rcu_read_unlock();
	return process;
}

/* The processes are those of @same if there is one: their numbers may mean others by now. */
static int set_create(struct ks_filter *filter, const struct ks_settings *settings,
		      const struct process_set *same, struct ks_error *err)
{
	struct process_set *set = kzalloc(struct_size(set, pids, settings->pid.nr), GFP_KERNEL);

	if (!set)
		return ks_fail_nomem(err);

	set->users = 1;
	filter->processes = set;
	for (; set->nr < settings->pid.nr; set->nr++) {
		u32 nr = settings->pid.pids[set->nr];

		set->pids[set->nr] = same ? get_pid(same->pids[set->nr]) : get_process(nr);
		if (!set->pids[set->nr])
			return ks_fail(err, -ESRCH, "there is no process %u", nr);
		__set_bit(pid_nr(set->pids[set->nr]) % KS_SIEVE_BITS, set->sieve);
	}
	return settings->follow ? set_follow(set, err) : 0;
}

static int choose_processes(struct ks_filter *filter, const struct ks_filter *base,
			    const struct ks_settings *settings, u32 given, struct ks_error *err)
{
	struct process_set *same = given & BIT(KS_KEY_PID) || !base ? NULL : base->processes;

	if (!settings->pid.nr)
		return 0;
	if (!same || !!same->children != settings->follow)
		return set_create(filter, settings, same, err);

	same->users++;
	filter->processes = same;
	return 0;
}

static int choose_cgroup(struct ks_filter *filter, const struct ks_filter *base, const char *path,
			 u32 given, struct ks_error *err)
{
#ifdef CONFIG_CGROUPS
	size_t mount = str_has_prefix(path, "/sys/fs/cgroup");
	struct cgroup *cgroup;

	if (base && base->cgroup && !(given & BIT(KS_KEY_CGROUP))) {
		cgroup_get(base->cgroup);
		filter->cgroup = base->cgroup;
		return 0;
	}

	cgroup = cgroup_get_from_path(path + (path[mount] && path[mount] != '/' ? 0 : mount));
	if (IS_ERR(cgroup))
		return ks_fail(err, -ENOENT, "there is no cgroup v2 '%s'", path);
	filter->cgroup = cgroup;
	return 0;
#else
	return ks_fail(err, -ENOENT, "this kernel has no cgroups");
#endif
}

/**
 * ks_filter_derive() - the filter for settings that come from older ones
 * @base: the filter of the older settings
 * @settings: the new ones
 * @given: the keys that were set anew. Only those are looked up, in the
 *	namespaces of the current task.
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: a filter for ks_filter_free(), NULL if none is needed, or an ERR_PTR().
 */
struct ks_filter *ks_filter_derive(const struct ks_filter *base,
				   const struct ks_settings *settings, u32 given,
				   struct ks_error *err)
{
	struct ks_filter *filter;
	int ret;

	if (!settings->pid.nr && !settings->comm[0] && !settings->cgroup[0])
		return NULL;

	filter = kzalloc(sizeof(*filter), GFP_KERNEL);
	if (!filter)
		return ERR_PTR(ks_fail_nomem(err));

	strscpy(filter->comm, settings->comm, sizeof(filter->comm));
	ret = choose_processes(filter, base, settings, given, err);
	if (!ret && settings->cgroup[0])
		ret = choose_cgroup(filter, base, settings->cgroup, given, err);
	if (ret) {
		ks_filter_free(filter);
		return ERR_PTR(ret);
	}
	return filter;
}

/**
 * ks_filter_free() - free a filter
 * @filter: one that no handler uses any more, or NULL
 *
 * Context: under ks_config_lock.
 */
void ks_filter_free(struct ks_filter *filter)
{
	if (!filter)
		return;

	set_put(filter->processes);
	if (IS_ENABLED(CONFIG_CGROUPS) && filter->cgroup)
		cgroup_put(filter->cgroup);
	kfree(filter);
}

/* The bytes before the glob's first special character, or the whole name with its NUL. */
static struct ks_sieve comm_sieve(const char *glob)
{
	size_t literal = strcspn(glob, "*?[\\"), bytes = literal + !glob[literal];
	struct ks_sieve sieve = { KS_SIEVE_COMM };

	sieve.exact = bytes <= sizeof(sieve.comm) && (!glob[literal] || !strcmp(glob + literal, "*"));
	bytes = min(bytes, sizeof(sieve.comm));
	memcpy(&sieve.comm, glob, bytes);
	memset(&sieve.comm_mask, 0xff, bytes);
	return sieve;
}

/**
 * ks_filter_sieve() - make the quick test for a filter
 * @filter: it must outlive the result; NULL keeps every task
 *
 * Context: any.
 * Return: a sieve that every task passes which the filter keeps.
 */
struct ks_sieve ks_filter_sieve(const struct ks_filter *filter)
{
	const struct process_set *set;
	bool alone;

	if (!filter)
		return (struct ks_sieve){ KS_SIEVE_NONE, true };

	set = filter->processes;
	alone = !!set + !!filter->cgroup + !!filter->comm[0] == 1;
	if (set && set->children)
		return (struct ks_sieve){ KS_SIEVE_FAMILY, alone, set->children };
	if (set)
		return (struct ks_sieve){ KS_SIEVE_PID, false, set->sieve };
	if (filter->cgroup)
		return (struct ks_sieve){ KS_SIEVE_CGROUP, alone, .cgroup = filter->cgroup };
	return comm_sieve(filter->comm);
}

/* Inside the guard. @task is the current one, or one that cannot be released meanwhile. */
bool ks_filter_keeps(const struct ks_filter *filter, struct task_struct *task)
{
	if (filter->processes && !set_has(filter->processes, task))
		return false;
	if (filter->cgroup && !ks_compat_in_cgroup(task, filter->cgroup))
		return false;
	return !filter->comm[0] || glob_match(filter->comm, task->comm);
}
