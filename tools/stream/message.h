/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel logged, or put in an extended ACK or a mount's log, inside a tree. */
#ifndef KRETSTACK_STREAM_MESSAGE_H
#define KRETSTACK_STREAM_MESSAGE_H

#include "lib/util.h"
#include "tree.h"

/* The text of a KS_NODE_MESSAGE, with no newline at its end. Escape it, and free() it. */
char *node_message(const struct node *node);

/* Adds the messages from anywhere below @node, in order, with continued lines joined. */
void node_messages(const struct node *node, struct strings *messages);

#endif
