// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "layout.h"
#include "lib/invoker.h"
#include "lib/system.h"
#include "lib/util.h"
#include "outfile.h"

#define PRIVATE_MODE	0600
#define OPEN_FLAGS	(O_WRONLY | O_CLOEXEC | O_CREAT | O_NOCTTY)

static bool is_recording(const char *path)
{
	char magic[sizeof(RECORDING_MAGIC) - 1];
	int fd = open_regular(path);
	bool found;

	if (fd < 0)
		return false;
	found = read(fd, magic, sizeof(magic)) == sizeof(magic) &&
		!memcmp(magic, RECORDING_MAGIC, sizeof(magic));
	close(fd);
	return found;
}

static int refuse_overwriting(const struct outfile *file)
{
	fail("%s is a recording, and the output would overwrite it; give -o another name",
	     file->path);
	return 1;
}

/* Whatever the caller still writes must not reach the recording. */
static void disconnect(const struct outfile *file)
{
	int error = errno, null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	dup3(null, file->fd, O_CLOEXEC);
	close(null);
	errno = error;
}

int outfile_open(struct outfile *file, const char *path, bool for_recording)
{
	*file = (struct outfile){ .path = path, .for_recording = for_recording };
	if (!for_recording && is_recording(path))
		return refuse_overwriting(file);

	invoker_enter();
	file->fd = open(path, OPEN_FLAGS | O_EXCL, PRIVATE_MODE);
	file->created = file->fd >= 0;
	if (file->fd < 0 && errno == EEXIST)
		file->fd = open(path, OPEN_FLAGS, PRIVATE_MODE);
	invoker_leave();
	return file->fd < 0 ? -1 : 0;
}

/* The file itself is renamed, so that a symbolic link leads to the new recording. */
static int set_aside(const struct outfile *file)
{
	char *path = realpath(file->path, NULL);
	char *old = xasprintf("%s.old", path ?: file->path);
	bool kept = path && !rename(path, old);

	if (kept)
		note("the recording that was in %s is now %s", file->path, old);
	else
		fail("cannot keep the recording %s as %s: %m; give another name", file->path, old);
	free(path);
	free(old);
	return !kept;
}

/* What was opened may have been renamed since, by us or by a user who wants to keep it. */
static int open_afresh(const struct outfile *file)
{
	int fd = open(file->path, OPEN_FLAGS | O_TRUNC, PRIVATE_MODE);

	return fd < 0 || dup3(fd, file->fd, O_CLOEXEC) < 0 ? -1 : close(fd);
}

/* Some file systems have no owners or modes, and that must not cost the user the trace. */
static void make_private(const struct outfile *file)
{
	struct stat status;
	uid_t uid;
	gid_t gid;

	if (fchmod(file->fd, PRIVATE_MODE) || fstat(file->fd, &status) ||
	    status.st_mode & 0044)
		warning("%s cannot be made private, so others may read it", file->path);
	else if (invoker_find(&uid, &gid) && status.st_uid != uid && fchown(file->fd, uid, gid))
		warning("%s cannot be given to user %u: %m", file->path, uid);
}

int outfile_begin(const struct outfile *file)
{
	struct stat status;
	int ret = 0;

	if (fstat(file->fd, &status) || !S_ISREG(status.st_mode))
		return 0;

	/* Look again: this run or another may have begun a recording there while we armed. */
	invoker_enter();
	if (is_recording(file->path))
		ret = file->for_recording ? set_aside(file) : refuse_overwriting(file);
	if (!ret)
		ret = open_afresh(file);
	if (ret)
		disconnect(file);
	else
		make_private(file);
	invoker_leave();
	return ret;
}

void outfile_abandon(const struct outfile *file)
{
	struct stat status;

	if (file->created && !stat(file->path, &status) && !status.st_size)
		unlink(file->path);
}
