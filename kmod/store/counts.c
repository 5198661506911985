// SPDX-License-Identifier: GPL-2.0

#include <linux/hash.h>
#include <linux/jhash.h>
#include <linux/log2.h>
#include <linux/smp.h>
#include <linux/vmalloc.h>

#include "counts.h"
#include "lib/memory.h"

/* In place of a CPU. */
#define ALL_CPUS	BIT(30)
/* Likewise, so that the next call makes a new row. A reader sums them. */
#define ROW_FULL	BIT(31)
/* A shared row is busy once it has so many calls of about one duration. */
#define BUSY_CALLS	8U

/* Some stacks have several outcomes or values of the fields, and a large host sees more of those. */
static size_t shared_bytes(u32 stacks)
{
	return (stacks * min(num_online_cpus(), 8U) + min(stacks, 4096U)) * sizeof(struct ks_count_row);
}

static size_t own_bytes(u32 stacks)
{
	return (min(stacks, 4096U) + min(stacks, 64U) * num_possible_cpus()) * sizeof(struct ks_count_row);
}

static size_t bucket_bytes(u32 stacks)
{
	size_t usual_rows = stacks + own_bytes(stacks) / sizeof(struct ks_count_row);

	return max_t(size_t, rounddown_pow_of_two(usual_rows) * sizeof(struct ks_count_row *), PAGE_SIZE);
}

/* What ks_counts_init() allocates. */
size_t ks_counts_bytes(u32 stacks)
{
	return bucket_bytes(stacks) + ks_arena_first_bytes(shared_bytes(stacks)) +
	       ks_arena_first_bytes(own_bytes(stacks));
}

int ks_counts_init(struct ks_counts *counts, u32 stacks)
{
	counts->buckets = __vmalloc(bucket_bytes(stacks), KS_GFP);
	if (!counts->buckets || ks_arena_init(&counts->shared_rows, shared_bytes(stacks)) ||
	    ks_arena_init(&counts->own_rows, own_bytes(stacks)))
		return -ENOMEM;

	counts->bits = ilog2(bucket_bytes(stacks) / sizeof(*counts->buckets));
	ks_counts_clear(counts);
	return 0;
}

void ks_counts_destroy(struct ks_counts *counts)
{
	ks_arena_destroy(&counts->own_rows);
	ks_arena_destroy(&counts->shared_rows);
	vfree(counts->buckets);
}

/* No handler may be using the table. */
void ks_counts_clear(struct ks_counts *counts)
{
	memset(counts->buckets, 0, sizeof(*counts->buckets) << counts->bits);
	ks_arena_clear(&counts->shared_rows);
	ks_arena_clear(&counts->own_rows);
}

static __always_inline bool has_fields(const struct ks_count_row *row, const struct ks_count_key *key)
{
	/* All rows of a probe have fields, or none has. */
	return likely(!key->fields_size) || (row->fields_size == key->fields_size &&
					     !memcmp(row->fields, key->fields, key->fields_size));
}

/* Where the row of a key and a CPU is, or is to go. */
struct place {
	struct ks_count_row **bucket;
	u64 probe_stack;
	u64 outcome_cpu;
};

static __always_inline struct place place_of(const struct ks_counts *counts, const struct ks_count_key *key,
					     u32 fields_hash, u32 cpu)
{
	u64 probe_stack = (u64)key->probe << 32 | key->stack, outcome_cpu = (u64)key->outcome << 32 | cpu;
	u64 hash = probe_stack * GOLDEN_RATIO_64 + outcome_cpu + fields_hash;

	return (struct place){ &counts->buckets[hash_64(hash, counts->bits)], probe_stack, outcome_cpu };
}

static __always_inline struct ks_count_row *find_row(const struct place *place, const struct ks_count_key *key)
{
	/* Pairs with the cmpxchg in add_row(). */
	struct ks_count_row *row = smp_load_acquire(place->bucket);

	while (row && (row->probe_stack != place->probe_stack ||
		       READ_ONCE(row->outcome_cpu) != place->outcome_cpu || !has_fields(row, key)))
		row = row->next;
	return row;
}

