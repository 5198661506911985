// SPDX-License-Identifier: GPL-2.0
/* Bad requests about open files and mounts. */
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/openat2.h>
#include <signal.h>
#include <stdint.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "fails.h"

FAILURE(duplicate_over_limit, "fcntl")
{
	set_limit(RLIMIT_NOFILE, 64);
	return fcntl(0, F_DUPFD, 100);
}

FAILURE(seal_after_sealing, "fcntl")
{
	return fcntl(must(memfd_create("sealed", 0)), F_ADD_SEALS, F_SEAL_GROW);
}

FAILURE(lock_read_only, "fcntl")
{
	struct flock lock = { .l_type = F_WRLCK };

	return fcntl(open_file(O_RDONLY), F_SETLK, &lock);
}

FAILURE(lease_while_writing, "fcntl")
{
	open_file(O_WRONLY);
	return fcntl(open_file(O_RDONLY), F_SETLEASE, F_RDLCK);
}

FAILURE(truncate_read_only, "ftruncate")
{
	return ftruncate(open_file(O_RDONLY), 0);
}

FAILURE(truncate_over_limit, "ftruncate")
{
	signal(SIGXFSZ, SIG_IGN);
	set_limit(RLIMIT_FSIZE, 1 << 20);
	return ftruncate(open_file(O_RDWR), 3 << 20);
}

FAILURE(eventfd_full, "write")
{
	int fd = must(eventfd(10, EFD_NONBLOCK));
	uint64_t count = UINT64_MAX - 5;

	return write(fd, &count, sizeof(count));
}

FAILURE(openat2_needless_mode, "openat2")
{
	struct open_how how = { .flags = O_RDONLY, .mode = 0644 };

	return syscall(SYS_openat2, AT_FDCWD, ".", &how, sizeof(how));
}

FAILURE(xattr_on_fifo, "setxattr")
{
	return setxattr("fifo", "user.note", "x", 1, 0);
}

FAILURE(clone_across_mounts, "ioctl")
{
	return ioctl(open_file(O_RDWR), FICLONE, must(memfd_create("other", 0)));
}

FAILURE(umount_expire_and_force, "umount2")
{
	return umount2("dir", MNT_EXPIRE | MNT_FORCE);
}

FAILURE(share_plain_directory, "mount")
{
	return mount(NULL, "dir", NULL, MS_SHARED, NULL);
}
