// SPDX-License-Identifier: GPL-2.0

#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>

#include "print.h"
#include "records.h"
#include "stream.h"

/* The most that one read takes from the ring. */
#define FILL_MAX	SZ_256K
/* Past this, a writer that never reads gets no more answers. */
#define UNREAD_MAX	SZ_64M
/* Up to this, totals are those of the moment of their dump. */
#define TOTALS_AT_ONCE	SZ_4M

/* Handlers only compare the pointer, so the old one needs no grace period. */
static void set_reader(struct ks_channel *channel, struct pid *process)
{
	struct pid *old = channel->sink.reader;

	WRITE_ONCE(channel->sink.reader, get_pid(process));
	put_pid(old);
}

int ks_stream_open(struct ks_stream *stream, struct ks_channel *channel, bool text)
{
	int ret;

	*stream = (struct ks_stream){ .channel = channel, .text = text };
	mutex_init(&stream->copy_lock);
	ret = text ? 0 : ks_record_hello(&stream->out);
	if (ret)
		return ret;

	mutex_lock(&channel->read_lock);
	if (channel->has_stream) {
		ks_buf_free(&stream->out);
		ret = -EBUSY;
	} else {
		channel->has_stream = true;
		stream->serial = ++channel->nr_streams;
		set_reader(channel, task_tgid(current));
	}
	mutex_unlock(&channel->read_lock);
	return ret;
}

void ks_stream_close(struct ks_stream *stream)
{
	struct ks_channel *channel = stream->channel;

	mutex_lock(&channel->read_lock);
	channel->has_stream = false;
	set_reader(channel, NULL);
	mutex_unlock(&channel->read_lock);
	ks_totals_free(&stream->totals);
	ks_buf_free(&stream->out);
	ks_buf_free(&stream->taken);
	ks_name_cache_free(&stream->names);
	mutex_destroy(&stream->copy_lock);
}

/**
 * ks_stream_lock() - get ready to add answers to @stream->out
 * @stream: the stream
 *
 * Context: Process context. Takes the channel's read_lock, and keeps it only on success.
 * Return: 0, and the caller owes a ks_stream_unlock(); or -ENOBUFS if too much is unread.
 */
int ks_stream_lock(struct ks_stream *stream)
{
	mutex_lock(&stream->channel->read_lock);
	if (stream->out.len + READ_ONCE(stream->unread) <= UNREAD_MAX)
		return 0;

	mutex_unlock(&stream->channel->read_lock);
	return -ENOBUFS;
}

/**
 * ks_stream_unlock() - end an answer, and wake the reader
 * @stream: the stream
 *
 * Context: Process context. Releases the channel's read_lock.
 */
void ks_stream_unlock(struct ks_stream *stream)
{
	struct ks_channel *channel = stream->channel;

	WRITE_ONCE(channel->sink.reader_waits, false);
	mutex_unlock(&channel->read_lock);
	wake_up_interruptible(&channel->wait);
}

int ks_stream_send_site(struct ks_stream *stream, struct ks_site *site)
{
	int ret = ks_record_probe(&stream->out, site, site->id);

	if (!ret)
		site->sent_to = stream->serial;
	return ret;
}

/* Sends what the reader does not know yet of a probe and of a stack. Either may be 0. */
int ks_stream_send_ids(struct ks_stream *stream, u32 probe, u32 stack)
{
	struct ks_channel *channel = stream->channel;
	struct ks_stack_entry *entry = ks_stack_table_find(&channel->sink.store->stacks, stack);

	if (probe && probe != stream->last_probe) {
		struct ks_site *site = ks_sites_find(&channel->roster.sites, probe);

		if (site->sent_to != stream->serial && ks_stream_send_site(stream, site))
			return -ENOMEM;
		stream->last_probe = probe;
	}

	if (entry && entry->sent_to != stream->serial) {
		if (ks_record_stack(&stream->out, &entry->stack, stack, &stream->names))
			return -ENOMEM;
		entry->sent_to = stream->serial;
	}
	return 0;
}

static void forget_totals(struct ks_stream *stream)
{
	stream->owes_totals = false;
	ks_totals_free(&stream->totals);
}

