// SPDX-License-Identifier: GPL-2.0
/* A library for "app load". It is built twice, with the same code under another NAME. */
#include <fcntl.h>

int enter(void);

static __attribute__((noinline)) int NAME(void)
{
	return open("/no/such/file", O_RDONLY) + 1;
}

int enter(void)
{
	return NAME() + 1;
}
