/* SPDX-License-Identifier: GPL-2.0 */
/* What a stream says of the host that this process runs on. */
#ifndef KRETSTACK_STREAM_HOST_H
#define KRETSTACK_STREAM_HOST_H

#include "model.h"

void host_describe(struct host *host);

/* How far a time namespace has moved this process's monotonic clock from the kernel's. */
int64_t monotonic_shift_ns(void);

#endif
