/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that kprobes would accept, but that are not safe to probe. */
#ifndef _KS_DENY_H
#define _KS_DENY_H

const char *ks_deny_reason(const char *function);

#endif /* _KS_DENY_H */
