// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "habits.h"

/* The kernel's own. With all but one it restarts a system call, or tries the next handler. */
#define ERESTARTSYS	512
#define EPROBE_DEFER	517
#define ENOPARAM	519

bool failure_passes_module(const struct failure *failure)
{
	for (const struct node *node = failure->cause.origin; node; node = node->parent)
		if (node->probe->module && node_failed(node))
			return true;
	return false;
}

/* To these the errno is an answer: not a link, not supported here, or nothing yet. */
static bool is_question(const struct failure *failure)
{
	static const struct {
		const char *call;
		int32_t error;
	} questions[] = {
		{ "readlink", EINVAL }, { "readlinkat", EINVAL }, { "prctl", EINVAL },
		{ "arch_prctl", EINVAL }, { "copy_file_range", EXDEV }, { "copy_file_range", EINVAL },
		{ "futex", EAGAIN }, { "futex", ETIMEDOUT }, { "read", EAGAIN }, { "lseek", ENXIO },
		{ "close", EBADF }, { "fcntl", EBADF },
	};
	const char *call = syscall_name(failure->cause.failed->probe);

	for (size_t i = 0; call && i < ARRAY_SIZE(questions); i++)
		if (questions[i].error == failure_errno(failure) && !strcmp(questions[i].call, call))
			return true;
	return false;
}

static bool has_path(const struct failure *failure)
{
	const struct probe *root = tree_root(failure->tree)->probe;

	for (size_t i = 0; i < failure->names.count; i++)
		if (strchr(failure->names.items[i], '/'))
			return true;
	for (unsigned int i = 0; i < root->nr_args; i++)
		if (ks_type_is_string(root->args[i]))
			return true;
	return false;
}

static bool is_in_one_of(const struct failure *failure, const char *const *calls, size_t count)
{
	const char *call = syscall_name(tree_root(failure->tree)->probe);

	for (size_t i = 0; call && i < count; i++)
		if (!strcmp(calls[i], call))
			return true;
	return false;
}

/* If one of these succeeds, the program has got what it asked for, whatever failed on the way. */
static bool is_in_fetch(const struct failure *failure)
{
	static const char *const calls[] = {
		"access", "execve", "execveat", "mmap", "newfstatat", "open", "openat", "pread64",
		"read", "readv", "statx",
	};

	return is_in_one_of(failure, calls, ARRAY_SIZE(calls));
}

bool failure_is_routine(const struct failure *failure)
{
	int32_t error = failure_errno(failure);

	if (is_question(failure))
		return true;
	/* The kernel logs nothing for what programs expect. */
	if (failure->messages.count && (!failure->hidden || failure_passes_module(failure)))
		return false;
	if (failure->hidden && is_in_fetch(failure))
		return true;
	switch (error) {
	case ENOENT:
	case ENOTDIR:
		return failure->hidden || has_path(failure);
	case ECHILD:
	case EINTR:
	case ENODATA:
	case ENOTTY:
	case ESPIPE:
	case EINPROGRESS:
		return true;
	case EPERM:		/* as when the kernel asks for a capability that it can do without */
	case EAGAIN:
	case EOPNOTSUPP:
		return failure->hidden;
	default:
		return error >= ERESTARTSYS && error <= ENOPARAM && error != EPROBE_DEFER;
	}
}

bool failure_is_from_libc(const struct failure *failure)
{
	static const char *const parts[] = { "/locale", "/gconv/", ".so", "/nscd/", "/selinux" };

	for (size_t i = 0; failure->names.count && i < ARRAY_SIZE(parts); i++)
		if (strstr(failure->names.items[0], parts[i]))
			return true;
	return false;
}

bool failure_is_in_request(const struct failure *failure)
{
	static const char *const calls[] = {
		"sendmsg", "sendmmsg", "sendto", "io_uring_enter", "io_submit",
	};

	return is_in_one_of(failure, calls, ARRAY_SIZE(calls));
}
