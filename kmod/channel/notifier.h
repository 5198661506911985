/* SPDX-License-Identifier: GPL-2.0 */
/* Follows modules as they come and go. */
#ifndef _KS_NOTIFIER_H
#define _KS_NOTIFIER_H

int ks_notifier_init(void);
void ks_notifier_exit(void);

#endif /* _KS_NOTIFIER_H */
