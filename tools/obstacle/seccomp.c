// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/seccomp.h>

#include "grounds.h"
#include "stream/syscall.h"

static const struct node *find_call(const struct tree *tree, const char *function)
{
	for (size_t i = 0; tree && i < tree->nr_nodes; i++)
		if (is_call_of(&tree->nodes[i], function))
			return &tree->nodes[i];
	return NULL;
}

/* The filter's own result stays in a register, so the action is known by what the kernel then did. */
static const char *action_of(const struct ks_rec_seccomp *seccomp, const struct tree *tree)
{
	/* audit_seccomp(call, signal, action) */
	const struct node *audit = find_call(tree, "audit_seccomp");
	uint32_t logged = audit && audit->probe->nr_args == 3 ? call_argument(audit, 2) : SECCOMP_RET_ALLOW;

	if (seccomp->flags & KS_SECCOMP_KILLED) {
		if (logged == SECCOMP_RET_KILL_PROCESS)
			return "SECCOMP_RET_KILL_PROCESS";
		if (logged == SECCOMP_RET_KILL_THREAD)
			return "SECCOMP_RET_KILL_THREAD";
		return "SECCOMP_RET_KILL_PROCESS or SECCOMP_RET_KILL_THREAD";
	}
	if (seccomp->flags & KS_SECCOMP_SIGNALLED)
		return "SECCOMP_RET_TRAP";
	if (find_call(tree, "seccomp_do_user_notification"))
		return "SECCOMP_RET_USER_NOTIF";
	if (find_call(tree, "ptrace_notify"))
		return "SECCOMP_RET_TRACE";
	if (seccomp->result == -ENOSYS && logged != SECCOMP_RET_ERRNO)
		return "SECCOMP_RET_ERRNO (or SECCOMP_RET_TRACE, with no tracer)";
	return "SECCOMP_RET_ERRNO";
}

/* To be freed. The kernel does not say which of several filters gave the action. */
static char *origin_of(const struct ks_rec_seccomp *seccomp, const struct strings *installers,
		       bool inherited)
{
	char *names, *text;

	if (!installers->count)
		return xstrdup(seccomp->filters ? "that it had before tracing began" : "before tracing began");
	names = strings_join(installers, " or ");
	if (!seccomp->filters)
		text = xasprintf("in %s", names);
	else
		text = xasprintf("that %s installed%s", names,
				 inherited ? ", or of one from before tracing began" : "");
	free(names);
	return text;
}

void obstacles_add_seccomp(struct obstacles *obstacles, const struct ks_rec_seccomp *seccomp,
			   const struct tree *tree, const struct strings *installers)
{
	char *origin = origin_of(seccomp, installers, seccomp->filters > installers->count);
	char *call = seccomp_syscall(seccomp);

	if (seccomp->filters)
		obstacles_add(obstacles, OBSTACLE_SECCOMP, call,
			      "%s%s(2) got the action %s of a seccomp filter %s",
			      seccomp_is_32_bit(seccomp) ? "32-bit " : "", call, action_of(seccomp, tree),
			      origin);
	else
		obstacles_add(obstacles, OBSTACLE_SECCOMP, call,
			      "seccomp's strict mode, which was set %s, does not allow %s(2)", origin, call);
	free(call);
	free(origin);
}
