/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions the compiler gave an ftrace site. Only those are surely entered by a call. */
#ifndef _KS_TRACEABLE_H
#define _KS_TRACEABLE_H

#include <linux/types.h>

int ks_traceable_check(unsigned long *functions, size_t nr);

#endif /* _KS_TRACEABLE_H */
