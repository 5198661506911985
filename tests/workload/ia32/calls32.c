// SPDX-License-Identifier: GPL-2.0
/*
 * A 32-bit program for x86, with no C library. It seeks to -5 in its input, which must be a file,
 * opens a path that does not exist, and exits with 1 if both have failed.
 */
enum { CALL_EXIT = 1, CALL_OPEN = 5, CALL_LSEEK = 19 };

static int call(int number, unsigned long first, unsigned long second)
{
	asm volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(0) : "memory");
	return number;
}

void run(void)
{
	int seek = call(CALL_LSEEK, 0, -5), fd = call(CALL_OPEN, (unsigned long)"/no-such-directory/file", 0);

	call(CALL_EXIT, seek < 0 && fd < 0 ? 1 : fd < 0 ? 2 : 0, 0);
}
