// SPDX-License-Identifier: GPL-2.0

#include <linux/hash.h>
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <linux/sort.h>
#include <linux/vmalloc.h>

#include "counts.h"
#include "lib/memory.h"

/* A row has no count: it is the sum of the histogram, so a reader sees the two agree. */
struct ks_count_row {
	struct ks_count_row *next;
	u64 probe_stack;	/* the key: two pairs of 32-bit numbers */
	u64 outcome_cpu;
	u64 total_ns;
	u64 max_ns;
	u64 hist[KS_HIST_BUCKETS];
} ____cacheline_aligned;

/* A stack needs a row on each CPU that sees it, but few are seen on all of many CPUs. */
static u32 nr_rows(u32 stacks)
{
	return stacks * clamp(num_online_cpus(), 2U, 8U);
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

	counts->capacity = rows;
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
	memset(counts->buckets, 0, bucket_bytes(counts->capacity));
	atomic_set(&counts->nr, 0);
}

/* The key includes the CPU, so another CPU can race for the bucket but not for the key. */
static noinline struct ks_count_row *add_row(struct ks_counts *counts, struct ks_count_row **bucket,
					     u64 probe_stack, u64 outcome_cpu)
{
	u32 index = atomic_fetch_add_unless(&counts->nr, 1, counts->capacity);
	struct ks_count_row *row = &counts->rows[index];

	if (index == counts->capacity)
		return NULL;

	memset(row, 0, sizeof(*row));
	row->probe_stack = probe_stack;
	row->outcome_cpu = outcome_cpu;
	do {
		row->next = READ_ONCE(*bucket);
	} while (cmpxchg(bucket, row->next, row) != row->next);
	return row;
}

/**
 * ks_counts_add() - add a call to the totals
 * @counts: the table
 * @probe: the site's id
 * @stack: the stack's id
 * @outcome: KS_OUTCOME_* or an errno
 * @duration_ns: how long the call took
 *
 * Context: A return handler. Only this CPU writes the row, so calls must not nest on a CPU.
 * Return: false if the key is new and the table is full.
 */
bool ks_counts_add(struct ks_counts *counts, u32 probe, u32 stack, s32 outcome, u64 duration_ns)
{
	u64 probe_stack = (u64)probe << 32 | stack;
	u64 outcome_cpu = (u64)outcome << 32 | smp_processor_id();
	struct ks_count_row **bucket, *row;
	u64 *bin;

	bucket = counts->buckets;
	bucket += hash_64(probe_stack * GOLDEN_RATIO_64 + outcome_cpu, counts->bits);
	/* Pairs with the cmpxchg in add_row(). */
	row = smp_load_acquire(bucket);
	while (row && (row->probe_stack != probe_stack || row->outcome_cpu != outcome_cpu))
		row = row->next;
	if (unlikely(!row)) {
		row = add_row(counts, bucket, probe_stack, outcome_cpu);
		if (!row)
			return false;
	}

	bin = &row->hist[min(fls64(duration_ns), KS_HIST_BUCKETS - 1)];
	WRITE_ONCE(*bin, *bin + 1);
	WRITE_ONCE(row->total_ns, row->total_ns + duration_ns);
	if (duration_ns > row->max_ns)
		WRITE_ONCE(row->max_ns, duration_ns);
	return true;
}

static int compare_keys(const void *left, const void *right)
{
	const struct ks_count_row *a = *(const void **)left, *b = *(const void **)right;

	cond_resched();
	if (a->probe_stack != b->probe_stack)
		return a->probe_stack < b->probe_stack ? -1 : 1;
	return (int)(a->outcome_cpu >> 32) - (int)(b->outcome_cpu >> 32);
}

static int commonest_first(const void *left, const void *right)
{
	const struct ks_rec_count *a = left, *b = right;

	cond_resched();
	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	if (a->stack != b->stack)
		return a->stack < b->stack ? -1 : 1;
	return a->outcome - b->outcome;
}

static void add_to_total(struct ks_rec_count *total, const struct ks_count_row *row)
{
	total->rec = (struct ks_rec){ .type = KS_REC_COUNT, .size = sizeof(*total) };
	total->probe = row->probe_stack >> 32;
	total->stack = (u32)row->probe_stack;
	total->outcome = row->outcome_cpu >> 32;
	total->total_ns += READ_ONCE(row->total_ns);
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
 * @totals: an empty buffer, for a struct ks_rec_count for each key, commonest first
 *
 * Context: Process context, under ks_config_lock. Handlers may be running.
 * Return: 0 or -ENOMEM. Either way the caller frees @totals.
 */
int ks_counts_snapshot(const struct ks_counts *counts, struct ks_buf *totals)
{
	const struct ks_count_row **rows, *row;
	struct ks_rec_count *total = NULL;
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
