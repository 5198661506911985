// SPDX-License-Identifier: GPL-2.0
/* Bad options, addresses and states of sockets. */
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>

#include "fails.h"

static long set_option(int fd, int level, int option, int value)
{
	return setsockopt(fd, level, option, &value, sizeof(value));
}

FAILURE(tcp_small_segment, "setsockopt")
{
	return set_option(must(socket(AF_INET, SOCK_STREAM, 0)), IPPROTO_TCP, TCP_MAXSEG, 10);
}

FAILURE(ip_large_ttl, "setsockopt")
{
	return set_option(must(socket(AF_INET, SOCK_DGRAM, 0)), IPPROTO_IP, IP_TTL, 300);
}

FAILURE(timeout_microseconds, "setsockopt")
{
	struct timeval timeout = { .tv_usec = 2000000 };

	return setsockopt(must(socket(AF_INET, SOCK_DGRAM, 0)), SOL_SOCKET, SO_RCVTIMEO, &timeout,
			  sizeof(timeout));
}

FAILURE(force_send_buffer, "setsockopt")
{
	become_nobody();
	return set_option(must(socket(AF_INET, SOCK_DGRAM, 0)), SOL_SOCKET, SO_SNDBUFFORCE, PAGE);
}

FAILURE(v6only_after_bind, "setsockopt")
{
	struct sockaddr_in6 address = { .sin6_family = AF_INET6, .sin6_port = htons(7001) };
	int fd = must(socket(AF_INET6, SOCK_STREAM, 0));

	must(bind(fd, (struct sockaddr *)&address, sizeof(address)));
	return set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 1);
}

FAILURE(bind_low_port, "bind")
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons(80) };

	become_nobody();
	return bind(must(socket(AF_INET, SOCK_STREAM, 0)), (struct sockaddr *)&address,
		    sizeof(address));
}

FAILURE(listen_unbound, "listen")
{
	return listen(must(socket(AF_UNIX, SOCK_STREAM, 0)), 1);
}

FAILURE(connect_to_file, "connect")
{
	struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = "file" };

	open_file(O_RDONLY);
	return connect(must(socket(AF_UNIX, SOCK_STREAM, 0)), (struct sockaddr *)&address,
		       sizeof(address));
}
