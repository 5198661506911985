/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks a spec keeps. A filter never changes. */
#ifndef _KS_FILTER_H
#define _KS_FILTER_H

#include <linux/sched.h>

#include "parse/settings.h"

/* Made and freed under ks_config_lock. NULL keeps every task. */
struct ks_filter;

struct ks_filter *ks_filter_derive(const struct ks_filter *base,
				   const struct ks_settings *settings, u32 given,
				   struct ks_error *err);
void ks_filter_free(struct ks_filter *filter);

/* Any context, with preemption off. */
bool ks_filter_keeps_current(const struct ks_filter *filter);

#endif /* _KS_FILTER_H */
