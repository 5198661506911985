// SPDX-License-Identifier: GPL-2.0
/*
 * Passes system calls pointers that are hard to follow.
 *
 *	pointers untouched	rename("/no/such/a", LONG), each in a page that it has never read;
 *				LONG is 300 slashes and a name
 *	pointers exec		executes itself, by a path in such a page that lies where the
 *				next program has its arguments; needs 8 KiB of environment
 *	pointers at ADDRESS	opens the path at that hex address, as user 65534
 *	pointers ring ADDRESS	the same by io_uring, which then sets an xattr of that name
 *	pointers attr ADDRESS	gives it to bpf() as a pinned object's path, with bad flags
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/io_uring.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static char *untouched(const char *text, void *where)
{
	int fd = memfd_create("text", 0);

	if (fd < 0 || write(fd, text, strlen(text)) < 0)
		err(1, "memfd");
	where = mmap(where, 1, PROT_READ, MAP_PRIVATE | (where ? MAP_FIXED : 0), fd, 0);
	if (where == MAP_FAILED)
		err(1, "mmap");
	return where;
}

static int rename_untouched(void)
{
	char slashes[320] = "";

	memcpy(memset(slashes, '/', 300) + 300, "no/b", 5);
	return !renameat2(AT_FDCWD, untouched("/no/such/a", NULL), AT_FDCWD,
			  untouched(slashes, NULL), RENAME_NOREPLACE);
}

static int exec_untouched(void)
{
	char *top = (char *)(getauxval(AT_EXECFN) & -getauxval(AT_PAGESZ));
	char name[] = "pointers", done[] = "done";

	execve(untouched("/proc/self/exe", top), (char *[]){ name, done, NULL }, (char *[]){ NULL });
	return 1;
}

static int open_at(const char *address)
{
	if (setuid(65534))
		err(1, "setuid");
	return open((const char *)strtoul(address, NULL, 16), O_RDONLY) >= 0 || errno != EFAULT;
}

/* No register of any system call has the request's pointers. Gives true if it fails with EFAULT. */
static int faults_in_ring(struct io_uring_sqe request)
{
	struct io_uring_params params = {};
	int fd = syscall(SYS_io_uring_setup, 1, &params);
	struct io_uring_sqe *requests;
	char *rings;

	rings = mmap(NULL, params.cq_off.cqes + sizeof(struct io_uring_cqe), PROT_READ | PROT_WRITE,
		     MAP_SHARED, fd, IORING_OFF_SQ_RING);
	requests = mmap(NULL, sizeof(request), PROT_READ | PROT_WRITE, MAP_SHARED, fd, IORING_OFF_SQES);
	if (rings == MAP_FAILED || requests == MAP_FAILED)
		err(1, "io_uring");

	*requests = request;
	*(uint32_t *)(rings + params.sq_off.tail) = 1;
	if (syscall(SYS_io_uring_enter, fd, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0) < 0)
		err(1, "io_uring_enter");
	return ((struct io_uring_cqe *)(rings + params.cq_off.cqes))->res == -EFAULT;
}

static int request_at(const char *address)
{
	struct io_uring_sqe open = { .opcode = IORING_OP_OPENAT, .fd = AT_FDCWD };
	struct io_uring_sqe set = { .opcode = IORING_OP_FSETXATTR, .fd = STDOUT_FILENO };

	if (setuid(65534))
		err(1, "setuid");
	open.addr = strtoul(address, NULL, 16);
	set.addr = open.addr;
	return !faults_in_ring(open) || !faults_in_ring(set);
}

static int get_object_at(const char *address)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.pathname = strtoul(address, NULL, 16);
	attr.file_flags = BPF_F_RDONLY | BPF_F_WRONLY;
	return syscall(SYS_bpf, BPF_OBJ_GET, &attr, sizeof(attr)) >= 0 || errno != EINVAL;
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "untouched"))
		return rename_untouched();
	if (argc == 2 && !strcmp(argv[1], "exec"))
		return exec_untouched();
	if (argc == 2 && !strcmp(argv[1], "done"))
		return 0;
	if (argc == 3 && !strcmp(argv[1], "at"))
		return open_at(argv[2]);
	if (argc == 3 && !strcmp(argv[1], "ring"))
		return request_at(argv[2]);
	if (argc == 3 && !strcmp(argv[1], "attr"))
		return get_object_at(argv[2]);
	errx(2, "usage: pointers untouched | exec | at ADDRESS | ring ADDRESS | attr ADDRESS");
}
