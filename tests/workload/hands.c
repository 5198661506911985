// SPDX-License-Identifier: GPL-2.0
/*
 * hands REQUEST...         makes those of /dev/kshand in turn, and stops at the first that fails
 * hands uring-rmdir PATH   removes a directory through io_uring, which does that in a worker
 * hands aio-read DEVICE    reads with io_submit(2), whose result comes in an event
 *
 * The status is 1 after a failure, which it prints; 125 if a step on the way fails.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <linux/io_uring.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../fixture/kshand.h"

#define NAME(name) #name,
#define BLOCK 4096

static void must(int ok)
{
	if (!ok)
		err(125, "cannot prepare");
}

static void *map_ring(int ring, off_t part)
{
	void *memory = mmap(NULL, BLOCK, PROT_READ | PROT_WRITE, MAP_SHARED, ring, part);

	must(memory != MAP_FAILED);
	return memory;
}

static long uring_rmdir(const char *path)
{
	struct io_uring_params params = {};
	int ring = (int)syscall(SYS_io_uring_setup, 1, &params);
	struct io_uring_sqe *entry;
	char *rings;

	must(ring >= 0);
	rings = map_ring(ring, IORING_OFF_SQ_RING);
	entry = map_ring(ring, IORING_OFF_SQES);
	*entry = (struct io_uring_sqe){ .opcode = IORING_OP_UNLINKAT, .fd = AT_FDCWD, .addr = (uintptr_t)path,
					.unlink_flags = AT_REMOVEDIR };
	*(uint32_t *)(rings + params.sq_off.tail) = 1;
	must(syscall(SYS_io_uring_enter, ring, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0) == 1);
	return ((struct io_uring_cqe *)(rings + params.cq_off.cqes))->res;
}

static long aio_read(const char *path)
{
	static _Alignas(BLOCK) char block[BLOCK];
	int fd = open(path, O_RDONLY | O_DIRECT);
	struct iocb request = { .aio_fildes = fd, .aio_buf = (uintptr_t)block, .aio_nbytes = BLOCK };
	struct iocb *requests[] = { &request };
	aio_context_t context = 0;
	struct io_event event;

	must(fd >= 0 && !syscall(SYS_io_setup, 1, &context) && syscall(SYS_io_submit, context, 1, requests) == 1);
	must(syscall(SYS_io_getevents, context, 1, 1, &event, NULL) == 1);
	return event.res;
}

static void ask(int fd, const char *name)
{
	static const char *const names[] = { KSHAND_REQUESTS(NAME) NULL };
	unsigned long request = 0;

	while (names[request] && strcmp(names[request], name) != 0)
		request++;
	if (!names[request])
		errx(125, "there is no request %s", name);
	if (ioctl(fd, KSHAND_IOCTL, request))
		err(1, "%s", name);
}

int main(int argc, char **argv)
{
	int fd;

	if (argc == 3 && (!strcmp(argv[1], "uring-rmdir") || !strcmp(argv[1], "aio-read"))) {
		long result = *argv[1] == 'u' ? uring_rmdir(argv[2]) : aio_read(argv[2]);

		errno = (int)-result;
		if (result < 0)
			err(1, "%s", argv[1]);
		return 0;
	}
	fd = open("/dev/kshand", O_RDWR);
	must(fd >= 0);
	for (int i = 1; i < argc; i++)
		ask(fd, argv[i]);
	return 0;
}
