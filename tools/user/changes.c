// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/sysinfo.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "changes.h"
#include "lib/memory.h"
#include "lib/util.h"
#include "ring.h"
#include "scan.h"
#include "stream/host.h"

#define DELETED " (deleted)"
/* So many changes wait only if no calls are being read, as when the output is blocked. */
#define LONG_BACKLOG 8192

/* Records of perf, as perf_event_open(2) describes them. Each ends with its time. */
struct task_record {
	struct perf_event_header header;
	uint32_t pid;
	uint32_t parent;		/* in a PERF_RECORD_COMM, the thread */
	uint32_t tid;
};

struct mmap2_record {
	struct perf_event_header header;
	uint32_t pid;
	uint32_t tid;
	uint64_t address;
	uint64_t length;
	uint64_t offset;
	union {
		struct {
			uint32_t major;
			uint32_t minor;
			uint64_t inode;
			uint64_t generation;
		};
		struct {
			uint8_t build_id_size;
			uint8_t reserved[3];
			uint8_t build_id[20];
		};
	};
	uint32_t protection;
	uint32_t flags;
	char path[];
};

uint64_t changes_now(const struct changes *changes)
{
	return monotonic_ns() - changes->clock_shift_ns;
}

void changes_add(struct changes *changes, const struct change *change)
{
	struct change *added = xmemdup(change, sizeof(*change));
	struct change *before = TAILQ_LAST(&changes->queue, change_list);

	while (before && before->time_ns > added->time_ns)
		before = TAILQ_PREV(before, change_list, link);
	if (before)
		TAILQ_INSERT_AFTER(&changes->queue, before, added, link);
	else
		TAILQ_INSERT_HEAD(&changes->queue, added, link);
	changes->backlog++;
}

void changes_add_mapping(struct changes *changes, uint64_t time_ns, struct mapped *mapped,
			 char *path)
{
	struct change change = { .time_ns = time_ns, .type = CHANGE_MAP, .pid = mapped->pid };
	size_t length = strlen(path);
	uint64_t now = changes_now(changes);

	if (length > strlen(DELETED) && !strcmp(path + length - strlen(DELETED), DELETED))
		path[length - strlen(DELETED)] = '\0';
	mapped->path = path;
	mapped->age_ns = now - min_u64(now, time_ns);
	change.mapping = (struct mapping){ .extent = mapped->extent, .offset = mapped->offset,
					   .file = files_get(&changes->files, mapped) };
	changes_add(changes, &change);
}

static void take_mapping(struct changes *changes, struct mmap2_record *record, uint64_t time_ns)
{
	struct mapped mapped = {
		.pid = (pid_t)record->pid,
		.extent = { record->address, record->address + record->length },
		.offset = record->offset,
	};

	if (record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		build_id_format(mapped.build_id, record->build_id,
				min_u64(record->build_id_size, sizeof(record->build_id)));
	} else {
		mapped.device = makedev(record->major, record->minor);
		mapped.inode = record->inode;
	}
	changes_add_mapping(changes, time_ns, &mapped, record->path);
}

static void take_record(struct changes *changes, struct perf_event_header *header, uint64_t time_ns)
{
	const struct task_record *task = (const void *)header;
	struct change change = { .time_ns = time_ns, .pid = (pid_t)task->pid };

	/* A pid of 0 is outside this pid namespace. */
	if (!change.pid || time_ns < changes->gap_end_ns)
		return;

	if (header->type == PERF_RECORD_MMAP2) {
		take_mapping(changes, (struct mmap2_record *)header, time_ns);
		return;
	}
	if (header->type == PERF_RECORD_COMM && header->misc & PERF_RECORD_MISC_COMM_EXEC) {
		change.type = CHANGE_CLEAR;
	} else if (header->type == PERF_RECORD_FORK && task->tid == task->pid) {
		change.type = CHANGE_FORK;
		change.parent = (pid_t)task->parent;
	} else if (header->type == PERF_RECORD_EXIT) {
		change.type = CHANGE_EXIT;
	} else {
		return;
	}
	changes_add(changes, &change);
}

