// SPDX-License-Identifier: GPL-2.0

#include <linux/sched.h>
#include <linux/sort.h>

#include "totals.h"

/* The rows of one key, and what it is sorted by. */
struct group {
	u64 calls;
	u32 stack;
	s32 outcome;
	u32 first;
	u32 nr;
};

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
	const struct group *a = left, *b = right;

	cond_resched();
	if (a->calls != b->calls)
		return a->calls > b->calls ? -1 : 1;
	if (a->stack != b->stack)
		return a->stack < b->stack ? -1 : 1;
	return a->outcome - b->outcome;
}

static void add_to_group(struct group *group, const struct ks_count_row *row)
{
	group->stack = (u32)row->probe_stack;
	group->outcome = row->outcome_cpu >> 32;
	group->nr++;
	for (int i = 0; i < KS_HIST_BUCKETS; i++)
		group->calls += READ_ONCE(row->hist[i]);
}

/**
 * ks_totals_list() - list the keys of a table, commonest first
 * @totals: all zeroes. It needs ks_totals_free() even on failure, and before the table is cleared.
 * @counts: the table
 *
 * Context: Process context. Handlers may be running.
 * Return: 0 or -ENOMEM.
 */
int ks_totals_list(struct ks_totals *totals, const struct ks_counts *counts)
{
	const struct ks_count_row **rows, *row;
	struct group *group = NULL;
	size_t nr;

	for (size_t i = 0; i < BIT(counts->bits); i++)
		/* Pairs with the cmpxchg in add_row(). */
		for (row = smp_load_acquire(&counts->buckets[i]); row; row = row->next)
			ks_buf_append(&totals->rows, &row, sizeof(row));

	rows = (const struct ks_count_row **)totals->rows.data;
	nr = totals->rows.len / sizeof(*rows);
	sort(rows, nr, sizeof(*rows), compare_keys, NULL);

	totals->groups.failed = totals->rows.failed;
	for (size_t i = 0; i < nr; i++) {
		if (!i || compare_keys(&rows[i - 1], &rows[i])) {
			group = ks_buf_extend(&totals->groups, sizeof(*group));
			if (!group)
				break;
			group->first = i;
		}
		add_to_group(group, rows[i]);
	}
	sort(totals->groups.data, totals->groups.len / sizeof(*group), sizeof(*group), commonest_first, NULL);
	return ks_buf_settle(&totals->groups, 0);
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

/* Sums the rows of the key at @index as they are now. Gives false past the last. */
bool ks_totals_get(const struct ks_totals *totals, size_t index, struct ks_total *total)
{
	const struct ks_count_row **rows = (const struct ks_count_row **)totals->rows.data;
	const struct group *groups = (const struct group *)totals->groups.data;

	/* Those with no calls come last: a handler had added their rows, and was yet to count in them. */
	if (index >= totals->groups.len / sizeof(*groups) || !groups[index].calls)
		return false;

	*total = (struct ks_total){};
	for (u32 i = 0; i < groups[index].nr; i++)
		add_to_total(total, rows[groups[index].first + i]);
	return true;
}

void ks_totals_free(struct ks_totals *totals)
{
	ks_buf_free(&totals->rows);
	ks_buf_free(&totals->groups);
}
