/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * A link joins two trees by an object that one gave and the other took, such as a work item or
 * a bio. It is a node of the taker's, so each tree keeps its one writer.
 */
#ifndef _UAPI_KRETSTACK_LINK_H
#define _UAPI_KRETSTACK_LINK_H

#include "kretstack.h"

/* One address can be an object of several kinds at once. */
enum ks_link_kind {
	KS_LINK_NONE,		/* the step "watch" has begun the tree, which nobody gave anything */
	KS_LINK_WORK,
	KS_LINK_TIMER,
	KS_LINK_CALLBACK,	/* of an hrtimer or a tasklet */
	KS_LINK_THREAD,		/* a kernel thread that was woken */
	KS_LINK_TASK,		/* a new one */
	KS_LINK_RING,
	KS_LINK_BIO,
	KS_LINK_REQUEST,	/* by its first bio */
	KS_LINK_FILE,		/* its address_space */
	KS_LINK_PACKET,		/* the object is a hash of its addresses and ports */
	KS_LINK_SOCKET,
	KS_LINK_LOSS,		/* a socket that has received nothing since a packet was dropped */

	/* In these three the task and the node's stack are those of whoever did it. */
	KS_LINK_WAKE,		/* the tree's task was woken. In a failure's root it is the last time. */
	KS_LINK_MUTEX,		/* the root returns holding it; the subject is the task_struct */
	KS_LINK_RWSEM,		/* likewise */
	KS_NR_LINK_KINDS,
};

/* Indexed by enum ks_link_kind. */
#define KS_LINK_NAMES \
	"none", "work", "timer", "callback", "thread", "task", "ring", "bio", "request", "file", \
	"packet", "socket", "loss", "wake", "mutex", "rwsem"

#define KS_LINK_KIND_BITS	8

/*
 * A chain of hand-overs begins in a call with scope=root. The node has that call's probe, and
 * as the first node of a tree it has the id of that tree for its value.
 */
struct ks_rec_link {
	__u64 kinds;		/* of the last eight, with this one in the low byte */
	__u64 object;
	__u64 subject;		/* the socket of a packet that is in the chain, or 0 */
	__u64 call;		/* the id of that call */
	__u64 call_ns;		/* when it gave */
	__u64 from;		/* the id of the tree that gave last */
	__u64 from_ns;
	struct ks_rec_task task;	/* of that call */
};

static inline enum ks_link_kind ks_link_kind(const struct ks_rec_link *link)
{
	return (enum ks_link_kind)(__u8)link->kinds;
}

#endif /* _UAPI_KRETSTACK_LINK_H */
