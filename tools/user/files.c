// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"
#include "lib/memory.h"
#include "lib/system.h"
#include "lib/util.h"
#include "stream/identity.h"

#define VDSO		"[vdso]"
#define LINK_SIZE	80

static uint64_t add_string(uint64_t hash, const char *string)
{
	do {
		hash = identity_add(hash, *string);
	} while (*string++);
	return hash;
}

static uint64_t ns_of(struct timespec time)
{
	return time.tv_sec * NS_PER_S + time.tv_nsec;
}

/* Not of the ctime, which also changes when a file is deleted. */
static uint64_t stamp_of(const struct stat *status)
{
	uint64_t hash = identity_add(identity_add(1, status->st_dev), status->st_ino);

	return identity_add(identity_add(hash, status->st_size), ns_of(status->st_mtim));
}

/* It leads to the very file for as long as the mapping lasts, even to a deleted one. */
static const char *link_to(pid_t pid, struct extent extent, char link[LINK_SIZE])
{
	snprintf(link, LINK_SIZE, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, extent.start,
		 extent.end);
	return link;
}

static bool link_names(const char *link, const char *path)
{
	char target[PATH_MAX];
	ssize_t length = readlink(link, target, sizeof(target));

	return length >= (ssize_t)strlen(path) && !strncmp(target, path, strlen(path));
}

/* A time in the future comes from another machine's clock, and says nothing. */
static bool is_since_mapping(struct timespec time, const struct mapped *mapped)
{
	return realtime_ns() - ns_of(time) < mapped->age_ns;
}

/* Returns 0 if no file can be shown to be the one that was mapped. */
static uint64_t find_stamp(const struct mapped *mapped)
{
	char link[LINK_SIZE];
	struct stat status;

	/* On overlayfs and btrfs, stat() gives another device than a mapping has. */
	if (!stat(link_to(mapped->pid, mapped->extent, link), &status) &&
	    (uint32_t)status.st_ino == (uint32_t)mapped->inode &&
	    (status.st_dev == mapped->device || link_names(link, mapped->path)) &&
	    !is_since_mapping(status.st_mtim, mapped))
		return stamp_of(&status);
	if (!stat(mapped->path, &status) && status.st_ino == mapped->inode &&
	    status.st_dev == mapped->device && !is_since_mapping(status.st_ctim, mapped))
		return stamp_of(&status);
	return 0;
}

static bool is_same(const struct file *file, int fd)
{
	char id[BUILD_ID_SIZE];
	struct stat status;

	if (!*file->build_id)
		return !fstat(fd, &status) && stamp_of(&status) == file->stamp;
	read_build_id(fd, id);
	return !strcmp(id, file->build_id);
}

static int open_if_same(const struct file *file, const char *path)
{
	int fd = open_regular(path);

	if (fd < 0 || is_same(file, fd))
		return fd;
	close(fd);
	return -1;
}

static int open_under_root(const struct file *file, pid_t pid)
{
	char *path = xasprintf("/proc/%d/root%s", pid, file->path);
	int fd = open_if_same(file, path);

	free(path);
	return fd;
}

static int open_through_process(const struct file *file, pid_t pid, struct extent extent)
{
	char link[LINK_SIZE];
	int fd = open_if_same(file, link_to(pid, extent, link));

	return fd >= 0 ? fd : open_under_root(file, pid);
}

/* A process that has exited may have left others in its container. */
static int open_in_any_namespace(const struct file *file)
{
	struct map seen = {};
	glob_t found = {};
	int fd = -1;

	glob("/proc/[0-9]*/ns/mnt", GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc && fd < 0; i++) {
		char *path = found.gl_pathv[i];
		struct stat status;

		if (!stat(path, &status) && !map_put(&seen, status.st_ino, path))
			fd = open_under_root(file, (pid_t)strtol(path + strlen("/proc/"), NULL, 10));
	}
	globfree(&found);
	map_free(&seen, NULL);
	return fd;
}

