/* SPDX-License-Identifier: GPL-2.0 */
/* /dev/kretstack: each open is a private channel. */
#ifndef _KS_DEVICE_H
#define _KS_DEVICE_H

int ks_device_init(void);
void ks_device_exit(void);

#endif /* _KS_DEVICE_H */
