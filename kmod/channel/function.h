/* SPDX-License-Identifier: GPL-2.0 */
/* Makes and counts the struct ks_function of capture/call.h. Under ks_config_lock. */
#ifndef _KS_FUNCTION_H
#define _KS_FUNCTION_H

#include "capture/call.h"

struct ks_function *ks_function_get(struct list_head *functions, const struct ks_policy *policy,
				    struct ks_sites *sites, const struct ks_site *like,
				    struct ks_error *err);
bool ks_function_equip(struct ks_function *function);
void ks_function_choose_way(struct ks_function *function);
void ks_function_free(struct ks_function *function);
void ks_function_clear(struct ks_function *function);
void ks_function_stats(const struct ks_function *function, struct ks_rec_function *stats);

static inline bool ks_function_is_armed(const struct ks_function *function)
{
	return !hlist_unhashed(&function->armed);
}

#endif /* _KS_FUNCTION_H */
