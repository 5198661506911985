/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The objects that trees have handed over, each with where it came from. It may forget the
 * oldest, which loses a link. It never gives a wrong one. Any context, with no lock.
 */
#ifndef _KS_LINKS_H
#define _KS_LINKS_H

#include <uapi/kretstack_link.h>

#define KS_LINK_SET_BITS	10
#define KS_LINK_WAYS		4

/* Kinds that never reach a reader. */
#define KS_LINK_ASLEEP	KS_NR_LINK_KINDS	/* a task that sleeps in a tree */
#define KS_LINK_OPEN	(KS_NR_LINK_KINDS + 1)	/* by its id, a call that has given and is open */

struct ks_ticket {
	struct ks_rec_link link;
	u32 probe;		/* these two are for its node */
	u32 stack;
	pid_t host_pid;		/* of the link's task */
};

struct ks_link_slot {
	u32 sequence;		/* odd while it is written */
	struct ks_ticket ticket;
};

struct ks_links {
	bool has_packets;	/* until then no packet need be looked at */
	/* Apart from the slots, as most searches find nothing. 0 is no key. */
	u64 keys[1 << KS_LINK_SET_BITS][KS_LINK_WAYS] ____cacheline_aligned;
	struct ks_link_slot slots[1 << KS_LINK_SET_BITS][KS_LINK_WAYS];
};

void ks_links_clear(struct ks_links *links);
void ks_links_put(struct ks_links *links, const struct ks_ticket *ticket);
bool ks_links_get(const struct ks_links *links, unsigned int kind, u64 object, struct ks_ticket *ticket);
bool ks_links_remove(struct ks_links *links, unsigned int kind, u64 object);

#endif /* _KS_LINKS_H */
