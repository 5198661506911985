/* SPDX-License-Identifier: GPL-2.0 */
/* Writes the binary records. Each function adds a whole record or gives -ENOMEM. */
#ifndef _KS_RECORDS_H
#define _KS_RECORDS_H

#include "lib/buf.h"
#include "lib/compat.h"
#include "name_cache.h"
#include "store/site.h"
#include "unwind/stack.h"

int ks_record_hello(struct ks_buf *out);
size_t ks_record_probe_size(const struct ks_site *site);
int ks_record_probe(struct ks_buf *out, const struct ks_site *site, u32 id);
int ks_record_skipped(struct ks_buf *out, const struct ks_site *site, int error, const char *why);
int ks_record_module(struct ks_buf *out, const char *name);
int ks_record_text(struct ks_buf *out, const char *name, struct ks_range core, struct ks_range init);
int ks_record_stack(struct ks_buf *out, const struct ks_stack *stack, u32 id,
		    struct ks_name_cache *names);
int ks_record_refusal(struct ks_buf *out, int error, const char *command, const char *reason);
int ks_record_stats(struct ks_buf *out, const struct ks_rec_stats *stats, const char *spec,
		    const char *reason);
int ks_record_end(struct ks_buf *out, enum ks_dump dump);
int ks_record_add(struct ks_buf *out, enum ks_record_type type, const struct ks_rec *rec,
		  size_t size, const void *tail, size_t tail_size);

#endif /* _KS_RECORDS_H */
