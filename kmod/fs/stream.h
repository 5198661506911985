/* SPDX-License-Identifier: GPL-2.0 */
/* The one reader that consumes a channel's calls, as text or as records. */
#ifndef _KS_STREAM_H
#define _KS_STREAM_H

#include <linux/fs.h>
#include <linux/poll.h>

#include "channel/channel.h"
#include "name_cache.h"

struct ks_stream {
	struct ks_channel *channel;
	bool text;

	/* Under the channel's read_lock. */
	u32 serial;		/* in sent_to of each site and stack that the reader has got */
	u32 last_probe;		/* the id of a site that the reader has got, to save a look-up */
	struct ks_name_cache names;
	struct ks_buf out;
	/* With their stacks they can take hundreds of MiB, so they are added to @out as it is read. */
	bool owes_totals;
	struct ks_totals totals;
	size_t next_total;

	/*
	 * A copy to user space can fault, and wait for ever for a process that serves the page.
	 * The load of any module may wait for read_lock. So a reader moves @out to @taken, and
	 * copies that under a lock for which only the file's other readers wait.
	 */
	struct mutex copy_lock;	/* outside read_lock */
	struct ks_buf taken;
	size_t unread;		/* bytes at the end of @taken; also read without the lock */
};

/* These take the locks. */
int ks_stream_open(struct ks_stream *stream, struct ks_channel *channel, bool text);
void ks_stream_close(struct ks_stream *stream);
ssize_t ks_stream_read(struct ks_stream *stream, struct file *file, char __user *dst, size_t count);
__poll_t ks_stream_poll(struct ks_stream *stream, struct file *file, poll_table *table);
int ks_stream_finish_totals(struct ks_stream *stream);

/* To add answers to @out. The last three need read_lock. */
int ks_stream_lock(struct ks_stream *stream);
void ks_stream_unlock(struct ks_stream *stream);
int ks_stream_send_site(struct ks_stream *stream, struct ks_site *site);
int ks_stream_send_ids(struct ks_stream *stream, u32 probe, u32 stack);
int ks_stream_begin_totals(struct ks_stream *stream);

#endif /* _KS_STREAM_H */
