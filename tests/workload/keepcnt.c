// SPDX-License-Identifier: GPL-2.0
/* keepcnt N: sets TCP_KEEPCNT, which takes 1 to 127, on a new socket. */
#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/socket.h>

int main(int argc, char **argv)
{
	int fd = socket(AF_INET, SOCK_STREAM, 0), count;

	if (argc != 2)
		errx(2, "usage: keepcnt N");
	count = (int)strtol(argv[1], NULL, 10);
	if (fd < 0 || setsockopt(fd, IPPROTO_TCP, TCP_KEEPCNT, &count, sizeof(count)))
		err(1, "TCP_KEEPCNT");
	return 0;
}
