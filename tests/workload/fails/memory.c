// SPDX-License-Identifier: GPL-2.0
/* Failures of mappings. */
#include <fcntl.h>
#include <stddef.h>
#include <sys/mman.h>

#include "fails.h"

#define HUGE_PAGE (2 << 20)

FAILURE(mmap_growsdown, "mmap")
{
	return (long)mmap(NULL, PAGE, PROT_READ, MAP_SHARED | MAP_GROWSDOWN, open_file(O_RDWR), 0);
}

FAILURE(mmap_huge, "mmap")
{
	return (long)mmap(NULL, HUGE_PAGE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB, -1, 0);
}

FAILURE(mprotect_shared, "mprotect")
{
	return mprotect(must_map(PAGE, PROT_READ, open_file(O_RDONLY), 0), PAGE, PROT_WRITE);
}
