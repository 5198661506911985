// SPDX-License-Identifier: GPL-2.0
/*
 * Passes system calls pointers that are hard to follow.
 *
 *	pointers untouched	rename("/no/such/a", LONG), each in a page that it has never read;
 *				LONG is 300 slashes and a name
 *	pointers exec		executes itself, by a path in such a page that lies where the
 *				next program has its arguments; needs 8 KiB of environment
 *	pointers at ADDRESS	opens the path at that hex address, as user 65534
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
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
	errx(2, "usage: pointers untouched | exec | at ADDRESS");
}
