// SPDX-License-Identifier: GPL-2.0
/*
 * fails NAME
 *
 * Makes a system call fail in a way that no stock command does, prints the
 * error as such a command would, and exits with 1. The status is 2 if a step on
 * the way fails, and 0 if nothing does. It may create "file" in the current
 * directory.
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/hw_breakpoint.h>
#include <linux/io_uring.h>
#include <linux/mount.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096
#define HUGE_PAGE (2 << 20)

/* The result of a step that has to succeed. */
static int must(long result)
{
	if (result < 0)
		err(2, "cannot prepare");
	return (int)result;
}

static void *must_map(size_t size, int prot, int fd, off_t offset)
{
	void *memory = mmap(NULL, size, prot, MAP_SHARED, fd, offset);

	if (memory == MAP_FAILED)
		err(2, "cannot prepare");
	return memory;
}

static int open_file(int flags)
{
	return must(open("file", flags | O_CREAT, 0600));
}

static long fallocate_offset(void)
{
	return fallocate(open_file(O_RDWR), 0, -1, PAGE);
}

static long fallocate_length(void)
{
	return fallocate(open_file(O_RDWR), 0, 0, 0);
}

/* A million harmless failures come first, and every hundredth has a path of its own. */
static long flood(void)
{
	char path[32];

	for (int i = 0; i < 1000000; i++) {
		if (i % 100) {
			dup(-1);
			continue;
		}
		snprintf(path, sizeof(path), "absent-%d", i);
		if (!access(path, F_OK))
			break;
	}
	return fallocate_length();
}

static long direct_write(void)
{
	static char data[PAGE] __attribute__((aligned(PAGE)));

	return write(open_file(O_WRONLY | O_DIRECT), data, 100);
}

static long inotify_watches(void)
{
	int fd = must(inotify_init());

	must(inotify_add_watch(fd, ".", IN_CREATE));
	return inotify_add_watch(fd, "..", IN_CREATE);
}

static long mmap_growsdown(void)
{
	return (long)mmap(NULL, PAGE, PROT_READ, MAP_SHARED | MAP_GROWSDOWN, open_file(O_RDWR), 0);
}

static long mmap_huge(void)
{
	return (long)mmap(NULL, HUGE_PAGE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB, -1, 0);
}

static long mprotect_shared(void)
{
	return mprotect(must_map(PAGE, PROT_READ, open_file(O_RDONLY), 0), PAGE, PROT_WRITE);
}

static long fsconfig_unknown(void)
{
	long context = must(syscall(SYS_fsopen, "tmpfs", 0));

	return syscall(SYS_fsconfig, context, FSCONFIG_SET_STRING, "bogus", "1", 0);
}

static long epoll_file(void)
{
	struct epoll_event event = { .events = EPOLLIN };

	return epoll_ctl(must(epoll_create1(0)), EPOLL_CTL_ADD, open_file(O_RDONLY), &event);
}

static long epoll_loop(void)
{
	struct epoll_event event = { .events = EPOLLIN };
	int first = must(epoll_create1(0));
	int second = must(epoll_create1(0));

	must(epoll_ctl(first, EPOLL_CTL_ADD, second, &event));
	return epoll_ctl(second, EPOLL_CTL_ADD, first, &event);
}

static long timer_signal(void)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = 99 };
	timer_t timer;

	return timer_create(CLOCK_MONOTONIC, &event, &timer);
}

static long bind_loopback(int fd)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_port = htons(7000),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};

	return bind(fd, (struct sockaddr *)&address, sizeof(address));
}

static long bind_twice(void)
{
	must(bind_loopback(must(socket(AF_INET, SOCK_STREAM, 0))));
	return bind_loopback(must(socket(AF_INET, SOCK_STREAM, 0)));
}

static long receive_nothing(void)
{
	int fd = must(socket(AF_INET, SOCK_DGRAM, 0));
	char byte;

	must(bind_loopback(fd));
	return recv(fd, &byte, 1, MSG_DONTWAIT);
}

static long bpf_stack_map(void)
{
	static union bpf_attr attr = {
		.map_type = BPF_MAP_TYPE_STACK_TRACE,
		.key_size = sizeof(uint32_t),
		.value_size = 128 * sizeof(uint64_t),
		.max_entries = 1,
	};

	return syscall(SYS_bpf, BPF_MAP_CREATE, &attr, sizeof(attr));
}

/* The program returns without having set its result. */
static long bpf_verifier(void)
{
	static const struct bpf_insn program = { .code = BPF_JMP | BPF_EXIT };
	static union bpf_attr attr;

	attr.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	attr.insn_cnt = 1;
	attr.insns = (uintptr_t)&program;
	attr.license = (uintptr_t)"GPL";
	return syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
}

static long perf_breakpoint(void)
{
	static uint64_t watched;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.size = sizeof(attr),
		.bp_type = HW_BREAKPOINT_W,
		.bp_addr = (uintptr_t)&watched + 1,
		.bp_len = HW_BREAKPOINT_LEN_4,
	};

	return syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
}

/* The system call succeeds, and the error is in the completion. */
static long uring_closed_file(void)
{
	struct io_uring_params params = { 0 };
	int fd = must(syscall(SYS_io_uring_setup, 1, &params));
	char *rings = must_map(PAGE, PROT_READ | PROT_WRITE, fd, IORING_OFF_SQ_RING);
	struct io_uring_sqe *request = must_map(PAGE, PROT_READ | PROT_WRITE, fd, IORING_OFF_SQES);
	const struct io_uring_cqe *completion = (void *)(rings + params.cq_off.cqes);

	request->opcode = IORING_OP_READ;
	request->fd = 999;
	*(uint32_t *)(rings + params.sq_off.tail) = 1;
	must(syscall(SYS_io_uring_enter, fd, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0));
	errno = -completion->res;
	return completion->res < 0 ? -1 : 0;
}

static const struct failure {
	const char *name;
	const char *call;
	long (*run)(void);
} failures[] = {
	{ "bind-twice", "bind", bind_twice },
	{ "bpf-stack-map", "bpf", bpf_stack_map },
	{ "bpf-verifier", "bpf", bpf_verifier },
	{ "direct-write", "write", direct_write },
	{ "epoll-file", "epoll_ctl", epoll_file },
	{ "epoll-loop", "epoll_ctl", epoll_loop },
	{ "fallocate-length", "fallocate", fallocate_length },
	{ "fallocate-offset", "fallocate", fallocate_offset },
	{ "flood", "fallocate", flood },
	{ "fsconfig-unknown", "fsconfig", fsconfig_unknown },
	{ "inotify-watches", "inotify_add_watch", inotify_watches },
	{ "mmap-growsdown", "mmap", mmap_growsdown },
	{ "mmap-huge", "mmap", mmap_huge },
	{ "mprotect-shared", "mprotect", mprotect_shared },
	{ "perf-breakpoint", "perf_event_open", perf_breakpoint },
	{ "receive-nothing", "recv", receive_nothing },
	{ "timer-signal", "timer_create", timer_signal },
	{ "uring-closed-file", "read", uring_closed_file },
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 2 && i < sizeof(failures) / sizeof(failures[0]); i++) {
		if (strcmp(argv[1], failures[i].name) != 0)
			continue;
		if (failures[i].run() == -1)
			err(1, "%s", failures[i].call);
		return 0;
	}
	errx(2, "usage: fails NAME");
}
