// SPDX-License-Identifier: GPL-2.0

#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/sizes.h>

#include "memory.h"

static unsigned int memory_mb;
module_param(memory_mb, uint, 0600);
MODULE_PARM_DESC(memory_mb, "cap on the memory of all probes and buffers (default: a quarter of RAM)");

static u64 used;

u64 ks_memory_used_kb(void)
{
	return DIV_ROUND_UP(used, SZ_1K);
}

u64 ks_memory_limit_kb(void)
{
	return (u64)READ_ONCE(memory_mb) * SZ_1K ?: totalram_pages() * (PAGE_SIZE / SZ_1K) / 4;
}

int ks_memory_charge(u64 bytes, const char *remedy, struct ks_error *err)
{
	u64 limit_kb = ks_memory_limit_kb();

	if (used + bytes > limit_kb * SZ_1K)
		return ks_fail(err, -ENOMEM,
			       "%llu KiB more would pass the memory cap of %llu KiB, of which %llu are used: %s, or raise memory_mb",
			       DIV_ROUND_UP(bytes, SZ_1K), limit_kb, ks_memory_used_kb(), remedy);
	used += bytes;
	return 0;
}

void ks_memory_refund(u64 bytes)
{
	used -= bytes;
}
