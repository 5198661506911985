/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the totals. A key's rows are summed only when it is asked for, as all the sums would be large. */
#ifndef _KS_TOTALS_H
#define _KS_TOTALS_H

#include "counts.h"
#include "lib/buf.h"

/* Its fields are the table's, and last until that is cleared. */
struct ks_total {
	struct ks_rec_count rec;
	const void *fields;
	u32 fields_size;
};

struct ks_totals {
	struct ks_buf rows;
	struct ks_buf groups;
};

int ks_totals_list(struct ks_totals *totals, const struct ks_counts *counts);
bool ks_totals_get(const struct ks_totals *totals, size_t index, struct ks_total *total);
void ks_totals_free(struct ks_totals *totals);

#endif /* _KS_TOTALS_H */
