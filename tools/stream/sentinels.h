/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the functions whose ~0UL is a number like any other from those where it is -EPERM. */
#ifndef KRETSTACK_STREAM_SENTINELS_H
#define KRETSTACK_STREAM_SENTINELS_H

#include "model.h"

/* Makes a return type of u64 plain64, if the declaration shows that it carries no errno. */
void mark_sentinels(struct prototype *prototype, const char *function);

#endif