/*
 * What is known may be out of date from @time_ns on, so it is forgotten and read anew. So is
 * what other CPUs have recorded until now: a change that was lost may have undone it.
 */
static void start_over(struct changes *changes, uint64_t time_ns)
{
	struct change *change = TAILQ_FIRST(&changes->queue), *next;

	TAILQ_INIT(&changes->queue);
	for (; change; change = next) {
		next = TAILQ_NEXT(change, link);
		if (change->time_ns <= time_ns) {
			TAILQ_INSERT_TAIL(&changes->queue, change, link);
		} else {
			file_put(change->mapping.file);
			free(change);
		}
	}
	changes->gap_end_ns = changes_now(changes);
	changes_add(changes, &(struct change){ .time_ns = time_ns, .type = CHANGE_GAP });
	changes->gaps++;
	scan_processes(changes, 0);
	changes->backlog = 0;
}

/* Returns the time from which records may have been lost, or UINT64_MAX. */
static uint64_t collect_ring(struct changes *changes, struct ring *ring)
{
	union ring_record record;
	uint64_t time_ns = 0;

	ring_begin(ring);
	while (ring_read(ring, &record, &time_ns))
		take_record(changes, &record.header, time_ns);
	return ring_end(ring) ? UINT64_MAX : time_ns;
}

void changes_collect(struct changes *changes)
{
	uint64_t gap_ns = UINT64_MAX;

	changes->collected_ns = changes_now(changes);
	for (unsigned int cpu = 0; cpu < changes->nr_rings; cpu++)
		if (ring_is_open(&changes->rings[cpu]))
			gap_ns = min_u64(gap_ns, collect_ring(changes, &changes->rings[cpu]));
	if (changes->backlog > LONG_BACKLOG && memory_level() >= MEMORY_SHORT)
		gap_ns = min_u64(gap_ns, TAILQ_FIRST(&changes->queue)->time_ns);
	if (gap_ns != UINT64_MAX)
		start_over(changes, gap_ns);
}

static int open_ring(struct changes *changes, unsigned int cpu)
{
	struct ring *ring = &changes->rings[cpu];

	if (ring_open(ring, cpu))
		return -1;
	return epoll_ctl(changes->epoll, EPOLL_CTL_ADD, ring->fd,
			 &(struct epoll_event){ .events = EPOLLIN });
}

void changes_check_cpus(struct changes *changes)
{
	uint64_t last_ns = changes->checked_ns;
	bool gap = false;

	changes->checked_ns = changes_now(changes);
	changes_collect(changes);
	for (unsigned int cpu = 0; cpu < changes->nr_rings; cpu++) {
		struct ring *ring = &changes->rings[cpu];

		if (ring_is_open(ring) && ring_is_running(ring))
			continue;
		ring_close(ring);
		gap |= !open_ring(changes, cpu);
	}
	if (gap)
		start_over(changes, last_ns);
}

int changes_open(struct changes *changes)
{
	*changes = (struct changes){ .nr_rings = get_nprocs_conf(),
				     .clock_shift_ns = monotonic_shift_ns() };
	TAILQ_INIT(&changes->queue);
	changes->rings = xcalloc(changes->nr_rings, sizeof(*changes->rings));
	changes->checked_ns = changes_now(changes);
	changes->epoll = epoll_create1(EPOLL_CLOEXEC);
	for (unsigned int cpu = 0; cpu < changes->nr_rings; cpu++)
		if (open_ring(changes, cpu) && errno != ENODEV)
			return fail("--user-stack needs perf events to see what programs map, and cannot open one on CPU %u: %m",
				    cpu);
	return 0;
}

void changes_close(struct changes *changes)
{
	for (struct change *change = TAILQ_FIRST(&changes->queue), *next; change; change = next) {
		next = TAILQ_NEXT(change, link);
		free(change);
	}
	for (unsigned int cpu = 0; cpu < changes->nr_rings; cpu++)
		ring_close(&changes->rings[cpu]);
	free(changes->rings);
	close(changes->epoll);
	files_free(&changes->files);
}