/* Adds the totals that are owed until @out has @wanted bytes. After a failure they are still owed. */
static int send_totals(struct ks_stream *stream, size_t wanted)
{
	struct ks_total total;

	while (stream->owes_totals && stream->out.len < wanted) {
		if (!ks_totals_get(&stream->totals, stream->next_total, &total)) {
			if (ks_record_end(&stream->out, KS_DUMP_COUNTS))
				return -ENOMEM;
			forget_totals(stream);
		} else if (ks_stream_send_ids(stream, total.rec.probe, total.rec.stack) ||
			   ks_record_add(&stream->out, KS_REC_COUNT, &total.rec.rec, sizeof(total.rec),
					 total.fields, total.fields_size)) {
			return -ENOMEM;
		}
		stream->next_total++;
		cond_resched();
	}
	return 0;
}

/* Answers "dump counts". Also under ks_config_lock, and after ks_stream_finish_totals(). */
int ks_stream_begin_totals(struct ks_stream *stream)
{
	const struct ks_store *store = stream->channel->sink.store;
	int ret = store && store->counting ? ks_totals_list(&stream->totals, &store->counts) : 0;

	stream->owes_totals = true;
	stream->next_total = 0;
	/* What finds no room now is made as it is read. */
	if (ret)
		forget_totals(stream);
	else
		send_totals(stream, stream->out.len + TOTALS_AT_ONCE);
	return ret;
}

/* Before a command that may answer too, or may take the totals away. Gives 0 or -ENOMEM. */
int ks_stream_finish_totals(struct ks_stream *stream)
{
	int ret;

	/* Only a command sets it, and they take turns. */
	if (!data_race(stream->owes_totals))
		return 0;

	mutex_lock(&stream->channel->read_lock);
	ret = send_totals(stream, SIZE_MAX);
	ks_stream_unlock(stream);
	return ret;
}

static int send_call(struct ks_stream *stream, const struct ks_rec_call *call)
{
	struct ks_channel *channel = stream->channel;
	size_t start;

	if (!stream->text && ks_stream_send_ids(stream, call->probe, call->stack))
		return -ENOMEM;

	start = stream->out.len;
	if (stream->text)
		ks_print_call(&stream->out, call, ks_sites_find(&channel->roster.sites, call->probe),
			      ks_store_stack(channel->sink.store, call));
	else if (call->stack ||
		 !ks_record_stack(&stream->out, ks_ring_inline_stack(call), 0, &stream->names))
		ks_buf_append(&stream->out, call, call->rec.size);
	else
		return -ENOMEM;
	return ks_buf_settle(&stream->out, start);
}

static int send_node_ids(struct ks_stream *stream, const struct ks_chunk *chunk)
{
	const struct ks_rec_node *node;

	for (size_t pos = 0; pos < chunk->used; pos += node->size) {
		node = (const struct ks_rec_node *)(chunk->nodes + pos);
		if ((node->probe || node->stack) && ks_stream_send_ids(stream, node->probe, node->stack))
			return -ENOMEM;
	}
	return 0;
}

/* One chunk at a time, since a tree can be far larger than a read. */
static int send_chunk(struct ks_stream *stream, u64 id, struct ks_ring_tree *tree)
{
	struct ks_rec_tree head = { { .flags = tree->flags }, id, tree->signature, tree->lost };
	struct ks_chunk *chunk = tree->chunks;

	/* Its function may have been armed again, with new code to send. */
	stream->last_probe = 0;
	if (chunk && send_node_ids(stream, chunk))
		return -ENOMEM;
	if (ks_record_add(&stream->out, KS_REC_TREE, &head.rec, sizeof(head),
			  chunk ? chunk->nodes : NULL, chunk ? chunk->used : 0))
		return -ENOMEM;

	if (chunk) {
		tree->chunks = chunk->next;
		ks_chunks_put(&stream->channel->sink.store->chunks, chunk, chunk, 1);
	}
	tree->sent = !tree->chunks;
	return 0;
}

