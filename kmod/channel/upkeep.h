/* SPDX-License-Identifier: GPL-2.0 */
/* Does for the handlers, five times a second, what they cannot do themselves. */
#ifndef _KS_UPKEEP_H
#define _KS_UPKEEP_H

/* It goes on for as long as it has a user. Under ks_config_lock. */
void ks_upkeep_get(void);
void ks_upkeep_put(void);

void ks_upkeep_exit(void);

#endif /* _KS_UPKEEP_H */
