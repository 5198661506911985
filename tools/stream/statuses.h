/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's status codes that are no errnos. BTF has no names for them, as they are macros. */
#ifndef KRETSTACK_STREAM_STATUSES_H
#define KRETSTACK_STREAM_STATUSES_H

#include "model.h"

/* Gives such a result, and such arguments, their own types. */
void mark_statuses(struct prototype *prototype);

/* Such as "BLK_STS_IOERR", or NULL. It lasts until the next call. */
const char *status_name(enum ks_type type, uint64_t bits);

#endif