/* All at once, so that no other call comes between a copy and its own. */
static int send_call_with_user(struct ks_stream *stream, const struct ks_rec_call *call)
{
	const struct ks_ring_user *user = ks_ring_user_of(call);
	size_t start = stream->out.len;

	for (const struct ks_chunk *chunk = user->first; chunk; chunk = chunk->next)
		ks_buf_append(&stream->out, chunk->nodes, chunk->used);
	if (ks_buf_settle(&stream->out, start) || send_call(stream, call))
		return -ENOMEM;

	ks_chunks_put(&stream->channel->sink.store->user_chunks, user->first, user->last,
		      user->nr_chunks);
	return 0;
}

/* For a record that is no call. Readers get it as it is in the ring. */
static int send_plain(struct ks_stream *stream, struct ks_ring *ring, struct ks_ring_head *head)
{
	const struct ks_rec *rec = &head->call->rec;
	const struct ks_rec_process *process = (const void *)rec;

	if (rec->type == KS_REC_PROCESS && ks_stream_send_ids(stream, process->probe, process->stack))
		return -ENOMEM;
	if (ks_record_add(&stream->out, rec->type, rec, rec->size, NULL, 0))
		return -ENOMEM;

	ks_ring_consume(ring, head);
	return 0;
}

static int send_next(struct ks_stream *stream, struct ks_ring *ring, struct ks_ring_head *head)
{
	const struct ks_rec_call *call = head->call;
	int ret;

	if (unlikely(call->rec.type != KS_REC_CALL))
		return send_plain(stream, ring, head);
	if (call->rec.flags & KS_CALL_TREE && !ks_ring_tree_of(call)->sent)
		return send_chunk(stream, call->id, ks_ring_tree_of(call));

	if (call->rec.flags & KS_CALL_USER)
		ret = send_call_with_user(stream, call);
	else
		ret = send_call(stream, call);
	if (!ret)
		ks_ring_consume(ring, head);
	return ret;
}

static int send_module(struct ks_stream *stream)
{
	struct ks_channel *channel = stream->channel;

	if (!channel->coming_is_news)
		return 0;
	if (ks_record_text(&stream->out, channel->coming, channel->coming_core, channel->coming_init) ||
	    ks_record_module(&stream->out, channel->coming))
		return -ENOMEM;
	channel->coming_is_news = false;
	return 0;
}

static int send_losses(struct ks_stream *stream)
{
	struct ks_channel *channel = stream->channel;
	struct ks_rec_loss loss = {
		.dropped = ks_channel_dropped(channel) - channel->reported.dropped,
		.overwritten = ks_channel_overwritten(channel) - channel->reported.overwritten,
	};
	size_t start = stream->out.len;

	if (!loss.dropped && !loss.overwritten)
		return 0;

	if (stream->text)
		ks_buf_printf(&stream->out, "[LOST %llu RECORDS]\n", loss.dropped + loss.overwritten);
	else if (ks_record_add(&stream->out, KS_REC_LOSS, &loss.rec, sizeof(loss), NULL, 0))
		return -ENOMEM;
	if (ks_buf_settle(&stream->out, start))
		return -ENOMEM;

	channel->reported.dropped += loss.dropped;
	channel->reported.overwritten += loss.overwritten;
	return 0;
}

static int send_throttle(struct ks_stream *stream)
{
	struct ks_rec_throttle throttle = { .max_cpu = stream->channel->throttle_news };
	size_t start = stream->out.len;

	if (!throttle.max_cpu)
		return 0;

	if (stream->text)
		ks_buf_printf(&stream->out, KS_THROTTLE_TEXT, throttle.max_cpu);
	else if (ks_record_add(&stream->out, KS_REC_THROTTLE, &throttle.rec, sizeof(throttle), NULL, 0))
		return -ENOMEM;
	if (ks_buf_settle(&stream->out, start))
		return -ENOMEM;

	stream->channel->throttle_news = 0;
	return 0;
}

