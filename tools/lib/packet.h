/* SPDX-License-Identifier: GPL-2.0 */
/* Messages of a known size on a Unix socket, with descriptors. All return 0 or -1. */
#ifndef KRETSTACK_LIB_PACKET_H
#define KRETSTACK_LIB_PACKET_H

#include <stddef.h>
#include <sys/socket.h>

#define PACKET_MAX_FDS 8

int packet_send(int socket, const void *bytes, size_t size, const int *fds, size_t nr_fds);

/* The places in @fds for which no descriptor came are -1. */
int packet_receive(int socket, void *bytes, size_t size, int *fds, size_t nr_fds);

int packet_peer(int socket, struct ucred *peer);

#endif
