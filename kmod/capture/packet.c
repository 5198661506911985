// SPDX-License-Identifier: GPL-2.0
/* The address comes from a setting, so nothing is read but through ks_peek(). */

#include <linux/icmp.h>
#include <linux/icmpv6.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <linux/jhash.h>
#include <net/ip.h>
#include <net/sock.h>

#include "packet.h"
#include "peek.h"

/* Ports, or the head of an ICMP message. */
#define TRANSPORT_BYTES	8

#define peek_member(dst, base, type, member) \
	(!ks_peek(dst, (base) + offsetof(type, member), sizeof_field(type, member)))

struct end {
	struct in6_addr address;
	u16 port;
	u16 protocol;
};

/* Gives the length of the IP header at @at, or 0 unless a transport's header follows it. */
static size_t read_addresses(struct end ends[2], unsigned long at, unsigned long end)
{
	union {
		struct iphdr v4;
		struct ipv6hdr v6;
	} header = {};

	if (at >= end || ks_peek(&header, at, min_t(size_t, end - at, sizeof(header))))
		return 0;
	if (header.v4.version == 6) {
		ends[0] = (struct end){ header.v6.saddr, 0, header.v6.nexthdr };
		ends[1] = (struct end){ header.v6.daddr };
		return sizeof(header.v6);
	}
	if (header.v4.version != 4 || header.v4.frag_off & htons(IP_OFFSET))
		return 0;
	ends[0] = (struct end){ .address.s6_addr32[0] = header.v4.saddr, .protocol = header.v4.protocol };
	ends[1] = (struct end){ .address.s6_addr32[0] = header.v4.daddr };
	return header.v4.ihl * 4;
}

static bool is_echo(u8 protocol, u8 type)
{
	if (protocol == IPPROTO_ICMP)
		return type == ICMP_ECHO || type == ICMP_ECHOREPLY;
	return protocol == IPPROTO_ICMPV6 && (type == ICMPV6_ECHO_REQUEST || type == ICMPV6_ECHO_REPLY);
}

static bool is_error(u8 protocol, u8 type)
{
	if (protocol == IPPROTO_ICMP)
		return type == ICMP_DEST_UNREACH || type == ICMP_TIME_EXCEEDED || type == ICMP_PARAMETERPROB;
	return protocol == IPPROTO_ICMPV6 && !(type & ICMPV6_INFOMSG_MASK);
}

static u64 hash_of(const struct end *from, const struct end *to)
{
	u32 first = jhash2((const u32 *)from, sizeof(*from) / sizeof(u32), 0);

	return (u64)first << 32 | jhash2((const u32 *)to, sizeof(*to) / sizeof(u32), first);
}

/* Gives false for what has neither ports nor the id of an echo. */
static bool read_flow(struct ks_packet *packet, unsigned long at, unsigned long end)
{
	u16 words[TRANSPORT_BYTES / sizeof(u16)];
	struct end ends[2];
	u8 protocol, type;

	for (;;) {
		size_t length = read_addresses(ends, at, end);

		at += length + TRANSPORT_BYTES;
		if (!length || at > end || ks_peek(words, at - TRANSPORT_BYTES, TRANSPORT_BYTES))
			return false;
		protocol = ends[0].protocol;
		type = *(u8 *)words;
		if (packet->is_error || !is_error(protocol, type))
			break;
		packet->is_error = true;
	}

	ends[1].protocol = protocol;
	if (is_echo(protocol, type)) {
		ends[0].port = words[2];
		ends[1].port = words[2];
	} else if (protocol == IPPROTO_TCP || protocol == IPPROTO_UDP || protocol == IPPROTO_SCTP) {
		ends[0].port = words[0];
		ends[1].port = words[1];
	} else {
		return false;
	}
	packet->flow = hash_of(&ends[0], &ends[1]);
	packet->reverse = hash_of(&ends[1], &ends[0]);
	return true;
}

/* Gives false unless @skb is an IP packet with a flow, whose headers are in its first part. */
bool ks_packet_read(struct ks_packet *packet, unsigned long skb)
{
	sk_buff_data_t tail;
	unsigned long head;
	u16 network;

	*packet = (struct ks_packet){};
	return peek_member(&network, skb, struct sk_buff, network_header) && network &&
	       peek_member(&head, skb, struct sk_buff, head) &&
	       peek_member(&tail, skb, struct sk_buff, tail) &&
	       read_flow(packet, head + network, head + tail) &&
	       peek_member(&packet->sock, skb, struct sk_buff, sk);
}

/* The kernel sends its resets and ICMP errors from sockets of its own, which have no file. */
bool ks_packet_is_of_program(const struct ks_packet *packet)
{
	unsigned long socket, file;
	u8 state;

	return !packet->is_error && packet->sock &&
	       peek_member(&state, packet->sock, struct sock_common, skc_state) &&
	       state != TCP_TIME_WAIT && state != TCP_NEW_SYN_RECV &&
	       peek_member(&socket, packet->sock, struct sock, sk_socket) && socket &&
	       peek_member(&file, socket, struct socket, file) && file;
}
