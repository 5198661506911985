// SPDX-License-Identifier: GPL-2.0
/* What became of a socket's packets, and what set its error. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "answer/failures/sense.h"
#include "obstacle/grounds.h"
#include "remote.h"

#define REASON_PREFIX "SKB_DROP_REASON_"

static const char *const droppers[] = {
	"kfree_skb", "__kfree_skb", "dev_kfree_skb", "__dev_kfree_skb", "sk_skb_reason_drop", "tcp_drop_reason",
	NULL,
};
static const char *const repliers[] = { "icmp_ndo_send", "nf_send_", NULL };
static const char *const reporters[] = { "tcp_done_with_error", "sock_queue_err_skb", NULL };

int32_t socket_errno(const struct sighting *error)
{
	uint64_t number;

	return clue_number(error->spot.node, "error", &number) && number <= KS_MAX_ERRNO ? (int32_t)number : 0;
}

/* The whole name of its last argument, or "". */
static const char *reason_of(const struct node *drop)
{
	unsigned int last = drop->probe->nr_args - 1;

	if (!drop->probe->nr_args)
		return "";
	return enumerator_name(probe_parameter(drop->probe, last), drop->probe->args[last],
			       call_argument(drop, last)) ?: "";
}

static bool runs_in(const struct node *node, const char *part_of_name)
{
	struct stack *stack = node_logical_stack(node);
	bool found = false;

	for (size_t i = 0; i < stack->nr_frames; i++)
		found |= strstr(stack->frames[i].function ?: "", part_of_name) != NULL;
	stack_free(stack);
	return found;
}

static bool is_listener(const struct node *node)
{
	return is_call_of(node, "tcp_conn_request");
}

/* The kernel's own test lets one more wait than the backlog says. */
static bool has_no_room(const struct node *listener)
{
	uint64_t waiting, backlog;

	return clue_number(listener, "waiting", &waiting) && clue_number(listener, "backlog", &backlog) &&
	       waiting > backlog;
}

/* The kernel also drops what it has used, what it has had already, and what a closed socket leaves. */
static bool is_loss(const struct sighting *drop)
{
	const struct node *node = drop->spot.node, *root = tree_root(drop->spot.tree);
	const char *reason = reason_of(node);

	if (is_listener(node))
		return has_no_room(node);
	if (strstr(reason, "CONSUMED") || strstr(reason, "QUEUE_PURGE") ||
	    syscall_purpose(wrapped_syscall(root->probe->function)) == PURPOSE_TIDY)
		return false;
	/* A raw socket has had its copy of an echo reply by then. */
	if (strstr(reason, "NO_SOCKET") && (runs_in(node, "icmp_rcv") || runs_in(node, "icmpv6_rcv")))
		return false;
	return !runs_in(node, "tcp_rcv_") && !runs_in(node, "tcp_data_queue");
}

struct sighting *unanswered_drop(const struct sightings *sightings, uint64_t socket, uint64_t time_ns)
{
	struct sighting *last = NULL;
	uint64_t answered_ns = 0;

	for_each_sighting(sighting, sightings) {
		if (!socket || sighting->link->subject != socket || sighting_time(sighting) > time_ns)
			continue;
		if (sighting->role == ROLE_DELIVERY || sighting->role == ROLE_SOCKET_END)
			answered_ns = answered_ns > sighting_time(sighting) ? answered_ns : sighting_time(sighting);
		else if (sighting->role == ROLE_DROP && (!last || sighting_time(sighting) > sighting_time(last)) &&
			 is_loss(sighting))
			last = sighting;
	}
	return last && sighting_time(last) > answered_ns ? last : NULL;
}

bool is_answered_later(const struct sightings *sightings, const struct sighting *drop)
{
	const struct sighting *next = NULL;

	for_each_sighting(other, sightings)
		if ((other->role == ROLE_DELIVERY || other->role == ROLE_SOCKET_END) &&
		    other->link->subject == drop->link->subject && sighting_time(other) > sighting_time(drop) &&
		    (!next || sighting_time(other) < sighting_time(next)))
			next = other;
	return next && next->role == ROLE_DELIVERY;
}

/* A hook for output has its device before the packet does. */
static void name_device(struct remote *remote, const struct node *node)
{
	for (; node; node = node->parent)
		if (remote_name_device(remote, node, "device") || remote_name_device(remote, node, "in") ||
		    remote_name_device(remote, node, "out"))
			return;
}

static void describe_drop(struct remote *remote, const struct node *drop)
{
	const char *reason = reason_of(drop);

	if (!strncmp(reason, REASON_PREFIX, strlen(REASON_PREFIX)) && !strstr(reason, "NOT_SPECIFIED"))
		snprintf(remote->passage.reason, sizeof(remote->passage.reason), "%s",
			 reason + strlen(REASON_PREFIX));
	name_device(remote, drop);
}

/* The last call before @node whose result its caller can have tested, or NULL. */
static const struct node *last_result_before(const struct node *node)
{
	const struct node *last = NULL;

	for (const struct node *child = node->parent ? node_first_child(node->parent) : node; child != node;
	     child = node_next_sibling(child))
		if (node_is_callee(child) && node_value(child).form != KS_FORM_NONE)
			last = child;
	return last;
}

