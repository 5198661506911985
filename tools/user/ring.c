// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "lib/util.h"
#include "ring.h"

/* Room for the records of some 400 programs that start and exit. */
#define RING_SIZE (256UL * 1024)

static size_t mapped_size(void)
{
	return getpagesize() + RING_SIZE;
}

int ring_open(struct ring *ring, unsigned int cpu)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
		.mmap = 1, .mmap2 = 1, .build_id = 1, .comm = 1, .comm_exec = 1, .task = 1,
		.sample_id_all = 1, .sample_type = PERF_SAMPLE_TIME,
		.use_clockid = 1, .clockid = CLOCK_MONOTONIC,
		/* At each record, while its process still leads to its files. */
		.watermark = 1, .wakeup_watermark = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	void *page;

	if (fd < 0)
		return -1;
	page = mmap(NULL, mapped_size(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (page == MAP_FAILED) {
		close(fd);
		return -1;
	}
	*ring = (struct ring){ .page = page, .fd = fd };
	return 0;
}

bool ring_is_open(const struct ring *ring)
{
	return ring->page;
}

void ring_close(struct ring *ring)
{
	if (!ring_is_open(ring))
		return;
	munmap(ring->page, mapped_size());
	close(ring->fd);
	ring->page = NULL;
}

static uint64_t running_ns(const struct ring *ring)
{
	struct { uint64_t count, running_ns; } values;

	return read(ring->fd, &values, sizeof(values)) == sizeof(values) ? values.running_ns : 0;
}

bool ring_is_running(const struct ring *ring)
{
	uint64_t before = running_ns(ring);

	return running_ns(ring) != before;
}

void ring_begin(struct ring *ring)
{
	ring->head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
}

static void copy_out(const struct ring *ring, void *to, size_t size)
{
	const char *data = (const char *)ring->page + ring->page->data_offset;
	size_t at = ring->tail % RING_SIZE, first = min_u64(size, RING_SIZE - at);

	memcpy(mempcpy(to, data + at, first), data, size - first);
}

bool ring_read(struct ring *ring, union ring_record *record, uint64_t *time_ns)
{
	struct perf_event_header header;

	for (; ring->tail != ring->head; ring->tail += header.size) {
		copy_out(ring, &header, sizeof(header));
		if (header.size > sizeof(*record))
			continue;
		copy_out(ring, record, header.size);
		*time_ns = record->words[header.size / sizeof(uint64_t) - 1];
		ring->tail += header.size;
		return true;
	}
	return false;
}

/* The kernel's own record of a loss comes only with the next one that fits, which is too late. */
bool ring_end(struct ring *ring)
{
	uint64_t old_tail = ring->page->data_tail;

	if (ring->tail == old_tail)
		return true;
	__atomic_store_n(&ring->page->data_tail, ring->tail, __ATOMIC_SEQ_CST);
	return __atomic_load_n(&ring->page->data_head, __ATOMIC_SEQ_CST) - old_tail <
	       RING_SIZE - sizeof(union ring_record);
}
