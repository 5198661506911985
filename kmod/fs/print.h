/* SPDX-License-Identifier: GPL-2.0 */
/* Calls, stacks and values as text. */
#ifndef _KS_PRINT_H
#define _KS_PRINT_H

#include "lib/buf.h"
#include "store/totals.h"
#include "store/site.h"
#include "unwind/stack.h"

void ks_print_function(struct ks_buf *out, const struct ks_site *site);
void ks_print_call(struct ks_buf *out, const struct ks_rec_call *call, const struct ks_site *site,
		   const struct ks_stack *stack);
void ks_print_open_call(struct ks_buf *out, const struct ks_rec_inflight *call, const void *args,
			const struct ks_site *site, const struct ks_stack *stack);
void ks_print_total(struct ks_buf *out, const struct ks_total *sum,
		    const struct ks_site *site, const struct ks_stack *stack);

#endif /* _KS_PRINT_H */
