/* SPDX-License-Identifier: GPL-2.0 */
/* Which parameters the kernel's headers declare as __user pointers. */
#ifndef _KS_USER_PARAMS_H
#define _KS_USER_PARAMS_H

#include <linux/types.h>

u8 ks_user_params(const char *function);

#endif /* _KS_USER_PARAMS_H */
