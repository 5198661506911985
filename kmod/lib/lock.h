/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KS_LOCK_H
#define _KS_LOCK_H

#include <linux/mutex.h>

/*
 * Serialises every change to channels, specs, attachments and the list of modules.
 * It is taken before a channel's read_lock. Handlers take neither. Every insmod and
 * rmmod on the host takes it too, so probes are removed without it: see reaper.h.
 */
extern struct mutex ks_config_lock;

#endif /* _KS_LOCK_H */
