/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A packet is cloned, split and freed all the time, and a reply is another packet. So it goes by
 * its flow: its protocol, addresses and ports. Inside the guard.
 */
#ifndef _KS_PACKET_H
#define _KS_PACKET_H

#include <linux/types.h>

struct ks_packet {
	u64 flow;		/* a hash */
	u64 reverse;		/* that of the packets which it answers */
	unsigned long sock;	/* its sk, or 0 */
	bool is_error;		/* an ICMP error, which has the flow of the packet that it quotes */
};

bool ks_packet_read(struct ks_packet *packet, unsigned long skb);
bool ks_packet_is_of_program(const struct ks_packet *packet);

#endif /* _KS_PACKET_H */
