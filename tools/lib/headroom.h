/* SPDX-License-Identifier: GPL-2.0 */
/* How much more memory this process can take before something kills or refuses it. */
#ifndef KRETSTACK_LIB_HEADROOM_H
#define KRETSTACK_LIB_HEADROOM_H

#include <stdint.h>

/* What the machine leaves, in bytes; or UINT64_MAX if it does not say. */
uint64_t memory_available(void);

/* The least that the machine, its cgroups and its rlimits leave, in bytes; or UINT64_MAX. */
uint64_t memory_headroom(void);

#endif
