// SPDX-License-Identifier: GPL-2.0
/* Finds a mount's path, the flag of a mount that has refused a call, and the mount that is full. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "mounts.h"

#define MINOR_BITS 20

/* The kernel's own flags, of a mount and of a file system. */
enum { MNT_NODEV = 2 };
enum { SB_I_NODEV = 4 };

dev_t device_of(uint64_t kernel_number)
{
	return makedev(kernel_number >> MINOR_BITS, kernel_number & ((1 << MINOR_BITS) - 1));
}

/* "36 35 98:0 /root /mnt rw ..." */
static bool parse_mount(char *line, struct mount *mount)
{
	unsigned int major;

	mount->id = strtoull(line, &line, 10);
	mount->parent = strtoull(line, &line, 10);
	major = strtoul(line, &line, 10);
	if (*line != ':')
		return false;
	mount->device = makedev(major, strtoul(line + 1, &line, 10));
	line = *line ? strchr(line + 1, ' ') : NULL;
	if (line)
		mount->point = xstrndup(line + 1, strcspn(line + 1, " "));
	return line;
}

struct mounts mounts_read(uint32_t pid)
{
	char *path = pid ? xasprintf("/proc/%u/mountinfo", pid) : xstrdup("/proc/self/mountinfo");
	FILE *file = fopen(path, "re");
	struct mounts mounts = {};
	size_t capacity = 0;
	struct mount mount;
	char *line = NULL;

	while (file && getline(&line, &capacity, file) > 0) {
		if (!parse_mount(line, &mount))
			continue;
		mounts.items = xgrow(mounts.items, mounts.count, sizeof(mount));
		mounts.items[mounts.count++] = mount;
	}
	if (file)
		fclose(file);
	free(line);
	free(path);
	return mounts;
}

void mounts_free(struct mounts *mounts)
{
	for (size_t i = 0; i < mounts->count; i++)
		free(mounts->items[i].point);
	free(mounts->items);
}

char *mount_path(const struct inquiry *inquiry, const struct node *call)
{
	struct mounts mounts = mounts_read(0);
	char *name = clue_string(call, "mount_point"), *path = NULL;
	uint64_t id = 0, device = 0;

	/* An id is given again once its mount has gone. */
	if (clue_number(call, "mount_id", &id) && clue_number(call, "sb_dev", &device))
		for (size_t i = 0; i < mounts.count && !path; i++)
			if (mounts.items[i].id == id && mounts.items[i].device == device_of(device))
				path = xstrdup(mounts.items[i].point);
	/* It is in another namespace, or has gone. */
	if (!path && name)
		path = path_up_to(inquiry, name);
	free(name);
	mounts_free(&mounts);
	return path;
}

static void add_flag(struct obstacles *obstacles, const struct inquiry *inquiry, const struct node *call,
		     const char *flag, const char *meaning)
{
	char *path = mount_path(inquiry, call), *type = clue_string(call, "sb_type");

	if (path)
		obstacles_add(obstacles, OBSTACLE_MOUNT, flag, "the %s mount on \"%s\" %s", type ?: "file's",
			      path, meaning);
	else
		obstacles_add(obstacles, OBSTACLE_MOUNT, flag, "the path is on a %s mount that %s",
			      type ?: "file system's", meaning);
	free(type);
	free(path);
}

/* open(O_CREAT) asks early, and makes the errno anew when it finds that it has to write. */
static void find_read_only(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct tree *tree = grounds->inquiry->cause->tree;
	const struct node *check = NULL, *open = grounds_find(grounds, "may_open");
	uint64_t flags = 0;

	for (const struct node *node = tree->nodes; node < node_end(tree->nodes); node++)
		if (is_call_of(node, "mnt_want_write") && node_value(node).outcome == EROFS)
			check = node;
	if (!check && open && clue_number(open, "sb_flags", &flags) && flags & MS_RDONLY)
		check = open;
	if (check && clue_number(check, "sb_flags", &flags))
		add_flag(obstacles, grounds->inquiry, check, "ro",
			 flags & MS_RDONLY ? "is of a file system that is read-only (ro)" :
					     "is read-only (ro), though its file system is not");
	else if (clue_number(grounds->inquiry->cause->origin, "sb_flags", &flags) && flags & MS_RDONLY)
		obstacles_add(obstacles, OBSTACLE_MOUNT, "ro", "the file system is read-only (ro)");
}

/* may_open() makes that errno itself for a device only if it is to be run, or is not allowed there. */
static void find_no_devices(struct obstacles *obstacles, const struct inquiry *inquiry)
{
	const struct node *open = inquiry->cause->origin;
	uint64_t mode, flags;

	if (!is_call_of(open, "may_open") || !clue_number(open, "mode", &mode) || !(S_ISCHR(mode) || S_ISBLK(mode)))
		return;
	if (clue_number(open, "mount_flags", &flags) && flags & MNT_NODEV)
		add_flag(obstacles, inquiry, open, "nodev", "allows no devices (nodev)");
	else if (clue_number(open, "sb_iflags", &flags) && flags & SB_I_NODEV)
		add_flag(obstacles, inquiry, open, "nodev",
			 "allows no devices, whatever its flags, as none that is made in a user namespace does");
}

void find_mount_flag(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct node *noexec = grounds_find(grounds, "path_noexec");
	const struct inquiry *inquiry = grounds->inquiry;

	if (inquiry->error == EROFS)
		find_read_only(obstacles, grounds);
	else if (noexec && node_value(noexec).bits)
		add_flag(obstacles, inquiry, noexec, "noexec", "allows no programs (noexec)");
	else if (inquiry->error == EACCES)
		find_no_devices(obstacles, inquiry);
}

/* The call that has the clues of the mount that was being written to; or NULL. */
static const struct node *find_writer(const struct grounds *grounds)
{
	const struct node *origin = grounds->inquiry->cause->origin, *root = grounds->inquiry->cause->tree->nodes;
	const struct node *file = grounds_find(grounds, "vfs_write") ?: grounds_find(grounds, "vfs_fallocate");
	uint64_t mode;

	if (file)
		return clue_number(file, "mode", &mode) && S_ISREG(mode) ? file : NULL;
	/* The first is the caller's own. A later one can be that of a layer under overlayfs. */
	for (const struct node *node = root; node < origin; node++)
		if (is_call_of(node, "mnt_want_write") && !node_failed(node))
			return node;
	return NULL;
}

void find_full_mount(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct inquiry *inquiry = grounds->inquiry;
	const struct node *writer = find_writer(grounds);
	char *type, *name, *path, *file;

	if ((inquiry->error != ENOSPC && inquiry->error != EDQUOT) || !writer ||
	    inquiry->root != tree_root(inquiry->cause->tree))
		return;
	type = clue_string(writer, "sb_type");
	name = clue_string(writer, "name");
	path = mount_path(inquiry, writer);
	file = name ? xasprintf("the file \"%s\"", name) : xstrdup("the path");
	if (type && path)
		obstacles_add(obstacles, OBSTACLE_SPACE, path, "%s is on the %s mount on \"%s\"", file, type, path);
	else if (type)
		obstacles_add(obstacles, OBSTACLE_SPACE, name ?: "", "%s is on a %s mount", file, type);
	free(file);
	free(path);
	free(name);
	free(type);
}
