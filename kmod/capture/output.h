/* SPDX-License-Identifier: GPL-2.0 */
/* Looks into the write(2) or writev(2) that the current task is returning from. */
#ifndef _KS_OUTPUT_H
#define _KS_OUTPUT_H

#include "call.h"

/* Inside the guard. @role is KS_ROLE_WRITE or KS_ROLE_WRITEV. */
size_t ks_output_size(enum ks_role role, bool *is_whole);
bool ks_output_report(struct ks_sink *sink, enum ks_role role, size_t written);

#endif /* _KS_OUTPUT_H */
