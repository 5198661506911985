/* SPDX-License-Identifier: GPL-2.0 */
/* A descriptor that gives records, with what has been read of it and not yet decoded. */
#ifndef KRETSTACK_STREAM_CHANNEL_H
#define KRETSTACK_STREAM_CHANNEL_H

#include "decoder.h"
#include "lib/util.h"

#define DEBUGFS_DIR "/sys/kernel/debug/kretstack"

struct channel {
	const char *path;
	int fd;
	struct decoder decoder;
	struct withholder *withholder;	/* edits each record first; or NULL */
	struct drops drops;
	struct ks_rec_hello hello;
	char *backlog;
	size_t head;			/* the next record */
	size_t tail;
	size_t capacity;
};

/* Reads the hello too. Returns 0, a negative errno if open() failed, or 1 after reporting. */
int channel_open(struct channel *channel, const char *path, int flags);
void channel_close(struct channel *channel);

/* Reads what there is, without waiting. Returns the bytes read, or -1. */
ssize_t channel_fill(struct channel *channel);

/* Decodes from the backlog. Returns 1, 0 if it has no whole record, or -1. */
int channel_next(struct channel *channel, struct event *event);

/* The same for answers and dumps, which are all there to be read: 0 is their end. */
int channel_answer(struct channel *channel, struct event *event);

/* Sends one command. Returns 0, or -1 with the module's answer in @refusal. */
int channel_try(struct channel *channel, const char *command, struct refusal *refusal);

/* Sends one command. Returns 0, or -1 after reporting why it was refused. */
PRINTF_LIKE(2, 3) int channel_send(struct channel *channel, const char *format, ...);

#endif
