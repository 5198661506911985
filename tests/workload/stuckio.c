// SPDX-License-Identifier: GPL-2.0
/*
 * stuckio read|write FILE COMMAND
 *
 * Reads from FILE into a page, or writes a newline from it, whose fault it serves with
 * userfaultfd only once the shell command has ended. The command has the file as descriptor 9.
 * Prints what was read.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FILE_FD	9

static size_t page_size;
static char *page;

static char *map_page(void)
{
	char *at = mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (at == MAP_FAILED)
		err(1, "mmap");
	return at;
}

static int catch_faults(void)
{
	struct uffdio_register range = { { (uintptr_t)page, page_size },
					 .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { .api = UFFD_API };
	int fd = syscall(SYS_userfaultfd, O_CLOEXEC);

	if (fd < 0 || ioctl(fd, UFFDIO_API, &api) || ioctl(fd, UFFDIO_REGISTER, &range))
		err(1, "userfaultfd");
	return fd;
}

static void serve_fault(int faults)
{
	struct uffdio_copy copy = { .dst = (uintptr_t)page, .len = page_size };

	copy.src = (uintptr_t)memset(map_page(), '\n', page_size);
	if (ioctl(faults, UFFDIO_COPY, &copy))
		err(1, "UFFDIO_COPY");
}

static void *transfer(void *verb)
{
	ssize_t got;

	if (!strcmp(verb, "write")) {
		if (write(FILE_FD, page, 1) != 1)
			err(1, "write");
		return NULL;
	}
	got = read(FILE_FD, page, page_size);
	if (got <= 0 || write(STDOUT_FILENO, page, got) != got)
		err(1, "read");
	return NULL;
}

int main(int argc, char **argv)
{
	struct uffd_msg fault;
	pthread_t thread;
	int faults, status;

	if (argc != 4)
		errx(2, "usage: stuckio read|write FILE COMMAND");
	if (dup2(open(argv[2], O_RDWR), FILE_FD) < 0 && dup2(open(argv[2], O_RDONLY), FILE_FD) < 0)
		err(1, "%s", argv[2]);

	page_size = sysconf(_SC_PAGESIZE);
	page = map_page();
	faults = catch_faults();
	if (pthread_create(&thread, NULL, transfer, argv[1]) ||
	    read(faults, &fault, sizeof(fault)) != sizeof(fault))
		errx(1, "no fault came");

	status = system(argv[3]); /* NOLINT(cert-env33-c) */
	serve_fault(faults);
	pthread_join(thread, NULL);
	return !!status;
}
