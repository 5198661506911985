// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <sys/fsuid.h>
#include <unistd.h>

#include "invoker.h"
#include "parse.h"

static bool files_are_limited;

static bool read_id(const char *variable, id_t *id)
{
	const char *text = getenv(variable);
	uint64_t number;

	if (!text || !parse_number(text, 0, UINT32_MAX - 1, &number))
		return false;
	*id = number;
	return true;
}

bool invoker_find(uid_t *uid, gid_t *gid)
{
	return !geteuid() && read_id("SUDO_UID", uid) && read_id("SUDO_GID", gid);
}

void invoker_limit_files(void)
{
	files_are_limited = true;
}

void invoker_enter(void)
{
	int error = errno;
	uid_t uid;
	gid_t gid;

	if (files_are_limited && invoker_find(&uid, &gid)) {
		setfsgid(gid);
		setfsuid(uid);
	}
	errno = error;
}

void invoker_leave(void)
{
	if (!files_are_limited)
		return;
	setfsuid(geteuid());
	setfsgid(getegid());
}
