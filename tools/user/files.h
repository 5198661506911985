/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files that processes have mapped as code. A path is only a hint: it may be of
 * another mount namespace, or lead to a newer file by now. So a file counts as found only
 * if it has the build id, or else the inode and times, of the one that was mapped.
 */
#ifndef KRETSTACK_USER_FILES_H
#define KRETSTACK_USER_FILES_H

#include <sys/types.h>

#include "lib/map.h"
#include "binary.h"

/* What the kernel says of a mapping. */
struct mapped {
	pid_t pid;
	struct extent extent;
	uint64_t offset;
	const char *path;
	char build_id[BUILD_ID_SIZE];	/* if it is "", the rest tells which file it is */
	dev_t device;
	ino_t inode;
	uint64_t age_ns;		/* how long ago it was made, or seen in /proc */
};

struct file {
	char *path;
	char build_id[BUILD_ID_SIZE];
	uint64_t stamp;			/* without a build id, a hash of its inode and times */
	struct binary *binary;	/* NULL until a stack needs it */
	unsigned int users;		/* mappings */
	int held;			/* open while it has users, if @path does not lead to it */
	bool at_path;
	bool searched;			/* in all mount namespaces */
};

/* All zeroes is an empty table. It owns its files and their programs until it is freed. */
struct files {
	struct map by_key;
	struct map binaries;		/* by the stamp of the file that each was read from */
};

/* The file of a mapping, with one more user; or NULL for memory that is no file's. */
struct file *files_get(struct files *files, const struct mapped *mapped);
/* @file may be NULL. */
void file_put(struct file *file);

/* Opens @file, which process @pid has or had at @extent. Returns -1 if it is out of reach. */
int file_open(struct file *file, pid_t pid, struct extent extent);

/* The program in @file, or NULL. @fd is from file_open(); without it, the same build will do. */
struct binary *files_read(struct files *files, const struct file *file, int fd);

void files_free(struct files *files);

#endif
