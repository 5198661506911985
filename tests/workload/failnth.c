// SPDX-License-Identifier: GPL-2.0
/*
 * failnth N insmod FILE PARAMETERS
 * failnth N write FILE TEXT
 * failnth N read FILE
 *
 * Makes the Nth allocation of that operation fail, its open included. Prints
 * "ok" or the operation's errno, and then "injected", or "unreached" and how
 * many fewer than N there were. The kernel needs CONFIG_FAULT_INJECTION.
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static long read_all(int fd)
{
	static char buffer[4096];
	ssize_t got;

	do
		got = read(fd, buffer, sizeof(buffer));
	while (got > 0);
	return got < 0 && errno == EAGAIN ? 0 : got;
}

static long operate(const char *operation, const char *path, const char *text)
{
	int fd = open(path, (strcmp(operation, "write") ? O_RDONLY : O_RDWR) | O_NONBLOCK);

	if (fd < 0)
		return -1;
	if (!strcmp(operation, "insmod"))
		return syscall(SYS_finit_module, fd, text, 0);
	if (!strcmp(operation, "write"))
		return write(fd, text, strlen(text));
	return read_all(fd);
}

int main(int argc, char **argv)
{
	int knob = open("/proc/thread-self/fail-nth", O_RDWR);
	char left[16] = "";
	int error;

	if (argc < 4)
		errx(2, "usage: failnth N insmod|write|read FILE [TEXT]");
	/* A page fault of our own must not be the allocation that fails. */
	if (knob < 0 || mlockall(MCL_CURRENT) || write(knob, argv[1], strlen(argv[1])) < 0)
		err(1, "fail-nth");
	error = operate(argv[2], argv[3], argc > 4 ? argv[4] : "") < 0 ? errno : 0;

	/* The count is taken before it is copied out, and that copy may be the Nth. */
	if (pread(knob, left, sizeof(left) - 1, 0) < 0)
		left[0] = '1';
	while (write(knob, "0", 1) < 0)
		if (errno != EFAULT)
			err(1, "fail-nth");
	printf("%s ", error ? strerrorname_np(error) : "ok");
	if (left[0] == '0')
		puts("injected");
	else
		printf("unreached %s", left);
	return 0;
}
