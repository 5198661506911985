/* SPDX-License-Identifier: GPL-2.0 */
/* The one reader that consumes a channel's calls, as text or as records. */
#ifndef _KS_STREAM_H
#define _KS_STREAM_H

#include <linux/fs.h>
#include <linux/poll.h>

#include "channel/channel.h"
#include "name_cache.h"

/* Under the channel's read_lock. */
struct ks_stream {
	struct ks_channel *channel;
	bool text;
	u32 serial;		/* in sent_to of each site and stack that the reader has got */
	u32 last_probe;		/* the id of a site that the reader has got, to save a look-up */
	struct ks_name_cache names;
	struct ks_buf out;
	size_t pos;		/* how much of @out has been read */
};

/* These take the lock. */
int ks_stream_open(struct ks_stream *stream, struct ks_channel *channel, bool text);
void ks_stream_close(struct ks_stream *stream);
ssize_t ks_stream_read(struct ks_stream *stream, struct file *file, char __user *dst, size_t count);
__poll_t ks_stream_poll(struct ks_stream *stream, struct file *file, poll_table *table);

/* To add answers to @out. The last two need the lock. */
int ks_stream_lock(struct ks_stream *stream);
void ks_stream_unlock(struct ks_stream *stream);
int ks_stream_send_site(struct ks_stream *stream, struct ks_site *site);
int ks_stream_send_ids(struct ks_stream *stream, u32 probe, u32 stack);

#endif /* _KS_STREAM_H */
