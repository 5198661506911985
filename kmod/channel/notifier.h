/* SPDX-License-Identifier: GPL-2.0 */
/* Follows modules as they come and go. */
#ifndef _KS_NOTIFIER_H
#define _KS_NOTIFIER_H

#include "channel.h"

int ks_notifier_init(void);
void ks_notifier_exit(void);
const struct module *ks_notifier_held(void);
void ks_notifier_prolong(void);
void ks_notifier_resume(struct ks_channel *channel, const char *module);

#endif /* _KS_NOTIFIER_H */
