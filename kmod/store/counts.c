// SPDX-License-Identifier: GPL-2.0

#include <linux/hash.h>
#include <linux/jhash.h>
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <linux/sort.h>
#include <linux/vmalloc.h>

#include "counts.h"
#include "lib/memory.h"

/* A stack needs a row on each CPU that sees it, but few are seen on all of many CPUs. */
static u32 nr_rows(u32 stacks)
{
	/* And some stacks have several outcomes. */
	return stacks * min(num_online_cpus(), 8U) + min(stacks, 4096U);
}

static size_t bucket_bytes(u32 rows)
{
	return max_t(size_t, roundup_pow_of_two(rows) * sizeof(struct ks_count_row *), PAGE_SIZE);
}

static size_t table_bytes(u32 rows)
{
	return bucket_bytes(rows) + rows * sizeof(struct ks_count_row);
}

size_t ks_counts_bytes(u32 stacks)
{
	return table_bytes(nr_rows(stacks));
}

int ks_counts_init(struct ks_counts *counts, u32 stacks)
{
	u32 rows = nr_rows(stacks);

	counts->buckets = __vmalloc(table_bytes(rows), KS_GFP);
	if (!counts->buckets)
		return -ENOMEM;

	counts->capacity = rows * (sizeof(struct ks_count_row) / SMP_CACHE_BYTES);
	counts->bits = ilog2(bucket_bytes(rows) / sizeof(*counts->buckets));
	counts->rows = (void *)counts->buckets + bucket_bytes(rows);
	ks_counts_clear(counts);
	return 0;
}

void ks_counts_destroy(struct ks_counts *counts)
{
	vfree(counts->buckets);
}

/* No handler may be using the table. */
void ks_counts_clear(struct ks_counts *counts)
{
	memset(counts->buckets, 0, sizeof(*counts->buckets) << counts->bits);
	atomic_set(&counts->used, 0);
}

static struct ks_count_row *take_row(struct ks_counts *counts, size_t fields_size)
{
	u32 lines = DIV_ROUND_UP(offsetof(struct ks_count_row, fields) + fields_size,
				 SMP_CACHE_BYTES);
	int used = atomic_read(&counts->used);

	do {
		if (used + lines > counts->capacity)
			return NULL;
	} while (!atomic_try_cmpxchg(&counts->used, &used, used + lines));
	return counts->rows + (size_t)used * SMP_CACHE_BYTES;
}

/* The key includes the CPU, so another CPU can race for the bucket but not for the key. */
static noinline struct ks_count_row *add_row(struct ks_counts *counts, struct ks_count_row **bucket,
					     u64 probe_stack, u64 outcome_cpu,
					     const struct ks_count_key *key)
{
	struct ks_count_row *row = take_row(counts, key->fields_size);

	if (!row)
		return NULL;

	memset(row, 0, sizeof(*row));
	row->probe_stack = probe_stack;
	row->outcome_cpu = outcome_cpu;
	row->fields_size = key->fields_size;
	if (key->fields_size)
		memcpy(row->fields, key->fields, key->fields_size);
	do {
		row->next = READ_ONCE(*bucket);
	} while (cmpxchg(bucket, row->next, row) != row->next);
	return row;
}

static __always_inline bool has_fields(const struct ks_count_row *row, const struct ks_count_key *key)
{
	/* All rows of a probe have fields, or none has. */
	return likely(!key->fields_size) || (row->fields_size == key->fields_size &&
					     !memcmp(row->fields, key->fields, key->fields_size));
}

/**
 * ks_counts_row() - find this CPU's row for a key, or add one
 * @counts: the table
 * @key: is copied
 *
 * Context: A return handler. Only this CPU writes the row, so calls must not nest on a CPU.
 * Return: the row, which lasts until the table is cleared; or NULL if the table is full.
 */
struct ks_count_row *ks_counts_row(struct ks_counts *counts, const struct ks_count_key *key)
{
	u64 probe_stack = (u64)key->probe << 32 | key->stack;
	u64 outcome_cpu = (u64)key->outcome << 32 | smp_processor_id();
	u64 hash = probe_stack * GOLDEN_RATIO_64 + outcome_cpu;
	struct ks_count_row **bucket, *row;

