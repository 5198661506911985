/* SPDX-License-Identifier: GPL-2.0 */
/* A channel's totals, open calls and commands: as text for its files, and as records for a dump. */
#ifndef _KS_REPORT_H
#define _KS_REPORT_H

#include "stream.h"

/* Under ks_config_lock. Each gives 0 or a negative errno. */
int ks_report_counts(struct ks_channel *channel, struct ks_buf *out);
int ks_report_inflight(struct ks_channel *channel, struct ks_buf *out);
int ks_report_commands(struct ks_channel *channel, struct ks_buf *out);
int ks_report_dump(struct ks_stream *stream, enum ks_dump dump);

#endif /* _KS_REPORT_H */
