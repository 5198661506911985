/* SPDX-License-Identifier: GPL-2.0 */
/* Second names of the kernel's own functions, as far as they have been looked up. */
#ifndef _KS_ALIASES_H
#define _KS_ALIASES_H

unsigned long ks_alias_find(const char *name);
void ks_alias_remember(const char *name, unsigned long addr);
void ks_aliases_free(void);

#endif /* _KS_ALIASES_H */
