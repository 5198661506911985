/* SPDX-License-Identifier: GPL-2.0 */
/* A channel's counters, as text and as records. */
#ifndef _KS_STATS_H
#define _KS_STATS_H

#include "stream.h"

/* Under ks_config_lock. Each gives 0 or -ENOMEM. */
int ks_stats_print(struct ks_channel *channel, struct ks_buf *out);
int ks_stats_print_functions(struct ks_channel *channel, struct ks_buf *out);
int ks_stats_raw(struct ks_channel *channel, struct ks_buf *out);
int ks_stats_dump(struct ks_channel *channel, struct ks_buf *out);
int ks_stats_dump_functions(struct ks_stream *stream);

#endif /* _KS_STATS_H */