/* Every 64-bit process has the same one as this. Its section headers come last. */
static int open_vdso(void)
{
	const Elf64_Ehdr *header = (const void *)getauxval(AT_SYSINFO_EHDR);
	int fd = header ? memfd_create(VDSO, MFD_CLOEXEC) : -1;

	if (fd < 0 ||
	    write(fd, header, header->e_shoff + (size_t)header->e_shnum * header->e_shentsize) > 0)
		return fd;
	close(fd);
	return -1;
}

int file_open(struct file *file, pid_t pid, struct extent extent)
{
	int fd = file->held;

	file->held = -1;
	if (!strcmp(file->path, VDSO))
		return open_vdso();
	if (fd >= 0 && is_same(file, fd))
		return fd;
	if (fd >= 0)
		close(fd);

	fd = open_if_same(file, file->path);
	if (fd < 0)
		fd = open_through_process(file, pid, extent);
	if (fd < 0 && !file->searched) {
		file->searched = true;
		fd = open_in_any_namespace(file);
	}
	return fd;
}

/* A file that only its process can lead to must be opened before that exits. */
static void keep_in_reach(struct file *file, const struct mapped *mapped)
{
	int fd;

	if (file->binary || file->at_path || file->held >= 0)
		return;
	fd = open_if_same(file, file->path);
	file->at_path = fd >= 0;
	if (file->at_path)
		close(fd);
	else
		file->held = open_through_process(file, mapped->pid, mapped->extent);
}

struct file *files_get(struct files *files, const struct mapped *mapped)
{
	/* perf's names for what has no path start with two slashes. */
	bool has_path = mapped->path[0] == '/' && mapped->path[1] != '/';
	uint64_t stamp, key;
	struct file *file;

	if (!has_path && strcmp(mapped->path, VDSO) != 0)
		return NULL;
	stamp = has_path && !*mapped->build_id ? find_stamp(mapped) : 0;
	key = add_string(add_string(stamp, mapped->path), mapped->build_id);
	file = map_get(&files->by_key, key);
	if (!file) {
		file = xcalloc(1, sizeof(*file));
		*file = (struct file){ .path = xstrdup(mapped->path), .stamp = stamp, .held = -1 };
		memcpy(file->build_id, mapped->build_id, sizeof(file->build_id));
		map_put(&files->by_key, key, file);
	}
	if (has_path)
		keep_in_reach(file, mapped);
	file->users++;
	return file;
}

void file_put(struct file *file)
{
	if (!file || --file->users || file->held < 0)
		return;
	close(file->held);
	file->held = -1;
}

static struct binary *binary_of_build(const struct files *files, const char *build_id)
{
	for (size_t i = 0; *build_id && i < files->binaries.capacity; i++) {
		struct binary *binary = files->binaries.slots[i].value;

		if (binary && !strcmp(binary_build_id(binary), build_id))
			return binary;
	}
	return NULL;
}

struct binary *files_read(struct files *files, const struct file *file, int fd)
{
	struct binary *binary;
	struct stat status;
	uint64_t key;

	if (fd < 0 || fstat(fd, &status))
		return binary_of_build(files, file->build_id);
	key = identity_add(stamp_of(&status), ns_of(status.st_ctim));
	binary = map_get(&files->binaries, key);
	if (binary)
		return binary;

	binary = binary_read(fd);
	if (binary)
		map_put(&files->binaries, key, binary);
	/* libelf keeps some of the file in memory. */
	memory_charge(status.st_size);
	return binary;
}

static void free_file(void *value)
{
	struct file *file = value;

	if (file->held >= 0)
		close(file->held);
	free(file->path);
	free(file);
}

static void free_binary(void *binary)
{
	binary_free(binary);
}

void files_free(struct files *files)
{
	map_free(&files->by_key, free_file);
	map_free(&files->binaries, free_binary);
}
