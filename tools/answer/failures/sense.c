// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include "sense.h"

/* The kernel's own. It restarts a system call with the first few, or tries the next handler. */
#define ERESTARTSYS		512
#define ERESTART_RESTARTBLOCK	516
#define ENOPARAM		519

int32_t failure_errno(const struct failure *failure)
{
	bool restarts = failure->error >= ERESTARTSYS && failure->error <= ERESTART_RESTARTBLOCK;

	return restarts ? EINTR : failure->error;
}

bool errno_ends_wait(int32_t error)
{
	return error == EAGAIN || error == ETIMEDOUT || error == EINPROGRESS || error == EINTR ||
	       (error >= ERESTARTSYS && error <= ERESTART_RESTARTBLOCK);
}

static bool may_wait(const struct failure *failure)
{
	enum purpose purpose = failure_purpose(failure);

	return purpose == PURPOSE_RECEIVE || purpose == PURPOSE_SLEEP || purpose == PURPOSE_JOIN;
}

enum sense failure_sense(const struct failure *failure)
{
	switch (failure_errno(failure)) {
	case ECHILD:
	case EINPROGRESS:
	case EINTR:
	case ENODATA:
	case ENOPARAM:
	case ENOSYS:
	case ENOTTY:
	case ESPIPE:
		return SENSE_REPLY;
	case EINVAL:
		/* It is no link. */
		return strncmp(failure->call, "readlink", strlen("readlink")) ? SENSE_OTHER : SENSE_REPLY;
	case ETIMEDOUT:
		return may_wait(failure) ? SENSE_REPLY : SENSE_OTHER;
	case EAGAIN:
		return may_wait(failure) ? SENSE_REPLY : SENSE_REFUSAL;
	case ENOENT:
	case ENOTDIR:
		return failure->names.count ? SENSE_ABSENT : SENSE_OTHER;
	case EACCES:
	case EBUSY:
	case EDQUOT:
	case EFBIG:
	case EIO:
	case EMFILE:
	case ENFILE:
	case ENOMEM:
	case ENOSPC:
	case EPERM:
	case EROFS:
		return SENSE_REFUSAL;
	default:
		return failure->form == FAILED_CALL ? SENSE_OTHER : SENSE_REFUSAL;
	}
}

const struct node *failure_probe(const struct failure *failure)
{
	const struct node *node = failure->cause.failed;

	/* really_probe() returns the errno without its sign, so the outermost failure is one of its callees. */
	while (node && strcmp(node->probe->function, "really_probe") != 0)
		node = node == failure->cause.failed ? node->parent : NULL;
	return node;
}

static bool passes_module(const struct failure *failure)
{
	for (const struct node *node = failure->cause.origin; node; node = node->parent)
		if (node->probe->module && node_failed(node))
			return true;
	return failure->error == EPROBE_DEFER && failure_probe(failure);
}

/* The kernel asks itself for entries, capabilities, locks and features that it can do without. */
static bool is_inner_reply(const struct failure *failure)
{
	int32_t error = failure->error;

	return error == ENOENT || error == ENOTDIR || error == EPERM || error == EAGAIN ||
	       error == EOPNOTSUPP || failure_sense(failure) == SENSE_REPLY;
}

/* As when the kernel reads a module's file. What a file system swallows there has not kept the data away. */
static bool is_in_good_read(const struct failure *failure)
{
	for (const struct node *node = failure->cause.failed; node; node = node->parent)
		if (!strcmp(node->probe->function, "__kernel_read"))
			return !node_failed(node);
	return false;
}

bool failure_is_notable(const struct failure *failure)
{
	/* If any other call succeeds, the program has got what it asked for. */
	bool acts = failure_purpose(failure) <= PURPOSE_REQUEST && strcmp(failure->call, "execve") != 0;

	if (failure->is_moot || failure->form == FAILED_LATER || (failure->hidden && is_in_good_read(failure)))
		return false;
	if (failure->form == FAILED_UNBOUND)
		return true;
	/* A filter or a route has decided so, and it was no accident of timing. */
	if (failure->form == FAILED_DROP)
		return node_has_errno(failure->cause.origin);
	if (failure->messages.count)
		return !failure->hidden || acts || passes_module(failure);
	return failure->hidden && acts && passes_module(failure) && !is_inner_reply(failure);
}

bool failure_is_routine(const struct failure *failure)
{
	enum sense sense = failure_sense(failure);

	if (failure->suspect || failure_is_notable(failure))
		return false;
	return failure->hidden || sense == SENSE_REPLY || sense == SENSE_ABSENT;
}
