// SPDX-License-Identifier: GPL-2.0
/*
 * What a process says on standard error is evidence of what it failed at. It is taken here, and
 * not from a pipe, so that each line has its writer and its time, wherever it was redirected to.
 */

#include <linux/compat.h>
#include <linux/sizes.h>
#include <linux/uio.h>

#include "counters.h"
#include "output.h"
#include "peek.h"
#include "process.h"
#include "read.h"

#define MAX_SEGMENTS	64
/* A record must fit in a page of the ring. */
#define PIECE		SZ_2K
/* How much is copied of one write: half from its start, and half from its end. */
#define COPY_LEAST	SZ_1K
#define COPY_MOST	SZ_256K

struct segment {
	u64 base;
	u64 len;
};

/* Gives false if there is no such one, or it cannot be read. */
static bool get_segment(enum ks_role role, unsigned int index, struct segment *segment)
{
	unsigned long buffer = ks_read_syscall_argument(1), count = ks_read_syscall_argument(2);
	struct compat_iovec narrow;

	/* A 64-bit program can make a 32-bit call, and leave anything in the upper halves. */
	if (in_compat_syscall()) {
		buffer = (u32)buffer;
		count = (u32)count;
	}
	if (role == KS_ROLE_WRITE) {
		*segment = (struct segment){ buffer, count };
		return !index;
	}
	if (index >= min_t(unsigned long, count, MAX_SEGMENTS))
		return false;
	if (!in_compat_syscall())
		return !ks_peek_user(segment, buffer + index * sizeof(*segment), sizeof(*segment));
	if (ks_peek_user(&narrow, buffer + index * sizeof(narrow), sizeof(narrow)))
		return false;
	*segment = (struct segment){ narrow.iov_base, narrow.iov_len };
	return true;
}

/* Gives how many bytes it was asked to write. Unless @is_whole, it was asked for more. */
size_t ks_output_size(enum ks_role role, bool *is_whole)
{
	struct segment segment;
	unsigned int count;
	size_t size = 0;

	for (count = 0; get_segment(role, count, &segment); count++)
		size += segment.len;
	*is_whole = role == KS_ROLE_WRITE || count == (u32)ks_read_syscall_argument(2);
	return size;
}

static void report_piece(struct ks_sink *sink, unsigned int fd, unsigned long from, size_t len)
{
	struct ks_process_record record;

	if (!ks_process_begin(&record, sink, KS_PROCESS_OUTPUT, len))
		return;
	record.head->other = fd;
	record.head->value = ks_process_file(fd);
	/* A write to /dev/null brings no page in. The record still says that there was one. */
	if (len && !ks_peek_user(record.head + 1, from, len))
		record.head->detail = len;
	ks_process_commit(&record, sink);
}

/* Reports the bytes from @start up to @end, counted over all segments. */
static void report_range(struct ks_sink *sink, enum ks_role role, unsigned int fd, size_t start,
			 size_t end)
{
	struct segment segment;
	size_t before = 0;

	for (unsigned int i = 0; start < end && get_segment(role, i, &segment); i++) {
		size_t stop = min_t(size_t, before + segment.len, end);

		while (start < stop) {
			size_t len = min_t(size_t, stop - start, PIECE);

			report_piece(sink, fd, segment.base + start - before, len);
			start += len;
		}
		before += segment.len;
	}
	if (start < end)
		report_piece(sink, fd, 0, 0);
}

/* Output must not crowd out calls. It gets little once the ring is half full, and none of its last quarter. */
static size_t room_for_output(struct ks_sink *sink)
{
	const struct ks_ring *ring = &sink->store->ring;
	size_t used = ring_buffer_bytes_cpu(ring->buffer, smp_processor_id());
	size_t half = ring->cpu_size / 2;

	if (used > half + half / 2)
		return 0;
	return clamp_t(size_t, half - min(used, half), COPY_LEAST, COPY_MOST);
}

/**
 * ks_output_report() - record what has been written, if it went to standard error
 * @sink: where it goes
 * @role: of the system call
 * @written: its result, which is positive
 *
 * A shell's "echo >&2" writes to descriptor 1, so that counts if it is the same file.
 *
 * Context: inside the guard, at the return of the system call's wrapper.
 * Return: true if it did go there.
 */
bool ks_output_report(struct ks_sink *sink, enum ks_role role, size_t written)
{
	unsigned int fd = ks_read_syscall_argument(0);
	size_t room;

	if (fd != 2 && (fd != 1 || ks_process_file(1) != ks_process_file(2)))
		return false;

	room = room_for_output(sink);
	if (!room) {
		ks_count_lost_record(sink);
	} else if (written <= room) {
		report_range(sink, role, fd, 0, written);
	} else {
		report_range(sink, role, fd, 0, room / 2);
		report_piece(sink, fd, 0, 0);
		report_range(sink, role, fd, written - room / 2, written);
	}
	return true;
}
