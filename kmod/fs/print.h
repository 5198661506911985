/* SPDX-License-Identifier: GPL-2.0 */
/* Calls, stacks and values as text. */
#ifndef _KS_PRINT_H
#define _KS_PRINT_H

#include "lib/buf.h"
#include "store/site.h"
#include "symbols/names.h"
#include "unwind/stack.h"

#define KS_FRAME_PREFIX	"\n => "

/* Any context. */
size_t ks_print_frame(char *dst, size_t size, const struct ks_stack *stack, unsigned int i,
		      struct ks_name *scratch);
const char *ks_print_stack_end(const struct ks_stack *stack);

/* Process context. */
void ks_print_call(struct ks_buf *out, const struct ks_rec_call *call, const struct ks_site *site,
		   const struct ks_stack *stack);
void ks_print_open_call(struct ks_buf *out, const struct ks_rec_inflight *call, const void *args,
			const struct ks_site *site, const struct ks_stack *stack);
void ks_print_total(struct ks_buf *out, const struct ks_rec_count *total,
		    const struct ks_site *site, const struct ks_stack *stack);

#endif /* _KS_PRINT_H */
