// SPDX-License-Identifier: GPL-2.0
/* Who holds a mount or a device that is busy. The kernel only counts them, so /proc and /sys are searched. */
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "lib/system.h"
#include "mounts.h"

#define NAMED_MOST 6

struct search {
	mode_t type;			/* S_IFBLK or S_IFCHR; 0 for a mount */
	dev_t device;
	uint64_t mount;			/* its id */
	struct strings holders;
	struct map found;		/* the processes among them */
};

/* It asks no file system, as a busy one may be one that hangs. */
static bool holds(const struct search *search, int directory, const char *path)
{
	struct statx status;

	if (statx(directory, path, AT_STATX_DONT_SYNC | AT_NO_AUTOMOUNT, STATX_TYPE | STATX_MNT_ID, &status))
		return false;
	if (!search->type)
		return status.stx_mask & STATX_MNT_ID && status.stx_mnt_id == search->mount;
	return (status.stx_mode & S_IFMT) == search->type &&
	       makedev(status.stx_rdev_major, status.stx_rdev_minor) == search->device;
}

/* @name is one of a process's directories of links. */
static bool holds_any(const struct search *search, int process, const char *name)
{
	int fd = openat(process, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *links = fd < 0 ? NULL : fdopendir(fd);
	const struct dirent *link;
	bool found = false;

	if (!links)
		return false;
	while (!found && (link = readdir(links)))
		found = link->d_name[0] != '.' && holds(search, fd, link->d_name);
	closedir(links);
	return found;
}

/* How the process holds it, or NULL. */
static const char *grip_of(const struct search *search, int process, bool mappings)
{
	if (mappings)
		return holds_any(search, process, "map_files") ? "a mapped file" : NULL;
	if (holds(search, process, "cwd"))
		return "its working directory";
	if (holds(search, process, "root"))
		return "its root";
	if (holds(search, process, "exe"))
		return "its program";
	return holds_any(search, process, "fd") ? "an open file" : NULL;
}

static void add_process(struct search *search, const char *comm, uint32_t pid, const char *grip)
{
	if (!map_put(&search->found, pid, search))
		strings_take(&search->holders, xasprintf("process %s-%u (%s)", comm, pid, grip));
}

static void search_mounts_of(struct search *search, uint32_t pid)
{
	struct mounts mounts = mounts_read(pid);

	for (const struct mount *mount = mounts.items; mount < mounts.items + mounts.count; mount++) {
		char *text;

		if (search->type ? mount->device != search->device :
				   mount->parent != search->mount || mount->id == search->mount)
			continue;
		if (pid)
			text = xasprintf("the mount on \"%s\" in the namespace of process %u", mount->point, pid);
		else
			text = xasprintf("the mount on \"%s\"", mount->point);
		strings_take(&search->holders, text);
	}
	mounts_free(&mounts);
}

static void search_processes(struct search *search, bool mappings)
{
	struct map namespaces = {};
	struct stat namespace;
	glob_t processes;

	if (!stat("/proc/self/ns/mnt", &namespace))
		map_put(&namespaces, namespace.st_ino, search);
	glob("/proc/[1-9]*", GLOB_NOSORT, NULL, &processes);
	for (size_t i = 0; i < processes.gl_pathc; i++) {
		int process = open(processes.gl_pathv[i], O_PATH | O_CLOEXEC);
		uint32_t pid = strtoul(basename(processes.gl_pathv[i]), NULL, 10);
		const char *grip = process < 0 ? NULL : grip_of(search, process, mappings);
		char *path = xasprintf("%s/comm", processes.gl_pathv[i]), *comm = grip ? read_line(path) : NULL;

		if (comm)
			add_process(search, comm, pid, grip);
		/* Namespaces are mostly copies, so they are searched only for want of any other holder. */
		if (mappings && !search->holders.count && search->type != S_IFCHR &&
		    !fstatat(process, "ns/mnt", &namespace, 0) && !map_put(&namespaces, namespace.st_ino, search))
			search_mounts_of(search, pid);
		free(comm);
		free(path);
		if (process >= 0)
			close(process);
	}
	globfree(&processes);
	map_free(&namespaces, NULL);
}

static void search_swaps(struct search *search)
{
	FILE *file = fopen("/proc/swaps", "re");
	size_t capacity = 0;
	char *line = NULL;

	while (file && getline(&line, &capacity, file) > 0) {
		line[strcspn(line, " \t")] = '\0';
		if (*line == '/' && holds(search, AT_FDCWD, line))
			strings_take(&search->holders, xasprintf("swapping to \"%s\"", line));
	}
	free(line);
	if (file)
		fclose(file);
}

static void search_loops(struct search *search)
{
	glob_t loops;

	glob("/sys/block/loop*/loop/backing_file", 0, NULL, &loops);
	for (size_t i = 0; i < loops.gl_pathc; i++) {
		const char *name = loops.gl_pathv[i] + strlen("/sys/block/");
		char *file = read_line(loops.gl_pathv[i]);

		if (file && holds(search, AT_FDCWD, file))
			strings_take(&search->holders,
				     xasprintf("the device %.*s (on \"%s\")", (int)strcspn(name, "/"), name, file));
		free(file);
	}
	globfree(&loops);
}

/* The files of the block device that match @pattern, for globfree(). */
static glob_t device_files(const struct search *search, const char *pattern)
{
	char *path = xasprintf("/sys/dev/block/%u:%u/%s", major(search->device), minor(search->device), pattern);
	glob_t files;

	glob(path, 0, NULL, &files);
	free(path);
	return files;
}

static void search_all(struct search *search)
{
	if (search->type != S_IFCHR) {
		search_mounts_of(search, 0);
		search_swaps(search);
		search_loops(search);
	}
	search_processes(search, false);
	if (!search->holders.count)
		search_processes(search, true);
}

/* Those that are stacked on it, as by device mapper or md, and whatever holds its partitions. */
static void search_block_device(struct search *search)
{
	glob_t above = device_files(search, "holders/*"), partitions = device_files(search, "*/dev");
	dev_t whole = search->device;

	for (size_t i = 0; i < above.gl_pathc; i++)
		strings_take(&search->holders, xasprintf("the device %s", basename(above.gl_pathv[i])));
	search_all(search);
	for (size_t i = 0; i < partitions.gl_pathc && !search->holders.count; i++) {
		char *number = read_line(partitions.gl_pathv[i]), *end;
		unsigned int major = number ? strtoul(number, &end, 10) : 0;

		/* A link such as "device" leads to a device that is no partition. */
		if (number && *end == ':' && !strstr(partitions.gl_pathv[i], "/device/")) {
			search->device = makedev(major, strtoul(end + 1, NULL, 10));
			search_block_device(search);
		}
		free(number);
	}
	search->device = whole;
	globfree(&partitions);
	globfree(&above);
}

/* A shell that is in the mount passes that on to umount, and both may be gone by now. */
static void search_caller(struct search *search, const struct tree *tree, const struct node *call)
{
	const struct node *note = tree_note(tree, KS_NODE_CALLER, sizeof(struct ks_rec_caller));
	const struct ks_rec_caller *caller = note ? note->bytes : NULL;
	uint64_t mount;

	if (!caller || !clue_number(call, "mount", &mount))
		return;
	if (caller->cwd_mount == mount)
		add_process(search, tree->task.comm, tree->task.pid,
			    "the caller itself, by the working directory that it was started in");
	for (size_t fd = 0; fd < KS_NR_MOUNTS; fd++) {
		char *grip = xasprintf("the caller itself, by its descriptor %zu", fd);

		if (caller->file_mounts[fd] == mount)
			add_process(search, tree->task.comm, tree->task.pid, grip);
		free(grip);
	}
}

/* Gives the call that has the clues of what is busy, or NULL. */
static const struct node *choose_by_clues(struct search *search, const struct inquiry *inquiry)
{
	for (const struct node *call = inquiry->cause->origin; call; call = call->parent) {
		uint64_t number = 0;

		if (is_call_of(call, "path_umount") && clue_number(call, "mount_id", &search->mount))
			return call;
		if (clue_number(call, "block_device", &number))
			search->type = S_IFBLK;
		else if (clue_number(call, "character_device", &number))
			search->type = S_IFCHR;
		search->device = device_of(number);
		if (search->type)
			return call;
	}
	return NULL;
}

/* Any other path may mean something else to the caller than to the tool. */
static bool choose_by_path(struct search *search, const struct strings *paths)
{
	struct stat status;

	for (size_t i = 0; i < paths->count && !search->type; i++) {
		if (strncmp(paths->items[i], "/dev/", strlen("/dev/")) != 0 || stat(paths->items[i], &status) ||
		    !S_ISBLK(status.st_mode))
			continue;
		search->type = S_IFBLK;
		search->device = status.st_rdev;
	}
	return search->type;
}

/* To be freed. */
static char *device_name(const struct search *search)
{
	char *link = xasprintf("/sys/dev/%s/%u:%u", search->type == S_IFBLK ? "block" : "char",
			       major(search->device), minor(search->device));
	char *target = realpath(link, NULL), *name = xstrdup(basename(target ?: link));

	free(target);
	free(link);
	return name;
}

static void add_holders(struct obstacles *obstacles, struct search *search, const char *name)
{
	struct strings named = { search->holders.items, min_u64(search->holders.count, NAMED_MOST) };
	char *what = !name ? xstrdup("the mount") :
		     xasprintf(search->type ? "the device %s" : "the mount on \"%s\"", name);
	char *list = strings_join(&named, ", ");

	if (!named.count)
		obstacles_add(obstacles, OBSTACLE_HOLDER, name ?: "",
			      "no holder of %s was found just afterwards; it may have let go, or be in the kernel",
			      what);
	else if (named.count == search->holders.count)
		obstacles_add(obstacles, OBSTACLE_HOLDER, name ?: "", "%s is held by %s", what, list);
	else
		obstacles_add(obstacles, OBSTACLE_HOLDER, name ?: "", "%s is held by %s, and %zu more", what,
			      list, search->holders.count - named.count);
	free(list);
	free(what);
}

void obstacles_find_holders(struct obstacles *obstacles, const struct inquiry *inquiry)
{
	struct search search = {};
	const struct node *call = choose_by_clues(&search, inquiry);
	char *name;

	if (!call && !choose_by_path(&search, inquiry->paths))
		return;
	if (search.type) {
		/* An ioctl is made through a descriptor of the device, which is no reason for it to fail. */
		map_put(&search.found, inquiry->cause->tree->task.pid, &search);
		name = device_name(&search);
	} else {
		search_caller(&search, inquiry->cause->tree, call);
		name = mount_path(inquiry, call);
	}
	if (search.type == S_IFBLK)
		search_block_device(&search);
	else
		search_all(&search);

	add_holders(obstacles, &search, name);
	free(name);
	strings_free(&search.holders);
	map_free(&search.found, NULL);
}
