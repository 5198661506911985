/* SPDX-License-Identifier: GPL-2.0 */
/* A perf event that counts nothing, and records one CPU's forks, execs, exits and mappings. */
#ifndef KRETSTACK_USER_RING_H
#define KRETSTACK_USER_RING_H

#include <limits.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/* The largest is a mapping with its path. */
union ring_record {
	struct perf_event_header header;
	uint64_t words[(PATH_MAX + 128) / sizeof(uint64_t)];
};

/* All zeroes is a closed one. */
struct ring {
	struct perf_event_mmap_page *page;
	int fd;
	uint64_t head;
	uint64_t tail;
};

/* Returns 0, or -1 with errno set: ENODEV if the CPU is offline. */
int ring_open(struct ring *ring, unsigned int cpu);
bool ring_is_open(const struct ring *ring);
void ring_close(struct ring *ring);

/* An event stops for good when its CPU goes offline, as it does while the machine sleeps. */
bool ring_is_running(const struct ring *ring);

/* A pass over the records that are there now: begin, read until that gives false, and end. */
void ring_begin(struct ring *ring);
bool ring_read(struct ring *ring, union ring_record *record, uint64_t *time_ns);
/* Returns false if the ring has been so full that later records may have been lost. */
bool ring_end(struct ring *ring);

#endif
