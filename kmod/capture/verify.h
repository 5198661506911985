/* SPDX-License-Identifier: GPL-2.0 */
/* How much of a CPU's time unwinder=verify may take. Inside the guard. */
#ifndef _KS_VERIFY_H
#define _KS_VERIFY_H

#include <linux/types.h>

bool ks_verify_has_time(u64 now_ns);
void ks_verify_charge(u64 start_ns, u64 end_ns);

#endif /* _KS_VERIFY_H */
