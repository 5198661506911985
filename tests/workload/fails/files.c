// SPDX-License-Identifier: GPL-2.0
/* Failures of files, pipes and what watches them. */
#include <fcntl.h>
#include <linux/mount.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fails.h"

FAILURE(fallocate_offset, "fallocate")
{
	return fallocate(open_file(O_RDWR), 0, -1, PAGE);
}

FAILURE(fallocate_length, "fallocate")
{
	return fallocate(open_file(O_RDWR), 0, 0, 0);
}

/* A million harmless failures come first, and every hundredth has a path of its own. */
FAILURE(flood, "fallocate")
{
	char path[32];

	for (int i = 0; i < 1000000; i++) {
		if (i % 100) {
			dup(-1);
			continue;
		}
		snprintf(path, sizeof(path), "absent-%d", i);
		if (!access(path, F_OK))
			break;
	}
	return fail_fallocate_length();
}

FAILURE(direct_write, "write")
{
	static char data[PAGE] __attribute__((aligned(PAGE)));

	return write(open_file(O_WRONLY | O_DIRECT), data, 100);
}

FAILURE(inotify_watches, "inotify_add_watch")
{
	int fd = must(inotify_init());

	must(inotify_add_watch(fd, ".", IN_CREATE));
	return inotify_add_watch(fd, "..", IN_CREATE);
}

FAILURE(fsconfig_unknown, "fsconfig")
{
	long context = must(syscall(SYS_fsopen, "tmpfs", 0));

	return syscall(SYS_fsconfig, context, FSCONFIG_SET_STRING, "bogus", "1", 0);
}

FAILURE(epoll_file, "epoll_ctl")
{
	struct epoll_event event = { .events = EPOLLIN };

	return epoll_ctl(must(epoll_create1(0)), EPOLL_CTL_ADD, open_file(O_RDONLY), &event);
}

FAILURE(epoll_loop, "epoll_ctl")
{
	struct epoll_event event = { .events = EPOLLIN };
	int first = must(epoll_create1(0));
	int second = must(epoll_create1(0));

	must(epoll_ctl(first, EPOLL_CTL_ADD, second, &event));
	return epoll_ctl(second, EPOLL_CTL_ADD, first, &event);
}

/* The limit, fs.pipe-max-size, is 1 MiB. */
FAILURE(pipe_size, "fcntl")
{
	int ends[2];

	must(pipe(ends));
	become_nobody();
	return fcntl(ends[0], F_SETPIPE_SZ, 4 << 20);
}
