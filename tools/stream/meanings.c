// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <linux/netlink.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>

#include "meanings.h"

#define ENDPOINT_SIZE (INET6_ADDRSTRLEN + sizeof("[]:65535"))

enum sock_part {
	SOCK_FAMILY,
	SOCK_LOCAL_PORT,
	SOCK_PEER_PORT,
	SOCK_LOCAL,
	SOCK_PEER,
	SOCK_LOCAL6,
	SOCK_PEER6,
};

static const char *endpoint(int family, const void *address, uint16_t port, char *buffer)
{
	char text[INET6_ADDRSTRLEN];

	inet_ntop(family, address, text, sizeof(text));
	snprintf(buffer, ENDPOINT_SIZE, family == AF_INET6 ? "[%s]:%u" : "%s:%u", text, port);
	return buffer;
}

bool describe_sockaddr(const char *bytes, size_t length, struct datum *result)
{
	union {
		sa_family_t family;
		struct sockaddr_in in;
		struct sockaddr_in6 in6;
		struct sockaddr_nl nl;
		struct sockaddr_un un;
		char with_nul[sizeof(struct sockaddr_un) + 1];
	} address = {};
	const char *path = address.with_nul + offsetof(struct sockaddr_un, sun_path);
	char text[ENDPOINT_SIZE];

	if (length > sizeof(address.un))
		return false;
	memcpy(&address, bytes, length);
	if (address.family == AF_INET)
		datum_printf(result, "%s", endpoint(AF_INET, &address.in.sin_addr,
						    ntohs(address.in.sin_port), text));
	else if (address.family == AF_INET6)
		datum_printf(result, "%s", endpoint(AF_INET6, &address.in6.sin6_addr,
						    ntohs(address.in6.sin6_port), text));
	else if (address.family == AF_NETLINK)
		datum_printf(result, "netlink:%u", address.nl.nl_pid);
	else if (address.family == AF_UNIX)
		datum_printf(result, "unix:%s%s", *path ? "" : "@", path + !*path);
	else
		return false;
	return true;
}

/* Returns NULL if the parts lack the address. */
static const char *sock_endpoint(const struct datum *parts, size_t count, bool peer, char *buffer)
{
	uint16_t port = parts[SOCK_LOCAL_PORT + peer].number.bits;
	uint32_t address = htonl(parts[SOCK_LOCAL + peer].number.bits);
	const struct datum *address6 = &parts[SOCK_LOCAL6 + peer];

	if (parts[SOCK_FAMILY].number.bits == AF_INET)
		return endpoint(AF_INET, &address, port, buffer);
	if (parts[SOCK_FAMILY].number.bits == AF_INET6 && count > SOCK_PEER6 &&
	    address6->saved.length == sizeof(struct in6_addr))
		return endpoint(AF_INET6, address6->saved.bytes, port, buffer);
	return NULL;
}

static bool describe_sock(const struct datum *parts, size_t count, struct datum *result)
{
	char local[ENDPOINT_SIZE], peer[ENDPOINT_SIZE];

	if (count <= SOCK_PEER || !sock_endpoint(parts, count, false, local) ||
	    !sock_endpoint(parts, count, true, peer))
		return false;
	if (parts[SOCK_PEER_PORT].number.bits)
		datum_printf(result, "%s->%s", local, peer);
	else
		datum_printf(result, "%s", local);
	return true;
}

#define SKC(member) "->__sk_common.skc_" member

const struct meaning meanings[] = {
	{ .type = "filename", .parts = { "->name" } },
	{ .type = "dentry", .parts = { "->d_name.name" } },
	{ .type = "file", .parts = { "->f_path.dentry->d_name.name" } },
	{ .type = "path", .parts = { "->dentry->d_name.name" }, .only_const = true },
	{ .type = "net_device", .parts = { "->name" } },
	{ .type = "device", .parts = { "->kobj.name" } },
	{ .type = "task_struct", .parts = { "->comm" } },
	{ .type = "sockaddr", .parts = { "" }, .fetch_type = "sockaddr" },
	{ .type = "sockaddr_storage", .parts = { "" }, .fetch_type = "sockaddr" },
	{ .type = "sockaddr_unsized", .parts = { "" }, .fetch_type = "sockaddr" },
	{ .type = "sock", .describe = describe_sock,
	  .parts = { SKC("family"), SKC("num"), SKC("dport"), SKC("rcv_saddr"), SKC("daddr"),
		     SKC("v6_rcv_saddr.in6_u.u6_addr8"), SKC("v6_daddr.in6_u.u6_addr8") } },
};

const struct meaning *meaning_find(const char *type, size_t length)
{
	for (size_t i = 0; i < NR_MEANINGS; i++)
		if (*meanings[i].type == *type && !strncmp(meanings[i].type, type, length) &&
		    !meanings[i].type[length])
			return &meanings[i];
	return NULL;
}
