// SPDX-License-Identifier: GPL-2.0
/* Failures of sockets. */
#include <arpa/inet.h>
#include <sys/socket.h>

#include "fails.h"

static long bind_loopback(int fd)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_port = htons(7000),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};

	return bind(fd, (struct sockaddr *)&address, sizeof(address));
}

FAILURE(bind_twice, "bind")
{
	must(bind_loopback(must(socket(AF_INET, SOCK_STREAM, 0))));
	return bind_loopback(must(socket(AF_INET, SOCK_STREAM, 0)));
}

FAILURE(receive_nothing, "recv")
{
	int fd = must(socket(AF_INET, SOCK_DGRAM, 0));
	char byte;

	must(bind_loopback(fd));
	return recv(fd, &byte, 1, MSG_DONTWAIT);
}