void remote_at_drop(struct sighting *drop, struct remote *remote)
{
	const struct node *failed = last_result_before(above_helpers(drop->spot.node, droppers));

	remote->joint.kinds = drop->link->kinds;
	remote->passage.kind = PASSAGE_DROP;
	describe_drop(remote, drop->spot.node);
	if (is_listener(drop->spot.node)) {
		strcpy(remote->passage.reason, "the accept queue is full");
		remote->spot = (struct spot){ tree_hold(drop->spot.tree), drop->spot.node };
		return;
	}
	if (!failed || !node_has_errno(failed)) {
		remote_at_caller(remote, drop->spot, droppers);
		return;
	}
	remote_at_failure(remote, drop->spot.tree, failed);
	/* nf_hook_slow() only carries a hook's verdict out. */
	if (failed->probe->ret != KS_TYPE_VERDICT)
		remote->passage.dropper = failed->parent;
}

/* The reset or ICMP error that this host has sent for one of the socket's packets, since its last error. */
static struct sighting *find_refusal(const struct sightings *sightings, const struct sighting *error,
				     enum role role)
{
	struct sighting *last = NULL;

	for_each_sighting(sighting, sightings) {
		bool counts = sighting->role == role || sighting->role == ROLE_SOCKET_END ||
			      (sighting->role == ROLE_SOCKET_ERROR && sighting->spot.tree != error->spot.tree);

		if (counts && sighting->link->subject == error->link->subject &&
		    sighting_time(sighting) < sighting_time(error) &&
		    (!last || sighting_time(sighting) > sighting_time(last)))
			last = sighting;
	}
	return last && last->role == role ? last : NULL;
}

static void remote_at_refusal(const struct sightings *sightings, struct sighting *refusal, struct remote *remote)
{
	remote->joint.kinds = refusal->link->kinds;
	remote->passage.kind = PASSAGE_REFUSAL;
	remote_at_caller(remote, refusal->spot, repliers);
	name_device(remote, refusal->spot.node);
	for_each_sighting(drop, sightings) {
		if (drop->role == ROLE_DROP && drop->spot.tree == refusal->spot.tree &&
		    drop->spot.node >= node_end(refusal->spot.node) && drop->link->subject == refusal->link->subject) {
			describe_drop(remote, drop->spot.node);
			drop->used = true;
			return;
		}
	}
}

void remote_at_socket_error(const struct sightings *sightings, struct sighting *error, struct remote *remote)
{
	const struct node *node = error->spot.node;
	/* A compiler may inline tcp_reset(), and nothing else that takes a segment in sets an error. */
	bool by_reset = runs_in(node, "tcp_reset") || runs_in(node, "tcp_rcv_");
	bool by_timer = !by_reset && runs_in(node, "_timer");
	bool timed_out = by_timer && socket_errno(error) == ETIMEDOUT;
	struct sighting *cause;

	error->used = true;
	/* A timer can give the errno of an ICMP message that came while the socket was busy. */
	if (timed_out)
		cause = unanswered_drop(sightings, error->link->subject, sighting_time(error));
	else
		cause = find_refusal(sightings, error, by_reset ? ROLE_RESET : ROLE_ICMP);

	if (cause && timed_out) {
		cause->used = true;
		remote_at_drop(cause, remote);
	} else if (cause) {
		remote_at_refusal(sightings, cause, remote);
	} else {
		remote_at_caller(remote, error->spot, reporters);
		name_device(remote, node);
	}
	if (by_reset)
		remote->joint.back = cause ? "a reset, then the socket's error" :
					     "a reset from the peer, then the socket's error";
	else if (by_timer)
		remote->joint.back = "a timer, then the socket's error";
	else if (cause || runs_in(node, "icmp"))
		remote->joint.back = "an ICMP message, then the socket's error";
	else
		remote->joint.back = "the socket's error";
}

/* Whether the socket is what @reader works on. */
static bool is_about(const struct node *reader, uint64_t socket)
{
	for_each_child(child, reader)
		if (call_has_argument(child, socket))
			return true;
	for (; reader; reader = reader->parent)
		if (call_has_argument(reader, socket))
			return true;
	return false;
}

/*
 * The last sighting of a role that is about the socket that the origin works on, and not about an earlier one
 * at that address. Processes share sockets, so an error may come of another's packet.
 */
static struct sighting *last_about(const struct question *question, enum role role)
{
	const struct node *reader = question->cause->origin;
	struct sighting *last = NULL;

	for_each_sighting(sighting, question->sightings)
		if (((sighting->role == role &&
		      (role == ROLE_SOCKET_ERROR || sighting->link->task.pid == question->own->task.pid)) ||
		     sighting->role == ROLE_SOCKET_END) && sighting->link->subject &&
		    sighting_time(sighting) < reader->return_ns &&
		    (!last || sighting_time(sighting) > sighting_time(last)) &&
		    is_about(reader, sighting->link->subject))
			last = sighting;
	return last && last->role == role ? last : NULL;
}

bool remote_of_socket(const struct question *question, struct remote *remote)
{
	const struct node *reader = question->cause->origin;
	struct sighting *sighting = last_about(question, ROLE_SOCKET_ERROR);

	/* The errno is stored without its sign, so the code shows no more than that it comes from memory. */
	if (sighting && socket_errno(sighting) == question->error && !question->cause->proved) {
		remote_at_socket_error(question->sightings, sighting, remote);
		return true;
	}
	/* What a signal has ended is told as an ending. */
	if ((question->error != EAGAIN && question->error != ETIMEDOUT && question->error != EINPROGRESS) ||
	    node_duration(tree_root(question->own)) < LONG_WAIT_NS)
		return false;
	sighting = last_about(question, ROLE_DROP);
	sighting = sighting ? unanswered_drop(question->sightings, sighting->link->subject, reader->return_ns) : NULL;
	if (sighting)
		remote_at_drop(sighting, remote);
	return sighting;
}
