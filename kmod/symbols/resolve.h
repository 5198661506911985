/* SPDX-License-Identifier: GPL-2.0 */
/* Gives an address the name that it had at an earlier time. */
#ifndef _KS_RESOLVE_H
#define _KS_RESOLVE_H

#include "names.h"

bool ks_resolve(struct ks_name *name, unsigned long addr, u64 generation);

#endif /* _KS_RESOLVE_H */
