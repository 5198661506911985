/* SPDX-License-Identifier: GPL-2.0 */
/* A copy of a function's x86-64 machine code, and the jumps that may be in it. */
#ifndef _KS_CODE_H
#define _KS_CODE_H

#include <uapi/kretstack.h>

struct ks_range;

/* Takes breakpoints out of @bytes, which are a copy of @text. */
typedef void (*ks_unpatch_fn)(u8 *bytes, const struct ks_range *text);

struct ks_rec_code *ks_code_copy(unsigned long addr, ks_unpatch_fn unpatch);
unsigned long ks_code_next_jump(const struct ks_rec_code *code, u32 *pos);

#endif /* _KS_CODE_H */
