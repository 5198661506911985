// SPDX-License-Identifier: GPL-2.0
#include <linux/audit.h>
#include <seccomp.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "syscall.h"

static const struct abi {
	const char *prefix;
	bool is_32_bit;
} abis[] = {
	{ "__x64_sys_", false },
	{ "__arm64_sys_", false },
	{ "__ia32_sys_ia32_", true },
	{ "__ia32_sys_", true },
	{ "__ia32_compat_sys_ia32_", true },
	{ "__ia32_compat_sys_", true },
	{ "__arm64_compat_sys_aarch32_", true },
	{ "__arm64_compat_sys_", true },
};

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Each is from the call's manual page. Names are the kernel's. */
static const char *const *const purposes[] = {
	[PURPOSE_REQUEST] = NAMES("sendmsg", "sendmmsg", "sendto", "socketcall", "io_uring_enter", "io_submit"),
	[PURPOSE_LOOK] = NAMES("open", "openat", "openat2", "access", "faccessat", "faccessat2", "readlink",
			       "readlinkat", "getcwd", "getdents", "getdents64", "newstat", "newlstat",
			       "newfstat", "newfstatat", "stat64", "lstat64", "fstat64", "fstatat64", "statx",
			       "statfs", "fstatfs", "getxattr", "lgetxattr", "fgetxattr", "listxattr",
			       "llistxattr", "flistxattr", "lseek", "llseek", "pread64", "preadv", "fadvise64",
			       "fcntl", "fcntl64", "getuid", "geteuid", "getgid", "getegid", "getgroups",
			       "getppid", "getrusage", "sysinfo", "newuname", "getsockname", "getpeername",
			       "getsockopt", "prctl"),
	[PURPOSE_RECEIVE] = NAMES("read", "readv", "recvmsg", "recvmmsg", "recvfrom", "accept", "accept4",
				  "msgrcv", "mq_timedreceive", "getrandom"),
	[PURPOSE_SLEEP] = NAMES("poll", "ppoll", "select", "pselect6", "epoll_wait", "epoll_pwait",
				"epoll_pwait2", "nanosleep", "clock_nanosleep", "pause", "rt_sigtimedwait",
				"io_getevents", "io_pgetevents", "restart_syscall"),
	[PURPOSE_JOIN] = NAMES("wait4", "waitid", "waitpid", "rt_sigsuspend", "futex", "futex_time32",
			       "futex_waitv"),
	[PURPOSE_TIDY] = NAMES("close", "close_range", "dup", "dup2", "dup3", "unlink", "unlinkat", "rmdir",
			       "brk", "mmap", "mmap_pgoff", "munmap", "mremap", "mprotect", "madvise",
			       "rt_sigaction", "rt_sigprocmask", "sigaltstack", "kill", "tkill", "tgkill",
			       "getpid", "gettid", "sched_yield", "clock_gettime", "gettimeofday", "time"),
};

static const struct abi *abi_of(const char *function)
{
	for (size_t i = 0; function && *function == '_' && i < ARRAY_SIZE(abis); i++)
		if (!strncmp(function, abis[i].prefix, strlen(abis[i].prefix)))
			return &abis[i];
	return NULL;
}

const char *wrapped_syscall(const char *function)
{
	const struct abi *abi = abi_of(function);

	return abi ? function + strlen(abi->prefix) : NULL;
}

bool syscall_is_32_bit(const char *wrapper)
{
	const struct abi *abi = abi_of(wrapper);

	return abi && abi->is_32_bit;
}

const char *stack_syscall(const struct stack *stack)
{
	for (size_t i = 0; stack && i < stack->nr_frames; i++) {
		const char *function = stack->frames[i].function;

		if (wrapped_syscall(function))
			return wrapped_syscall(function);
		/* The wrapper of a call may have jumped to its body, and left no frame. */
		if (function && !strncmp(function, "__do_sys_", strlen("__do_sys_")))
			return function + strlen("__do_sys_");
	}
	return NULL;
}

char *seccomp_syscall(const struct ks_rec_seccomp *seccomp)
{
	if (seccomp->nr < 0)
		return xstrdup("syscall");
	return seccomp_syscall_resolve_num_arch(seccomp->arch, seccomp->nr) ?:
	       xasprintf("syscall_%d", seccomp->nr);
}

bool seccomp_is_32_bit(const struct ks_rec_seccomp *seccomp)
{
	return !(seccomp->arch & __AUDIT_ARCH_64BIT);
}

bool syscall_listens(const char *call)
{
	static const char *const parts[] = { "poll", "select", "recv", "connect", "getsockopt", "getevents",
					     "io_uring_enter" };

	for (size_t i = 0; call && i < ARRAY_SIZE(parts); i++)
		if (strstr(call, parts[i]))
			return true;
	return false;
}

enum purpose syscall_purpose(const char *call)
{
	for (enum purpose purpose = PURPOSE_REQUEST; call && purpose < ARRAY_SIZE(purposes); purpose++)
		for (const char *const *name = purposes[purpose]; *name; name++)
			if (**name == *call && !strcmp(*name, call))
				return purpose;
	return PURPOSE_ACT;
}
