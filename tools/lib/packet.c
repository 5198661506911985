// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "packet.h"

union control {
	struct cmsghdr header;
	char room[CMSG_SPACE(PACKET_MAX_FDS * sizeof(int))];
};

int packet_send(int socket, const void *bytes, size_t size, const int *fds, size_t nr_fds)
{
	union control control = { .room = {} };
	struct iovec part = { (void *)bytes, size };
	struct msghdr message = { .msg_iov = &part, .msg_iovlen = 1 };

	if (nr_fds) {
		control.header.cmsg_len = CMSG_LEN(nr_fds * sizeof(*fds));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), fds, nr_fds * sizeof(*fds));
		message.msg_control = &control;
		message.msg_controllen = CMSG_SPACE(nr_fds * sizeof(*fds));
	}
	return sendmsg(socket, &message, MSG_NOSIGNAL) == (ssize_t)size ? 0 : -1;
}

int packet_receive(int socket, void *bytes, size_t size, int *fds, size_t nr_fds)
{
	union control control;
	struct iovec part = { bytes, size };
	struct msghdr message = { .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control,
				  .msg_controllen = CMSG_LEN(nr_fds * sizeof(*fds)) };
	const struct cmsghdr *header;

	for (size_t i = 0; i < nr_fds; i++)
		fds[i] = -1;
	if (recvmsg(socket, &message, MSG_CMSG_CLOEXEC) != (ssize_t)size)
		return -1;
	header = CMSG_FIRSTHDR(&message);
	if (nr_fds && header && header->cmsg_type == SCM_RIGHTS)
		memcpy(fds, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
	return 0;
}

int packet_peer(int socket, struct ucred *peer)
{
	return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, peer, &(socklen_t){ sizeof(*peer) });
}
