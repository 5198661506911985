// SPDX-License-Identifier: GPL-2.0
/* Asks for a mapping that no address space has room for. */
#include <stddef.h>
#include <sys/mman.h>

int main(void)
{
	return mmap(NULL, 1UL << 62, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
}
