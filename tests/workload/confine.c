// SPDX-License-Identifier: GPL-2.0
/*
 * confine errno|kill|kill-thread|trap NUMBER COMMAND...
 * confine landlock COMMAND...
 *
 * Runs COMMAND under a seccomp filter that gives that action for the system call NUMBER, with
 * EPERM as the errno; or under a Landlock ruleset that allows no directory to be made.
 */
#include <err.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static unsigned int action_of(const char *name)
{
	if (!strcmp(name, "errno"))
		return SECCOMP_RET_ERRNO | EPERM;
	if (!strcmp(name, "kill"))
		return SECCOMP_RET_KILL_PROCESS;
	if (!strcmp(name, "kill-thread"))
		return SECCOMP_RET_KILL_THREAD;
	if (!strcmp(name, "trap"))
		return SECCOMP_RET_TRAP;
	errx(125, "no action '%s'", name);
}

static long filter(unsigned int action, unsigned int number)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, action),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { sizeof(code) / sizeof(*code), code };

	return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

static long forbid_directories(void)
{
	struct landlock_ruleset_attr attributes = { .handled_access_fs = LANDLOCK_ACCESS_FS_MAKE_DIR };
	long ruleset = syscall(SYS_landlock_create_ruleset, &attributes, sizeof(attributes), 0);

	return ruleset < 0 ? ruleset : syscall(SYS_landlock_restrict_self, ruleset, 0);
}

int main(int argc, char **argv)
{
	int first = argc > 1 && !strcmp(argv[1], "landlock") ? 2 : 3;

	if (argc <= first)
		errx(125, "usage: confine ACTION NUMBER COMMAND... | confine landlock COMMAND...");
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    (first == 2 ? forbid_directories() : filter(action_of(argv[1]), strtoul(argv[2], NULL, 10))))
		err(125, "cannot confine");
	execvp(argv[first], argv + first);
	err(127, "%s", argv[first]);
}
