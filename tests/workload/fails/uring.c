// SPDX-License-Identifier: GPL-2.0
/* Failures of io_uring, by its bare system calls. */
#include <errno.h>
#include <linux/io_uring.h>
#include <linux/time_types.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fails.h"

/* The system call succeeds, and the error is in the completion. */
static long submit(const struct io_uring_sqe *request)
{
	struct io_uring_params params = { 0 };
	int fd = must(syscall(SYS_io_uring_setup, 1, &params));
	char *rings = must_map(PAGE, PROT_READ | PROT_WRITE, fd, IORING_OFF_SQ_RING);
	struct io_uring_sqe *requests = must_map(PAGE, PROT_READ | PROT_WRITE, fd, IORING_OFF_SQES);
	const struct io_uring_cqe *completion = (void *)(rings + params.cq_off.cqes);

	requests[0] = *request;
	*(uint32_t *)(rings + params.sq_off.tail) = 1;
	must(syscall(SYS_io_uring_enter, fd, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0));
	errno = -completion->res;
	return completion->res < 0 ? -1 : 0;
}

FAILURE(uring_closed_file, "read")
{
	struct io_uring_sqe request = { .opcode = IORING_OP_READ, .fd = 999 };

	return submit(&request);
}

/* No request comes before it, to which it could be linked. */
FAILURE(uring_link_timeout, "timeout")
{
	struct __kernel_timespec second = { .tv_sec = 1 };
	struct io_uring_sqe request = {
		.opcode = IORING_OP_LINK_TIMEOUT,
		.addr = (uintptr_t)&second,
		.len = 1,
	};

	return submit(&request);
}

/* This flag needs IORING_SETUP_SINGLE_ISSUER. */
FAILURE(uring_defer_taskrun, "io_uring_setup")
{
	struct io_uring_params params = { .flags = IORING_SETUP_DEFER_TASKRUN };

	return syscall(SYS_io_uring_setup, 1, &params);
}
