// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "channel.h"
#include "withhold.h"

#include <uapi/kretstack_version.h>

#define READ_SIZE	(256UL * 1024)
/* Reading is much faster than printing, so a burst waits here as well as in the kernel. */
#define BACKLOG_MOST	(32UL * 1024 * 1024)
#define BACKLOG_PART	8	/* of the budget of memory */

static int read_hello(struct channel *channel)
{
	struct event event;
	ssize_t size;

	if (channel_fill(channel) < 0)
		return -1;
	size = decoder_next(&channel->decoder, channel->backlog, channel->tail, &event);
	if (size <= 0)
		return fail("%s: %s; install the module of version " KS_VERSION
			    ", then run 'rmmod kretstack'", channel->path,
			    size ? channel->decoder.error : "not a kretstack stream");
	channel->head = size;
	channel->hello = *event.hello;
	channel->hello.rec.size = sizeof(channel->hello);
	return 0;
}

int channel_open(struct channel *channel, const char *path, int flags)
{
	*channel = (struct channel){ .path = path, .decoder.drops = &channel->drops };
	channel->fd = open(path, flags | O_NONBLOCK | O_CLOEXEC);
	if (channel->fd < 0)
		return -errno;
	if (!read_hello(channel))
		return 0;
	channel_close(channel);
	return 1;
}

void channel_close(struct channel *channel)
{
	if (channel->fd >= 0)
		close(channel->fd);
	decoder_free(&channel->decoder);
	drops_free(&channel->drops);
	free(channel->backlog);
	*channel = (struct channel){ .fd = -1 };
}

/* Past it, records stay in the kernel's buffer, which counts those that it has to drop. */
static size_t backlog_limit(void)
{
	return clamp_u64(memory_limit() / BACKLOG_PART, READ_SIZE, BACKLOG_MOST);
}

static void make_room(struct channel *channel)
{
	size_t waiting = channel->tail - channel->head;
	size_t most = backlog_limit() + backlog_limit() / 4 + READ_SIZE;
	bool is_full = channel->tail + READ_SIZE > most;

	/* Either way, much has been decoded for each byte that is moved. */
	if (channel->head && (channel->head >= waiting || is_full)) {
		memmove(channel->backlog, channel->backlog + channel->head, waiting);
		channel->head = 0;
		channel->tail = waiting;
	}
	if (channel->capacity - channel->tail < READ_SIZE) {
		channel->capacity = min_u64(2 * (channel->capacity ?: READ_SIZE), most);
		channel->backlog = xreallocarray(channel->backlog, channel->capacity, 1);
	}
}

ssize_t channel_fill(struct channel *channel)
{
	ssize_t total = 0, size = 0;

	while (channel->tail - channel->head < backlog_limit()) {
		bool was_full = size == READ_SIZE;

		make_room(channel);
		size = read(channel->fd, channel->backlog + channel->tail, READ_SIZE);
		if (size < 0 && errno != EAGAIN)
			return fail("cannot read %s: %m", channel->path);
		if (size <= 0)
			break;
		channel->tail += size;
		total += size;
		/* It has caught up: chasing a busy probe would take a read for each call. */
		if (size != READ_SIZE && !was_full)
			break;
	}
	return total;
}

int channel_next(struct channel *channel, struct event *event)
{
	struct ks_rec *record = (void *)(channel->backlog + channel->head);
	size_t waiting = channel->tail - channel->head;
	ssize_t size;

	if (channel->withholder && waiting >= sizeof(*record) && waiting >= record->size)
		withholder_edit(channel->withholder, &channel->decoder.probes, record);
	size = decoder_next(&channel->decoder, record, waiting, event);
	if (size < 0)
		return fail("%s: %s", channel->path, channel->decoder.error);
	channel->head += size;
	return size > 0;
}

int channel_answer(struct channel *channel, struct event *event)
{
	for (;;) {
		int result = channel_next(channel, event);
		ssize_t size;

		if (result)
			return result;
		size = channel_fill(channel);
		if (size <= 0)
			return (int)size;
	}
}

/* Looks through the backlog and leaves it there: other records in it are still wanted. */
static void find_refusal(struct channel *channel, struct refusal *refusal)
{
	for (size_t at = channel->head; channel->tail - at >= sizeof(struct ks_rec);) {
		const struct ks_rec *rec = (const void *)(channel->backlog + at);
		struct event event;

		if (!rec->size || rec->size % KS_RECORD_ALIGN || rec->size > channel->tail - at)
			break;
		if (rec->type == KS_REC_REFUSAL &&
		    decoder_next(&channel->decoder, rec, rec->size, &event) > 0 &&
		    event.refusal.error == refusal->error)
			refusal->reason = event.refusal.reason;
		at += rec->size;
	}
}

int channel_try(struct channel *channel, const char *command, struct refusal *refusal)
{
	size_t length = strlen(command) + 1, sent = 0;
	char *line = xmemdup(command, length);
	ssize_t size = 0;

	line[length - 1] = '\n';
	while (sent < length && (size = write(channel->fd, line + sent, length - sent)) > 0)
		sent += size;
	if (sent < length) {
		int error = size ? errno : EIO;

		*refusal = (struct refusal){ error, command, strerror(error) };
		if (channel_fill(channel) >= 0)
			find_refusal(channel, refusal);
	}
	free(line);
	return sent < length ? -1 : 0;
}

int channel_send(struct channel *channel, const char *format, ...)
{
	struct refusal refusal;
	char *command;
	va_list args;
	int result;

	va_start(args, format);
	command = xvasprintf(format, args);
	va_end(args);
	result = channel_try(channel, command, &refusal);
	if (result)
		fail("the module refused '%s': %s", command, refusal.reason);
	free(command);
	return result;
}