	if (unlikely(key->fields_size))
		hash += jhash2(key->fields, key->fields_size / sizeof(u32), 0);
	bucket = &counts->buckets[hash_64(hash, counts->bits)];
	/* Pairs with the cmpxchg in add_row(). */
	row = smp_load_acquire(bucket);
	while (row && (row->probe_stack != probe_stack || row->outcome_cpu != outcome_cpu ||
		       !has_fields(row, key)))
		row = row->next;
	return row ? row : add_row(counts, bucket, probe_stack, outcome_cpu, key);
}

static int compare_keys(const void *left, const void *right)
{
	const struct ks_count_row *a = *(const void **)left, *b = *(const void **)right;

	cond_resched();
	if (a->probe_stack != b->probe_stack)
		return a->probe_stack < b->probe_stack ? -1 : 1;
	if (a->outcome_cpu >> 32 != b->outcome_cpu >> 32)
		return a->outcome_cpu < b->outcome_cpu ? -1 : 1;
	if (a->fields_size != b->fields_size)
		return a->fields_size < b->fields_size ? -1 : 1;
	return memcmp(a->fields, b->fields, a->fields_size);
}

static int commonest_first(const void *left, const void *right)
{
	const struct ks_rec_count *a = &((const struct ks_total *)left)->rec;
	const struct ks_rec_count *b = &((const struct ks_total *)right)->rec;

	cond_resched();
	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	if (a->stack != b->stack)
		return a->stack < b->stack ? -1 : 1;
	return a->outcome - b->outcome;
}

static void add_to_total(struct ks_total *sum, const struct ks_count_row *row)
{
	struct ks_rec_count *total = &sum->rec;

	sum->fields = row->fields;
	sum->fields_size = row->fields_size;
	total->rec = (struct ks_rec){ .type = KS_REC_COUNT, .size = sizeof(*total) };
	total->probe = row->probe_stack >> 32;
	total->stack = (u32)row->probe_stack;
	total->outcome = row->outcome_cpu >> 32;
	total->total_ns += READ_ONCE(row->total_ns);
	total->self_ns += READ_ONCE(row->self_ns);
	total->max_ns = max_t(u64, total->max_ns, READ_ONCE(row->max_ns));
	for (int i = 0; i < KS_HIST_BUCKETS; i++) {
		u64 count = READ_ONCE(row->hist[i]);

		total->hist[i] += count;
		total->count += count;
	}
}

/**
 * ks_counts_snapshot() - sum the rows of all CPUs
 * @counts: the table
 * @totals: an empty buffer, for a struct ks_total for each key, commonest first
 *
 * Context: Process context, under ks_config_lock. Handlers may be running.
 * Return: 0 or -ENOMEM. Either way the caller frees @totals.
 */
int ks_counts_snapshot(const struct ks_counts *counts, struct ks_buf *totals)
{
	const struct ks_count_row **rows, *row;
	struct ks_total *total = NULL;
	struct ks_buf list = {};
	size_t nr;

	for (size_t i = 0; i < BIT(counts->bits); i++)
		/* Pairs with the cmpxchg in add_row(). */
		for (row = smp_load_acquire(&counts->buckets[i]); row; row = row->next)
			ks_buf_append(&list, &row, sizeof(row));

	rows = (const struct ks_count_row **)list.data;
	nr = list.len / sizeof(*rows);
	sort(rows, nr, sizeof(*rows), compare_keys, NULL);

	totals->failed = list.failed;
	for (size_t i = 0; i < nr; i++) {
		if (!i || compare_keys(&rows[i - 1], &rows[i]))
			total = ks_buf_extend(totals, sizeof(*total));
		if (total)
			add_to_total(total, rows[i]);
	}
	ks_buf_free(&list);

	sort(totals->data, totals->len / sizeof(*total), sizeof(*total), commonest_first, NULL);
	return ks_buf_settle(totals, 0);
}
