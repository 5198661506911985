// SPDX-License-Identifier: GPL-2.0

#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/sizes.h>

#include "memory.h"

static unsigned int memory_mb;
module_param(memory_mb, uint, 0600);
MODULE_PARM_DESC(memory_mb, "cap on the memory of all probes and buffers (default: a quarter of RAM)");

/* The least of the available memory that is left to the rest of the system. */
#define RESERVE_MIN	SZ_32M

/* Summing up what is available costs more than a small allocation, so it is done once for this much. */
#define SHARE_STEP	SZ_64K

static atomic64_t charged;

static u64 cap(void)
{
	u64 mb = READ_ONCE(memory_mb);

	return mb ? mb * SZ_1M : (u64)totalram_pages() * PAGE_SIZE / 4;
}

/*
 * The module's share of what would be available if it held nothing. That sum does
 * not change as the module allocates, so many small charges stop where one large
 * one would.
 */
static u64 share_of_available(u64 used)
{
	u64 total = used + (u64)si_mem_available() * PAGE_SIZE;

	return total - min(total, max_t(u64, total / 4, RESERVE_MIN));
}

/**
 * ks_memory_used_kb() - give the sum of all charges
 *
 * Context: Any.
 * Return: KiB.
 */
u64 ks_memory_used_kb(void)
{
	return DIV_ROUND_UP(atomic64_read(&charged), SZ_1K);
}

/**
 * ks_memory_limit_kb() - give the most that the charges may add up to now
 *
 * Context: Any.
 * Return: KiB. It is below ks_memory_used_kb() if others have since taken the memory.
 */
u64 ks_memory_limit_kb(void)
{
	return min(cap(), share_of_available(atomic64_read(&charged))) / SZ_1K;
}

/**
 * ks_memory_refusal() - say that the limit has no room
 * @bytes: what did not fit
 * @remedy: how the user can ask for less, as an imperative
 * @err: gets the reason, which names the lower of the limit's two figures
 *
 * Context: Any.
 * Return: -ENOMEM.
 */
int ks_memory_refusal(u64 bytes, const char *remedy, struct ks_error *err)
{
	u64 kb = DIV_ROUND_UP(bytes, SZ_1K), share = share_of_available(atomic64_read(&charged));

	if (share < cap())
		return ks_fail(err, -ENOMEM,
			       "%llu KiB more would leave the system short of memory: kretstack can have %llu KiB of what is available, and uses %llu: %s, or free some memory",
			       kb, share / SZ_1K, ks_memory_used_kb(), remedy);
	return ks_fail(err, -ENOMEM,
		       "%llu KiB more would pass the memory cap of %llu KiB, of which %llu are used: %s, or raise memory_mb",
		       kb, cap() / SZ_1K, ks_memory_used_kb(), remedy);
}

/**
 * ks_memory_failure() - say that the kernel has refused what the limit allowed
 * @bytes: what was charged for it
 * @remedy: as for ks_memory_refusal()
 * @err: gets the reason
 *
 * Context: Any.
 * Return: -ENOMEM.
 */
int ks_memory_failure(u64 bytes, const char *remedy, struct ks_error *err)
{
	return ks_fail(err, -ENOMEM, "the kernel is out of memory for %llu KiB: %s, or free some memory",
		       DIV_ROUND_UP(bytes, SZ_1K), remedy);
}

/**
 * ks_memory_charge() - ask for room, before allocating
 * @bytes: what the allocation will really take
 * @remedy: as for ks_memory_refusal()
 * @err: the reason for a refusal
 *
 * Context: Any.
 * Return: 0, and the caller owes a ks_memory_refund(); or -ENOMEM.
 */
int ks_memory_charge(u64 bytes, const char *remedy, struct ks_error *err)
{
	s64 used = atomic64_read(&charged);

	do {
		bool passes_step = used / SHARE_STEP != (used + bytes) / SHARE_STEP;

		if (used + bytes > cap() || (passes_step && used + bytes > share_of_available(used)))
			return ks_memory_refusal(bytes, remedy, err);
	} while (!atomic64_try_cmpxchg(&charged, &used, used + bytes));
	return 0;
}

/**
 * ks_memory_force_charge() - count memory that cannot be refused
 * @bytes: its size, for which the caller owes a ks_memory_refund()
 *
 * Context: Any.
 */
void ks_memory_force_charge(u64 bytes)
{
	atomic64_add(bytes, &charged);
}

/**
 * ks_memory_refund() - take back a charge
 * @bytes: what was charged
 *
 * Context: Any.
 */
void ks_memory_refund(u64 bytes)
{
	atomic64_sub(bytes, &charged);
}
