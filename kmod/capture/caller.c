// SPDX-License-Identifier: GPL-2.0
/* A task's own credentials and namespaces change only when it changes them, so no lock is needed. */

#include <linux/cred.h>
#include <linux/fs_struct.h>
#include <linux/ipc_namespace.h>
#include <linux/nsproxy.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/seccomp.h>
#include <linux/user_namespace.h>
#include <net/net_namespace.h>
#include <asm/syscall.h>

#include "caller.h"
#include "peek.h"
#include "process.h"

static_assert(RLIM_NLIMITS >= KS_NR_LIMITS);

void ks_caller_save_limits(struct ks_rec_limit limits[KS_NR_LIMITS], const struct task_struct *task)
{
	for (unsigned int i = 0; i < KS_NR_LIMITS; i++)
		limits[i] = (struct ks_rec_limit){ task_rlimit(task, i), task_rlimit_max(task, i) };
}

/* Those that the caller holds itself are gone before a reader could look for them. */
static void save_mounts(struct ks_rec_caller *caller)
{
	if (current->fs)
		caller->cwd_mount = (unsigned long)READ_ONCE(current->fs->pwd.mnt);
	for (unsigned int fd = 0; fd < KS_NR_MOUNTS; fd++) {
		unsigned long file = ks_process_file(fd);
		u64 *mount = &caller->file_mounts[fd];

		if (file && ks_peek(mount, file + offsetof(struct file, f_path.mnt), sizeof(*mount)))
			*mount = 0;
	}
}

void ks_caller_save(struct ks_rec_caller *caller, bool with_mounts)
{
	const struct nsproxy *namespaces = current->nsproxy;
	const struct cred *cred = current_cred();

	ks_caller_save_limits(caller->limits, current);
	caller->fsuid = __kuid_val(cred->fsuid);
	caller->fsgid = __kgid_val(cred->fsgid);
	caller->nr_groups = cred->group_info->ngroups;
	for (unsigned int i = 0; i < min_t(u32, caller->nr_groups, KS_NR_GROUPS); i++)
		caller->groups[i] = __kgid_val(cred->group_info->gid[i]);

	caller->user_ns = cred->user_ns->ns.inum;
	/* A task that is exiting has none, and some kernels have no IPC or no network. */
	if (namespaces && namespaces->net_ns)
		caller->net_ns = namespaces->net_ns->ns.inum;
	if (namespaces && namespaces->ipc_ns)
		caller->ipc_ns = namespaces->ipc_ns->ns.inum;
	if (with_mounts)
		save_mounts(caller);
}

/* The mode that the kernel then gives the thread has no public name. */
bool ks_caller_is_killed_by_seccomp(void)
{
	return seccomp_mode(&current->seccomp) > SECCOMP_MODE_FILTER;
}

/* For the system call that the current task is in. */
void ks_caller_save_seccomp(struct ks_rec_seccomp *seccomp)
{
	struct pt_regs *regs = task_pt_regs(current);

	seccomp->nr = syscall_get_nr(current, regs);
	seccomp->arch = syscall_get_arch(current);
	/* Before a signal the registers are rolled back, and hold no result. */
	if (ks_caller_is_killed_by_seccomp())
		seccomp->flags = KS_SECCOMP_KILLED;
	else if (sigismember(&current->pending.signal, SIGSYS) && !sigismember(&current->blocked, SIGSYS))
		seccomp->flags = KS_SECCOMP_SIGNALLED;
	else
		seccomp->result = syscall_get_error(current, regs) ?: syscall_get_return_value(current, regs);
#ifdef CONFIG_SECCOMP
	seccomp->filters = atomic_read(&current->seccomp.filter_count);
#endif
}
