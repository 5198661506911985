// SPDX-License-Identifier: GPL-2.0
/* Bad requests about memory that is mapped. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fails.h"

static char *map_pages(size_t count)
{
	return mmap(NULL, count * PAGE, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

FAILURE(madvise_unaligned, "madvise")
{
	return madvise(map_pages(1) + 100, PAGE, MADV_NORMAL);
}

FAILURE(madvise_unknown, "madvise")
{
	return madvise(map_pages(1), PAGE, 77);
}

FAILURE(madvise_locked, "madvise")
{
	char *page = map_pages(1);

	must(mlock(page, PAGE));
	return madvise(page, PAGE, MADV_DONTNEED);
}

FAILURE(madvise_remove_anonymous, "madvise")
{
	return madvise(map_pages(1), PAGE, MADV_REMOVE);
}

FAILURE(mmap_no_replace, "mmap")
{
	return (long)mmap(map_pages(1), PAGE, PROT_READ,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}

FAILURE(mmap_write_only_file, "mmap")
{
	return (long)mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open_file(O_WRONLY), 0);
}

FAILURE(mremap_fixed_alone, "mremap")
{
	char *pages = map_pages(2);

	return syscall(SYS_mremap, pages, PAGE, PAGE, MREMAP_FIXED, pages + PAGE);
}

FAILURE(mlock_over_limit, "mlock")
{
	set_limit(RLIMIT_MEMLOCK, 4UL * PAGE);
	become_nobody();
	return mlock(map_pages(16), 16UL * PAGE);
}

FAILURE(msync_both_ways, "msync")
{
	return msync(map_pages(1), PAGE, MS_SYNC | MS_ASYNC);
}
