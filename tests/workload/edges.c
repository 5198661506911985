// SPDX-License-Identifier: GPL-2.0
/*
 * edges FILE
 *
 * Three times over, has a child fail to open a file, waits for FILE with
 * edge-triggered epoll and drains it. It hangs if an edge is missing.
 */
#include <err.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };
	int file = argc == 2 ? open(argv[1], O_RDONLY | O_NONBLOCK) : -1;
	int epoll = epoll_create1(0);
	char text[4096];
	ssize_t len;

	if (file < 0 || epoll_ctl(epoll, EPOLL_CTL_ADD, file, &event))
		err(2, "usage: edges FILE");

	for (int round = 0; round < 3; round++) {
		if (!fork())
			_exit(open("/no/such/file", O_RDONLY) >= 0);
		if (wait(NULL) < 0 || epoll_wait(epoll, &event, 1, -1) != 1)
			err(1, "round %d", round);
		while ((len = read(file, text, sizeof(text))) > 0)
			if (write(STDOUT_FILENO, text, len) != len)
				err(1, "write");
	}
	return 0;
}
