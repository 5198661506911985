/* SPDX-License-Identifier: GPL-2.0 */
/* Lists the calls that have entered and not returned. */
#ifndef _KS_INFLIGHT_H
#define _KS_INFLIGHT_H

#include "channel.h"

int ks_inflight_snapshot(struct ks_channel *channel, struct ks_buf *calls);
void ks_inflight_free(struct ks_buf *calls);

#endif /* _KS_INFLIGHT_H */
