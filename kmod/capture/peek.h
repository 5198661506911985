/* SPDX-License-Identifier: GPL-2.0 */
/* Reads memory through a pointer that a traced function was given, and that may be anything. */
#ifndef _KS_PEEK_H
#define _KS_PEEK_H

#include <linux/types.h>

int ks_peek(void *dst, unsigned long addr, size_t len);
int ks_peek_user(void *dst, unsigned long addr, size_t len);
int ks_peek_string(char *dst, unsigned long addr, size_t room, bool user);
bool ks_is_user_pointer(unsigned long addr);

#endif /* _KS_PEEK_H */