/* CPUs that race for a shared row make one each, which does no harm. */
static struct ks_count_row *add_row(struct ks_arena *rows, const struct place *place,
				    const struct ks_count_key *key)
{
	struct ks_count_row *row;

	row = ks_arena_take(rows, ALIGN(offsetof(struct ks_count_row, fields) + key->fields_size, SMP_CACHE_BYTES));
	if (!row)
		return NULL;

	memset(row, 0, sizeof(*row));
	row->probe_stack = place->probe_stack;
	row->outcome_cpu = place->outcome_cpu;
	row->fields_size = key->fields_size;
	if (key->fields_size)
		memcpy(row->fields, key->fields, key->fields_size);
	do {
		row->next = READ_ONCE(*place->bucket);
	} while (cmpxchg(place->bucket, row->next, row) != row->next);
	return row;
}

/* Gives the calls that the row has of about this duration. */
static u32 add_atomically(struct ks_count_row *row, u64 duration_ns, u64 inner_ns)
{
	u32 *bin = &row->hist[min(fls64(duration_ns), KS_HIST_BUCKETS - 1)];
	u32 calls = atomic_inc_return_relaxed((atomic_t *)bin);
	s64 max_ns = READ_ONCE(row->max_ns);

	/* Long before it wraps, as other CPUs have found the row already. */
	if (unlikely(calls >= S32_MAX))
		WRITE_ONCE(row->outcome_cpu, row->outcome_cpu | ROW_FULL);
	atomic64_add(duration_ns, (atomic64_t *)&row->total_ns);
	atomic64_add(duration_ns - min(inner_ns, duration_ns), (atomic64_t *)&row->self_ns);
	while (duration_ns > max_ns && !atomic64_try_cmpxchg_relaxed((atomic64_t *)&row->max_ns, &max_ns, duration_ns))
		;
	return calls;
}

/* The bar rises as the rows go, so that some are left for a key that is busier. */
static bool deserves_own_rows(const struct ks_arena *rows, u32 calls)
{
	return calls >= BUSY_CALLS && calls >= BUSY_CALLS << (ks_arena_used(rows) * 16 / rows->most);
}

static noinline bool add_to_shared_row(struct ks_counts *counts, const struct ks_count_key *key,
				       u32 fields_hash, u64 duration_ns, u64 inner_ns)
{
	struct place place = place_of(counts, key, fields_hash, ALL_CPUS);
	struct ks_count_row *row = find_row(&place, key) ?: add_row(&counts->shared_rows, &place, key);

	if (!row)
		return false;
	if (deserves_own_rows(&counts->own_rows, add_atomically(row, duration_ns, inner_ns))) {
		place = place_of(counts, key, fields_hash, smp_processor_id());
		add_row(&counts->own_rows, &place, key);
	}
	return true;
}

/**
 * ks_counts_add() - add a call to the totals
 * @counts: the table
 * @key: is copied
 * @duration_ns: the call's
 * @inner_ns: the time that other calls have counted inside it
 * @own: gets this CPU's row for the key, which lasts until the table is cleared; or NULL
 *
 * Context: A return handler. Calls must not nest on a CPU.
 * Return: false if the table is full.
 */
bool ks_counts_add(struct ks_counts *counts, const struct ks_count_key *key, u64 duration_ns, u64 inner_ns,
		   struct ks_count_row **own)
{
	u32 fields_hash = unlikely(key->fields_size) ? jhash2(key->fields, key->fields_size / sizeof(u32), 0) : 0;
	struct place place = place_of(counts, key, fields_hash, smp_processor_id());
	struct ks_count_row *row = find_row(&place, key);

	*own = row;
	if (unlikely(!row))
		return add_to_shared_row(counts, key, fields_hash, duration_ns, inner_ns);
	if (unlikely(!ks_count_row_try_add(row, duration_ns, inner_ns)))
		add_atomically(row, duration_ns, inner_ns);
	return true;
}
