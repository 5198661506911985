/* SPDX-License-Identifier: GPL-2.0 */
/* The only functions of this module that have an ftrace site. They are there to be probed. */
#ifndef _KS_DECOY_H
#define _KS_DECOY_H

#include <linux/types.h>

void ks_decoy_anchor(void);
void ks_decoy_canary(bool *seen);
unsigned long ks_decoy_sum(unsigned long a, unsigned long b, unsigned long c, unsigned long d,
			   unsigned long e, unsigned long f, unsigned long g);

#endif /* _KS_DECOY_H */