/* Moves calls from the ring to @out, but only about @wanted bytes: @out is lost at close. */
static int fill(struct ks_stream *stream, size_t wanted)
{
	struct ks_store *store = stream->channel->sink.store;
	struct ks_ring_head *head;
	int ret = send_module(stream);

	if (!ret)
		ret = send_totals(stream, FILL_MAX);
	if (ret || stream->owes_totals)
		return stream->out.len ? 0 : ret;
	if (!ks_store_has_ring(store))
		return send_throttle(stream);

	ks_ring_begin(&store->ring);
	ret = send_losses(stream);
	while (!ret && stream->out.len < wanted && (head = ks_ring_oldest(&store->ring)))
		ret = send_next(stream, &store->ring, head);
	/* It follows the last call. */
	if (!ret && stream->out.len < wanted)
		ret = send_throttle(stream);
	return stream->out.len ? 0 : ret;
}

/* Is there something to read? If not, asks the next call that is recorded for a wake-up. */
static bool stream_ready(struct ks_stream *stream)
{
	struct ks_channel *channel = stream->channel;
	const struct ks_store *store = channel->sink.store;

	if (READ_ONCE(stream->unread) || stream->out.len || stream->owes_totals || channel->coming_is_news ||
	    channel->throttle_news || (ks_store_has_ring(store) && !ring_buffer_empty(store->ring.buffer)))
		return true;

	WRITE_ONCE(channel->sink.reader_waits, true);
	/* Pairs with wake_reader() in the return handler. */
	smp_mb();
	return ks_store_has_ring(store) && !ring_buffer_empty(store->ring.buffer);
}

/* Refills @stream->taken, which is used up. Gives -EAGAIN if a wake-up has been asked for. */
static int take(struct ks_stream *stream, size_t wanted)
{
	struct ks_channel *channel = stream->channel;
	int ret;

	if (mutex_lock_interruptible(&channel->read_lock))
		return -ERESTARTSYS;

	/* A shell may have opened the file for the program that reads it. */
	if (channel->is_default && channel->sink.reader != task_tgid(current))
		set_reader(channel, task_tgid(current));

	ret = stream->out.len ? 0 : fill(stream, min_t(size_t, wanted, FILL_MAX));
	if (stream->out.len) {
		swap(stream->out, stream->taken);
		WRITE_ONCE(stream->unread, stream->taken.len);
	} else if (!ret && !stream_ready(stream)) {
		ret = -EAGAIN;
	}
	mutex_unlock(&channel->read_lock);
	return ret;
}

static ssize_t copy_taken(struct ks_stream *stream, char __user *dst, size_t count)
{
	struct ks_buf *taken = &stream->taken;

	count = min(count, stream->unread);
	if (copy_to_user(dst, taken->data + taken->len - stream->unread, count))
		return -EFAULT;

	WRITE_ONCE(stream->unread, stream->unread - count);
	if (!stream->unread) {
		taken->len = 0;
		/* The answer to a wide glob has made it large. */
		if (taken->size > 2 * FILL_MAX)
			ks_buf_free(taken);
	}
	return count;
}

/* Gives 0 if it is worth trying again at once. */
static ssize_t try_read(struct ks_stream *stream, char __user *dst, size_t count)
{
	ssize_t ret;

	if (mutex_lock_interruptible(&stream->copy_lock))
		return -ERESTARTSYS;
	ret = stream->unread ? 0 : take(stream, count);
	if (stream->unread)
		ret = copy_taken(stream, dst, count);
	mutex_unlock(&stream->copy_lock);
	return ret;
}

ssize_t ks_stream_read(struct ks_stream *stream, struct file *file, char __user *dst, size_t count)
{
	struct ks_channel *channel = stream->channel;
	ssize_t ret = 0;

	while (count && !ret) {
		ret = try_read(stream, dst, count);
		if (ret == -EAGAIN && !(file->f_flags & O_NONBLOCK))
			ret = wait_event_interruptible(channel->wait,
						       !READ_ONCE(channel->sink.reader_waits));
		if (!ret && signal_pending(current))
			return -ERESTARTSYS;
		cond_resched();
	}
	return ret;
}

__poll_t ks_stream_poll(struct ks_stream *stream, struct file *file, poll_table *table)
{
	struct ks_channel *channel = stream->channel;
	bool ready;

	poll_wait(file, &channel->wait, table);
	mutex_lock(&channel->read_lock);
	ready = stream_ready(stream);
	mutex_unlock(&channel->read_lock);
	return ready ? EPOLLIN | EPOLLRDNORM : 0;
}
