/* SPDX-License-Identifier: GPL-2.0 */
/* Turns records into events. It trusts nothing in them, prints nothing and does no I/O. */
#ifndef KRETSTACK_STREAM_DECODER_H
#define KRETSTACK_STREAM_DECODER_H

#include <sys/types.h>

#include "drops.h"

/* The longest name that a stack or a probe may have: a path. */
#define DECODER_NAME_MAX 4096

/* All zeroes is a decoder at the start of a stream. */
struct decoder {
	bool has_hello;
	struct drops *drops;		/* if set, it sheds stacks and trees when memory is short */
	bool has_shed_stacks;
	size_t nr_frames;		/* of the stacks that have an id */
	struct names names;		/* of the stacks' frames */
	struct map probes;		/* by id */
	struct map stacks;		/* by id */
	struct probe *checked;		/* the last probe of id 0, valid until the next */
	struct stack *unlisted;		/* the last stack of id 0 */
	struct map trees;		/* those whose root has not come yet, by its id */
	struct map shed_trees;		/* likewise, but their nodes are not kept */
	struct tree *last_tree;
	struct ks_rec_channel channel;	/* the last, at today's size */
	char error[160];
};

/*
 * Decodes the record at @bytes, which must be aligned to 8 and stay there while
 * @event is in use. Returns the record's size, 0 if @size does not hold all of
 * it yet, or -1 with the reason in decoder->error. Does not set event->host.
 */
ssize_t decoder_next(struct decoder *decoder, const void *bytes, size_t size,
		     struct event *event);

void decode_task(struct task *task, const struct ks_rec_task *rec);

/* Frees every probe and stack, and leaves the decoder at the start of a stream. */
void decoder_free(struct decoder *decoder);

#endif
